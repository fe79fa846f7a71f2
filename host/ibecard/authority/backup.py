"""A backup's folder: the shares, and a copy of the register, which is too large for words."""

from pathlib import Path

from ibecard.authority.folder import Unlocked, check_vacant
from ibecard.authority.register import REGISTER_FILE, Register, new_register
from ibecard.authority.shares import Backup, split
from ibecard.authority.vault import SECRETS_FILE
from ibecard.ibe.public import PUBLIC_FILE, PublicParameters
from ibecard.util.errors import IbecardError
from ibecard.util.storage import FileExists, write_file


def backup_paths(folder: Path, count: int) -> list[Path]:
    """Where the shares will go, and last the register. Refuses to mix two backups."""
    paths = [folder / f"share-{number}.txt" for number in range(1, count + 1)]
    for path in *folder.glob("share-*.txt"), folder / REGISTER_FILE:
        if path.exists():
            raise FileExists(path)
    return [*paths, folder / REGISTER_FILE]


def write_backup(authority: Unlocked, folder: Path, threshold: int, count: int) -> list[Path]:
    paths = backup_paths(folder, count)
    shares = split(Backup(authority.public, authority.secrets), threshold, count)
    with authority.register.locked():
        contents = [*(share.encode() for share in shares), authority.register.path.read_bytes()]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path, content in zip(paths, contents, strict=True):
        write_file(path, content, private=True)
    return paths


def register_beside(shares: list[Path]) -> Path | None:
    copies = (share.with_name(REGISTER_FILE) for share in shares)
    return next((copy for copy in copies if copy.exists()), None)


def rehearse(backup: Backup, expected: PublicParameters) -> None:
    if backup.public != expected:
        raise IbecardError(
            f"the shares restore authority {backup.public.id} ({backup.public.name}), "
            f"but {PUBLIC_FILE} is that of {expected.id} ({expected.name})",
            "use this authority's shares, or make new ones: ibecard authority backup",
        )


def check_target(path: Path, backup: Backup, *, replace_secrets: bool) -> None:
    """A backup is restored into a new folder, or into what is left of the authority's own."""
    if not (path / PUBLIC_FILE).exists():
        return check_vacant(path)
    rehearse(backup, PublicParameters.load(path))
    if (path / SECRETS_FILE).exists() and not replace_secrets:
        raise IbecardError(
            f"{path} still has its {SECRETS_FILE}",
            "to only test the shares, add --rehearse; to replace a lost passphrase, add --force",
        )


def restore(path: Path, backup: Backup, passphrase: str, copy: Register | None) -> None:
    """A register that is still in the folder is newer than any copy, and stays."""
    register = copy.path.read_bytes() if copy else new_register(backup.public.id)
    if not (path / PUBLIC_FILE).exists():
        Unlocked.create(path, backup.public, backup.secrets, passphrase, register)
        return
    if not (path / REGISTER_FILE).exists():
        write_file(path / REGISTER_FILE, register, private=True)
    backup.secrets.save(path, passphrase)
