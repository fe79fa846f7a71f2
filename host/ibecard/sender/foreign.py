"""Other people's age recipients, which pyrage knows: X25519, SSH keys, tags and plugins."""

import io
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, BinaryIO

import pyrage
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ibecard.age import bech32
from ibecard.age.files import Progress
from ibecard.age.header import read_header
from ibecard.age.stanzas import Stanza, decode_base64
from ibecard.age.streams import Writable
from ibecard.util.errors import IbecardError

# The answers to another plugin's questions. pyrage panics unless all four exist.
_NO_ANSWERS = SimpleNamespace(
    **dict.fromkeys(
        ("request_passphrase", "request_public_string", "confirm", "display_message"),
        lambda *_: None,
    )
)


def parse(text: str) -> object:
    kind = text.lower().rpartition("1")[0]
    native = {"age": pyrage.x25519, "age1tag": pyrage.tag, "age1tagpq": pyrage.tagpq}
    try:
        if module := pyrage.ssh if text.startswith("ssh-") else native.get(kind):
            return module.Recipient.from_str(text)
        recipient = pyrage.plugin.Recipient.from_str(text)
        return pyrage.plugin.RecipientPluginV1(recipient.plugin(), [recipient], [], _NO_ANSWERS)
    except (pyrage.RecipientError, pyrage.EncryptError, ValueError) as error:
        raise IbecardError(
            f"the recipient {text[:24]}... cannot be used: {_plain_text(error)}",
            "copy it again, whole; another plugin's recipient needs that plugin on PATH",
        ) from None


def wrap_fresh_key(recipients: list[object]) -> tuple[bytes, list[Stanza]]:
    """A file key and its stanzas.

    pyrage picks the key and never shows it. So it encrypts nothing to these recipients and to a
    throw-away X25519 key of ours, whose stanza we open and leave out.
    """
    secret = X25519PrivateKey.generate()
    public = secret.public_key().public_bytes_raw()
    ours = pyrage.x25519.Recipient.from_str(bech32.encode("age", public))
    with _explaining():
        stanzas = read_header(io.BytesIO(pyrage.encrypt(b"", [ours, *recipients]))).stanzas
    for stanza in (one for one in stanzas if one.type == "X25519"):
        share = decode_base64(stanza.arguments[0].encode(), "a share")
        shared = secret.exchange(X25519PublicKey.from_public_bytes(share))
        key = HKDF(SHA256(), 32, share + public, b"age-encryption.org/v1/X25519").derive(shared)
        try:
            file_key = ChaCha20Poly1305(key).decrypt(bytes(12), stanza.body, None)
        except InvalidTag:
            continue
        return file_key, [other for other in stanzas if other is not stanza]
    raise IbecardError("pyrage left out a recipient", "install ibecard again")


def encrypt_alone(
    source: BinaryIO,
    target: Writable,
    recipients: list[object],
    *,
    armor: bool,
    progress: Progress | None,
) -> None:
    """Leave the whole file to pyrage: a post-quantum recipient allows no X25519 key beside it."""
    failures: list[BaseException] = []

    def read(size: int) -> bytes:
        data = source.read(size)
        if progress:
            progress(len(data))
        return data

    streams = SimpleNamespace(
        read=_noting(read, failures), write=_noting(target.write, failures), flush=tuple
    )
    try:
        with _explaining():
            pyrage.encrypt_io(streams, streams, recipients, armored=armor)
    finally:
        if failures:
            raise failures[0] from None


def _noting(function: Callable[[Any], Any], failures: list[BaseException]) -> Callable[[Any], Any]:
    """pyrage drops or rewraps the exceptions of a stream, Ctrl-C among them.

    A signal that came while pyrage ran is raised on entering Python. A generator is entered inside
    its `try`, and a function before it.
    """

    def serve() -> Generator[Any, Any, None]:
        result = None
        try:
            while True:
                result = function((yield result))
        except (Exception, KeyboardInterrupt) as error:
            failures.append(error)
            raise

    next(server := serve())
    return server.send


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except pyrage.EncryptError as error:
        raise IbecardError(
            f"cannot encrypt: {_plain_text(error)}", "try each age recipient by itself"
        ) from None


def _plain_text(error: BaseException) -> str:
    """pyrage's message on one line, without the invisible marks around its parts."""
    return " ".join(re.sub("[\u2068\u2069]", "", str(error)).split())
