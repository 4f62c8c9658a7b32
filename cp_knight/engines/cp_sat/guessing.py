"""Guesses: an easier problem, some of whose tours give tours of the real one."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import Any

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.answer import Answer, Tries
from cp_knight.engines.cp_sat import whole_board
from cp_knight.proofs import refute
from cp_knight.rules import Begin
from cp_knight.values.budget import Budget
from cp_knight.values.errors import blaming, expect
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

Solving = Callable[[CompiledProblem], Tries]
# So that one guess that leads nowhere does not hold up all the others.
GUESSES_AT_ONCE = 2
TRIES_FOR_A_HINT = 6


def along_hint(compiled: CompiledProblem, budget: Budget, solving: Solving) -> Tries:
    """The user's hint is a guess that the tour begins so."""
    hint = budget.tuning.hint
    if hint is None or hint.board != compiled.board or len(hint) > len(hint.board):
        return
    whole = Tour(hint.board, hint.indices, compiled.closed)
    if len(hint) > whole_board.SMALL_BOARD and whole_board.admits(compiled, whole, budget):
        yield Answer("hint", whole)
    begun = compiled.problem.with_rules(Begin(*hint))
    for answer in islice(solved(begun, budget, solving), TRIES_FOR_A_HINT):
        yield answer if answer and answer.tour else None


def solved(guess: Problem, budget: Budget, solving: Solving) -> Tries:
    """Tries at a guess, up to its first tour. That a guess has no tour is no answer at all."""
    budget.check()
    if not refute(compiled := CompiledProblem(guess), budget):
        for answer in solving(compiled):
            yield answer if answer and answer.tour else None
            if answer:
                return


def routes(compiled: CompiledProblem, budget: Budget, solving: Solving) -> Iterator[Tries]:
    """Routes that work through the guesses of each rule that has some."""
    for rule in compiled.problem.rules:
        if hasattr(rule, "guesses") and not compiled.skips_squares:
            guesses = _guesses_of(rule, compiled.problem)
            for _ in range(GUESSES_AT_ONCE):
                yield _follow(rule, guesses, compiled, budget, solving)


def _guesses_of(rule: Any, problem: Problem) -> Iterator[tuple[Problem, Callable[[Tour], Any]]]:
    with blaming(rule):
        for guess in rule.guesses(problem):
            easier, unfold = guess if isinstance(guess, tuple) else (guess, attrgetter("indices"))
            expect(easier, Problem, "problem.with_rules(...)")
            yield easier, unfold


def _follow(
    rule: object,
    guesses: Iterable[tuple[Problem, Callable[[Tour], Any]]],
    compiled: CompiledProblem,
    budget: Budget,
    solving: Solving,
) -> Tries:
    for easier, unfold in guesses:
        for answer in solved(easier, budget, solving):
            if answer and answer.tour:
                with blaming(rule):
                    listing = Tour(compiled.board, unfold(answer.tour)).indices
                for tour in _each_way(listing, compiled):
                    if whole_board.admits(compiled, tour, budget):
                        yield Answer("guess", tour)
            yield None


def _each_way(listing: Indices, compiled: CompiledProblem) -> Iterator[Tour]:
    """The listing and its reverse; a loop turned to suit its first pin, or its order."""
    for way in (listing, listing[::-1]):
        shift = 0
        if compiled.closed and (compiled.pins or compiled.order):
            step, square = compiled.pins[0] if compiled.pins else (1, compiled.order[0][0])
            shift = step - 1 - int(np.argmax(way == square))
        yield Tour(compiled.board, np.roll(way, shift), compiled.closed)
