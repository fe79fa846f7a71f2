"""The formulas of law.c, which also serve the keys' curves, and the tables of comb.c."""

from dataclasses import replace

from gen.comb import Comb
from gen.prime.affine import Affine, multiples
from gen.prime.curve import CurvePoint
from gen.prime.unit import FP, Shape, Unit
from gen.prime.values import Value


def define_law(unit: Unit, name: str, point: Shape, affine: Shape) -> None:
    law = "by the Renes-Costello-Batina law, which is complete in a group of odd order."
    unit.define(
        f"{name}_add", f"out = a + b, {law}", lambda a, b: a + b, out=point, a=point, b=point
    )
    unit.define(f"{name}_twice", f"out = 2 a, {law}", lambda a: a.twice(), out=point, a=point)

    same = "out = (0, 0) exactly if a and b are the same point."
    unit.define(
        f"{name}_difference", same, lambda a, b: a.difference(b), out=affine, a=point, b=point
    )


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
