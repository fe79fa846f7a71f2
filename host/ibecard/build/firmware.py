"""Builds one suite for one chip, from the `suite.toml` and `chip.toml` in their folders."""

import tomllib
import zlib
from dataclasses import dataclass
from pathlib import Path

from ibecard.build.toolchain import SOURCES, cached, cc, run_module
from ibecard.util.errors import IbecardError

DEFAULT_SUITE = "bls12-381"
DEFAULT_CHIP = "smartmips"

_CARD = SOURCES / "card"
_COMMON_SOURCES = ("os/*.c", "ibe/*.c", "sym/*.c")
_USUAL_SCHEME = ["ibe/schemes/fujisaki_okamoto.c"]


def suites() -> list[str]:
    return sorted(path.parent.name for path in _CARD.glob("suites/*/suite.toml"))


def chips() -> list[str]:
    return sorted(path.parent.name for path in _CARD.glob("chips/*/chip.toml"))


@dataclass(frozen=True)
class Image:
    """A firmware image. A lab image adds raw arithmetic, for measurement."""

    suite: str = DEFAULT_SUITE
    chip: str = DEFAULT_CHIP
    lab: bool = False

    def __post_init__(self) -> None:
        for kind, name, known in ("suite", self.suite, suites()), ("chip", self.chip, chips()):
            if name not in known:
                raise IbecardError(f"there is no {kind} {name!r}", f"use {', '.join(known)}")

    def build(self) -> Path:
        """Return the ELF file, or for `native` the shared library."""

        def make(output: Path) -> None:
            generated = self._generated()
            flags = [*self.compile_flags(generated), *self._setting("link_flags")]
            cc(*flags, *self.sources(generated), "-o", output)

        name = f"{self.suite}-{self.chip}-{'lab' if self.lab else 'release'}"
        return cached(name, ("apdu-spec", "card", "tools"), make)

    def generate(self, folder: Path) -> None:
        """Write constants, tables and kernels; each is `python -m GENERATOR CHIP FOLDER`."""
        for generator in self._generators():
            run_module(*generator.split(), self.chip, folder)

    def _generators(self) -> list[str]:
        for_lab = self._setting("lab_generators") if self.lab else []
        return ["tools.apdu_spec", *self._setting("generators"), *for_lab]

    def _generated(self) -> Path:
        """A lasting folder, so that the compiler's own cache serves after an edit to the C."""

        def make(folder: Path) -> None:
            folder.mkdir()
            self.generate(folder)

        recipe = zlib.crc32(" ".join(self._generators()).encode())
        return cached(f"{self.suite}-{self.chip}-{recipe:08x}", ("apdu-spec", "tools"), make)

    def compile_flags(self, generated: Path) -> list[str]:
        folders = (_CARD, _CARD / "suites" / self.suite, _CARD / "chips" / self.chip, generated)
        return [
            *self._setting("flags"),
            *(f"-I{folder}" for folder in folders),
            *(["-DLAB_IMAGE"] if self.lab else []),
        ]

    def sources(self, generated: Path) -> list[Path]:
        scheme = self._setting("scheme_sources") or _USUAL_SCHEME
        patterns = (*_COMMON_SOURCES, *scheme, *self._setting("sources"))
        if self.lab:
            patterns = (*patterns, "lab/*.c", *self._setting("lab_sources"))
        written = [path for pattern in patterns for path in sorted(_CARD.glob(pattern))]
        return [*written, *sorted(generated.glob("*.[cS]"))]

    def _setting(self, key: str) -> list[str]:
        """The suite's list under `key`, then the chip's."""
        manifests = f"suites/{self.suite}/suite.toml", f"chips/{self.chip}/chip.toml"
        texts = ((_CARD / manifest).read_text(encoding="utf-8") for manifest in manifests)
        return [item for text in texts for item in tomllib.loads(text).get(key, [])]
