"""A backup's folder: the shares, and a copy of the register, which is too large for words."""

from pathlib import Path

from ibecard.authority.shares import Backup, split
from ibecard.authority.unlocked import Unlocked, accountable
from ibecard.util.storage import REGISTER_FILE, FileExists, atomic_output, write_file


def backup_paths(folder: Path, count: int) -> list[Path]:
    """Where the shares will go, and last the register. Refuses to mix two backups."""
    paths = [folder / f"share-{number}.txt" for number in range(1, count + 1)]
    for path in *folder.glob("share-*.txt"), folder / REGISTER_FILE:
        if path.exists():
            raise FileExists(path)
    return [*paths, folder / REGISTER_FILE]


def write_backup(
    authority: Unlocked, folder: Path, threshold: int, count: int, reason: str
) -> list[Path]:
    paths = backup_paths(folder, count)
    shares = split(Backup(authority.public, authority.secrets), threshold, count)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with authority.turn():
        made = {"threshold": threshold, "shares": count}
        authority.record(
            {"event": "backed_up", **made, **accountable(reason, authority.log.digest)}
        )
        with atomic_output(paths[-1], private=True) as file:
            authority.log.copy(authority.folder.register_path, file)
    for path, share in zip(paths, shares, strict=False):
        write_file(path, share.encode(), private=True)
    return paths
