"""The curve y^2 = x^3 + a x + b over symbolic values, for a small integer a."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from gen.prime.tower import Fp2
from gen.prime.values import Value

F = TypeVar("F", Value, Fp2)


@dataclass(frozen=True)
class CurvePoint(Generic[F]):
    """Homogeneous coordinates, with the Renes-Costello-Batina formulas (2016).

    They fail only for two points that differ by one of order 2, and then give (0, 0, 0), which
    stays through all further sums. Within a subgroup of odd order they are complete.
    """

    x: F
    y: F
    z: F
    a: int
    b: F

    def __add__(self, other: "CurvePoint[F]") -> "CurvePoint[F]":
        (x1, y1, z1), (x2, y2, z2) = (self.x, self.y, self.z), (other.x, other.y, other.z)
        crossed = x1 * y2 + y1 * x2, y1 * z2 + z1 * y2, x1 * z2 + z1 * x2
        return self._law(x1 * x2, y1 * y2, z1 * z2, *crossed)

    def twice(self) -> "CurvePoint[F]":
        x, y, z = self.x, self.y, self.z
        yy, yz = y.square().reduced(), (2 * (y * z)).reduced()
        doubled = self._law(x.square(), yy, z.square(), 2 * (x * y), yz, 2 * (x * z))
        return replace(doubled, z=4 * (yz * yy))

    def _law(self, xx: F, yy: F, zz: F, xy: F, yz: F, xz: F) -> "CurvePoint[F]":
        """From x1 x2, y1 y2, z1 z2, x1 y2 + x2 y1, and so on."""
        xx, yy, zz, xy, yz, xz = (product.reduced() for product in (xx, yy, zz, xy, yz, xz))
        a, b = self.a, self.b
        gap = (a * xz + 3 * (zz * b)).reduced()
        c, d = (a * (xx - a * zz) + 3 * (xz * b)).reduced(), 3 * xx + a * zz
        above, below = yy + gap, yy - gap
        return replace(self, x=xy * below - yz * c, y=above * below + c * d, z=yz * above + xy * d)

    def __neg__(self) -> "CurvePoint[F]":
        return replace(self, y=-self.y)

    def difference(self, other: "CurvePoint[F]") -> tuple[F, F]:
        """Both are zero exactly when the points are the same."""
        return self.x * other.z - self.z * other.x, self.y * other.z - self.z * other.y

    def excess(self) -> F:
        """Where z is 1: zero exactly on the curve."""
        return (self.x.square() + self.a) * self.x + self.b - self.y.square()

    def cells(self) -> list[Value]:
        return [*self.x.cells(), *self.y.cells(), *self.z.cells()]


class PointWithoutA(CurvePoint[F]):
    """For a = 0: the same laws, regrouped into two rounds of sums of products, and their lines."""

    def __add__(self, other: "CurvePoint[F]") -> "CurvePoint[F]":
        (x1, y1, z1), (x2, y2, z2) = (self.x, self.y, self.z), (other.x, other.y, other.z)
        xy, yz = x1 * y2 + y1 * x2, y1 * z2 + z1 * y2
        xx = 3 * (x1 * x2)
        bxz = self._times_3b(x1, z2) + self._times_3b(z1, x2)
        yy, bzz = (y1 * y2).reduced(), self._times_3b(z1, z2).settled()
        x = xy * (yy - bzz) - yz * bxz
        y = (yy + bzz) * (yy - bzz) + xx * bxz
        return PointWithoutA(x, y, yz * (yy + bzz) + xy * xx, 0, self.b)

    def twice(self) -> "CurvePoint[F]":
        yy, bzz = self.y.square().reduced(), self._times_3b(self.z, self.z).reduced()
        x = 2 * ((self.x * self.y) * (yy - 3 * bzz))
        y = yy.square() + 3 * (bzz * (2 * yy - bzz))
        return PointWithoutA(x, y, 8 * ((self.y * self.z) * yy), 0, self.b)

    def _times_3b(self, left: F, right: F) -> F:
        return 3 * (left * (right * self.b))

    def tangent(self) -> tuple[F, F, F]:
        """(c, m, d) for the line d y = m x - c."""
        c = self.y.square() - self._times_3b(self.z, self.z).reduced()
        return c, 3 * self.x.square(), 2 * (self.y * self.z)

    def chord(self, x: F, y: F) -> tuple[F, F, F]:
        """The same for the line through another point (x, y)."""
        m, d = self.y - self.z * y, self.x - self.z * x
        return self.y * x - self.x * y, m, d


@dataclass(frozen=True)
class Walk(Generic[F]):
    """The point (x / z^2, y / z^3) of a Miller loop, reached by a line of slope rise / z.

    Jacobian coordinates are the cheaper ones, and the loop meets none of their exceptions.
    """

    x: F
    y: F
    z: F
    zz: F
    zzz: F
    rise: F

    def _moved(self, x: F, y: F, z: F, rise: F) -> "Walk[F]":
        z = z.reduced()
        zz = z.square().reduced()
        return Walk(x, y, z, zz, zz * z, rise)

    def tangent(self, a: int) -> "Walk[F]":
        x, zz, yy = self.x, self.zz, (2 * self.y.square()).reduced()
        rise = (
            3 * ((x - zz) * (x + zz)) if a == -3 else 3 * x.square() + a * zz.square()
        ).reduced()
        old_x = (2 * (x * yy)).reduced()
        new_x = (rise.square() - 2 * old_x).reduced()
        return self._moved(
            new_x, rise * (old_x - new_x) - 2 * yy.square(), 2 * (self.y * self.z), rise
        )

    def chord(self, x: F, y: F) -> "Walk[F]":
        run, rise = (x * self.zz - self.x).reduced(), (y * self.zzz - self.y).reduced()
        square = run.square().reduced()
        cube, old_x = (square * run).reduced(), (square * self.x).reduced()
        new_x = (rise.square() - cube - 2 * old_x).reduced()
        return self._moved(new_x, rise * (old_x - new_x) - self.y * cube, self.z * run, rise)

    def cells(self) -> list[Value]:
        parts = self.x, self.y, self.z, self.zz, self.zzz, self.rise
        return [value for part in parts for value in part.cells()]
