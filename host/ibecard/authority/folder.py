"""An authority's folder: the public file, the secrets under a passphrase, and the register."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ibecard.authority.log import BadRegister, Log
from ibecard.authority.register import Register
from ibecard.ibe.public import PublicParameters
from ibecard.util.errors import IbecardError
from ibecard.util.storage import PUBLIC_FILE, REGISTER_FILE, SECRETS_FILE


class Folder:
    """What can be read without the passphrase."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = folder_of(Path(path))
        self.public = PublicParameters.load(self.path)
        self.register_path = self.path / REGISTER_FILE
        for name in SECRETS_FILE, REGISTER_FILE:
            if not (self.path / name).exists():
                raise IbecardError(
                    f"{self.path} lacks {name}, so it is not an authority's whole folder",
                    "name the folder that `authority init` or `authority restore` made",
                )

    def read_log(self, management: bytes | None, *landmarks: str) -> Log:
        """The register must reach the hash in the signed file, which finds a deleted last line."""
        signed = self.public.notice.register
        is_usual = signed and {signed, ""}.issuperset(landmarks) and self.register_path.is_file()
        if is_usual and (
            log := Log(self.public, management).read_if_signed(self.register_path, signed)
        ):
            return log
        log = Log(self.public, management).read(self.register_path, (signed, *landmarks))
        if signed and log.lines_after(signed) is None:
            cause = "its last lines were deleted" if management else "lines were changed"
            raise BadRegister(
                f"{self.register_path} is not the register that {PUBLIC_FILE} was signed with "
                f"on {self.public.notice.signed}: it is an older copy, or {cause}"
            )
        return log

    def peek(self) -> tuple[Register, int]:
        """The register, for a report, and how many of its last lines nothing vouches for."""
        log = self.read_log(None)
        return log.register, log.lines_after(self.public.notice.register) or 0


def folder_of(path: Path) -> Path:
    return path.parent if path.name == PUBLIC_FILE else path


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Whoever waits holds the gate, so that a long run cannot take the lock again before them."""
    from filelock import FileLock  # Slow to import, and of no use to `--help` or a holder.

    with ExitStack() as held:
        try:
            with FileLock(folder / ".gate.lock"):
                held.enter_context(FileLock(folder / f".{REGISTER_FILE}.lock"))
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EROFS, errno.EPERM):
                raise
            raise IbecardError(
                f"{folder} is read-only, and its register records what the authority does",
                "make it writable, or copy the folder and use the copy from now on",
            ) from None
        yield
