"""What makes one tour better than another."""

from __future__ import annotations

from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import TYPE_CHECKING, ClassVar

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, RuleError, blaming, describe
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Measure, Model, trusted
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LinearExprT


@dataclass(frozen=True)
class Objective:
    """A measure and a direction. The best tour has the least `sign * value`."""

    measure: Measure
    sign: ClassVar[int]

    def __post_init__(self) -> None:
        if isinstance(self.measure, type):
            name = self.measure.__name__
            raise InputError(f"the parentheses are missing: a measure is {name}(), not {name}")
        if not isinstance(self.measure, Measure):
            raise InputError(
                f"{quoted(self.measure)} is not a measure: give an object such as Turns(),"
                " with the methods expression(model) and value(tour)"
            )

    def value(self, tour: Tour) -> int:
        """The measure, counted on a tour."""
        with blaming(self.measure):
            return self.whole(self.measure.value(tour), "value gives")

    def disagreement(self, tour: Tour, by_expression: int) -> RuleError:
        """The error for a tour on which the measure's two halves differ."""
        return RuleError(
            f"the two halves of {describe(self.measure)} disagree: on one tour, expression gives"
            f" {by_expression} and value gives {self.value(tour)}"
        )

    def whole(self, number: object, source: str) -> int:
        """A number from the measure as an int. A float will do, as long as it is exact."""
        if isinstance(number, Integral):
            return int(number)
        if isinstance(number, Real) and abs(float(number)) <= 2**53 and number % 1 == 0:
            return int(float(number))
        raise RuleError(
            f"a measure is a whole number, but for {describe(self.measure)}, {source}"
            f" {quoted(number)}; scale it to integers of at most 62 bits"
        )


class Minimize(Objective):
    """The tour with the least of a measure."""

    sign = 1


class Maximize(Objective):
    """The tour with the most of a measure."""

    sign = -1


@trusted
@dataclass(frozen=True)
class Moves:
    """The number of moves, the closing one included."""

    def expression(self, model: Model) -> LinearExprT:
        # Counting squares would do, but edges that exclude each other make for far shorter proofs.
        return sum(model.edge(a, b) for a, b in model.board.edges())

    def value(self, tour: Tour) -> int:
        return len(tour.walk) - 1

    def facts(self, board: Board) -> Facts:
        return Facts(symmetric=True)

    def __str__(self) -> str:
        return "moves"


@dataclass(frozen=True)
class Longest(Maximize):
    """The most moves, when squares may be left out."""

    measure: Measure = field(default=Moves(), init=False, repr=False)


@dataclass(frozen=True)
class First:
    """The least listing, comparing squares by file and then rank."""


Goal = Objective | First
