"""An authority whose secrets are in memory, and the one way to change its register."""

import getpass
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from ibecard.authority.folder import Folder, locked
from ibecard.authority.log import BadRegister, Log, migrate
from ibecard.authority.register import Event, Register
from ibecard.authority.vault import Secrets, Vault
from ibecard.card import CardSecrets
from ibecard.ibe.notice import Notice
from ibecard.ibe.public import PublicParameters
from ibecard.util import clock
from ibecard.util.errors import IbecardError
from ibecard.util.storage import PUBLIC_FILE, REGISTER_FILE, SECRETS_FILE, authority_output


class Unlocked:
    def __init__(self, folder: Folder, secrets: Secrets, *, chained: bool = True) -> None:
        self.folder, self.secrets = folder, secrets
        self.migrated = False
        """Whether this object has migrated a released register."""
        self._chained = chained
        self._log: Log | None = None
        self._known_digest = ""
        self._stamps: object = None
        self._turn_of: int | None = None
        self._check_public_file()

    @classmethod
    def open(cls, folder: Folder, passphrase: str) -> Self:
        """Check the register, and bring a released folder up to date."""
        vault = Vault(folder.path, passphrase)
        authority = cls(folder, vault.secrets, chained=vault.chained)
        with authority.turn():
            vault.bring_up_to_date()
        return authority

    @property
    def public(self) -> PublicParameters:
        return self.folder.public

    @property
    def log(self) -> Log:
        assert self._log and self._turn_of == threading.get_ident(), "only during a turn"
        return self._log

    @contextmanager
    def turn(self) -> Iterator[Register]:
        """Keep every other writer out, and yield the register as it is now, checked."""
        if self._turn_of == threading.get_ident():
            yield self.log.register
            return
        with locked(self.folder.path):
            self._turn_of = threading.get_ident()
            try:
                if self._stamps != self._file_stamps():
                    self._read()
                yield self.log.register
            finally:
                self._turn_of = None

    def record(self, *events: Event) -> None:
        """Put events on the disk, and sign the public file again."""
        with self.turn():
            if self._stamps != self._file_stamps():
                raise BadRegister(f"{self.folder.register_path} was replaced while it was in use")
            self._stamps = None
            self.log.append(self.folder.register_path, events)
            self._sign()

    def require_master_secret(self) -> bytes:
        if not self.secrets.master:
            raise IbecardError(
                f"{self.folder.path} stands for another key centre, and cannot make keys",
                "get the key from that centre, and load it with: ibecard card import",
            )
        return self.secrets.master

    def card_secrets(self, card_id: str) -> CardSecrets:
        return CardSecrets.derive(self.secrets.management, bytes.fromhex(card_id))

    def _read(self) -> None:
        stamps, path = self._file_stamps(), self.folder.register_path
        self.folder = Folder(self.folder.path)
        self._check_public_file()
        self._log = log = self.folder.read_log(self.secrets.management, self._known_digest)
        if self._known_digest and log.lines_after(self._known_digest) is None:
            raise BadRegister(f"{path} was replaced while it was in use")
        if log.released:
            if self._chained:
                raise BadRegister(f"{path} has the first format, which this authority has left")
            with authority_output(path) as file:
                self._log = migrate(path, file, self.public, self.secrets.management)
            self.migrated = True
        if log.released or (self.secrets.master and self.public.notice.register != log.digest):
            self._sign()  # Also after a crash between a line and its signature.
        else:
            self._stamps, self._known_digest = stamps, log.digest
        self._chained = True

    def _sign(self) -> None:
        self.folder.public = sign(self.folder.path, self.public, self.secrets, self.log)
        self._stamps, self._known_digest = self._file_stamps(), self.log.digest

    def _check_public_file(self) -> None:
        public, master, path = self.public, self.secrets.master, self.folder.path
        if master and public.ibe.master_public(master) != public.master_public:
            raise IbecardError(
                f"{PUBLIC_FILE} and {SECRETS_FILE} in {path} are of different authorities",
                "put back the right one, or restore the authority from its shares",
            )
        if master and self._chained and not public.signed_file:
            raise IbecardError(
                f"{path / PUBLIC_FILE} is unsigned, but this authority has signed it before",
                "put back the signed file, or run: ibecard authority restore --register FILE",
            )

    def _file_stamps(self) -> object:
        found = ((self.folder.path / name).stat() for name in (PUBLIC_FILE, REGISTER_FILE))
        return [(one.st_ino, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in found]


def sign(folder: Path, public: PublicParameters, secrets: Secrets, log: Log) -> PublicParameters:
    """Write the public file that goes with a register. Another centre's stays unsigned."""
    register = log.register
    if secrets.master:
        notice = Notice(
            tuple(register.domains),
            register.plain_names,
            {tag: dict(register.editions[tag]) for tag in sorted(register.editions)},
            frozenset(register.closed),
            register.url,
            # The clock keeps it rising after a restore with no signed file in reach.
            max(public.notice.serial + 1, register.serial_floor + 1, clock.milliseconds()),
            clock.timestamp(),
            log.digest,
        )
        public = public.signed(notice, secrets.master)
    with authority_output(folder / PUBLIC_FILE, private=False) as file:
        file.write(public.to_bytes())
    return public


def accountable(reason: str, sha256: str) -> Event:
    """What the register keeps of a backup, a restore or a recovery."""
    operator = "unknown"
    with suppress(KeyError, OSError):
        operator = getpass.getuser()
    return {"operator": operator, "reason": reason, "sha256": sha256}
