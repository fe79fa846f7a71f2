"""Type-X all-one polynomial fields and their cyclic vector multiplication (CVMA), symbolically.

Fp5 has the normal basis of the Gauss periods of type <6, 5>, and Fp10 over it that of type <2, 2>
(Nekado, Nogami, Kato and Morikawa). We negate both bases. Then 1 has all entries 1, the p-th power
still rotates the entries, and a product has no minus sign left.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from gen.prime.values import Value

DEGREE, TYPE = 5, 6
_ROOTS = DEGREE * TYPE + 1

# Makes sums of given terms: each sum is a list of the terms' numbers, with repeats.
Schedule = Callable[[list[Value], list[list[int]]], list[Value]]


def one_by_one(terms: list[Value], sums: list[list[int]]) -> list[Value]:
    """The original CVMA: each product is added to each entry as often as it occurs there."""
    totals = []
    for first, *rest in sums:
        total = terms[first]
        for number in rest:
            total = (total + terms[number]).kept()
        totals.append(total)
    return totals


def sharing(terms: list[Value], sums: list[list[int]]) -> list[Value]:
    """Adds up what occurs twice and then doubles it, and makes each common partial sum once."""
    terms = list(terms)
    halves = [{n for n in each if each.count(n) == times} for each in sums for times in (1, 2)]
    while pairs := Counter(pair for half in halves for pair in combinations(sorted(half), 2)):
        (one, other), _ = pairs.most_common(1)[0]
        for half in halves:
            if {one, other} <= half:
                half ^= {one, other, len(terms)}
        terms.append((terms[one] + terms[other]).kept())
    totals = [terms[number] for (number,) in halves]
    return [
        (once + 2 * twice).kept() for once, twice in zip(totals[::2], totals[1::2], strict=True)
    ]


def _period_products(p: int) -> dict[tuple[int, int], list[int]]:
    """For i < j, the periods that add up to period i times period j."""
    subgroup = [h for h in range(1, _ROOTS) if pow(h, TYPE, _ROOTS) == 1]
    period = {h * p**i % _ROOTS: i for i in range(DEGREE) for h in subgroup}
    return {
        (i, j): [period[(p**i + h * p**j) % _ROOTS] for h in subgroup]
        for i, j in combinations(range(DEGREE), 2)
    }


@dataclass(frozen=True)
class Fp5:
    c: tuple[Value, ...]

    @classmethod
    def scalar(cls, value: Value) -> "Fp5":
        return cls((value,) * DEGREE)

    def __add__(self, other: "Fp5") -> "Fp5":
        return Fp5(tuple(a + b for a, b in zip(self.c, other.c, strict=True)))

    def __sub__(self, other: "Fp5") -> "Fp5":
        return self + other * -1

    def __mul__(self, other: "Fp5 | Value | int") -> "Fp5":
        if isinstance(other, Fp5):
            return self.times(other, sharing)
        return Fp5(tuple(each * other for each in self.c))

    def times(self, other: "Fp5", schedule: Schedule) -> "Fp5":
        """15 products: x_i y_i w_i, and for i < j, (x_i - x_j)(y_i - y_j) w_i w_j."""
        x, y = self.reduced().c, other.reduced().c
        table = _period_products(x[0].p)
        crossed = [((x[i] - x[j]) * (y[i] - y[j])).reduced() for i, j in table]
        rows = list(table.values())
        sums = [[n for n, row in enumerate(rows) for i in row if i == k] for k in range(DEGREE)]
        return Fp5(tuple(x[k] * y[k] + rest for k, rest in enumerate(schedule(crossed, sums))))

    def reduced(self) -> "Fp5":
        return Fp5(tuple(each.reduced() for each in self.c))

    def kept(self) -> "Fp5":
        return Fp5(tuple(each.kept() for each in self.c))

    def mapped(self, matrix: Sequence[Sequence[int]]) -> "Fp5":
        """Row i of the matrix is the image of entry i."""
        images = [[x * k for k in row] for x, row in zip(self.c, matrix, strict=True)]
        return Fp5(tuple(sum(column, self.c[0] * 0) for column in zip(*images, strict=True)))

    def cells(self) -> list[Value]:
        return list(self.c)


Fp10 = tuple[Fp5, Fp5]


def multiply(x: Fp10, y: Fp10) -> Fp10:
    crossed = (x[0] - x[1]).kept() * (y[0] - y[1]).kept()
    return crossed + x[0] * y[0], crossed + x[1] * y[1]


def square_by_three(x: Fp10, schedule: Schedule) -> Fp10:
    """The paper's equation 10: 45 products."""
    crossed, low, high = (each.times(each, schedule) for each in ((x[0] - x[1]).kept(), *x))
    return crossed + low, crossed + high


def square_by_two(x: Fp10) -> Fp10:
    """The paper's Figure 2, with two of its signs corrected: 30 products."""
    difference = (x[0] - x[1]).kept()
    b0 = x[0] * (x[0] + difference * 2).kept()
    b1 = ((x[0] + x[1]).kept() * difference).reduced()
    return b0 - b1, b0 - b1 * 2
