"""Formulas in GF(q), GF(q³) = GF(q)[ρ]/(ρ³ − ρ − 1) and GF(q⁶) = GF(q³)[σ]/(σ² + 1).

An element of an extension is its coefficients on 1, ρ, ρ², and then on σ, σρ, σρ². A product costs
as much as 9 to 16 additions, so the formulas spend additions freely. M counts products.
"""

from research.gen.coprocessor.assembler import Element

Vector = list[Element]


def add(a: Vector, b: Vector) -> Vector:
    return [x + y for x, y in zip(a, b, strict=True)]


def subtract(a: Vector, b: Vector) -> Vector:
    return [x - y for x, y in zip(a, b, strict=True)]


def invert(a: Element, m: int) -> Element:
    """a^(3^m − 2), by Itoh and Tsujii's chain on the exponent's ternary digits 22…21: 9M or 10M."""
    ones, length = a, 1  # a to the power 11…1
    for bit in f"{m - 1:b}"[1:]:
        ones, length = ones.cube(length) * ones, 2 * length
        if bit == "1":
            ones, length = ones.cube() * a, length + 1
    return (ones * ones).cube() * a


def shift(a: Vector, s: int) -> Vector:
    """The image of a in GF(q³) under ρ → ρ + s."""
    if s % 3 == 0:
        return a
    return [a[0].plus(s, a[1]) + a[2], a[1].plus(-s, a[2]), a[2]]


def cubic_multiply(a: Vector, b: Vector) -> Vector:
    """Karatsuba: 6M."""
    p0, p1, p2 = (x * y for x, y in zip(a, b, strict=True))
    p01, p02, p12 = ((a[i] + a[j]) * (b[i] + b[j]) for i, j in ((0, 1), (0, 2), (1, 2)))
    t, u = p12 - p1, p0 - p1
    return [t + p0 - p2, p01 + p12 - u, p02 - u]


def cubic_square(a: Vector) -> Vector:
    """5M: the term in ρ² comes from the value at ρ = 1."""
    a00, a01, a12, a22 = a[0] * a[0], a[0] * a[1], a[1] * a[2], a[2] * a[2]
    total = a[0] + a[1] + a[2]
    cross = a01 + a12
    return [a00 - a12, a22 - cross, total * total - a00 + cross]


def cubic_invert(a: Vector, m: int) -> Vector:
    """By the adjugate of a's matrix: 12M and one inversion."""
    s = a[0] + a[2]
    adjugate = [s * s - a[1] * (a[1] + a[2]), a[2] * a[2] - a[0] * a[1], a[1] * a[1] - s * a[2]]
    scale = invert(a[0] * adjugate[0] + a[2] * adjugate[1] + a[1] * adjugate[2], m)
    return [x * scale for x in adjugate]


def complex_multiply(a: Vector, b: Vector) -> Vector:
    """In GF(q)[σ]: 3M."""
    both = b[0] * (a[0] + a[1])
    return [both - a[1] * (b[0] + b[1]), both + a[0] * (b[1] - b[0])]


def multiply_by_line(f: Vector, b: Vector, c: Element, one: Element | None = None) -> Vector:
    """f · (b + cρ), plus f · ρ² if `one` is given, for b in GF(q)[σ]: 11M.

    As polynomials in ρ over GF(q)[σ], the factors are multiplied at 0, 1, −1 and infinity.
    """
    f0, f1, f2 = f[0::3], f[1::3], f[2::3]
    even, real = add(f0, f2), b[0] + one if one else b[0]
    at_zero = complex_multiply(f0, b)
    at_one = complex_multiply(add(even, f1), [real + c, b[1]])
    at_minus_one = complex_multiply(subtract(even, f1), [real - c, b[1]])
    rho3, odd = [x * c for x in f2], subtract(at_minus_one, at_one)
    if one:
        rho3 = add(rho3, f1)
    # The even terms sum to −(at_one + at_minus_one); ρ³ = ρ + 1 and ρ⁴ = ρ² + ρ.
    r1 = add(odd, f2) if one else odd
    r2 = subtract(add(at_minus_one, odd), at_zero)
    r0 = add(at_zero, rho3)
    return [r0[0], r1[0], r2[0], r0[1], r1[1], r2[1]]


def cube(f: Vector, times: int = 1) -> Vector:
    """f^(3^times) in GF(q⁶), but for the sign of σ, which an odd count leaves to the caller."""
    return [x for half in (f[:3], f[3:]) for x in shift([x.cube(times) for x in half], times)]


def multiply(a: Vector, b: Vector, sign: int) -> Vector:
    """a · b in GF(q⁶), or with a negative sign a · conj(b): 18M."""
    mixed = [x.plus(sign, y) for x, y in zip(b[:3], b[3:], strict=True)]
    both = cubic_multiply(add(a[:3], a[3:]), mixed)
    low, high = cubic_multiply(a[:3], b[:3]), cubic_multiply(a[3:], b[3:])
    imaginary = [x.plus(-sign, y) for x, y in zip(subtract(both, low), high, strict=True)]
    return [x.plus(-sign, y) for x, y in zip(low, high, strict=True)] + imaginary


def power_q3_minus_1(f: Vector, one: Element, m: int) -> Vector:
    """conj(f) / f = 1 + F₁²/n + (1 − (F₀ + F₁)²/n) σ, with n = F₀² + F₁²: 39M and one inversion."""
    total, high = cubic_square(add(f[:3], f[3:])), cubic_square(f[3:])
    scale = cubic_invert(add(cubic_square(f[:3]), high), m)
    real, imaginary = cubic_multiply(high, scale), cubic_multiply(total, scale)
    return [one + real[0], *real[1:], one - imaginary[0], -imaginary[1], -imaginary[2]]


def power_q_plus_1(k: Vector, one: Element, epsilon: int) -> Vector:
    """For k of norm 1 over GF(q³), by the formulas of Shirase, Takagi and Okamoto: 9M."""
    s03, s14, d25 = k[0] + k[3], k[1] + k[4], k[2] - k[5]
    v0, v1, v2, v3 = k[0] * k[2], k[3] * k[5], k[1] * k[2], k[4] * k[5]
    v5, v6 = k[3] * k[1], k[0] * k[4]
    s, t = v2 + v3, v1 + s03 * d25 - v0
    w, z = s03 * s14 - v5 - v6, v3 + s14 * d25 - v2
    return [
        (one + v0 + v1).plus(-epsilon, s),
        w - s if epsilon > 0 else -w,
        s + w,
        t.plus(epsilon, v5 - v6),
        z.plus(-epsilon, t),
        z.signed(epsilon),
    ]
