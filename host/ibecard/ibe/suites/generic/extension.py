"""The field that a pairing is computed in: an extension of one of the coordinates' fields."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from flint import fmpz_poly, fq_default, fq_default_poly, fq_default_poly_ctx

from ibecard.ibe.suites.generic.fields import Field


class Extension:
    """GF(q^k) as base[X] modulo a polynomial, whose constant term comes first."""

    def __init__(self, base: Field, modulus: Sequence[int | fq_default]) -> None:
        self.base = base
        self.degree = len(modulus) - 1
        self._ring = fq_default_poly_ctx(base.context)
        self.modulus = fq_default_poly(list(modulus), self._ring)
        self.root = self(0, 1)

    def __call__(self, *coefficients: int | fq_default) -> Element:
        return Element(self, fq_default_poly(list(coefficients), self._ring))

    def frobenius(self, element: Element) -> Element:
        """The q-th power."""
        return Element(self, element.polynomial.compose_mod(self._root_to_q, self.modulus))

    def final_power(self, element: Element, divisor: int) -> Element:
        """element^((q^k - 1) / divisor), for a divisor of the cyclotomic value Phi_k(q)."""
        cyclotomic = fmpz_poly.cyclotomic(self.degree)
        # (q^k - 1) / Phi_k(q) is a polynomial in q with small coefficients: use Horner's rule.
        easy = (fmpz_poly([0, 1]) ** self.degree - 1) // cyclotomic
        result = self(1)
        for coefficient in reversed(easy.coeffs()):
            result = self.frobenius(result) * element ** int(coefficient)
        return result ** (int(cyclotomic(self.base.order)) // divisor)

    @cached_property
    def _root_to_q(self) -> fq_default_poly:
        return (self.root**self.base.order).polynomial


class Element:
    """An element of an extension. Integers and elements of the base mix in freely."""

    __slots__ = ("field", "polynomial")

    def __init__(self, field: Extension, polynomial: fq_default_poly) -> None:
        self.field = field
        self.polynomial = polynomial

    def coefficients(self) -> list[fq_default]:
        return [self.polynomial[index] for index in range(self.field.degree)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Element) and self.polynomial == other.polynomial

    def __neg__(self) -> Element:
        return Element(self.field, -self.polynomial)

    def __add__(self, other: Element | fq_default | int) -> Element:
        addend = other.polynomial if isinstance(other, Element) else other
        return Element(self.field, self.polynomial + addend)

    def __sub__(self, other: Element | fq_default | int) -> Element:
        return self + -other

    def __mul__(self, other: Element | fq_default | int) -> Element:
        factor = other.polynomial if isinstance(other, Element) else other
        return Element(self.field, self.polynomial * factor % self.field.modulus)

    def __truediv__(self, other: Element) -> Element:
        return self * other.inverse()

    def __pow__(self, exponent: int) -> Element:
        base = self.inverse() if exponent < 0 else self
        return Element(self.field, base.polynomial.pow_mod(abs(exponent), self.field.modulus))

    def inverse(self) -> Element:
        if self.polynomial.is_constant():  # several times faster, and the usual case for slopes
            return self.field(self.polynomial[0].inverse())
        return Element(self.field, self.polynomial.inverse_mod(self.field.modulus))
