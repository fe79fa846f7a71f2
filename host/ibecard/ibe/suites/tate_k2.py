"""The Tate pairing with k = 2, on a 512-bit curve: keys on the curve, points on its twist."""

from flint import fq_default

from ibecard.ibe.suites.base import Facts
from ibecard.ibe.suites.generic.curves import Curve, Point
from ibecard.ibe.suites.generic.extension import Element, Extension
from ibecard.ibe.suites.generic.fields import PrimeField
from ibecard.ibe.suites.generic.groups import CurveGroup, Values
from ibecard.ibe.suites.generic.suite import GenericSuite


class TateK2(GenericSuite):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        p, b, key, point = (self.parameters[name] for name in ("p", "b", "key", "point"))
        fp = PrimeField(p)
        self.keys = CurveGroup(fp, Curve(fp(-3), fp(b)), self.order, key)
        self.points = CurveGroup(fp, Curve(fp(-3), fp(-b)), self.order, point)
        self.target = fp2 = Extension(fp, [1, 0, 1])
        self.curve = Curve(fp2(-3), fp2(b))
        self.values = Values(fp2, [fp2(1), fp2.root])

    def lift_point(self, x: fq_default, y: fq_default) -> Point[Element]:
        return Point(self.target(-x), self.target(0, y))


build = TateK2
