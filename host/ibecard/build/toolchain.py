"""The pinned compiler, and a cache of what the sources yield."""

import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from ibecard.build.card_gen import SOURCES, BuildError, reported, toolchain

SOURCE_FOLDERS = ("card", "emulator")
PREBUILT = Path(__file__).resolve().parents[1] / "_prebuilt"

LIBRARY_FLAGS = ("-mcpu=baseline", "-shared", "-fPIC", "-fvisibility=hidden")


def source_files(places: Iterable[str]) -> list[Path]:
    """Every file that a pattern matches, and every file below a folder that it matches."""
    matched = (path for pattern in places for path in SOURCES.glob(pattern))
    found = (path for place in matched for path in (place, *place.rglob("*")))
    return sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)


def cc(*arguments: str | Path) -> None:
    """Run the C compiler with the project's flags. A relative path starts in card/."""
    with reported():
        toolchain.cc(*arguments)


def cached(name: str, places: Iterable[str], make: Callable[[Path], None]) -> Path:
    """Return the file or folder `name` for the contents of `places`; `make` it if it is new.

    `make` gets the path to write, in a scratch folder that it may use as it likes.
    """
    import platformdirs  # These two are slow to import, and of no use to `--help`.
    from filelock import FileLock

    digest = hashlib.sha256()
    for path in source_files([*places, "card/gen/toolchain.py"]):
        digest.update(path.relative_to(SOURCES).as_posix().encode() + b"\0" + path.read_bytes())
    for path in sorted(Path(__file__).parent.glob("*.py")):  # these hold further flags
        digest.update(path.read_bytes())
    entry = f"{digest.hexdigest()[:16]}-{name}"
    if (PREBUILT / entry).exists():
        return PREBUILT / entry

    chosen = os.environ.get("IBECARD_CACHE")
    cache = Path(chosen or platformdirs.user_cache_dir("ibecard")).absolute()
    if not (cache / entry).exists():
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / f"{entry}.lock"), TemporaryDirectory(dir=cache) as scratch:
                if not (cache / entry).exists():  # another process may have built it meanwhile
                    make(Path(scratch, name))
                    Path(scratch, name).replace(cache / entry)
        except OSError as error:
            raise BuildError(
                f"cannot build {name} in {cache}: {error.strerror}",
                "set IBECARD_CACHE to a folder that you can write to",
            ) from error
    return cache / entry
