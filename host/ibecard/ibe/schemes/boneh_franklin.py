"""Boneh and Franklin's FullIdent: the key is secret * H1(identity), and the base is G."""

from ibecard.ibe.schemes.fujisaki_okamoto import FujisakiOkamoto


class BonehFranklin(FujisakiOkamoto):
    name = "bf"

    def extract(self, secret: bytes, identity: bytes) -> bytes:
        hashed = self.suite.hash_to_key(identity)
        return self.suite.keys.multiply(hashed, self._secret_scalar(secret))

    def _base(self, public: bytes, identity: bytes) -> bytes:
        return self.suite.points.generator

    def _value(self, public: bytes, identity: bytes, scalar: int) -> bytes:
        hashed = self.suite.hash_to_key(identity)
        return self.suite.pair(hashed, self.suite.points.multiply(public, scalar))
