"""What follows an age header: a nonce, then chunks under ChaCha20-Poly1305 (STREAM)."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ibecard.age.streams import read_up_to
from ibecard.util.errors import DamagedFile

_CHUNK_BYTES = 64 * 1024
_NONCE_BYTES = _TAG_BYTES = 16


def sealed_pieces(source: BinaryIO, file_key: bytes) -> Iterator[bytes]:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    cipher, chunk = _cipher(file_key, nonce), read_up_to(source, _CHUNK_BYTES)
    yield nonce
    for number in count():
        following = read_up_to(source, _CHUNK_BYTES) if len(chunk) == _CHUNK_BYTES else b""
        yield cipher.encrypt(_chunk_nonce(number, last=not following), chunk, None)
        if not (chunk := following):
            return


def opened_chunks(source: BinaryIO, file_key: bytes) -> Iterator[bytes]:
    """Each chunk is authentic, but the plaintext is whole only if they end without an error."""
    cipher = _cipher(file_key, read_up_to(source, _NONCE_BYTES))
    for number in count():
        chunk, last = _open_next(source, cipher, number)
        if number and not chunk:
            raise DamagedFile("the file was altered: it ends in an empty chunk")
        yield chunk
        if last:
            break
    if source.read(1):
        raise DamagedFile("the file was altered: other data follows its end")


def _open_next(source: BinaryIO, cipher: ChaCha20Poly1305, number: int) -> tuple[bytes, bool]:
    sealed = read_up_to(source, _CHUNK_BYTES + _TAG_BYTES)
    if len(sealed) < _TAG_BYTES:
        raise DamagedFile("the file is truncated")
    full = len(sealed) == _CHUNK_BYTES + _TAG_BYTES
    for last in (False, True) if full else (True,):
        with suppress(InvalidTag):
            return cipher.decrypt(_chunk_nonce(number, last=last), sealed, None), last
    if full and source.read(1):
        raise DamagedFile("the file was altered: its contents fail their check")
    # A last chunk that was cut and one that was changed fail the same check.
    raise DamagedFile("the file is truncated, or was altered in its last 64 KB")


def _cipher(file_key: bytes, nonce: bytes) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(HKDF(SHA256(), 32, nonce, b"payload").derive(file_key))


def _chunk_nonce(number: int, *, last: bool) -> bytes:
    return number.to_bytes(11) + bytes([last])
