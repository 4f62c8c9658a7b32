"""Tours to start optimizing from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.answer import Answer
from cp_knight.engines.cp_sat import large, routes
from cp_knight.engines.cp_sat.guessing import solved
from cp_knight.engines.cp_sat.large import longest
from cp_knight.rules import Use
from cp_knight.values.board import Board
from cp_knight.values.budget import Budget
from cp_knight.values.problem import Problem

QUICK_TRIES = 2


def first_tours(compiled: CompiledProblem, budget: Budget) -> Iterator[Answer]:
    """At least one tour, or else the proof that there is none.

    Local changes never line up the moves right across a board, though that is what saves turns
    and crossings. So besides any tour, offer combed ones: with parallel moves but for a rim.
    """
    problem = compiled.problem
    plain = replace(problem, goal=None)
    if problem.skips_squares:
        yield from _long_paths(compiled, budget)
        return
    yield routes.find(CompiledProblem(plain), budget)
    board = problem.board
    thinnest = board.leaper[1] + 1
    for leap in board.leaps[-2:]:
        for rim in range(thinnest, min(thinnest + 3, board.width // 3, board.height // 3)):
            if combed := _quick_tour(plain.with_rules(*_comb(board, leap, rim)), budget):
                yield combed
                break


def _long_paths(compiled: CompiledProblem, budget: Budget) -> Iterator[Answer]:
    """A tour of all squares, or else of most, or else any path."""
    found = _quick_tour(replace(compiled.problem, goal=None), budget)
    if found:
        yield found
        return
    if not compiled.unstated:
        for tour in longest.long_paths(compiled, budget):
            yield (found := Answer(large.ROUTE, tour))
    if not found or budget.tuning.hint:
        yield routes.find(compiled, budget)


def _quick_tour(problem: Problem, budget: Budget) -> Answer | None:
    tries = solved(problem, budget, lambda easy: routes.tries(easy, budget, as_guess=True))
    return next(filter(None, islice(tries, QUICK_TRIES if problem.facts.complete else 1)), None)


def _comb(board: Board, leap: tuple[int, int], rim: int) -> Iterator[Use]:
    """Rules that send the tour straight through every square inside the rim."""
    for x in range(rim, board.width - rim):
        for y in range(rim, board.height - rim):
            for sign in (1, -1):
                a, b = (
                    board.square_at(x, y),
                    board.square_at(x + sign * leap[0], y + sign * leap[1]),
                )
                if a and b:
                    yield Use(a, b)
