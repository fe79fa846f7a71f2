"""Keys and ciphertexts as other software has them: no names, epochs or age files."""

import base64
import re
from collections.abc import Callable
from pathlib import Path

from ibecard.ibe.schemes import InvalidCiphertext, Scheme
from ibecard.util.decoding import decode
from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_bytes

MAX_FILE_BYTES = 64 * 1024
MAX_MESSAGE_BYTES = 4096  # IBE_MAX_MESSAGE_BYTES of sm9; other schemes take at most 32

_PEM = re.compile(r"-----BEGIN [A-Z0-9 ]+-----(.*?)-----END ", re.DOTALL)


def binary(data: bytes) -> bytes:
    """Bytes as they are, or those that they spell in hex, base64 or PEM. No point is all text."""
    text = decode(data)
    if pem := _PEM.search(text):
        if "Proc-Type:" in pem[1]:
            raise IbecardError(
                "the PEM file is under a password in OpenSSL's old form", "export it as PKCS #8"
            )
        text = pem[1]
    return from_hex(text) or _from_base64(text) or data


def read_element(
    scheme: Scheme, path: Path, kind: str, ask_password: Callable[[], str] | None = None
) -> bytes:
    """A key, unchecked, from a file in binary or as text."""
    from ibecard.ibe import pkcs8  # Slow to import.

    data = binary(read_bytes(path, kind, MAX_FILE_BYTES))
    return scheme.read_raw_element(pkcs8.decrypted(data, ask_password) if ask_password else data)


def read_ciphertext(scheme: Scheme, data: bytes) -> bytes:
    """As the card takes it."""
    if data.startswith((b"age-encryption.org/", b"-----BEGIN AGE")):
        raise IbecardError("the file is an age file", "decrypt it without --raw")
    try:
        ciphertext = scheme.read_raw(binary(data))
    except InvalidCiphertext:
        raise IbecardError(
            f"the file does not have the length of a ciphertext of {scheme.suite.name}",
            "check that it is whole, and in binary, hex or base64",
        ) from None
    check_message_length(len(scheme.split(ciphertext)[1]))
    return ciphertext


def check_message_length(length: int) -> None:
    if length > MAX_MESSAGE_BYTES:
        raise IbecardError(
            f"the message is longer than the {MAX_MESSAGE_BYTES:,} bytes that a card takes",
            "encrypt a key to the card, and the data under that key",
        )


def from_hex(text: str) -> bytes | None:
    try:
        return bytes.fromhex(re.sub(r"0[xX]|[\s:,]", "", text))
    except ValueError:
        return None


def _from_base64(text: str) -> bytes | None:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        return None
