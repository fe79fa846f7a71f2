"""The steps of the three pairings of (x1, y1) and (x2, y2), which gather their value in f0 … f5.

Every line is negated, to (c − ρ)² + y1 y2 σ with c = x1 + x2 + d: the powering removes the sign.
The constant d is added to x1 once, since cubing leaves it alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from research.gen.coprocessor import tower
from research.gen.coprocessor.assembler import Element, Program, Registers, zero

_F = ("f0", "f1", "f2", "f3", "f4", "f5")
_POINTS = ("x1", "y1", "z1", "x2", "y2", "z2")


def _f(r: Registers) -> tower.Vector:
    return [r[name] for name in _F]


def _new_f(f: Iterable[Element]) -> Registers:
    return dict(zip(_F, f, strict=True))


def _line(r: Registers) -> Registers:
    c = r["x1"] + r["x2"]
    return _new_f([c * c, c, r["one"], r["y1"] * r["y2"], zero(), zero()])


def _times_line(f: tower.Vector, r: Registers) -> Registers:
    c = r["x1"] + r["x2"]
    return _new_f(tower.multiply_by_line(f, [c * c, r["y1"] * r["y2"]], c, r["one"]))


@dataclass(frozen=True)
class Pairings:
    m: int

    @property
    def h(self) -> int:
        return (self.m + 1) // 2

    @property
    def epsilon(self) -> int:
        return 1 if self.m % 3 == 1 else -1

    @property
    def mu(self) -> int:
        return 1 if self.m % 12 in (1, 11) else -1

    def programs(self) -> dict[str, Program]:
        loops = (
            *(self.duursma_lee_first, self.duursma_lee_step),
            *(self.kwon_first, self.kwon_step),
            *(self.eta_t_first, self.eta_t_last),
        )
        powerings = self.tate_powering, self.eta_t_powering
        return {
            **{formula.__name__: Program(formula) for formula in loops},
            **{formula.__name__: Program(formula, spoils=_POINTS) for formula in powerings},
        }

    def duursma_lee_first(self, r: Registers) -> Registers:
        point = {"x1": r["x1"].cube() + r["one"], "y1": r["y1"].cube()}
        return point | _line(r | point)

    def duursma_lee_step(self, r: Registers) -> Registers:
        points = {name: r[name].cube() for name in ("x1", "y1")}
        points |= {name: r[name].cube_root() for name in ("x2", "y2")}
        return points | _times_line(_f(r), r | points)

    def kwon_first(self, r: Registers) -> Registers:
        points = {"x1": r["x1"].cube(2).plus(self.epsilon, r["one"]), "y1": r["y1"].cube(2)}
        points |= {name: r[name].cube() for name in ("x2", "y2")}
        return points | _line(r | points)

    def kwon_step(self, r: Registers) -> Registers:
        """Kwon's loop negates y2, and cubing f negates σ. Leaving out both conjugates f at each
        step, and the m − 1 steps are even in number."""
        point = {"x1": r["x1"].cube(2) - r["one"], "y1": r["y1"].cube(2)}
        return point | _times_line(tower.cube(_f(r)), r | point)

    def eta_t_first(self, r: Registers) -> Registers:
        """Raised to 3^h and read backwards, the lines of ηT are the first h of Duursma and Lee's,
        with another d and sign. So the two share their step, and f is never cubed."""
        x1, y1 = r["x1"].cube(), r["y1"].cube()
        sign = (-1) ** self.h * self.epsilon
        point = {"x1": x1.plus(1 - self.epsilon, r["one"]), "y1": y1.signed(sign)}
        return point | _line(r | point)

    def eta_t_last(self, r: Registers) -> Registers:
        """The one line of ηT that is no tangent: y1 (c − ρ) + y2 σ."""
        b = [r["y1"] * (r["x1"] + r["x2"]), r["y2"]]
        return _new_f(tower.multiply_by_line(_f(r), b, -r["y1"]))

    def tate_powering(self, r: Registers) -> Registers:
        return _new_f(tower.power_q3_minus_1(_f(r), r["one"], self.m))

    def eta_t_powering(self, r: Registers) -> Registers:
        """What follows tate_powering: the power (q + 1)(q + 1 − μ 3^h)."""
        g = tower.power_q_plus_1(_f(r), r["one"], self.epsilon)
        k = tower.power_q_plus_1(g, r["one"], self.epsilon)
        return _new_f(tower.multiply(k, tower.cube(g, self.h), -self.mu * (-1) ** self.h))
