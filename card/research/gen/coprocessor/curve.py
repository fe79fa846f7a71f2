"""Points of y² = x³ − x + 1: each program but the last replaces R = (x1 : y1 : z1)."""

from research.gen.coprocessor import tower
from research.gen.coprocessor.assembler import Element, Program, Registers


def point_triple(r: Registers) -> Registers:
    """3(x, y) = (x⁹ − 1, −y⁹): no product."""
    z = r["z1"].cube(2)
    return {"x1": r["x1"].cube(2) - z, "y1": -r["y1"].cube(2), "z1": z}


def point_times_nine(r: Registers) -> Registers:
    z = r["z1"].cube(4)
    return {"x1": r["x1"].cube(4) + z, "y1": r["y1"].cube(4), "z1": z}


def point_double(r: Registers) -> Registers:
    """2(x, y) = (x + 1/y², −y − 1/y³): 5M."""
    x, y, z = r["x1"], r["y1"], r["z1"]
    y3, z3 = y.cube(), z.cube()
    return {"x1": x * y3 + y * z3, "y1": -(y * y3 + z * z3), "z1": z * y3}


def point_add(r: Registers) -> Registers:
    """R + (x2 : y2 : z2): 12M."""
    xx, yy, zz = (r[f"{a}1"] * r[f"{a}2"] for a in "xyz")
    xy, yz = _cross(r, "x", "y", xx, yy), _cross(r, "y", "z", yy, zz)
    return _sum(xx, yy, zz, xy, yz, _cross(r, "x", "z", xx, zz))


def point_add_affine(r: Registers) -> Registers:
    """R + (x2, y2): 11M."""
    xx, yy, z = r["x1"] * r["x2"], r["y1"] * r["y2"], r["z1"]
    xy = _cross(r, "x", "y", xx, yy)
    return _sum(xx, yy, z, xy, r["y1"] + r["y2"] * z, r["x1"] + r["x2"] * z)


def _cross(r: Registers, a: str, b: str, aa: Element, bb: Element) -> Element:
    """a1 b2 + a2 b1, given a1 a2 and b1 b2."""
    return (r[f"{a}1"] + r[f"{b}1"]) * (r[f"{a}2"] + r[f"{b}2"]) - aa - bb


def _sum(xx: Element, yy: Element, zz: Element, xy: Element, yz: Element, xz: Element) -> Registers:
    """The complete law of research/math/ternary/curve.c, right for equal points and infinity."""
    ends, plus, minus = xx + zz, yy + xz, yy - xz
    return {"x1": xy * plus + yz * ends, "y1": plus * minus + zz * ends, "z1": yz * minus - xy * zz}


def programs(m: int) -> dict[str, Program]:
    def gnaf_table(r: Registers) -> Registers:
        """For z1 = 1: R in (f0, f1) and 2R in (f2, f3)."""
        x, y = r["x1"], r["y1"]
        slope = tower.invert(y, m)
        return {"f0": x, "f1": y, "f2": x + slope * slope, "f3": -(y + slope.cube())}

    multiples = point_double, point_triple, point_times_nine
    formulas = *multiples, point_add, point_add_affine, gnaf_table
    return {formula.__name__: Program(formula) for formula in formulas}
