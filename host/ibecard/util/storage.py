"""Reading small files within a limit, and writing files whole or not at all."""

import errno
import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ibecard.util.decoding import decode
from ibecard.util.errors import IbecardError

AUTHORITY_FILES = PUBLIC_FILE, SECRETS_FILE, REGISTER_FILE = (
    "authority.json",
    "secrets.age",
    "register.jsonl",
)

_OPEN_FILES = Path("/proc/self/fd")
_MOVING = ".moving"
_MAX_STEM_BYTES = 180  # File systems allow 255; the rest is for suffixes.


class FileExists(IbecardError):
    def __init__(self, path: Path, hint: str = "choose another place, or move it away") -> None:
        super().__init__(f"{path} exists already", hint)


def read_bytes(path: Path, kind: str, limit: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise IbecardError(
            f"{path} is too large for {kind} (over {limit // 1024:,} KB)",
            "check that this is the file you meant",
        )
    return data


def read_text(path: Path, kind: str, limit: int) -> str:
    return decode(read_bytes(path, kind, limit))


def file_stem(name: str) -> str:
    """A different file name for each name, which cannot lead out of its folder."""
    stem = re.sub(r'^[.~-]|[/\\:*?"<>|%]', lambda match: f"%{ord(match[0]):02X}", name)
    if len(stem.encode()) <= _MAX_STEM_BYTES:
        return stem
    digest = hashlib.sha256(name.encode()).hexdigest()[:16]
    return f"{stem.encode()[: _MAX_STEM_BYTES - 17].decode(errors='ignore')}%{digest}"


def write_file(path: Path, data: bytes, *, private: bool = False, overwrite: bool = False) -> None:
    with atomic_output(path, private=private, overwrite=overwrite) as file:
        file.write(data)


@contextmanager
def atomic_output(
    path: Path, *, private: bool = False, overwrite: bool = False
) -> Iterator[BinaryIO]:
    """Yield a file that appears as `path`, and is on the disk, only if the block succeeds."""
    if is_an_authoritys_own(path):
        raise IbecardError(f"{path} is one of an authority's own files", "choose another output")
    with authority_output(path, private=private, overwrite=overwrite) as file:
        yield file


def is_an_authoritys_own(path: Path) -> bool:
    folder = Path(os.path.realpath(path)).parent
    own = [folder / name for name in AUTHORITY_FILES if (folder / name).exists()]
    is_authority = len(own) > 1 and folder / SECRETS_FILE in own
    return is_authority and path.exists() and any(map(path.samefile, own))


@contextmanager
def authority_output(
    path: Path, *, private: bool = True, overwrite: bool = True
) -> Iterator[BinaryIO]:
    """`atomic_output` for the authority itself, which alone may replace its files."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if os.path.lexists(path) and not overwrite:
        raise FileExists(path)
    target = Path(os.path.realpath(path))  # A link stays a link.
    draft = _draft_beside(target)
    mode = 0o600 if private else 0o666
    try:
        unnamed = _open_unnamed(target.parent, mode)
        with unnamed or open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            flush_to_disk(file)
            if unnamed:
                _give_name(file, draft if overwrite else target)
        if overwrite:
            draft.replace(target)
        elif not unnamed:
            _move_to_free_name(draft, target)
        _sync_folder(target.parent)
    except OSError as error:
        if error.filename in (draft, str(draft)):
            error.filename = str(path)  # The draft's name would mean nothing to the user.
        raise
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _open_unnamed(folder: Path, mode: int) -> BinaryIO | None:
    """Linux has files without a name, of which even SIGKILL leaves nothing."""
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):  # FAT and NFS have none.
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode), "wb")
    return None


def _give_name(unnamed: BinaryIO, path: Path) -> None:
    open_files = os.open(_OPEN_FILES, os.O_RDONLY)
    try:  # Only with a folder's descriptor does Python call linkat(), which follows the link.
        os.link(str(unnamed.fileno()), path, src_dir_fd=open_files)
    except FileExistsError:
        raise FileExists(path) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        os.close(open_files)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder whose contents appear in `path` only if the block succeeds.

    The caller first runs `clear_unfinished`, and sees to it that none of their names is taken.
    """
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    # A folder that exists may be a mount point or a shell's directory, so it is not replaced.
    in_place = target.exists()
    draft = _draft_beside(target / "any" if in_place else target)
    draft.mkdir()
    try:
        yield draft
        if in_place:
            entries = sorted(draft.iterdir(), reverse=True)
            moving = {entry.name: entry.stat().st_mtime_ns for entry in entries}
            write_file(draft / _MOVING, json.dumps(moving).encode())
            for entry in entries:
                _move_to_free_name(entry, target / entry.name)
        else:
            draft.rename(target)
        _sync_folder(draft.parent)
    finally:
        _discard(draft)


def clear_unfinished(folder: Path) -> None:
    """Take back what an `atomic_folder` that was killed has left in `folder`."""
    for draft in folder.glob(".ibecard-*.part/"):
        _discard(draft)


def _discard(draft: Path) -> None:
    with suppress(OSError):
        moving = json.loads((draft / _MOVING).read_bytes())
        there = [place for name in moving if (place := draft.parent / name).exists()]
        ours = [place for place in there if place.stat().st_mtime_ns == moving[place.name]]
        if len(there) < len(moving):  # Otherwise the folder is whole, and may have been used.
            for place in ours:
                place.replace(draft / f".{place.name}")
    shutil.rmtree(draft, ignore_errors=True)


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".ibecard-{secrets.token_hex(8)}.part")


def flush_to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """Make a new name in `folder` outlast a power cut, where the system lets us."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:  # Windows, or a folder that one may write to but not list.
        return
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _move_to_free_name(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # Unlike a rename, this fails if the name was taken meanwhile.
    except OSError:
        if os.path.lexists(path):
            raise FileExists(path) from None
        draft.rename(path)  # A folder has no hard links, nor has anything on FAT.
