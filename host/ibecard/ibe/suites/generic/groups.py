"""A pairing's groups, on bytes."""

from collections.abc import Sequence
from hashlib import shake_256
from itertools import count
from random import Random

from flint import fmpz_mod_ctx, fmpz_mod_mat, fq_default

from ibecard.ibe.suites.base import Group, InvalidElement, check_length
from ibecard.ibe.suites.generic.curves import Curve, Point
from ibecard.ibe.suites.generic.extension import Element, Extension
from ibecard.ibe.suites.generic.fields import Field, chunks


class CurveGroup(Group):
    """The points of order r on a curve, encoded as prefix || x || y."""

    def __init__(
        self,
        field: Field,
        curve: Curve[fq_default],
        order: int,
        generator: object,
        prefix: bytes = b"",
    ) -> None:
        self.field = field
        self.curve = curve
        self._order = order
        self._prefix = prefix
        self.size = len(prefix) + 2 * field.size
        self.generator = self.from_vector(generator)

    def decode(self, element: bytes) -> Point[fq_default]:
        check_length(element, self.size)
        if not element.startswith(self._prefix):
            raise InvalidElement(f"a point starts with the byte {self._prefix.hex()}")
        x, y = chunks(element.removeprefix(self._prefix), self.field.size)
        point = Point(self.field.decode(x), self.field.decode(y))
        if not self.curve.contains(point):
            raise InvalidElement("the point is not on the curve")
        return point

    def encode(self, point: Point[fq_default] | None) -> bytes:
        if point is None:
            raise InvalidElement("the point at infinity")
        return self._prefix + self.field.encode(point.x) + self.field.encode(point.y)

    def check(self, element: bytes) -> None:
        if self.curve.multiply(self.decode(element), self._order) is not None:
            raise InvalidElement("the point has the wrong order")

    def add(self, left: bytes, right: bytes) -> bytes:
        return self.encode(self.curve.add(self.decode(left), self.decode(right)))

    def multiply(self, element: bytes, scalar: int) -> bytes:
        return self.encode(self.curve.multiply(self.decode(element), scalar % self._order))

    def from_vector(self, written: object) -> bytes:
        if not isinstance(written, dict) or not {"x", "y"} <= written.keys():
            raise InvalidElement("expected an object with x and y")
        return self._prefix + b"".join(self.field.from_vector(written[name]) for name in "xy")

    def hash(self, message: bytes, cofactor: int = 1) -> bytes:
        """Try and increment. With the cofactor left at 1, the point may have any order."""
        for counter in count():
            digest = shake_256(b"IBE-H1" + counter.to_bytes(4) + message)
            x = self.field.from_number(int.from_bytes(digest.digest(self.field.size + 16)))
            y = self._solve_for_y(x)
            if y is None:
                continue
            point = Point(x, y)
            smaller = min(point, self.curve.negate(point), key=self.encode)
            if cleared := self.curve.multiply(smaller, cofactor):
                break
        return self.encode(cleared)

    def _solve_for_y(self, x: fq_default) -> fq_default | None:
        right = self.curve.right_side(x)
        if self.field.characteristic != 2:
            return right.sqrt() if right.is_square() else None
        half_trace = right  # solves y^2 + y = right, if anything does, in a field of odd degree
        for _ in range(self.field.degree // 2):
            half_trace = half_trace.square().square() + right
        return half_trace if self.curve.contains(Point(x, half_trace)) else None


class Values:
    """The whole field of the pairing's values, and not only its subgroup of order r.

    An element is encoded as its coordinates on a basis, whose own coefficients lie in GF(p).
    """

    def __init__(self, field: Extension, basis: Sequence[Element]) -> None:
        self.field = field
        self.size = field.degree * field.base.size
        self.units: int = field.base.order**field.degree - 1
        """The order of the group of all invertible values."""
        self._basis = basis
        columns = [[int(entry) for entry in element.coefficients()] for element in basis]
        inverse = fmpz_mod_mat(columns, fmpz_mod_ctx(field.base.characteristic)).transpose().inv()
        self._to_basis = [[int(entry) for entry in row] for row in inverse.tolist()]

    def encode(self, element: Element) -> bytes:
        base, coefficients = self.field.base, element.coefficients()
        return b"".join(
            base.encode(
                sum((c * weight for c, weight in zip(coefficients, row, strict=True)), base())
            )
            for row in self._to_basis
        )

    def decode(self, value: bytes) -> Element:
        check_length(value, self.size)
        coordinates = map(self.field.base.decode, chunks(value, self.field.base.size))
        return sum((b * c for b, c in zip(self._basis, coordinates, strict=True)), self.field())

    def multiply(self, left: bytes, right: bytes) -> bytes:
        return self.encode(self.decode(left) * self.decode(right))

    def power(self, value: bytes, exponent: int) -> bytes:
        return self.encode(self.decode(value) ** exponent)

    def random(self, source: Random) -> bytes:
        base = self.field.base
        return b"".join(
            base.encode(base.from_number(source.randrange(base.order)))
            for _ in range(self.size // base.size)
        )

    def of_order(self, prime: int, source: Random) -> bytes:
        """A random value whose order is this prime divisor of `units`."""
        if self.units % prime:
            raise ValueError(f"no value has order {prime}")
        while True:
            element = self.decode(self.random(source)) ** (self.units // prime)
            if element != self.field(1):
                return self.encode(element)
