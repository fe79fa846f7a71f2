"""y^2 = x^3 - x + 1 over GF(3^m), for every degree and basis. The schemes use eta_T."""

from flint import fq_default

from ibecard.ibe.suites.base import Facts
from ibecard.ibe.suites.generic.curves import Curve, Miller, Point
from ibecard.ibe.suites.generic.extension import Element, Extension
from ibecard.ibe.suites.generic.groups import CurveGroup, Values
from ibecard.ibe.suites.generic.suite import GenericSuite
from ibecard.ibe.suites.generic.ternary import NormalTernaryField, TernaryField

BASES = {"polynomial": TernaryField, "normal": NormalTernaryField}


class Char3(GenericSuite):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        fq = BASES[self.parameters["basis"]](self.parameters["modulus"])
        curve = Curve(fq(-1), fq(1))
        self.keys = CurveGroup(fq, curve, self.order, self.parameters["key"])
        self.points = CurveGroup(fq, curve, self.order, self.parameters["point"])
        # With rho^3 = rho + 1 and sigma^2 = -1, the product sigma rho generates GF(q^6).
        self.target = fq6 = Extension(fq, [1, 0, 1, 0, 2, 0, 1])
        self._sigma = sigma = -(fq6.root**3 + fq6.root)
        self._rho = rho = fq6.root / sigma
        self.curve = Curve(fq6(-1), fq6(1))
        self.values = Values(fq6, [sigma * rho**2, sigma * rho, sigma, rho**2, rho, fq6(1)])

    def lift_point(self, x: fq_default, y: fq_default) -> Point[Element]:
        return Point(self._rho - x, self._sigma * y)

    def evaluate(self, start: Miller) -> Element:
        """f_{T,P}^((q^6 - 1)/N * 3^((m + 1)/2)), where the curve has N = q - T points."""
        fq = self.target.base
        count = self.order * self.parameters["key_cofactor"]
        loop = fq.order - count
        end = (start if loop > 0 else start.negated()).times(abs(loop))
        power: int = 3 ** ((fq.degree + 1) // 2)
        return self.target.final_power(end.value, count) ** power

    def duursma_lee(self, key: bytes, point: bytes) -> bytes:
        """The value of Duursma and Lee's algorithm and of Kwon's: the reduced Tate pairing."""
        return self.values.encode(self.tate(self.start(key, point)))


build = Char3
