"""Sakai and Kasahara's keys, and Chen and Cheng's chosen-ciphertext scheme on them."""

from abc import abstractmethod
from hashlib import shake_256

from ibecard.ibe.schemes.base import InvalidKey, Scheme
from ibecard.ibe.schemes.fujisaki_okamoto import FujisakiOkamoto

UNCOMPRESSED = b"\x04"


class InversionKeys(Scheme):
    """With h = H1(identity): the base is public + h * G, and the key G_keys / (secret + h)."""

    name = "sk"

    @abstractmethod
    def h1(self, identity: bytes) -> int: ...

    def extract(self, secret: bytes, identity: bytes) -> bytes:
        return self.suite.keys.multiply(self.suite.keys.generator, self._inverse(secret, identity))

    def material(self, public: bytes, identity: bytes, key: bytes) -> bytes:
        return key + self._base(public, identity)

    def _inverse(self, secret: bytes, identity: bytes) -> int:
        total = (self._secret_scalar(secret) + self.h1(identity)) % self.suite.order
        if total == 0:
            raise InvalidKey(
                "this identity has no key, because it cancels the master secret",
                "the identity gives the secret away: set up a new authority",
            )
        return pow(total, -1, self.suite.order)

    def _base(self, public: bytes, identity: bytes) -> bytes:
        hashed = self.h1(identity)
        with self._blaming("master public key"):
            return (
                self.suite.points.add(public, self._times_generator(hashed)) if hashed else public
            )

    def _value(self, public: bytes, identity: bytes, scalar: int) -> bytes:
        return self.suite.pair(self.suite.keys.generator, self._times_generator(scalar))


class Standard(InversionKeys):
    """SM9 and SAKKE, whose points start with 04. Some software leaves that byte out."""

    def read_raw_element(self, data: bytes) -> bytes:
        bare = len(data) + 1 in (self.suite.keys.size, self.suite.points.size)
        return UNCOMPRESSED + data if bare else data


class SakaiKasahara(InversionKeys, FujisakiOkamoto):
    def h1(self, identity: bytes) -> int:
        # 16 spare bytes leave a bias below 2^-128.
        digest = shake_256(b"IBE-H1" + identity).digest(self.suite.scalar_bytes + 16)
        return int.from_bytes(digest) % self.suite.order
