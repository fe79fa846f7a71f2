"""The fields that coordinates lie in, with their encodings. FLINT does the arithmetic."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from flint import fmpz_mod_poly_ctx, fq_default, fq_default_ctx

from ibecard.ibe.suites.base import InvalidElement, check_length, from_hex


class Field(ABC):
    """GF(p)[x] modulo a polynomial. All lists of coefficients start with the constant term."""

    size: int
    """The length of an encoding."""

    def __init__(self, characteristic: int, modulus: Sequence[int]) -> None:
        self.characteristic = characteristic
        self.degree = len(modulus) - 1
        self.order: int = characteristic**self.degree
        polynomial = fmpz_mod_poly_ctx(characteristic)(list(modulus))
        self.context = fq_default_ctx(modulus=polynomial)

    def __call__(self, *coefficients: int) -> fq_default:
        return self.context(list(coefficients))  # type: ignore[arg-type]

    def coefficients(self, element: fq_default) -> list[int]:
        return [int(coefficient) for coefficient in element.to_list()]

    def from_number(self, number: int) -> fq_default:
        """The element whose coefficients are the lowest digits of a number in base p."""
        digits = []
        for _ in range(self.degree):
            number, digit = divmod(number, self.characteristic)
            digits.append(digit)
        return self(*digits)

    @abstractmethod
    def encode(self, element: fq_default) -> bytes: ...

    def decode(self, data: bytes) -> fq_default:
        check_length(data, self.size)
        element = self._read(data)
        if self.encode(element) != data:
            raise InvalidElement("a field element is out of range")
        return element

    @abstractmethod
    def _read(self, data: bytes) -> fq_default:
        """Invert `encode`. Other bytes of the right length give any element."""

    def from_vector(self, written: object) -> bytes:
        """Encode, without testing its range, an element as vector files write it."""
        data = from_hex(written)
        check_length(data, self.size)
        return data

    def to_vector(self, data: bytes) -> list[str]:
        """What an encoded element adds to the flat list that writes a pairing value."""
        return [data.hex()]


class PrimeField(Field):
    """GF(p) or an extension, for a large p: big-endian coefficients, lowest first by default."""

    def __init__(
        self, p: int, modulus: Sequence[int] = (0, 1), *, highest_first: bool = False
    ) -> None:
        super().__init__(p, modulus)
        self._width = (p.bit_length() + 7) // 8
        self._direction = -1 if highest_first else 1
        self.size = self.degree * self._width

    def encode(self, element: fq_default) -> bytes:
        coefficients = self.coefficients(element)[:: self._direction]
        return b"".join(coefficient.to_bytes(self._width) for coefficient in coefficients)

    def _read(self, data: bytes) -> fq_default:
        return self(*map(int.from_bytes, chunks(data, self._width)[:: self._direction]))

    def from_vector(self, written: object) -> bytes:
        if self.degree == 1:
            return super().from_vector(written)
        parts = [from_hex(part) for part in written] if isinstance(written, list) else []
        if [len(part) for part in parts] != [self._width] * self.degree:
            raise InvalidElement(f"expected {self.degree} coefficients of {self._width} bytes")
        return b"".join(parts)

    def to_vector(self, data: bytes) -> list[str]:
        return [part.hex() for part in chunks(data, self._width)]


class BinaryField(Field):
    """GF(2^m): a big-endian number whose bit j is the coefficient of x^j."""

    def __init__(self, exponents: Sequence[int]) -> None:
        super().__init__(2, [int(index in exponents) for index in range(max(exponents) + 1)])
        self.size = (self.degree + 7) // 8

    def encode(self, element: fq_default) -> bytes:
        bits = enumerate(self.coefficients(element))
        return sum(bit << index for index, bit in bits).to_bytes(self.size)

    def _read(self, data: bytes) -> fq_default:
        return self.from_number(int.from_bytes(data))


def chunks(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]
