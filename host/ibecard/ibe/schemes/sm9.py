"""SM9 key encapsulation, and encryption in its XOR mode.

A ciphertext is the standard's C1 || C3 || C2. There, and inside hashes, a point lacks its 04.
"""

from contextlib import suppress
from hmac import compare_digest

from cryptography.hazmat.primitives import hashes

from ibecard.ibe.schemes import sm9_der
from ibecard.ibe.schemes.base import InvalidCiphertext, xor
from ibecard.ibe.schemes.sakai_kasahara import UNCOMPRESSED, Standard
from ibecard.ibe.suites import InvalidElement
from ibecard.util.errors import IbecardError

TAG_BYTES = 32
FOR_ENCRYPTION = b"\x03"  # the standard's "hid"


def sm3(data: bytes) -> bytes:
    state = hashes.Hash(hashes.SM3())
    state.update(data)
    return state.finalize()


def kdf(seed: bytes, length: int) -> bytes:
    counters = range(1, (length + 31) // 32 + 1)
    return b"".join(sm3(seed + counter.to_bytes(4)) for counter in counters)[:length]


class Sm9(Standard):
    """The randomness is the sender's scalar. A key is secret / (secret + h) * G_keys."""

    part_names = ("C1", "C2", "C3")

    def h1(self, identity: bytes) -> int:
        digest = kdf(b"\x01" + identity + FOR_ENCRYPTION, 40)
        return int.from_bytes(digest) % (self.suite.order - 1) + 1

    def extract(self, secret: bytes, identity: bytes) -> bytes:
        return self.suite.keys.multiply(super().extract(secret, identity), int.from_bytes(secret))

    def material(self, public: bytes, identity: bytes, key: bytes) -> bytes:
        return key

    def encapsulate(
        self, public: bytes, identity: bytes, length: int, randomness: bytes | None = None
    ) -> tuple[bytes, bytes]:
        """Return a point, and the key of `length` bytes that it carries."""
        return self._draw(public, identity, length, 0, randomness)

    def decapsulate(self, key: bytes, identity: bytes, point: bytes, length: int) -> bytes:
        """A wrong identity, or another valid point, is not noticed: it gives a different key."""
        value = self.suite.pair(key, self._checked(point))
        return self._recover(point, value, identity, length, 0)

    def encrypt(
        self, public: bytes, identity: bytes, message: bytes, randomness: bytes | None = None
    ) -> bytes:
        point, stream = self._draw(public, identity, len(message), TAG_BYTES, randomness)
        masked = xor(message, stream)
        return self.join(point, masked, sm3(masked + stream[-TAG_BYTES:]))

    def finish(self, value: bytes, extra: bytes, identity: bytes, ciphertext: bytes) -> bytes:
        point, masked, tag = self.split(ciphertext)
        stream = self._recover(point, value, identity, len(masked), TAG_BYTES)
        if not compare_digest(tag, sm3(masked + stream[-TAG_BYTES:])):
            raise InvalidCiphertext
        return xor(masked, stream)

    def split(self, ciphertext: bytes) -> tuple[bytes, ...]:
        whole, size = UNCOMPRESSED + ciphertext, self.suite.points.size
        point, tag, masked = whole[:size], whole[size : size + TAG_BYTES], whole[size + TAG_BYTES :]
        if not masked:
            raise InvalidCiphertext
        return point, masked, tag

    def join(self, *parts: bytes) -> bytes:
        point, masked, tag = parts
        return point[1:] + tag + masked

    def read_raw(self, data: bytes) -> bytes:
        """Take the plain form, with or without a leading 04, or DER."""
        if parts := sm9_der.decode_ciphertext(data):
            return super().read_raw(self.assemble(*parts))
        # One x in 182 starts with 04 too, but then the bytes after it are not a point.
        with suppress(InvalidElement):
            self.suite.points.check(data[: self.suite.points.size])
            data = data[1:]
        return super().read_raw(data)

    def to_der(self, ciphertext: bytes) -> bytes:
        return sm9_der.encode_ciphertext(*self.split(ciphertext))

    def read_raw_element(self, data: bytes) -> bytes:
        """Take the plain form or DER."""
        return sm9_der.decode_point(data) or super().read_raw_element(data)

    def _value(self, public: bytes, identity: bytes, scalar: int) -> bytes:
        return self.suite.pair(
            self.suite.keys.generator, self.suite.points.multiply(public, scalar)
        )

    def _draw(
        self, public: bytes, identity: bytes, length: int, spare: int, randomness: bytes | None
    ) -> tuple[bytes, bytes]:
        """Encapsulate `length` bytes that are not all zero, and `spare` more."""
        if length < 1:
            raise IbecardError("sm9 cannot carry an empty message", "give at least one byte")
        scalar = int.from_bytes(randomness) if randomness else self.suite.random_scalar()
        while True:
            point, value = self._encapsulate(public, identity, scalar)
            with suppress(InvalidCiphertext):
                return point, self._recover(point, value, identity, length, spare)
            scalar = self.suite.random_scalar()

    def _recover(
        self, point: bytes, value: bytes, identity: bytes, length: int, spare: int
    ) -> bytes:
        stream = kdf(point[1:] + value + identity, length + spare)
        if not any(stream[:length]):
            raise InvalidCiphertext
        return stream
