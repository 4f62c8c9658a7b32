"""Counting without listing: frontier dynamic programming, after Knuth's pre-fascicle 8A.

Take the squares in some order, and give each its moves to later ones. The rest of the board needs
to know only how the paths so far meet the frontier, so partial tours that agree on that merge.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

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

__all__ = ["TooWideError", "count", "count_distinct", "estimate", "survey"]

# How hard to search for an order. It matters far less to a sweep whose states are capped.
LOOKS_TO_COUNT, LOOKS_TO_SAMPLE = 5e7, 1e6
SMALL_CAP = 500
# An order that costs no more than this is counted in about a second.
QUICK_COST = 3e7
# Free moves beyond two for each square. A plain 15x15 board has about so many.
ROOMY = 300


class Survey(NamedTuple):
    """What two small sweeps say about the number of listings."""

    roughly: Fraction | float | None
    """None if the count is too quick to need a survey. Infinity if the sweeps saw no tour, but so
    many moves are free that one would mean a vast number."""
    at_least: int


def count(compiled: CompiledProblem, budget: Budget, undirected: bool) -> int:
    """The number of listings."""
    problem = Translation(compiled)
    tours = problem.evident_count()
    if tours is None:
        tours = _loops(problem.graph(), budget)
    return tours * problem.listings_per_tour(undirected)


def count_distinct(compiled: CompiledProblem, budget: Budget, symmetries: Sequence[Indices]) -> int:
    """The number of classes: by Burnside, the mean number of tours that a symmetry leaves alone.

    Each symmetry maps the squares' indices, and the first is the identity.
    """
    problem = Translation(compiled)
    if (tours := problem.evident_count()) is not None:
        return tours
    tours = _loops(problem.graph(), budget)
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
        if plan.order.cost > QUICK_COST:
            tours = sampling.estimate(plan, budget)
            each = problem.listings_per_tour(undirected)
            return Estimate(tours.value * each, tours.low * each, tours.high * each)
    exact = count(compiled, budget, undirected)
    return Estimate(exact, exact, exact)


def survey(compiled: CompiledProblem, budget: Budget, undirected: bool) -> Survey:
    """A first look at a count that may be out of reach."""
    problem = Translation(compiled)
    if problem.evident_count() is not None or not (choices := choices_in(problem.graph())):
        return Survey(None, 0)
    unseen = math.inf if len(choices.edges) - 2 * choices.size > ROOMY else 0
    try:
        plan = Plan(choices, 0, budget)
    except TooWideError:
        return Survey(unseen, 0)
    if plan.order.cost <= QUICK_COST:
        return Survey(None, 0)
    sample = sampling.one_run(plan, SMALL_CAP, budget)
    certain = sampling.lower_bound(plan, SMALL_CAP, budget)
    each = problem.listings_per_tour(undirected)
    return Survey((sample or certain) * each or unseen, certain * each)


def _loops(graph: Graph, budget: Budget) -> int:
    choices = choices_in(graph)
    return count_loops(Plan(choices, LOOKS_TO_COUNT, budget), budget) if choices else 0
