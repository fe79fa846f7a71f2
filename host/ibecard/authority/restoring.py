"""Rebuilding an authority's folder, without bringing back what any record in reach has ended."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ibecard.authority import catching_up
from ibecard.authority.folder import locked
from ibecard.authority.founding import check_vacant
from ibecard.authority.log import BadRegister, Log, migrate
from ibecard.authority.register import Event, Register
from ibecard.authority.shares import Backup
from ibecard.authority.unlocked import accountable, sign
from ibecard.authority.vault import check_new_passphrase
from ibecard.ibe.public import PublicParameters
from ibecard.util import clock
from ibecard.util.errors import IbecardError
from ibecard.util.storage import (
    PUBLIC_FILE,
    REGISTER_FILE,
    SECRETS_FILE,
    atomic_folder,
    authority_output,
)


@dataclass(frozen=True)
class Records:
    register: Path | None = None
    """The one that the administrator named."""
    other_registers: list[Path] = field(default_factory=list)
    signed_files: list[PublicParameters] = field(default_factory=list)
    """These two can only end things, never grant them."""


def rehearse(backup: Backup, expected: PublicParameters) -> None:
    if backup.public != expected:
        raise IbecardError(
            f"the shares restore authority {backup.public.id} ({backup.public.name}), "
            f"but {PUBLIC_FILE} is that of {expected.id} ({expected.name})",
            "use this authority's shares, or make new ones: ibecard authority backup",
        )


def check_target(path: Path, backup: Backup, *, replace_secrets: bool) -> None:
    """A backup is restored into a new folder, or into what is left of the authority's own."""
    if (path / PUBLIC_FILE).exists():
        rehearse(backup, PublicParameters.load(path))
    elif (path / REGISTER_FILE).exists():
        with suppress(BadRegister):
            Log(backup.public, None).read(path / REGISTER_FILE)  # Refuses another authority's.
    else:
        check_vacant(path)
    if (path / SECRETS_FILE).exists() and not replace_secrets:
        raise IbecardError(
            f"{path} still has its {SECRETS_FILE}",
            "to only test the shares, add --rehearse; to replace a lost passphrase, add --force",
        )


def restore(
    path: Path, backup: Backup, passphrase: str | None, records: Records, reason: str
) -> Register:
    """The folder keeps its vault if there is no passphrase, and its register if none is named."""
    if passphrase is not None:
        check_new_passphrase(passphrase)
    if not any((path / name).exists() for name in (PUBLIC_FILE, REGISTER_FILE)):
        with atomic_folder(path) as draft:
            return _rebuild(draft, backup, passphrase, records, reason)
    with locked(path):
        return _rebuild(path, backup, passphrase, records, reason)


def _rebuild(
    path: Path, backup: Backup, passphrase: str | None, records: Records, reason: str
) -> Register:
    public, management, own = backup.public, backup.secrets.management, path / REGISTER_FILE
    files, others = list(records.signed_files), list(records.other_registers)
    source = records.register or (own if own.exists() else None)
    if (path / PUBLIC_FILE).exists():
        files.append(public := PublicParameters.load(path))
    if replaces_own := own.exists() and bool(source and not own.samefile(source)):
        others.append(own)
    witnesses = [_as_far_as_sound(other, backup) for other in others]
    landmarks = [*(file.notice.register for file in files), *(one.digest for one in witnesses)]

    with TemporaryDirectory(dir=path, prefix=".ibecard-") as scratch:
        draft, digest = Path(scratch, REGISTER_FILE), ""
        with authority_output(draft) as file:
            if not source:
                log = Log.create(file, public, management, [])
            elif not (log := Log(public, management).read(source, landmarks)).released:
                log.copy(source, file)
            elif public.signed_file:
                raise BadRegister(f"{source} has the first format, which this authority has left")
            else:
                log = migrate(source, file, public, management)
        if source:
            with source.open("rb") as given:
                digest = hashlib.file_digest(given, "sha256").hexdigest()
        restored = {"event": "restored", **accountable(reason, digest)}
        log.append(draft, _catching_up(log, restored, witnesses, files))

        if replaces_own:  # It may be the only record of what came after the copy.
            kept = path / f"register-until-{clock.milliseconds()}.jsonl"
            with authority_output(kept, overwrite=False) as file:
                file.write(own.read_bytes())
        draft.replace(own)
    sign(path, public, backup.secrets, log)
    if passphrase is not None:
        backup.secrets.save(path, passphrase)
    return log.register


def _catching_up(
    log: Log, restored: Event, witnesses: list[Log], files: list[PublicParameters]
) -> Iterator[Event]:
    yield restored
    for witness in witnesses:
        if witness.register.last_change and log.lines_after(witness.digest) is None:
            yield from catching_up.with_register(log.register, witness.register)
    for notice in sorted((file.notice for file in files), key=lambda notice: notice.serial):
        reached = log.lines_after(notice.register) is not None
        yield from catching_up.with_signed_file(log.register, notice, reached=reached)


def _as_far_as_sound(path: Path, backup: Backup) -> Log:
    log = Log(backup.public, backup.secrets.management)
    with suppress(IbecardError, OSError):
        log.read(path)
    return log
