"""A curve's constants as C."""

import struct

from research.gen.ternary.curves import Curve

Element = list[int]  # coefficients from 0 to 2, lowest first
Point = tuple[Element, Element, Element]

_MULTIPLES = 40  # for digits in base 81


def suite_files(degree: int, cofactor: int, **macros: int) -> dict[str, str]:
    """What a suite needs in any basis, by file name. `macros` go into the header too."""
    mu = 1 if degree % 12 in (1, 11) else -1
    order: int = (3**degree + 1 + mu * 3 ** ((degree + 1) // 2)) // cofactor
    order_bytes = order.to_bytes((order.bit_length() + 7) // 8)
    defined = {
        "SUITE_SCALAR_BYTES": len(order_bytes),
        "SUITE_H3_BITS": order.bit_length() - 1,
        "FQ_DEGREE": degree,
        **macros,
    }
    return {
        "ternary_parameters.h": "".join(f"#define {k} {v}\n" for k, v in defined.items()),
        "ternary_order.c": '#include "pairing/suite.h"\n'
        f"const uint8_t suite_order[] = {{{', '.join(map(str, order_bytes))}}};\n",
    }


def initialiser(element: Element) -> str:
    """An `fq` in C."""
    plus, minus = (sum((c == digit) << i for i, c in enumerate(element)) for digit in (1, 2))
    words = (
        f"{{{plus >> i & 0xFFFFFFFF:#x}, {minus >> i & 0xFFFFFFFF:#x}}}"
        for i in range(0, len(element), 32)
    )
    return "{{" + ", ".join(words) + "}}"


def generator_multiples(curve: Curve) -> str:
    """G, 2G, ..., 40G as initialisers of projective points."""
    x, y, z = ([int(c) for c in text.zfill(curve.degree)[::-1]] for text in (curve.x, curve.y, "1"))
    multiples = [(x, y, z)]
    while len(multiples) < _MULTIPLES:
        multiples.append(_add(curve, multiples[-1], multiples[0]))
    return "".join("{" + ", ".join(map(initialiser, point)) + "},\n" for point in multiples)


def _add(curve: Curve, a: Point, b: Point) -> Point:
    """The complete law of research/math/ternary/curve.c, on polynomials packed into integers."""
    m = curve.degree

    def pack(element: Element) -> int:
        return int.from_bytes(struct.pack(f"<{m}H", *element), "little")

    def reduce(packed: int) -> Element:
        c = list(struct.unpack(f"<{2 * m}H", packed.to_bytes(4 * m, "little")))
        for i in reversed(range(m)):
            c[i] += c[i + m]
            c[i + curve.middle] -= c[i + m]
        return [coefficient % 3 for coefficient in c[:m]]

    x1, y1, z1, x2, y2, z2 = map(pack, (*a, *b))
    products = x1 * x2, y1 * y2, z1 * z2, x1 * y2 + x2 * y1, y1 * z2 + y2 * z1, x1 * z2 + x2 * z1
    xx, yy, zz, xy, yz, xz = (pack(reduce(product)) for product in products)
    return (  # 2 = -1
        reduce(xy * (yy + xz) + yz * (xx + zz)),
        reduce((yy + xz) * (yy + 2 * xz) + zz * (xx + zz)),
        reduce(yz * (yy + 2 * xz) + 2 * xy * zz),
    )
