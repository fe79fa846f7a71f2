"""The chosen-ciphertext transform that Boneh-Franklin and Sakai-Kasahara share.

    r = H3(sigma, M);  U = r * base;  V = sigma xor H2(e(key, U));  W = M xor H4(sigma)

The hashes are those of drand's kyber, widened to any order.
"""

import secrets
from hashlib import sha256
from itertools import count

from ibecard.ibe.schemes.base import InvalidCiphertext, Scheme, xor
from ibecard.ibe.suites import Suite

MESSAGE_LENGTHS = (16, 32)


def h2(value: bytes) -> bytes:
    return sha256(b"IBE-H2" + value).digest()


def h3(suite: Suite, sigma: bytes, message: bytes) -> int:
    seed = sha256(b"IBE-H3" + sigma + message).digest()
    blocks = (sha256(index.to_bytes(2, "little") + seed).digest() for index in count(1))
    length = (suite.h3_bits + 7) // 8
    while True:
        drawn = b"".join(next(blocks) for _ in range(0, suite.scalar_bytes, 32))
        # Only the first byte is shifted; the others stay put.
        scalar = int.from_bytes(bytes([drawn[0] >> (-suite.h3_bits % 8)]) + drawn[1:length])
        if scalar < suite.order:
            return scalar


def h4(sigma: bytes) -> bytes:
    return sha256(b"IBE-H4" + sigma).digest()


class FujisakiOkamoto(Scheme):
    """The randomness is sigma, as long as the message."""

    part_names = ("U", "V", "W")

    def encrypt(
        self, public: bytes, identity: bytes, message: bytes, randomness: bytes | None = None
    ) -> bytes:
        self._check_message(message, *MESSAGE_LENGTHS)
        sigma = randomness or secrets.token_bytes(len(message))
        point, value = self._encapsulate(public, identity, h3(self.suite, sigma, message))
        return self.join(point, xor(sigma, h2(value)), xor(message, h4(sigma)))

    def finish(self, value: bytes, extra: bytes, identity: bytes, ciphertext: bytes) -> bytes:
        point, masked_sigma, masked_message = self.split(ciphertext)
        sigma = xor(masked_sigma, h2(value))
        message = xor(masked_message, h4(sigma))
        base = extra or self.suite.points.generator  # only a base other than G is stored
        self._check_reencryption(base, h3(self.suite, sigma, message), point)
        return message

    def split(self, ciphertext: bytes) -> tuple[bytes, ...]:
        point, rest = ciphertext[: self.suite.points.size], ciphertext[self.suite.points.size :]
        length, odd = divmod(len(rest), 2)
        if odd or length not in MESSAGE_LENGTHS:
            raise InvalidCiphertext
        return point, rest[:length], rest[length:]
