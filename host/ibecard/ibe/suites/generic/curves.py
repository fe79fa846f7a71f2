"""Elliptic curves in affine coordinates, in any characteristic, and Miller's algorithm."""

from typing import Generic, NamedTuple, TypeVar

from flint import fq_default

from ibecard.ibe.suites.generic.extension import Element

F = TypeVar("F", fq_default, Element)


class Point(NamedTuple, Generic[F]):
    """A finite point. None stands for infinity."""

    x: F
    y: F


class Curve(Generic[F]):
    """y^2 + c y = x^3 + a x + b, where c is 1 in characteristic two and otherwise 0."""

    def __init__(self, a: F, b: F, c: int = 0) -> None:
        self.a: F = a
        self.b: F = b
        self.c = c

    def right_side(self, x: F) -> F:
        return (x * x + self.a) * x + self.b

    def contains(self, point: Point[F]) -> bool:
        return (point.y + self.c) * point.y == self.right_side(point.x)

    def negate(self, point: Point[F]) -> Point[F]:
        return Point(point.x, -point.y - self.c)

    def add(self, left: Point[F] | None, right: Point[F] | None) -> Point[F] | None:
        if left is None or right is None:
            return left or right
        if left == self.negate(right):
            return None
        return self.chord(left, right)[1]

    def multiply(self, point: Point[F], scalar: int) -> Point[F] | None:
        total = None
        for bit in f"{scalar:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total

    def chord(self, left: Point[F], right: Point[F]) -> tuple[F, Point[F]]:
        """The slope through two points that are not opposite, and their sum."""
        if left == right:
            slope = (left.x * left.x * 3 + self.a) / (left.y * 2 + self.c)
        else:
            slope = (right.y - left.y) / (right.x - left.x)
        x = slope * slope - left.x - right.x
        return slope, self.negate(Point(x, slope * (x - left.x) + left.y))


class Miller(NamedTuple):
    """For some n and P: the function f_{n,P} evaluated at `at`, and the multiple nP.

    Vertical lines are left out. On every curve here they lie in a subfield, which the final power
    sends to 1.
    """

    curve: Curve[Element]
    at: Point[Element]
    value: Element
    multiple: Point[Element]

    def plus(self, other: "Miller") -> "Miller":
        """f_{m+n} = f_m f_n times the line through mP and nP."""
        slope, multiple = self.curve.chord(self.multiple, other.multiple)
        line = self.at.y - self.multiple.y - slope * (self.at.x - self.multiple.x)
        return self._replace(value=self.value * other.value * line, multiple=multiple)

    def times(self, scalar: int) -> "Miller":
        """Miller's loop, for a positive scalar that stops short of infinity."""
        total = self
        for bit in f"{scalar:b}"[1:]:
            total = total.plus(total)
            if bit == "1":
                total = total.plus(self)
        return total

    def frobenius(self, power: int) -> "Miller":
        """The state for (power * n), where raising P to this power of p multiplies it by that."""
        multiple = Point(self.multiple.x**power, self.multiple.y**power)
        return self._replace(value=self.value**power, multiple=multiple)

    def negated(self) -> "Miller":
        return self._replace(value=self.value.inverse(), multiple=self.curve.negate(self.multiple))
