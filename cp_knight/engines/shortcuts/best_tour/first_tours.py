"""Tours to start optimizing from, and the bound that is known without a search."""

import math
from collections.abc import Iterator

from cp_knight.checker.rules import faults, objective_of
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts import cover_and_join, paths, routes
from cp_knight.engines.shortcuts.combing import combed_tours
from cp_knight.engines.shortcuts.cover_and_join.longest import most_moves
from cp_knight.engines.shortcuts.guesses import admits
from cp_knight.engines.shortcuts.local_search import repair
from cp_knight.engines.sizes import MAX_CIRCUIT_SQUARES
from cp_knight.rules.derived import as_built_in_rules
from cp_knight.values.context import Context
from cp_knight.values.goals import Moves, Objective
from cp_knight.values.move_table import distances
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour

# For each square. A combed tour that breaks users' rules more often is not worth mending.
MOST_VIOLATIONS = 0.1


def first_tours(compiled: CompiledProblem, goal: Objective, context: Context) -> Iterator[Answer]:
    """At least one tour, or else the proof that there is none."""
    plain = CompiledProblem(compiled.problem.without_goal())
    if compiled.skips_squares:
        yield from _paths(plain, goal, context)
        return
    first = routes.find(plain, context)
    yield first
    if first.tour:
        yield from _combed(plain, first.tour, goal, context, compiled.facts.symmetric)


def _paths(plain: CompiledProblem, goal: Objective, context: Context) -> Iterator[Answer]:
    """A measure may favour the shortest path or the longest, so both are on offer."""
    any_found = False
    wants_long = goal.measure == Moves() and goal.sign < 0
    if not wants_long and (short := paths.shortest(plain, context)):
        any_found = True
        yield short
    for long in paths.long_ones(plain, context, routes.for_first_tours(context)):
        any_found = True
        yield long
    follows_a_hint = context.options.hint and plain.board.area <= MAX_CIRCUIT_SQUARES
    if not any_found or follows_a_hint:
        yield routes.find(plain, context)


def _combed(
    plain: CompiledProblem, first: Tour, goal: Objective, context: Context, symmetric: bool
) -> Iterator[Answer]:
    """The combed tours that beat the first one, mended if they break a user's rule."""
    relaxed = Problem(plain.board, plain.closed, as_built_in_rules(plain.problem))
    score_of_the_first = goal.sign * objective_of(goal, first, plain.problem, context)
    for tour in combed_tours(relaxed, context, routes.for_guesses(context), symmetric):
        if goal.sign * objective_of(goal, tour, plain.problem, context) >= score_of_the_first:
            continue
        if admits(plain, tour, context):
            yield Answer(cover_and_join.ROUTE, tour)
        elif sum(1 for _ in faults(tour, plain.problem, context)) <= MOST_VIOLATIONS * len(tour):
            yield from filter(None, repair.tries_from(tour, plain, context))


def known_bound(compiled: CompiledProblem, goal: Objective, context: Context) -> float:
    """No tour has less than this of `sign * value`."""
    if goal.measure == Moves():
        if goal.sign > 0:
            return _fewest_moves(compiled, context)
        if compiled.skips_squares:
            return -most_moves(compiled, context)
        return -_fewest_moves(compiled, context)
    facts = compiled.problem.measure_facts
    stated = facts.least if goal.sign > 0 else facts.most
    return -math.inf if stated is None else goal.sign * stated


def _fewest_moves(compiled: CompiledProblem, context: Context) -> int:
    if not compiled.skips_squares:
        return len(compiled.board) if compiled.closed else len(compiled.board) - 1
    if compiled.closed:
        return 4 if compiled.board.two_coloured else 3
    start, end = paths.given_ends(compiled)
    if start is None or end is None:
        return 0
    return int(distances(compiled.table, start, context)[end])
