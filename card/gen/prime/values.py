"""Symbolic elements of a prime field. Formulas compute with these as with numbers.

A value is a sum with small integer weights. Products stay in it unreduced until the value is
multiplied or stored, so every formula has lazy reduction without saying so. Constants are worked
out at once, which lets the same formulas compute a suite's tables.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from math import gcd

MAX_WEIGHT = 127  # a step holds a weight in a signed byte

_serial = count()


@dataclass(frozen=True, eq=False)
class Term:
    """Terms are made once each, so identity is equality; `serial` gives them a stable order."""

    serial: int = field(default_factory=lambda: next(_serial), init=False)


@dataclass(frozen=True, eq=False)
class Cell(Term):
    """Element number `index` behind one of a routine's pointers."""

    argument: int
    index: int


@dataclass(frozen=True, eq=False)
class Reduced(Term):
    value: "Value"


@dataclass(frozen=True, eq=False)
class Kept(Term):
    value: "Value"


@dataclass(frozen=True, eq=False)
class Product(Term):
    left: "Value"
    right: "Value"


cell = cache(Cell)
_reduced = cache(Reduced)
_kept = cache(Kept)
_product = cache(Product)


@dataclass(frozen=True)
class Value:
    p: int
    constant: int = 0
    terms: tuple[tuple[Term, int], ...] = ()

    def of(self, terms: Mapping[Term, int], constant: int = 0) -> "Value":
        """Another value of the same field."""
        ordered = sorted(terms.items(), key=lambda item: item[0].serial)
        return Value(self.p, constant % self.p, tuple(item for item in ordered if item[1]))

    def __add__(self, other: "Value | int") -> "Value":
        other = self.of({}, other) if isinstance(other, int) else other
        terms = dict(self.terms)
        for term, weight in other.terms:
            terms[term] = terms.get(term, 0) + weight
        return self.of(terms, self.constant + other.constant)

    def __neg__(self) -> "Value":
        return self._times(-1)

    def __sub__(self, other: "Value | int") -> "Value":
        return self + -other

    def __mul__(self, other: "Value | int") -> "Value":
        other = self.of({}, other) if isinstance(other, int) else other
        for factor, rest in (other, self), (self, other):
            signed = (factor.constant + self.p // 2) % self.p - self.p // 2
            if not factor.terms and (abs(signed) <= MAX_WEIGHT or not rest.terms):
                return rest._times(signed)
        (m, left), (n, right) = self.reduced().factored(), other.reduced().factored()
        return self.of({_product(left, right): m * n})

    def __rmul__(self, other: int) -> "Value":
        return self * other

    def _times(self, factor: int) -> "Value":
        return self.of({term: w * factor for term, w in self.terms}, self.constant * factor)

    def square(self) -> "Value":
        return self * self

    def reduced(self) -> "Value":
        """The same element, free of products. Call it to have several sums share a reduction."""
        return self.settled() if self.products() else self

    def settled(self) -> "Value":
        """The same element through a reduction of its own, which brings a large sum below 2p."""
        return self.of({_reduced(self): 1})

    def kept(self) -> "Value":
        """A sum without products, made in just this way and not merged into later sums."""
        return self.of({_kept(self): 1}) if len(self.terms) > 1 else self

    def products(self) -> dict[Product, int]:
        return {term: weight for term, weight in self.terms if isinstance(term, Product)}

    def linear_part(self) -> "Value":
        linear = {term: weight for term, weight in self.terms if not isinstance(term, Product)}
        return self.of(linear, self.constant)

    def factored(self) -> tuple[int, "Value"]:
        """(k, v) with self = k v, where v's weights are coprime and the first is positive."""
        if self.constant or not self.terms:
            return 1, self
        factor = gcd(*(weight for _, weight in self.terms)) * (1 if self.terms[0][1] > 0 else -1)
        return factor, self.of({term: weight // factor for term, weight in self.terms})

    def cells(self) -> list["Value"]:
        return [self]


def constants(values: Iterable[Value]) -> list[int]:
    """The numbers behind values that hold no unknown."""
    values = list(values)
    assert not any(value.terms for value in values)
    return [value.constant for value in values]
