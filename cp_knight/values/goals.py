"""What makes one tour better than another."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from cp_knight.values.board import Board
from cp_knight.values.facts import AllFacts, Facts
from cp_knight.values.protocols import AnyMeasure, Model, expect_a_measure
from cp_knight.values.record import built_in
from cp_knight.values.tour import Tour

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LinearExprT


@dataclass(frozen=True)
class Objective:
    """A measure and a direction. The best tour has the least `sign * value`."""

    measure: AnyMeasure
    sign: ClassVar[int]

    def __post_init__(self) -> None:
        expect_a_measure(self.measure)


class Minimize(Objective):
    """The tour with the least of a measure."""

    sign = 1


class Maximize(Objective):
    """The tour with the most of a measure."""

    sign = -1


@built_in
@dataclass(frozen=True)
class Moves:
    """The number of moves, the closing one included."""

    def expression(self, model: Model) -> LinearExprT:
        # Counting squares would do, but edges that exclude each other make for far shorter proofs.
        return sum(model.edge(a, b) for a, b in model.board.edges())

    def value(self, tour: Tour) -> int:
        return len(tour.walk) - 1

    def facts(self, board: Board) -> Facts:
        return AllFacts(symmetric=True, counts_moves=True)

    def __str__(self) -> str:
        return "moves"


@dataclass(frozen=True)
class Longest(Maximize):
    """The most moves, when squares may be left out."""

    measure: AnyMeasure = field(default=Moves(), init=False, repr=False)


@dataclass(frozen=True)
class First:
    """The least listing, comparing squares by file and then rank."""


Goal = Objective | First
