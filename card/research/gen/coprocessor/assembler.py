"""Records a formula as it runs on symbolic elements, and gives each element a register."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import NamedTuple

REGISTERS = 32
# The first registers have names, and carry values from one program to the next.
NAMES = ("one", "x1", "y1", "z1", "x2", "y2", "z2", "f0", "f1", "f2", "f3", "f4", "f5")


class Operation(IntEnum):
    """As in card/research/coprocessor/rtl/coprocessor.v."""

    CLEAR = 0
    LOAD = 1
    COPY = 2
    ADD = 3
    SUBTRACT = 4
    MULTIPLY = 5
    CUBE = 6
    CUBE_ROOT = 7


class Instruction(NamedTuple):
    operation: Operation
    target: int
    a: int = 0
    b: int = 0

    @property
    def word(self) -> int:
        return int.from_bytes(self, "big")


class Element:
    """An element of GF(3^m): the outcome of one instruction, or a register's first content."""

    _clock = count()

    def __init__(self, operation: Operation | None = None, *operands: "Element") -> None:
        self.operation = operation
        self.operands = operands
        self.time = next(self._clock)

    def __add__(self, other: "Element") -> "Element":
        return Element(Operation.ADD, self, other)

    def __sub__(self, other: "Element") -> "Element":
        return Element(Operation.SUBTRACT, self, other)

    def __mul__(self, other: "Element") -> "Element":
        return Element(Operation.MULTIPLY, self, other)

    def __neg__(self) -> "Element":
        return self + self

    def plus(self, factor: int, other: "Element") -> "Element":
        """self + factor * other."""
        return (self, self + other, self - other)[factor % 3]

    def signed(self, sign: int) -> "Element":
        return self if sign > 0 else -self

    def cube(self, times: int = 1) -> "Element":
        return Element(Operation.CUBE, self).cube(times - 1) if times else self

    def cube_root(self) -> "Element":
        return Element(Operation.CUBE_ROOT, self)


def zero() -> Element:
    return Element(Operation.CLEAR)


# A formula reads the named registers, and returns the new contents of those that it changes: each a
# different element, computed after the old content was last read.
Registers = dict[str, Element]
Formula = Callable[[Registers], Registers]


@dataclass(frozen=True)
class Program:
    formula: Formula
    spoils: tuple[str, ...] = ()  # named registers that may serve as work space

    def assemble(self) -> list[Instruction]:
        """The instructions in the formula's own order, without those whose outcome is unused."""
        inputs = {name: Element() for name in NAMES}
        outputs = {
            name: Element(Operation.COPY, element) if element.operation is None else element
            for name, element in self.formula(inputs).items()
        }
        homes = {element: NAMES.index(name) for name, element in outputs.items()}
        steps = _steps(homes)
        scratch = [*range(len(NAMES), REGISTERS), *map(NAMES.index, self.spoils)]
        last_reader = {operand: step for step in steps for operand in step.operands}

        live = {inputs[name]: NAMES.index(name) for name in NAMES if inputs[name] in last_reader}
        instructions: list[Instruction] = []
        for step in steps:
            sources = [live[operand] for operand in step.operands]
            for operand in set(step.operands):
                if last_reader[operand] is step and operand not in homes:
                    del live[operand]
            choices = [homes[step]] if step in homes else scratch
            free = [register for register in choices if register not in live.values()]
            if not free:
                raise ValueError(f"{self.formula.__name__}: step {len(instructions)} has no room")
            assert step.operation is not None
            live[step] = free[0]
            instructions.append(Instruction(step.operation, free[0], *sources))
        return instructions


def _steps(outputs: Iterable[Element]) -> list[Element]:
    needed, waiting = set(), list(outputs)
    while waiting:
        element = waiting.pop()
        if element.operation is not None and element not in needed:
            needed.add(element)
            waiting += element.operands
    return sorted(needed, key=lambda element: element.time)
