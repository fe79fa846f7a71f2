"""The authority's two secrets, kept in an age file under a passphrase."""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ibecard.age import passphrase as scrypt
from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_bytes, write_file

SECRETS_FILE = "secrets.age"

_FORMAT = "ibecard-secrets-v1"
_RESTORE = "restore the authority from its shares: ibecard authority restore --help"


@dataclass(frozen=True, repr=False)
class Secrets:
    master: bytes
    """Gives every private key. Empty if another key centre has it."""
    management: bytes
    """Gives every card's management and renewal keys."""

    def save(self, folder: Path, passphrase: str) -> None:
        if not passphrase:
            raise IbecardError("the passphrase is empty", "choose several random words")
        document = {
            "format": _FORMAT,
            "master_secret": self.master.hex(),
            "management_secret": self.management.hex(),
        }
        sealed = scrypt.encrypt(json.dumps(document).encode(), _composed(passphrase))
        write_file(folder / SECRETS_FILE, sealed, private=True, overwrite=True)

    @classmethod
    def load(cls, folder: Path, passphrase: str) -> Self:
        path = folder / SECRETS_FILE
        sealed = read_bytes(path, "an authority's secrets", 64 * 1024)
        composed = _composed(passphrase)
        try:
            document = json.loads(scrypt.decrypt(sealed, composed)[0])
            if document["format"] == _FORMAT:
                names = "master_secret", "management_secret"
                return cls(*(bytes.fromhex(document[name]) for name in names))
        except scrypt.WrongPassphrase:
            raise scrypt.WrongPassphrase(
                f"wrong passphrase for {folder}", f"try again; if it is lost, {_RESTORE}"
            ) from None
        except (IbecardError, ValueError, LookupError, TypeError) as error:
            raise IbecardError(f"cannot open {path}: {error}", _RESTORE) from None
        raise IbecardError(f"{path} was made by a newer ibecard", "upgrade ibecard")


def _composed(passphrase: str) -> str:
    """Keyboards differ in how they spell an accented letter."""
    if any(unicodedata.category(character) == "Cs" for character in passphrase):
        raise IbecardError("the passphrase is not UTF-8", "set the terminal to UTF-8")
    return unicodedata.normalize("NFC", passphrase)
