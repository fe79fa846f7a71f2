"""Writes one image as plain C and assembly with a Makefile, which need neither Python nor zig."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from . import symbols
from .recipe import Recipe
from .toolchain import C_FLAGS, CARD

_TEMPLATES = Path(__file__).with_name("templates")
_INCLUDE = re.compile(r'^#include "(.+?)"', re.MULTILINE)

# The two sides of a port: what it calls, and what it provides.
_CARD_H, _CHIP_H = CARD / "os/card.h", CARD / "chips/chip.h"
_PUBLIC_NAME = re.compile(r"\b(?:card|chip|CARD|FLASH)_\w+")


def write(recipe: Recipe, generated: Path, folder: Path) -> None:
    """Fill an empty folder, from card/ and from what `recipe.generate` wrote."""

    def place(path: Path) -> str:
        if path.is_relative_to(generated):
            return str("src/generated" / path.relative_to(generated))
        return str("src" / path.relative_to(CARD))

    suite, chip = recipe.suite, recipe.chip
    sources, search = recipe.sources(generated), recipe.header_folders(generated)
    headers = _included_by(sources, search)
    scripts = [chip.link_script] if chip.link_script else []
    files = {place(path): _read(path) for path in (*sources, *headers, *scripts)}

    library = [path for path in sources if path not in chip.sources]
    names = sorted(symbols.defined_in(library) | set(_functions(_CHIP_H)))
    link_flags = [*chip.link_flags, *chip.export.link_flags]
    fields = {
        "suite": suite.name,
        "chip": chip.name,
        "delegation": "included" if recipe.delegation else "left out",
        "image": "firmware.so" if "-shared" in link_flags else "firmware.elf",
        "compiler": chip.export.program,
        "target": " ".join(chip.export.flags),
        "c_flags": " ".join(C_FLAGS),
        "flags": " ".join([*suite.flags, *chip.flags]),
        "link_flags": " ".join([*link_flags, *(f"-T {place(path)}" for path in scripts)]),
        "folders": " ".join(f"-I{place(path)}" for path in search),
        "sources": _continued(map(place, sources)),
        "port": _continued(map(place, chip.sources)),
        "headers": _continued(map(place, [*headers, *scripts])),
        "settings": _defines(recipe.macros()),
        "prefixes": _defines({name: symbols.prefixed(name) for name in names}),
        "flash": _defines(
            {symbols.prefixed(k): v for k, v in recipe.macros().items() if k.startswith("FLASH_")}
        ),
        "card_h": _public_part(_CARD_H),
        "chip_h": _public_part(_CHIP_H),
    }
    for name in "Makefile", "README.md", "include/ibecard.h", "src/ibecard_config.h":
        template = _read(_TEMPLATES / f"{Path(name).name}.in")
        files[name] = re.sub(r"{{(\w+)}}", lambda match: fields[match[1]], template)
    files["LICENSE"] = _read(CARD / "LICENSE")

    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _included_by(sources: list[Path], search: list[Path]) -> list[Path]:
    """A header that is not found stands under an #ifdef that this image leaves off."""
    found: set[Path] = set()
    waiting = list(sources)
    while waiting:
        path = waiting.pop()
        for name in _INCLUDE.findall(_read(path)):
            places = (folder / name for folder in (path.parent, *search))
            if (header := next(filter(Path.exists, places), None)) and header not in found:
                found.add(header)
                waiting.append(header)
    return sorted(found)


def _functions(header: Path) -> list[str]:
    return re.findall(r"(?m)^\w.*?(\w+)\(", _read(header))


def _public_part(header: Path) -> str:
    """A header's declarations and their contracts, under their prefixed names."""
    body = _read(header).rpartition(".h>\n")[2].rpartition("#endif")[0].strip()
    return _PUBLIC_NAME.sub(lambda match: symbols.prefixed(match[0]), body)


def _defines(macros: Mapping[str, object]) -> str:
    return "\n".join(f"#define {name} {value}" for name, value in macros.items())


def _continued(words: Iterable[str]) -> str:
    return "".join(f" \\\n\t{word}" for word in words)
