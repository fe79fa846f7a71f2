"""SAKKE (RFC 6508): the message is a 16-byte secret, and the ciphertext R || H."""

from hashlib import sha256

from ibecard.ibe.schemes.base import InvalidCiphertext, xor
from ibecard.ibe.schemes.sakai_kasahara import Standard

SECRET_BYTES = 16


def _expand(data: bytes, blocks: int) -> bytes:
    """The bytes behind the RFC's HashToIntegerRange."""
    digest, chain, output = sha256(data).digest(), bytes(32), b""
    for _ in range(blocks):
        chain = sha256(chain).digest()
        output += sha256(chain + digest).digest()
    return output


def _mask(value: bytes) -> bytes:
    return _expand(value, 1)[-SECRET_BYTES:]


class Sakke(Standard):
    """Encryption takes no randomness, so the message must be a key that nobody can guess."""

    part_names = ("R", "H")

    def h1(self, identity: bytes) -> int:
        """Unhashed: identities that differ only in leading zero bytes share a key."""
        return int.from_bytes(identity) % self.suite.order

    def encrypt(
        self, public: bytes, identity: bytes, message: bytes, randomness: bytes | None = None
    ) -> bytes:
        self._check_message(message, SECRET_BYTES)
        point, value = self._encapsulate(public, identity, self._scalar(message, identity))
        return self.join(point, xor(message, _mask(value)))

    def finish(self, value: bytes, extra: bytes, identity: bytes, ciphertext: bytes) -> bytes:
        point, masked = self.split(ciphertext)
        message = xor(masked, _mask(value))
        self._check_reencryption(extra, self._scalar(message, identity), point)
        return message

    def split(self, ciphertext: bytes) -> tuple[bytes, ...]:
        if len(ciphertext) != self.suite.points.size + SECRET_BYTES:
            raise InvalidCiphertext
        return ciphertext[:-SECRET_BYTES], ciphertext[-SECRET_BYTES:]

    def _scalar(self, message: bytes, identity: bytes) -> int:
        return int.from_bytes(_expand(message + identity, 4)) % self.suite.order
