"""The authority's two secrets, kept in an age file under a passphrase."""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ibecard.age import passphrase as scrypt
from ibecard.util.errors import IbecardError
from ibecard.util.storage import SECRETS_FILE, authority_output, read_bytes

MIN_PASSPHRASE_CHARACTERS = 12

_FORMAT = "ibecard-secrets-v1"
_RESTORE = "restore the authority from its shares: ibecard authority restore --help"


@dataclass(frozen=True, repr=False)
class Secrets:
    master: bytes
    """Gives every private key. Empty if another key centre has it."""
    management: bytes
    """Gives every card's management keys, renewal key and codes, and chains the register."""

    def save(self, folder: Path, passphrase: str, work_factor: int = 0) -> None:
        document = {
            "format": _FORMAT,
            "master_secret": self.master.hex(),
            "management_secret": self.management.hex(),
            "chained": True,
        }
        sealed = scrypt.encrypt(json.dumps(document).encode(), _composed(passphrase), work_factor)
        with authority_output(folder / SECRETS_FILE) as file:
            file.write(sealed)


class Vault:
    """The file, opened."""

    def __init__(self, folder: Path, passphrase: str) -> None:
        self._folder, self._passphrase = folder, _composed(passphrase)
        self._sealed = self._read()
        try:
            plaintext, self._work_factor = scrypt.decrypt(self._sealed, self._passphrase)
            document = json.loads(plaintext)
            if document["format"] != _FORMAT:
                raise ValueError("it was made by a newer ibecard")
            names = "master_secret", "management_secret"
            self.secrets = Secrets(*(bytes.fromhex(document[name]) for name in names))
            self.chained = "chained" in document
            """If so, an unchained register or an unsigned file was put there by someone else."""
        except scrypt.WrongPassphrase:
            raise scrypt.WrongPassphrase(
                f"wrong passphrase for {folder}", f"try again; if it is lost, {_RESTORE}"
            ) from None
        except (IbecardError, ValueError, LookupError, TypeError) as error:
            raise IbecardError(f"cannot open {folder / SECRETS_FILE}: {error}", _RESTORE) from None

    def bring_up_to_date(self) -> None:
        """Mark the register as chained and raise a low cost, unless the file has changed since."""
        outdated = not self.chained or self._work_factor < scrypt.WORK_FACTOR
        if outdated and self._read() == self._sealed:
            self.secrets.save(self._folder, self._passphrase, self._work_factor)

    def _read(self) -> bytes:
        return read_bytes(self._folder / SECRETS_FILE, "an authority's secrets", 64 * 1024)


def check_new_passphrase(passphrase: str) -> str:
    if len(_composed(passphrase).strip()) < MIN_PASSPHRASE_CHARACTERS:
        raise IbecardError(
            f"a new passphrase needs at least {MIN_PASSPHRASE_CHARACTERS} characters",
            "choose several random words",
        )
    return passphrase


def _composed(passphrase: str) -> str:
    """Keyboards differ in how they spell an accented letter."""
    if any(unicodedata.category(character) == "Cs" for character in passphrase):
        raise IbecardError("the passphrase is not UTF-8", "set the terminal to UTF-8")
    return unicodedata.normalize("NFC", passphrase)
