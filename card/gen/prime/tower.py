"""Extension fields over symbolic values.

On this chip a wide addition costs half a multiplication, but a product accumulates for free. So
the formulas are sums of products, with no subtraction after multiplying: signs and the
non-residues go into the operands, whose sums are short and shared by many products.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from gen.prime.values import Value, constants


@dataclass(frozen=True)
class Fp2:
    """re + im u, with u^2 = -beta."""

    re: Value
    im: Value
    beta: int = 1

    def of(self, re: Value | int, im: Value | int = 0) -> "Fp2":
        """Another element of the same field."""
        zero = self.re * 0
        return Fp2(zero + re, zero + im, self.beta)

    def __add__(self, other: "Fp2 | int") -> "Fp2":
        other = self.of(other) if isinstance(other, int) else other
        return self.of(self.re + other.re, self.im + other.im)

    def __neg__(self) -> "Fp2":
        return self * -1

    def __sub__(self, other: "Fp2 | int") -> "Fp2":
        return self + -other

    def __mul__(self, other: "Fp2 | Value | int") -> "Fp2":
        if not isinstance(other, Fp2):
            return self.of(self.re * other, self.im * other)
        if other.im == self.re * 0:
            return self * other.re
        a, b = self._operand(), other._operand()
        if b.re == self.re * 0:
            return self.of(-self.beta * a.im * b.im, a.re * b.im)
        # Three products, as in Karatsuba's method, of which both halves add the first.
        shared = a.im * (b.re - self.beta * b.im)
        return self.of(shared + (a.re - a.im) * b.re, shared + (a.re + self.beta * a.im) * b.im)

    def _operand(self) -> "Fp2":
        """Small enough for a product to add and subtract its halves."""
        reduced = self.reduced()
        sums = (reduced.re + reduced.im, reduced.re - reduced.im)
        weight = max(sum(abs(w) for _, w in each.factored()[1].terms) for each in sums)
        return reduced if weight <= 4 else reduced.settled()

    def __rmul__(self, other: int) -> "Fp2":
        return self * other

    def __pow__(self, exponent: int) -> "Fp2":
        """Of a constant."""
        constants(self.cells())
        result = self.of(1)
        for bit in bin(exponent % (self.re.p**2 - 1))[2:]:
            result = result.square() * (self if bit == "1" else 1)
        return result

    def square(self) -> "Fp2":
        re, im = self._operand().cells()
        cross = re * im
        return self.of((re + im) * (re - self.beta * im) + (self.beta - 1) * cross, 2 * cross)

    def conjugate(self) -> "Fp2":
        return self.of(self.re, -self.im)

    def norm(self) -> Value:
        return self.re.square() + self.beta * self.im.square()

    def reduced(self) -> "Fp2":
        return self.of(self.re.reduced(), self.im.reduced())

    def settled(self) -> "Fp2":
        return self.of(self.re.settled(), self.im.settled())

    def cells(self) -> list[Value]:
        return [self.re, self.im]


@dataclass(frozen=True)
class Extension:
    """The sum of c[i] w^i, with w^n = xi. Coefficients that are zero cost nothing."""

    c: tuple[Fp2, ...]
    xi: Fp2

    def of(self, coefficients: Sequence[Fp2 | int]) -> "Extension":
        """Another element of the same field."""
        return replace(self, c=tuple(self.xi * 0 + each for each in coefficients))

    def __mul__(self, other: "Extension") -> "Extension":
        a, b, n = self.reduced().c, other.reduced().c, len(self.c)
        wrapped = [each * self.xi for each in b]
        rows = ([a[i] * (b if i <= k else wrapped)[k - i] for i in range(n)] for k in range(n))
        return self.of([reduce(add, row) for row in rows])

    def square(self) -> "Extension":
        a, n = self.reduced().c, len(self.c)
        sums = [self.xi * 0] * n
        for i in range(n):
            for j in range(i, n):
                if i == j and i + j < n:
                    term = a[i].square()
                else:
                    term = a[i] * (a[j] if i + j < n else a[j] * self.xi)
                sums[(i + j) % n] += term if i == j else 2 * term
        return self.of(sums)

    def conjugate(self) -> "Extension":
        """w -> -w"""
        return self.of([-each if i % 2 else each for i, each in enumerate(self.c)])

    def frobenius(self, times: int = 1) -> "Extension":
        """The power p^times."""
        step = self.xi ** ((self.xi.re.p**times - 1) // len(self.c))
        bases = [each.conjugate() if times % 2 else each for each in self.reduced().c]
        return self.of([each * step**i for i, each in enumerate(bases)])

    def reduced(self) -> "Extension":
        return self.of([each.reduced() for each in self.c])

    def cells(self) -> list[Value]:
        return [value for each in self.c for value in each.cells()]
