"""An authority's folder: the public file, the secrets under a passphrase, and the register."""

import hmac
import json
import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ibecard.authority.register import REGISTER_FILE, Holding, Register, new_register
from ibecard.authority.vault import SECRETS_FILE, Secrets
from ibecard.card import CardSecrets, KeyRecord, Policy
from ibecard.card.host_key import HostKey, split
from ibecard.ibe.epochs import EpochSetting
from ibecard.ibe.names import Label
from ibecard.ibe.public import PUBLIC_FILE, PublicParameters, weakness
from ibecard.ibe.schemes import get_scheme
from ibecard.util.errors import IbecardError
from ibecard.util.storage import atomic_folder, write_file

MAX_NAME_BYTES = 64
FOLDER_FILES = PUBLIC_FILE, SECRETS_FILE, REGISTER_FILE


class Folder:
    """What can be read and recorded without the passphrase."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        path = Path(path)
        self.path = path.parent if path.name == PUBLIC_FILE else path
        self.public = PublicParameters.load(self.path)
        for name in SECRETS_FILE, REGISTER_FILE:
            if not (self.path / name).exists():
                raise IbecardError(
                    f"{self.path} lacks {name}, so it is not an authority's whole folder",
                    "name the folder that `authority init` or `authority restore` made",
                )
        self.register = Register(self.path / REGISTER_FILE, self.public)

    def unlock(self, passphrase: str) -> "Unlocked":
        return Unlocked(self, Secrets.load(self.path, passphrase))

    def retire(self, card_id: str, reason: str) -> None:
        """Send a card no more renewals. The keys that it has go on working."""
        if card_id not in self.register.retired:
            self.register.record("retired", card=card_id, reason=reason)


class Unlocked:
    """An authority whose secrets are in memory."""

    def __init__(self, folder: Folder, secrets: Secrets) -> None:
        self.folder = folder
        self.public = folder.public
        self.register = folder.register
        self.secrets = secrets
        ibe, master = self.public.ibe, secrets.master
        if master and ibe.master_public(master) != self.public.master_public:
            raise IbecardError(
                f"{PUBLIC_FILE} and {SECRETS_FILE} in {folder.path} are of different authorities",
                "put back the right one, or restore the authority from its shares",
            )

    @classmethod
    def create(
        cls,
        path: Path,
        public: PublicParameters,
        secrets: Secrets,
        passphrase: str,
        register: bytes | None = None,
    ) -> Self:
        """Make the whole folder appear at once."""
        check_vacant(path)
        with atomic_folder(path) as draft:
            secrets.save(draft, passphrase)
            write_file(draft / REGISTER_FILE, register or new_register(public.id), private=True)
            write_file(draft / PUBLIC_FILE, json.dumps(public.to_json(), indent=2).encode() + b"\n")
        return cls(Folder(path), secrets)

    def require_master_secret(self) -> bytes:
        if not self.secrets.master:
            raise IbecardError(
                f"{self.folder.path} stands for another key centre, and cannot make keys",
                "get the key from that centre, and load it with: ibecard card import",
            )
        return self.secrets.master

    def key_record(self, label: Label, policy: Policy) -> KeyRecord:
        ibe, identity = self.public.ibe, self.public.identity(label)
        key = ibe.extract(self.require_master_secret(), identity)
        material = ibe.material(self.public.master_public, identity, key)
        return KeyRecord(identity, material, policy, bytes(label))

    def key_for_card(self, card_id: str, label: Label, policy: Policy) -> KeyRecord:
        """What a card gets under a policy: the whole key, or its half of a split one."""
        if policy == Policy.SPLIT_KEY:
            return self._split(card_id, label)[0]
        return self.key_record(label, policy)

    def host_key(self, card_id: str, labels: Iterable[Label]) -> HostKey:
        pairs = (self._split(card_id, label) for label in labels)
        return HostKey(card_id, {record.identity: half for record, half in pairs})

    def _split(self, card_id: str, label: Label) -> tuple[KeyRecord, bytes]:
        """Each key of each card has its own x. It is derived, so a lost half can be made again."""
        suite, whole = self.public.ibe.suite, self.key_record(label, Policy.SPLIT_KEY)
        purpose = b"ibecard-v1 split key" + bytes.fromhex(card_id) + whole.identity
        seed = HKDF(SHA256(), suite.scalar_bytes + 16, None, purpose).derive(self.secrets.master)
        return split(suite, whole, 1 + int.from_bytes(seed) % (suite.order - 1))

    def card_secrets(self, card_id: str) -> CardSecrets:
        return CardSecrets.derive(self.secrets.management, bytes.fromhex(card_id))

    def assign(self, card_id: str, name: str) -> None:
        """Record that a name is about to go on a card."""
        if name not in self.register.by_card.get(card_id, {}):
            self.register.record(
                "assigned", card=card_id, name=name, seal=self._seal(card_id, name)
            )

    def check_seal(self, holding: Holding) -> None:
        """Writing to the register needs no passphrase, so a line in it must not earn keys."""
        if not hmac.compare_digest(
            holding.seal.encode(), self._seal(holding.card_id, holding.name).encode()
        ):
            raise IbecardError(
                f"the register puts {holding.name} on card {holding.card_id}, "
                "but this authority did not write that",
                "find out who edited the register; retire that card to renew the others",
            )

    def _seal(self, card_id: str, name: str) -> str:
        message = "\0".join(("ibecard-v1 register", card_id, name)).encode(errors="replace")
        return hmac.digest(self.secrets.management, message, "sha256")[:16].hex()


def generate(
    name: str,
    suite: str,
    scheme: str | None,
    epoch: str,
    *,
    insecure: bool,
    centre: bytes | None = None,
) -> tuple[PublicParameters, Secrets]:
    """Make a new authority's secrets, in memory.

    Given the master public key of a `centre` elsewhere, it only manages cards.
    """
    if (warning := weakness(suite)) and not insecure:
        raise IbecardError(warning, "to experiment with it, add --insecure")
    if not name.isprintable() or len(name.encode()) > MAX_NAME_BYTES:
        raise IbecardError(
            f"an authority's name is printable text of up to {MAX_NAME_BYTES} bytes",
            "give a shorter one with --name",
        )
    if epoch not in list(EpochSetting):
        raise IbecardError(f"there is no epoch setting {epoch!r}", "use year, month or none")
    ibe = get_scheme(suite, scheme)
    master, master_public = ibe.setup() if centre is None else (b"", centre)
    public = PublicParameters(suite, ibe.name, EpochSetting(epoch), master_public, name)
    return public, Secrets(master, secrets.token_bytes(32))


def check_vacant(path: Path) -> None:
    taken = [name for name in FOLDER_FILES if (path / name).exists()]
    if taken or path.is_file():
        raise IbecardError(
            f"{path} already holds {taken[0]}" if taken else f"{path} is a file",
            "choose a new folder; an authority is never overwritten",
        )
