"""Small age files under a passphrase: the `scrypt` stanza."""

import io
import re
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from ibecard.age.files import seal, unseal
from ibecard.age.header import read_header
from ibecard.age.stanzas import FILE_KEY_BYTES, Stanza, decode_base64, encode_base64
from ibecard.util.errors import DamagedFile, IbecardError

WORK_FACTOR = 18
"""log2 of scrypt's N, as age has it: 256 MB and about a second."""
MAX_WORK_FACTOR = 22

_SALT_BYTES = 16
_ZERO_NONCE = bytes(12)


class WrongPassphrase(IbecardError):
    """The passphrase does not open the file."""


def encrypt(plaintext: bytes, passphrase: str, at_least: int = 0) -> bytes:
    work_factor = max(WORK_FACTOR, at_least)
    file_key, salt = secrets.token_bytes(FILE_KEY_BYTES), secrets.token_bytes(_SALT_BYTES)
    body = _cipher(passphrase, salt, work_factor).encrypt(_ZERO_NONCE, file_key, None)
    stanza = Stanza("scrypt", (encode_base64(salt), str(work_factor)), body)
    seal(io.BytesIO(plaintext), sealed := io.BytesIO(), file_key, [stanza])
    return sealed.getvalue()


def decrypt(sealed: bytes, passphrase: str) -> tuple[bytes, int]:
    """Return the plaintext, and the work factor that protected it."""
    header = read_header(io.BytesIO(sealed))
    salt, work_factor = _parameters(stanza := header.stanzas[0])
    try:
        file_key = _cipher(passphrase, salt, work_factor).decrypt(_ZERO_NONCE, stanza.body, None)
    except InvalidTag:
        raise WrongPassphrase("wrong passphrase", "try again") from None
    unseal(header, file_key, plaintext := io.BytesIO())
    return plaintext.getvalue(), work_factor


def _parameters(stanza: Stanza) -> tuple[bytes, int]:
    if stanza.type != "scrypt":
        raise IbecardError("the file is not under a passphrase", "check that it is the right one")
    found = re.fullmatch(r"(\S{22}) ([1-9][0-9]?)", " ".join(stanza.arguments))
    try:
        if not found or len(stanza.body) != FILE_KEY_BYTES + 16:
            raise ValueError("its scrypt stanza is malformed")
        if int(found[2]) > MAX_WORK_FACTOR:
            raise ValueError(f"its work factor is over {MAX_WORK_FACTOR}")
        return decode_base64(found[1].encode(), "its salt"), int(found[2])
    except ValueError as error:
        raise DamagedFile(f"the file was altered: {error}") from None


def _cipher(passphrase: str, salt: bytes, work_factor: int) -> ChaCha20Poly1305:
    scrypt = Scrypt(b"age-encryption.org/v1/scrypt" + salt, 32, 2**work_factor, r=8, p=1)
    return ChaCha20Poly1305(scrypt.derive(passphrase.encode()))
