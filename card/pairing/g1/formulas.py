"""The formula and the tables of card/pairing/g1/comb.c."""

from dataclasses import replace

from gen.comb import Comb
from gen.prime.affine import Affine, multiples
from gen.prime.curve import CurvePoint
from gen.prime.unit import FP, Shape, Unit
from gen.prime.values import Value


def define_affine_sum(unit: Unit, g1: Shape) -> None:
    @unit.routine(out=g1, a=g1, b=FP.several("g1_affine", 2))
    def g1_add_affine(a: CurvePoint[Value], b: tuple[Value, Value]) -> CurvePoint[Value]:
        """out = a + b for an affine b, by the Renes-Costello-Batina law."""
        return a + replace(a, x=b[0], y=b[1], z=unit.zero + 1)


def define_comb(unit: Unit, a: int, generator: Affine, order: int) -> None:
    """For the generator of the points, on y^2 = x^3 + a x + b."""
    one, comb = unit.zero + 1, Comb(order, teeth=5, tables=4)
    start, *entries = multiples(one.p, a, generator, [comb.start(), *comb.entries()])
    unit.constant("g1", "g1_comb_start", [one * x for x in (*start, 1)])
    table = [one * x for entry in entries for x in entry]
    unit.constant("g1_affine", f"g1_comb_entries[{len(entries)}]", table)
    unit.macro("G1_COMB_SHAPE", comb.designators())
