"""The curve secp160r1 of SEC 2, y^2 = x^3 - 3x + b, for research/lab/yardsticks/secp160r1.c."""

import sys
from pathlib import Path

from gen.kernels import Kernels
from gen.prime.curve import CurvePoint
from gen.prime.unit import FP, Unit

P = 2**160 - 2**31 - 1
B = 0x1C97BEFC54BD7A8B65ACF89F81D4D4ADC565FA45


def define(kernels: Kernels) -> Unit:
    unit = Unit(P, kernels)
    point = FP.several("fp", 3, lambda x, y, z: CurvePoint(x, y, z, -3, unit.zero + B))
    unit.define(
        "secp_add",
        "out = a + b, by the Renes-Costello-Batina law.",
        lambda a, b: a + b,
        out=point,
        a=point,
        b=point,
    )
    unit.define("secp_twice", "out = 2 a.", lambda a: a.twice(), out=point, a=point)
    unit.define("secp_negate", "out = -a.", lambda a: -a, out=point, a=point)
    return unit


if __name__ == "__main__":
    define(Kernels(sys.argv[1])).write(Path(sys.argv[2]))
