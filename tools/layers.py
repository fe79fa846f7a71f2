"""Checks that card/'s includes and imports go one way: python -m tools.layers"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

CARD = Path(__file__).resolve().parents[1] / "card"

# A file may include its own layer and any later one. math and sym do not see each other.
ORDER = ("research", "chips", "os", "ibe", "suites", "pairing", "math sym", "chip.h", "base")
_RANK = {layer: rank for rank, layers in enumerate(ORDER) for layer in layers.split()}

# Headers that each image has a copy of, and the layer whose interface they fill in.
_PER_IMAGE = {
    "suite_sizes.h": "pairing",
    "suite_types.h": "pairing",
    "formulas.h": "pairing",
    "fp_formulas.h": "math",
    "field.h": "math",
}
_INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)
_PYTHON_ORDER = ("research", "suites", "pairing", "gen")


def violations(card: Path) -> Iterator[str]:
    for path in sorted(card.rglob("*")):
        name = path.relative_to(card)
        if path.suffix in (".c", ".h", ".S"):
            included = _INCLUDE.findall(path.read_text(encoding="utf-8"))
            wrong = (each for each in included if not _may_include(card, name, each))
            yield from (f"card/{name} must not include {each}" for each in wrong)
        elif path.suffix == ".py":
            wrong = (each for each in _imports(path, name) if not _may_import(name, each))
            yield from (f"card/{name} must not import {each}" for each in wrong)


def _layer(name: Path) -> str:
    return "chip.h" if name == Path("chips/chip.h") else name.parts[0]


def _may_include(card: Path, name: Path, included: str) -> bool:
    places = ((folder / included).resolve() for folder in ((card / name).parent, card))
    if found := next(filter(Path.is_file, places), None):
        if not found.is_relative_to(card.resolve()):
            return False
        target = found.relative_to(card.resolve())
    else:  # The compiler's, a generated one, or one that a manifest's `headers` finds.
        target = Path(_PER_IMAGE.get(included, included))
    own, other = _layer(name), _layer(target)
    if other not in _RANK:
        return True
    if own == "chips":  # A port calls the card through one header.
        return other in ("chips", "chip.h", "base") or target == Path("os/card.h")
    return own in _RANK and (own == other or _RANK[own] < _RANK[other])


def _imports(path: Path, name: Path) -> Iterator[str]:
    """The first part of each module's name, as seen from card/."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = name.parts[: -node.level] if node.level else ()
            yield (*package, *(node.module or node.names[0].name).split("."))[0]


def _may_import(name: Path, module: str) -> bool:
    own = name.parts[0] if name.parts[0] in _PYTHON_ORDER else "gen"
    return module in sys.stdlib_module_names or module in _PYTHON_ORDER[_PYTHON_ORDER.index(own) :]


def main() -> int:
    found = list(violations(CARD))
    print("\n".join(found) or "card/: includes and imports go one way")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
