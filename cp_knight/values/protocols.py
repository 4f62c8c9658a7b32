"""What a rule and a measure are, and the model that they post to."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from inspect import signature
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, UnusableError, describe
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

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

    def bend(self, a: str, b: str, c: str) -> IntVar:
        """True if the tour goes from a through b to c, or the other way. False where it cannot."""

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


class PostsItself(Protocol):
    """The one half that a rule needs. A function of the model may stand for this method."""

    def constrain(self, model: Model) -> None:
        """Post the rule to the model."""


class HasAnExpression(Protocol):
    """The one half that a measure needs. A function of the model may stand for this method."""

    def expression(self, model: Model) -> LinearExprT:
        """The number, in the model's variables."""


@runtime_checkable
class Rule(PostsItself, Protocol):
    """A condition on tours, with a second half that checks the first. A subclass may omit that.

    A rule may also have `allows(beginning)`, which is False if no tour that begins with those
    steps keeps it; `facts(board)`, which returns its `Facts`; and `guesses(problem)`, which yields
    easier problems to try.
    """

    def violations(self, tour: Tour) -> Iterable[str]:
        """A sentence for each way in which a finished tour breaks the rule."""


@runtime_checkable
class Measure(HasAnExpression, Protocol):
    """A whole number that describes a tour, with a second half as a rule may have."""

    def value(self, tour: Tour) -> int:
        """The number, counted on a finished tour."""


AnyRule = PostsItself | Callable[[Model], object]
AnyMeasure = HasAnExpression | Callable[[Model], "LinearExprT"]
_EMPTY_METHODS = {Rule.constrain, Rule.violations, Measure.expression, Measure.value}


def has_method(part: object, name: str) -> bool:
    """A field of that name does not count, and neither does an empty method from above."""
    method = getattr(part, name, None)
    return callable(method) and getattr(method, "__func__", None) not in _EMPTY_METHODS


def constrain_of(rule: Any) -> Any:
    """The function that posts a rule."""
    return rule.constrain if has_method(rule, "constrain") else rule


def expression_of(measure: Any) -> Any:
    """The function that gives a measure's expression."""
    return measure.expression if has_method(measure, "expression") else measure


def expect_a_rule(rule: object) -> None:
    """Refuse anything else, as far as can be told without calling it."""
    _refuse_a_class(rule, "rule")
    if has_method(rule, "constrain"):
        return
    if has_method(rule, "violations"):
        raise UnusableError(
            f"{describe(rule)} is not a rule: it has violations(tour), but no constrain(model),"
            " which is the half that is needed"
        )
    if has_method(rule, "expression"):
        raise InputError(
            f"{describe(rule)} is not a rule but a measure; Require(measure, most=20) makes it one"
        )
    _expect_a_function(rule, "rule", "constrain")


def expect_a_measure(measure: object) -> None:
    """The same for a measure."""
    _refuse_a_class(measure, "measure")
    if not has_method(measure, "expression"):
        _expect_a_function(measure, "measure", "expression")


def _refuse_a_class(part: object, noun: str) -> None:
    if isinstance(part, type):
        name = part.__name__
        raise InputError(f"the parentheses are missing: a {noun} is {name}(), not {name}")


def _expect_a_function(part: object, noun: str, method: str) -> None:
    if not callable(part):
        raise InputError(
            f"{quoted(part)} is not a {noun}: give a function of the model, or an object with the"
            f" method {method}(model)"
        )
    try:
        signature(part).bind("the model")
    except (TypeError, ValueError):
        raise InputError(
            f"{describe(part)} is not a {noun}: it must take the model as its one argument"
        ) from None
