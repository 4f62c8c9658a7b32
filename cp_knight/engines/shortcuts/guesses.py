"""Guesses: an easier problem, some of whose tours give tours of the real one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from cp_knight.checker import is_valid
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.cp_sat.whole_board import SMALL_BOARD
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.sizes import MAX_CIRCUIT_SQUARES
from cp_knight.proofs import refute
from cp_knight.rules import Begin
from cp_knight.values.context import Context
from cp_knight.values.errors import blaming, expect
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import has_two_halves, is_trusted
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

Solving = Callable[[CompiledProblem], Tries]
"""The routes for an easier problem. A shortcut is handed them, since it is one of them."""

# So that one guess that leads nowhere does not hold up all the others.
GUESSES_AT_ONCE = 2
TRIES_FOR_A_HINT = 6


def solved(guess: Problem, context: Context, solving: Solving) -> Tries:
    """Tries at a guess, up to its first tour. That a guess has no tour is no answer at all."""
    context.check()
    compiled = CompiledProblem(guess)
    if refute(compiled, context):
        return
    for answer in solving(compiled):
        yield answer if answer and answer.tour else None
        if answer:
            return


def quick_tour(
    problem: Problem, context: Context, solving: Solving, tries: int = 1
) -> Answer | None:
    """A tour from the first few tries at a problem, if they give one."""
    return next(filter(None, islice(solved(problem, context, solving), tries)), None)


def admits(compiled: CompiledProblem, tour: Tour, context: Context) -> bool:
    """Whether a shortcut's tour is valid, and also suits users' `constrain`, which it never saw."""
    if not is_valid(tour, compiled.problem, context):
        return False
    # A rule that is written once has just been judged by its `constrain`.
    unseen = [rule for rule in compiled.to_mend if has_two_halves(rule) and not is_trusted(rule)]
    if not unseen or compiled.board.area > MAX_CIRCUIT_SQUARES:
        return True
    plain = CompiledProblem(compiled.problem.without_goal())
    return whole_board.score_of(tour, plain, context) is not None


def along_hint(compiled: CompiledProblem, context: Context, solving: Solving) -> Tries:
    """The user's hint is a guess that the tour begins so."""
    hint = context.options.hint
    if hint is None or hint.board != compiled.board or len(hint) > len(hint.board):
        return
    whole = Tour(hint.board, hint.indices, compiled.closed)
    if len(hint) > SMALL_BOARD and admits(compiled, whole, context):
        yield Answer("hint", whole)
    begun = compiled.problem.with_rules(Begin(*hint))
    yield from islice(solved(begun, context, solving), TRIES_FOR_A_HINT)


@dataclass(frozen=True)
class _Guess:
    rule: object
    easier: Problem
    unfold: Callable[[Tour], Iterable[str] | Indices]
    """From a tour of the easier problem to the squares of the real one."""


def routes(compiled: CompiledProblem, context: Context, solving: Solving) -> Iterator[Tries]:
    """Routes that work through the guesses of each rule that has some."""
    if compiled.skips_squares:
        return
    for rule in compiled.problem.rules:
        if hasattr(rule, "guesses"):
            shared = _guesses_of(rule, compiled.problem)
            for _ in range(GUESSES_AT_ONCE):
                yield _follow(shared, compiled, context, solving)


def _guesses_of(rule: Any, problem: Problem) -> Iterator[_Guess]:
    with blaming(rule):
        for offered in rule.guesses(problem):
            if isinstance(offered, tuple):
                guess = _Guess(rule, *offered)
            else:
                guess = _Guess(rule, offered, unfold=lambda tour: tour.indices)
            expect(guess.easier, Problem, "problem.with_rules(...)")
            yield guess


def _follow(
    guesses: Iterable[_Guess], compiled: CompiledProblem, context: Context, solving: Solving
) -> Tries:
    for guess in guesses:
        for answer in solved(guess.easier, context, solving):
            if answer and answer.tour:
                with blaming(guess.rule):
                    unfolded = Tour(compiled.board, guess.unfold(answer.tour), compiled.closed)
                for tour in compiled.both_ways(unfolded):
                    if admits(compiled, tour, context):
                        yield Answer("guess", tour)
            yield None
