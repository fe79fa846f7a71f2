"""GF(3^m), in a polynomial or a normal basis."""

from flint import fq_default, nmod_mat

from ibecard.ibe.suites.base import InvalidElement
from ibecard.ibe.suites.generic.fields import Field


class TernaryField(Field):
    """Two bits a coordinate, highest first: the vector files' string of digits, read in base 4."""

    def __init__(self, modulus: str) -> None:
        super().__init__(3, [int(digit) for digit in reversed(modulus)])
        self.size = (self.degree + 3) // 4

    def encode(self, element: fq_default) -> bytes:
        digits = enumerate(self._coordinates(element))
        return sum(digit << 2 * index for index, digit in digits).to_bytes(self.size)

    def _read(self, data: bytes) -> fq_default:
        return self._element(self._unpack(data))

    def from_vector(self, written: object) -> bytes:
        if not isinstance(written, str) or len(written) != self.degree or written.strip("012"):
            raise InvalidElement(f"expected {self.degree} digits from 0 to 2")
        return int(written, 4).to_bytes(self.size)

    def to_vector(self, data: bytes) -> list[str]:
        return ["".join(map(str, reversed(self._unpack(data))))]

    def _unpack(self, data: bytes) -> list[int]:
        number = int.from_bytes(data)
        return [number >> 2 * index & 3 for index in range(self.degree)]

    def _coordinates(self, element: fq_default) -> list[int]:
        return self.coefficients(element)

    def _element(self, coordinates: list[int]) -> fq_default:
        return self(*coordinates)


class NormalTernaryField(TernaryField):
    """Coordinate i belongs to x^(3^i)."""

    def __init__(self, modulus: str) -> None:
        super().__init__(modulus)
        basis = [self(0, 1).frobenius(index) for index in range(self.degree)]
        self._from_normal = nmod_mat([self.coefficients(element) for element in basis], 3)
        self._to_normal = self._from_normal.inv()

    def _coordinates(self, element: fq_default) -> list[int]:
        return _times(self.coefficients(element), self._to_normal)

    def _element(self, coordinates: list[int]) -> fq_default:
        return self(*_times(coordinates, self._from_normal))


def _times(row: list[int], matrix: nmod_mat) -> list[int]:
    return [int(entry) for entry in (nmod_mat([row], 3) * matrix).entries()]
