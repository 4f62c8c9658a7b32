"""A route for paths that may leave squares out: the shortest, a whole tour, or most of one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cp_knight.checker import is_valid
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts import cover_and_join
from cp_knight.engines.shortcuts.cover_and_join.longest import long_paths, without_squares
from cp_knight.engines.shortcuts.guesses import Solving, admits, quick_tour
from cp_knight.rules.derived import KeepsFacts
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError
from cp_knight.values.facts import LAST_STEP
from cp_knight.values.move_table import distances
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour

ROUTE = "shortest path"
TRIES_WITH_SHORTCUTS = 4


def tries(compiled: CompiledProblem, context: Context, solving: Solving) -> Tries:
    """The first of the long paths; or else the shortest."""
    yield from long_ones(compiled, context, solving)
    yield shortest(compiled, context)


def given_ends(compiled: CompiledProblem) -> tuple[int | None, int | None]:
    """The first square and the last, where the facts name them."""
    square_at = {step: compiled.board.index(square) for step, square in compiled.facts.pins}
    return square_at.get(1), square_at.get(LAST_STEP)


def shortest(compiled: CompiledProblem, context: Context) -> Answer | None:
    """A shortest way between the ends of an open path, if that keeps the other rules too."""
    board = compiled.board
    if compiled.closed:
        return None
    given = [end for end in given_ends(compiled) if end is not None]
    path = given[:1] or [int(np.argmax(board.present))]
    if len(given) == 2:
        distance = distances(compiled.table, given[1], context)
        while 0 < distance[path[-1]] < board.area:
            context.check()
            path.append(min(compiled.neighbours(path[-1]), key=distance.item))
    tour = Tour(board, np.array(path))
    return Answer(ROUTE, tour) if admits(compiled, tour, context) else None


def long_ones(compiled: CompiledProblem, context: Context, solving: Solving) -> Iterator[Answer]:
    """A tour of all squares, or else paths through most of them."""
    problem = compiled.problem
    is_steered = compiled.facts.reads_steps and compiled.facts.complete
    has_guesses = any(rule.has_guesses for rule in compiled.rules)
    tries = TRIES_WITH_SHORTCUTS if is_steered or has_guesses else 1
    whole = Problem(problem.board, problem.closed, problem.rules)
    found = quick_tour(whole, context, solving, tries)
    if found and found.tour and admits(compiled, found.tour, context):
        yield found
        return
    if not compiled.facts.complete:
        return

    last_path = None
    any_valid = False
    for last_path in long_paths(compiled, context):
        if is_valid(last_path, problem, context):
            any_valid = True
            yield Answer(cover_and_join.ROUTE, last_path)
    # A cover ignores rules on steps, but the squares that it has served may have a tour with them.
    if any_valid or last_path is None:
        return
    smaller = _on_squares_of(last_path, compiled, context)
    if smaller is None:
        return
    found = quick_tour(smaller, context, solving, tries)
    if found and found.tour:
        yield replace(found, tour=Tour(problem.board, found.tour.indices, problem.closed))


def _on_squares_of(path: Tour, compiled: CompiledProblem, context: Context) -> Problem | None:
    """The problem of touring just the squares of a path, if the facts have a meaning there."""
    smaller = without_squares(compiled.board, np.flatnonzero(path.steps == 0).tolist(), context)
    try:
        return Problem(smaller, compiled.closed, [KeepsFacts(compiled.facts).on(smaller)])
    except InputError:
        return None
