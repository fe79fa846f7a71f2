"""SAKKE's parameter set 1: the Tate pairing on y^2 = x^3 - 3x over a 1024-bit field."""

from flint import fq_default

from ibecard.ibe.suites.base import Facts, InvalidElement
from ibecard.ibe.suites.generic.curves import Curve, Point
from ibecard.ibe.suites.generic.extension import Element, Extension
from ibecard.ibe.suites.generic.fields import PrimeField
from ibecard.ibe.suites.generic.groups import CurveGroup, Values
from ibecard.ibe.suites.generic.suite import GenericSuite


class ProjectiveValues(Values):
    """RFC 6508 takes a + bi up to a factor in GF(p), and writes it as the one number b/a.

    Such a class stands here for the element (a - bi)/(a + bi), of norm 1.
    """

    def __init__(self, field: Extension) -> None:
        super().__init__(field, [field(1), field.root])
        self.size = field.base.size
        self.units = field.base.order + 1

    def encode(self, element: Element) -> bytes:
        real, imaginary = (element + 1).coefficients()
        if real.is_zero():
            raise InvalidElement("the value of order 2 has no encoding")
        return self.field.base.encode(-imaginary / real)

    def decode(self, value: bytes) -> Element:
        ratio = self.field.base.decode(value)
        return self.field(1, -ratio) / self.field(1, ratio)


class Sakke(GenericSuite):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        fp = PrimeField(self.parameters["p"])
        self.keys = self.points = CurveGroup(
            fp, Curve(fp(-3), fp()), self.order, self.parameters["point"], prefix=b"\x04"
        )
        self.target = fp2 = Extension(fp, [1, 0, 1])
        self.curve = Curve(fp2(-3), fp2())
        self.values = ProjectiveValues(fp2)

    def lift_point(self, x: fq_default, y: fq_default) -> Point[Element]:
        return Point(self.target(-x), self.target(0, y))


build = Sakke
