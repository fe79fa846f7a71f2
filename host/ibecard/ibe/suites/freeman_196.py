"""The cross-twisted Xate pairing on Freeman's 196-bit curve, k = 10: keys over GF(p^5)."""

from flint import fq_default

from ibecard.ibe.suites.base import Facts
from ibecard.ibe.suites.generic.curves import Curve, Miller, Point
from ibecard.ibe.suites.generic.extension import Element, Extension
from ibecard.ibe.suites.generic.fields import PrimeField
from ibecard.ibe.suites.generic.groups import CurveGroup, Values
from ibecard.ibe.suites.generic.suite import GenericSuite


class Freeman196(GenericSuite):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        p, b, key, point = (self.parameters[name] for name in ("p", "b", "key", "point"))
        fp, fp5 = PrimeField(p), PrimeField(p, [5, 1, -21, -12, 1, 1])
        self.keys = CurveGroup(fp5, Curve(fp5(-75), fp5(125 * b)), self.order, key)
        self.points = CurveGroup(fp, Curve(fp(-3), fp(b)), self.order, point)
        self.target = fp10 = Extension(fp5, [-5, 0, 1])
        self.curve = Curve(fp10(-3), fp10(b))
        self.values = Values(fp10, [fp10(1), fp10.root])

    def lift_key(self, x: fq_default, y: fq_default) -> Point[Element]:
        return Point(self.target(x / 5), self.target(y / 5) / self.target.root)

    def evaluate(self, start: Miller) -> Element:
        """The loop runs to chi (1 + p)(1 + p^3)."""
        p = self.parameters["p"]
        state = start.times(self.parameters["chi"])
        for power in (p, p**3):
            state = state.plus(state.frobenius(power))
        return self.reduce(state)


build = Freeman196
