"""y^2 + y = x^3 + x + 1 over GF(2^379). The card's eta_T, fully powered, is the Tate pairing."""

from flint import fq_default

from ibecard.ibe.suites.base import Facts
from ibecard.ibe.suites.generic.curves import Curve, Point
from ibecard.ibe.suites.generic.extension import Element, Extension
from ibecard.ibe.suites.generic.fields import BinaryField
from ibecard.ibe.suites.generic.groups import CurveGroup, Values
from ibecard.ibe.suites.generic.suite import GenericSuite


class Eta2379(GenericSuite):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        fq = BinaryField([379, 315, 301, 287, 0])
        curve = Curve(fq(1), fq(1), c=1)
        self.keys = CurveGroup(fq, curve, self.order, self.parameters["key"])
        self.points = CurveGroup(fq, curve, self.order, self.parameters["point"])
        self.target = fq4 = Extension(fq, [1, 1, 0, 0, 1])
        self.curve = Curve(fq4(1), fq4(1), c=1)
        self.values = Values(fq4, [fq4.root**power for power in range(4)])

    def lift_point(self, x: fq_default, y: fq_default) -> Point[Element]:
        t = self.target.root
        s = t * t + t
        return Point(s * s + x, s * x + t + y)


build = Eta2379
