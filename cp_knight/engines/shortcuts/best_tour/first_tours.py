"""Tours to start optimizing from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from cp_knight.checker import is_valid
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts import cover_and_join, routes
from cp_knight.engines.shortcuts.cover_and_join import longest
from cp_knight.engines.shortcuts.guesses import solved
from cp_knight.rules import Use
from cp_knight.values.board import Board
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour

TRIES_WITH_SHORTCUTS = 4


def first_tours(compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
    """At least one tour, or else the proof that there is none.

    Local changes never line up the moves right across a board, though that is what saves turns
    and crossings. So besides any tour, offer combed ones: with parallel moves but for a rim.
    """
    problem = compiled.problem
    plain = replace(problem, goal=None)
    if problem.skips_squares:
        yield from _long_paths(compiled, context)
        return
    yield routes.find(CompiledProblem(plain), context)
    board = problem.board
    thinnest = board.leaper[1] + 1
    for leap in board.leaps[-2:]:
        for rim in range(thinnest, min(thinnest + 3, board.width // 3, board.height // 3)):
            if combed := _quick_tour(plain.with_rules(*_comb(board, leap, rim)), context):
                yield combed
                break


def _long_paths(compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
    """A tour of all squares, or else of most, or else any path."""
    problem, board = compiled.problem, compiled.board
    shortcuts = (compiled.facts.reads_steps and not compiled.beyond_facts) or any(
        hasattr(rule, "guesses") for rule in problem.rules
    )
    tries = TRIES_WITH_SHORTCUTS if shortcuts else 1
    if found := _quick_tour(replace(problem, goal=None), context, tries):
        yield found
        return
    path = None
    for path in () if compiled.beyond_facts else longest.long_paths(compiled, context):
        if is_valid(path, problem):
            yield (found := Answer(cover_and_join.ROUTE, path))
    smaller = _on_squares_of(path, problem) if path and not found else None
    if smaller and (found := _quick_tour(smaller, context, tries)) and found.tour:
        yield replace(found, tour=Tour(board, found.tour.indices, problem.closed))
    if not found or (context.options.hint and board.area <= MAX_CIRCUIT_SQUARES):
        yield routes.find(compiled, context)


def _on_squares_of(path: Tour, problem: Problem) -> Problem | None:
    """The problem of touring just the squares of a path, if the rules have a meaning there."""
    holes = frozenset(map(problem.board.name, np.flatnonzero(path.steps == 0).tolist()))
    try:
        return Problem(replace(problem.board, holes=holes), problem.closed, problem.rules)
    except InputError:
        return None


def _quick_tour(problem: Problem, context: Context, tries: int = 1) -> Answer | None:
    """A tour from the first few tries. With just one, there is no time for guesses."""
    answers = solved(
        problem, context, lambda easy: routes.tries(easy, context, as_guess=tries == 1)
    )
    return next(filter(None, islice(answers, tries)), None)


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
