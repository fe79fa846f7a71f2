"""GF(2^379) in Montgomery's form. Bit j of an integer is the coefficient of z^j."""

EXPONENTS = (0, 287, 301, 315, 379)
BITS = EXPONENTS[-1]
WORDS = -(-BITS // 32)
MODULUS = sum(1 << exponent for exponent in EXPONENTS)
R_BITS = 32 * WORDS


def words(element: int) -> list[int]:
    return [element >> 32 * i & 0xFFFFFFFF for i in range(WORDS)]


def remainder(polynomial: int) -> int:
    while polynomial.bit_length() > BITS:
        polynomial ^= MODULUS << polynomial.bit_length() - 1 - BITS
    return polynomial


def multiply(a: int, b: int) -> int:
    product = 0
    for bit in range(b.bit_length()):
        product ^= (a << bit) * (b >> bit & 1)
    return remainder(product)


def invert(a: int) -> int:
    """Euclid's algorithm. In each pair, the first is the second times `a` modulo f."""
    (larger, x), (smaller, y) = (MODULUS, 0), (a, 1)
    while smaller != 1:
        shift = larger.bit_length() - smaller.bit_length()
        reduced = larger ^ smaller << shift, x ^ y << shift
        (smaller, y), (larger, x) = sorted([reduced, (smaller, y)])
    return y


def initialiser(element: int) -> str:
    """Of a C `fq`."""
    return "{{" + ", ".join(f"{word:#x}" for word in words(remainder(element << R_BITS))) + "}}"


def root_of_z() -> int:
    """f = 1 + z g^2, as its other exponents are odd; so sqrt(z) = z g."""
    return sum(1 << (exponent + 1) // 2 for exponent in EXPONENTS[1:])


def constants_header() -> str:
    definitions = {
        "FQ_BITS": BITS,
        "FQ_WORDS": WORDS,
        "FQ_EXPONENTS": "{" + ", ".join(map(str, EXPONENTS)) + "}",
        "FQ_ONE": initialiser(1),
        "FQ_R": initialiser(1 << R_BITS),
        "FQ_ROOT_OF_Z_R": initialiser(root_of_z() << R_BITS // 2),
    }
    return "".join(f"#define {name} {value}\n" for name, value in definitions.items())
