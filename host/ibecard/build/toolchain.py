"""The sources, the pinned compiler, and a cache of what they yield."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from ibecard.util.errors import IbecardError

_PACKAGE = Path(__file__).resolve().parents[1]

SOURCE_FOLDERS = ("apdu-spec", "card", "emulator", "tools")
# A wheel carries the sources inside the package; a checkout has them two folders up.
SOURCES = _PACKAGE / "_sources" if (_PACKAGE / "_sources").is_dir() else _PACKAGE.parents[1]
PREBUILT = _PACKAGE / "_prebuilt"

C_FLAGS = ("-std=c11", "-O2", "-g0", "-Wall", "-Wextra", "-Werror", "-fno-sanitize=all")
LIBRARY_FLAGS = ("-mcpu=baseline", "-shared", "-fPIC", "-fvisibility=hidden")


class BuildError(IbecardError):
    """A generator or the compiler failed."""


def source_files(folders: Iterable[str]) -> list[Path]:
    """Every file below the given folders of the sources."""
    found = (path for folder in folders for path in (SOURCES / folder).rglob("*"))
    return sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)


def run_module(module: str, *arguments: str | Path) -> None:
    """Run a Python module from the root of the sources."""
    command = [sys.executable, "-B", "-m", module, *map(str, arguments)]
    result = subprocess.run(command, cwd=SOURCES, stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode != 0:
        output = result.stderr.decode(errors="replace").strip()
        raise BuildError(f"{module} failed:\n{output}", "mend the sources, or reinstall ibecard")


def cc(*arguments: str | Path) -> None:
    """Run the C compiler with the project's flags."""
    run_module("ziglang", "cc", *C_FLAGS, *arguments)


def cached(name: str, folders: Iterable[str], make: Callable[[Path], None]) -> Path:
    """Return the file or folder `name` for the contents of `folders`; `make` it if it is new.

    `make` gets the path to write, in a scratch folder that it may use as it likes.
    """
    import platformdirs  # These two are slow to import, and of no use to `--help`.
    from filelock import FileLock

    digest = hashlib.sha256()
    for path in source_files(folders):
        digest.update(path.relative_to(SOURCES).as_posix().encode() + b"\0" + path.read_bytes())
    for path in sorted(Path(__file__).parent.glob("*.py")):  # these hold the flags
        digest.update(path.read_bytes())
    entry = f"{digest.hexdigest()[:16]}-{name}"
    if (PREBUILT / entry).exists():
        return PREBUILT / entry

    cache = Path(os.environ.get("IBECARD_CACHE") or platformdirs.user_cache_dir("ibecard"))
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
