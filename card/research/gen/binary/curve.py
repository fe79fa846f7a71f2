"""The generator's comb on y^2 + y = x^3 + x + 1."""

from collections.abc import Iterator
from functools import cache, reduce

from gen.comb import Comb
from research.gen.binary.field import BITS, initialiser, invert, multiply

Point = tuple[int, int]

ORDER = 2**BITS + 2 ** ((BITS + 1) // 2) + 1
GENERATOR = (
    0x58E90CB23D73598E2CB7596C5712C7E476566254381801D9A02A6748C43CD7184BDA1006266AF381B00079EEE4D37FD,
    0x384C3CA29645B8D5C6092C833B6016076B111141565759BB8F73AE9BB6CAD2F819094EDD59C8F033874DA4E3A23F660,
)
COMB = Comb(ORDER, teeth=6, tables=2)


def add(a: Point, b: Point) -> Point:
    """Not for opposite points."""
    (x1, y1), (x2, y2) = a, b
    slope = multiply(x1, x1) ^ 1 if a == b else multiply(y1 ^ y2, invert(x1 ^ x2))
    x3 = multiply(slope, slope) ^ x1 ^ x2
    return x3, multiply(slope, x1 ^ x3) ^ y1 ^ 1


@cache
def doubled(times: int) -> Point:
    return add(doubled(times - 1), doubled(times - 1)) if times else GENERATOR


def signed_terms(scalar: int) -> Iterator[Point]:
    """By the non-adjacent form, which is sparse for a comb's scalars because r's is."""
    for position in range(scalar.bit_length() + 1):
        if scalar & 1:
            negative = scalar >> 1 & 1
            x, y = doubled(position)
            yield x, y ^ negative
            scalar += negative
        scalar >>= 1


def comb_header() -> str:
    def coordinates(scalar: int) -> str:
        return ", ".join(map(initialiser, reduce(add, signed_terms(scalar))))

    entries = ", \\\n".join(f"    {{{coordinates(scalar)}}}" for scalar in COMB.entries())
    return (
        f"#define COMB_SHAPE {COMB.designators()}\n"
        f"#define COMB_START {{{coordinates(COMB.start())}, FQ_ONE}}\n"
        f"#define COMB_ENTRIES {{\\\n{entries}}}\n"
    )
