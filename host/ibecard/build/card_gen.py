"""Loads card/gen, which reads the manifests and holds the recipe, as a package inside this one.

So no top-level name such as `gen` enters the program that uses ibecard.
"""

import importlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from ibecard.util.errors import IbecardError

__all__ = ["SOURCES", "BuildError", "export", "manifest", "recipe", "reported", "toolchain"]

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the sources inside the package; a checkout has them two folders up.
SOURCES = _PACKAGE / "_sources" if (_PACKAGE / "_sources").is_dir() else _PACKAGE.parents[1]


def _load(module: str) -> ModuleType:
    package = f"{__package__}._gen"
    if package not in sys.modules:
        spec = importlib.util.spec_from_file_location(package, SOURCES / "card/gen/__init__.py")
        assert spec
        sys.modules[package] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{package}.{module}")


if TYPE_CHECKING:
    from gen import export, manifest, recipe, toolchain
else:
    export, manifest, recipe, toolchain = map(_load, ("export", "manifest", "recipe", "toolchain"))


class BuildError(IbecardError):
    """A manifest is wrong, or a generator or the compiler failed."""


@contextmanager
def reported() -> Iterator[None]:
    """Turns the failures of card/gen, which knows nothing of the host, into the host's."""
    try:
        yield
    except toolchain.BuildFailure as failure:
        raise BuildError(str(failure), failure.hint) from failure
