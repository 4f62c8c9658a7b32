"""What a rule and a measure are, and the model that they post to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol, TypeVar, runtime_checkable

from cp_knight.values.board import Board
from cp_knight.values.tour import Tour

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import (
        CpModel,
        CpSolver,
        CpSolverSolutionCallback,
        IntVar,
        LinearExprT,
    )


class Model(Protocol):
    """The variables of a tour, by square name. Each is made on first use."""

    board: Board
    closed: bool
    skips_squares: bool
    """Whether squares may be left out, as `may_skip` and the goal `Longest` allow."""
    cp: CpModel
    """OR-Tools' own model, for any constraint or extra variable."""

    def move(self, a: str, b: str) -> IntVar:
        """True if the tour goes from a straight to b. Always false if that is no move."""

    def edge(self, a: str, b: str) -> IntVar:
        """True if the tour moves between a and b, in either direction."""

    def step(self, square: str) -> IntVar:
        """The step at which the square is visited, from 1; 0 if it is left out."""

    def at(self, step: int, square: str) -> IntVar:
        """True if the tour is on the square at that step. Always false where it cannot be."""

    def starts_at(self, square: str) -> IntVar:
        """True if the square is the first."""

    def ends_at(self, square: str) -> IntVar:
        """True if the square is the last."""

    def visits(self, square: str) -> IntVar:
        """True if the square is on the tour."""

    def decode(self, solver: CpSolver | CpSolverSolutionCallback) -> Tour:
        """The verified tour in the solution that a solver has found for `cp`."""


@runtime_checkable
class Rule(Protocol):
    """A condition on tours, stated twice so that each half checks the other.

    A rule may also have `allows(beginning)`, which is False if no tour that begins with those
    steps keeps it; `facts(board)`, which returns its `Facts`; and `guesses(problem)`, which yields
    easier problems to try.
    """

    def constrain(self, model: Model) -> None:
        """Post the rule to the model."""

    def violations(self, tour: Tour) -> Iterable[str]:
        """A sentence for each way in which a finished tour breaks the rule."""


@runtime_checkable
class Measure(Protocol):
    """A whole number that describes a tour, stated twice like a rule."""

    def expression(self, model: Model) -> LinearExprT:
        """The number, in the model's variables."""

    def value(self, tour: Tour) -> int:
        """The number, counted on a finished tour."""


Kind = TypeVar("Kind", bound=type)
_TRUSTED = set[type]()


def trusted(kind: Kind) -> Kind:
    """Mark a class of rule or measure as one that this package's own tests vouch for.

    It is then trusted with three things: its halves agree, it gives a tour just one solution, and
    it reaches the model only through the methods above. A subclass is not trusted.
    """
    _TRUSTED.add(kind)
    return kind


def is_trusted(part: object) -> bool:
    """Whether a rule or measure is of a class that is marked as `trusted`."""
    return type(part) in _TRUSTED
