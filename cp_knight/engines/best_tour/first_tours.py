"""Tours to start optimizing from, which take no more than the measure's value to choose."""

from collections.abc import Iterator

from cp_knight.checker.rules import faults, judge_with, objective_of
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import routes
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts import cover_and_join, paths
from cp_knight.engines.shortcuts.combing import combed_tours
from cp_knight.engines.shortcuts.guesses import admits
from cp_knight.engines.shortcuts.local_search import repair
from cp_knight.rules.derived import as_built_in_rules
from cp_knight.values.context import Context
from cp_knight.values.goals import Objective
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour

# For each square. A tour that breaks the rules more often is not worth mending.
MOST_VIOLATIONS = 0.1


def first_tours(compiled: CompiledProblem, goal: Objective, context: Context) -> Iterator[Answer]:
    """At least one tour, or else the proof that there is none."""
    plain = CompiledProblem(compiled.problem.without_goal(), context)
    if compiled.skips_squares:
        wants_long = compiled.measure_facts.counts_moves and goal.sign < 0
        yield from _paths(plain, wants_long, context)
        return
    first = routes.find(plain, context)
    yield first
    if first.tour and not _is_known_to_sum_moves(compiled, context):
        yield from _combed(plain, first.tour, goal, context, compiled.is_symmetric)


def _is_known_to_sum_moves(compiled: CompiledProblem, context: Context) -> bool:
    """Then cheap tours beat combed ones. With a `value`, it is too early to post it and see."""
    measure = compiled.problem.measure_record
    if measure is None or measure.has_second_half:
        return False
    posted = judge_with(measure, compiled.problem, context).posted
    return posted.measure.keys() <= {*posted.edges.values(), *posted.moves.values()}


def _paths(plain: CompiledProblem, wants_long: bool, context: Context) -> Iterator[Answer]:
    """A measure may favour the shortest path or the longest, so both are on offer."""
    any_found = False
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
    """The combed tours that beat the first one."""
    relaxed = Problem(plain.board, plain.closed, as_built_in_rules(plain.rules))
    score_of_the_first = goal.sign * objective_of(goal, first, plain.problem, context)
    for tour in combed_tours(relaxed, context, routes.for_guesses(context), symmetric):
        if goal.sign * objective_of(goal, tour, plain.problem, context) < score_of_the_first:
            yield from mended(tour, plain, context)


def mended(tour: Tour, plain: CompiledProblem, context: Context) -> Iterator[Answer]:
    """A tour from joined loops, once windows have mended the rules that it breaks."""
    if admits(plain, tour, context):
        yield Answer(cover_and_join.ROUTE, tour)
    elif sum(1 for _ in faults(tour, plain.problem, context)) <= MOST_VIOLATIONS * len(tour):
        yield from filter(None, repair.tries_from(tour, plain, context))
