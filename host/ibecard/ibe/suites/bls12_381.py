"""BLS12-381 in generic terms, for the arithmetic on values that arkworks does not offer.

Values are encoded as in the default suite, but points are x || y, uncompressed.
"""

from functools import cache

from flint import fq_default

from ibecard.ibe.suites import FACTS, Facts, get_suite
from ibecard.ibe.suites.generic.curves import Curve, Miller, Point
from ibecard.ibe.suites.generic.extension import Element, Extension
from ibecard.ibe.suites.generic.fields import PrimeField
from ibecard.ibe.suites.generic.groups import CurveGroup, Values
from ibecard.ibe.suites.generic.suite import GenericSuite


class GenericBls12381(GenericSuite):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        p, key, point = (self.parameters[name] for name in ("p", "key", "point"))
        fp, fp2 = PrimeField(p), PrimeField(p, [1, 0, 1], highest_first=True)
        self.keys = CurveGroup(fp2, Curve(fp2(), fp2(4, 4)), self.order, key)
        self.points = CurveGroup(fp, Curve(fp(), fp(4)), self.order, point)
        self.target = fp12 = Extension(fp2, [fp2(-1, -1), 0, 0, 0, 0, 0, 1])
        self.curve = Curve(fp12(), fp12(4))
        self.values = Values(fp12, [fp12.root**power for power in (5, 3, 1, 4, 2, 0)])

    def lift_key(self, x: fq_default, y: fq_default) -> Point[Element]:
        w = self.target.root
        return Point(w**-2 * x, w**-3 * y)

    def evaluate(self, start: Miller) -> Element:
        """The cube of the optimal ate pairing, whose loop runs to the negative number z."""
        return self.reduce(start.times(-self.parameters["z"]).negated()) ** 3


@cache
def get_generic_suite(name: str) -> GenericSuite:
    """Any suite in generic terms, the default one included."""
    suite = get_suite(name)
    return suite if isinstance(suite, GenericSuite) else GenericBls12381(FACTS[name])
