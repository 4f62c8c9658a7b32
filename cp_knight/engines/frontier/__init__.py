"""Counting without listing: frontier dynamic programming, after Knuth's pre-fascicle 8A.

Take the squares in some order, and give each its moves to later ones. The rest of the board needs
to know only how the paths so far meet the frontier, so partial tours that agree on that merge.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier import sampling
from cp_knight.engines.frontier.choices import choices_in
from cp_knight.engines.frontier.graph import Graph
from cp_knight.engines.frontier.plan import Plan, TooWideError
from cp_knight.engines.frontier.sweep import count_loops
from cp_knight.engines.frontier.symmetry import unchanged_loops
from cp_knight.engines.frontier.translation import Translation
from cp_knight.values.budget import Budget
from cp_knight.values.estimate import Estimate
from cp_knight.values.squares import Indices

__all__ = ["TooWideError", "count", "count_distinct", "estimate", "rough_count"]

# How hard to search for an order. It matters far less to a sweep whose states are capped.
LOOKS_TO_COUNT, LOOKS_TO_SAMPLE = 5e7, 1e6
SMALL_CAP = 500
# An order that costs no more than this is counted sooner than it is estimated.
QUICK_COST = 3e7
# Free moves beyond two for each square. A plain 15x15 board has about so many.
ROOMY = 300


def count(compiled: CompiledProblem, budget: Budget, undirected: bool, limit: int | None) -> int:
    """The number of listings. Once that is known to reach `limit`, any number that does."""
    problem = Translation(compiled)
    tours = problem.evident_count()
    if tours is None:
        tours = _loops(problem.graph(), budget, limit)
    return tours * problem.listings_per_tour(undirected)


def count_distinct(
    compiled: CompiledProblem, budget: Budget, symmetries: Sequence[Indices], limit: int | None
) -> int:
    """The same for classes of tours: by Burnside, the mean number that a symmetry leaves alone.

    Each symmetry maps the squares' indices, and the first is the identity.
    """
    problem = Translation(compiled)
    if (tours := problem.evident_count()) is not None:
        return tours
    tours = _loops(problem.graph(), budget, limit and limit * len(symmetries))
    if limit and tours >= limit * len(symmetries):
        return limit
    graph = problem.symmetric_graph()
    for symmetry in symmetries[1:]:
        image = [problem.node_of[int(symmetry[square])] for square in problem.node_of]
        image += range(len(image), graph.size)
        tours += unchanged_loops(graph, image, partial(_loops, budget=budget))
    return tours // len(symmetries)


def estimate(compiled: CompiledProblem, budget: Budget, undirected: bool) -> Estimate:
    """The number of listings with a 95% interval, or exactly where that is as quick."""
    problem = Translation(compiled)
    if problem.evident_count() is None and (choices := choices_in(problem.graph())):
        plan = Plan(choices, LOOKS_TO_SAMPLE, budget)
        if plan.order.cost > QUICK_COST and (tours := sampling.estimate(plan, budget)):
            each = problem.listings_per_tour(undirected)
            return Estimate(tours.value * each, tours.low * each, tours.high * each)
    exact = count(compiled, budget, undirected, None)
    return Estimate(exact, exact, exact)


def rough_count(compiled: CompiledProblem, budget: Budget) -> Fraction | float:
    """The number of tours by one small sample: a guess at whether they could be listed.

    Infinity if it sees none, but so many moves are free that one tour would mean a vast number.
    """
    problem = Translation(compiled)
    if problem.evident_count() is not None or not (choices := choices_in(problem.graph())):
        return 0
    with suppress(TooWideError):
        if tours := sampling.one_run(Plan(choices, 0, budget), SMALL_CAP, budget)[0]:
            return tours
    return math.inf if len(choices.edges) - 2 * choices.size > ROOMY else 0


def _loops(graph: Graph, budget: Budget, enough: int | None = None) -> int:
    choices = choices_in(graph)
    if choices is None:
        return 0
    if enough:
        some = sampling.lower_bound(Plan(choices, 0, budget), SMALL_CAP, budget)
        if some >= enough:
            return some
    return count_loops(Plan(choices, LOOKS_TO_COUNT, budget), budget)
