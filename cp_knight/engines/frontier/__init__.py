"""Counting without listing: frontier dynamic programming, after Knuth's pre-fascicle 8A.

Take the squares in some order, and give each its moves to later ones. The rest of the board needs
to know only how the paths so far meet the frontier, so partial tours that agree on that merge.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Prospect, Survey
from cp_knight.engines.frontier import sampling
from cp_knight.engines.frontier.choices import choices_in
from cp_knight.engines.frontier.graph import Graph
from cp_knight.engines.frontier.plan import Plan, TooWideError
from cp_knight.engines.frontier.sweep import count_loops
from cp_knight.engines.frontier.symmetry import unchanged_loops
from cp_knight.engines.frontier.translation import Translation
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError
from cp_knight.values.result import Estimate
from cp_knight.values.squares import Indices

# How hard to search for an order. It matters far less to a sweep whose states are capped.
LOOKS_TO_COUNT, LOOKS_TO_SAMPLE = 5e7, 1e6
SMALL_CAP = 500
# An order that costs no more than this is counted in about a second.
QUICK_COST = 3e7
# Free moves beyond two for each square. A plain 15x15 board has about so many.
ROOMY = 300


@contextmanager
def advising_an_estimate() -> Iterator[None]:
    """Add to the reason for giving up a count, where sampling could still serve."""
    try:
        yield
    except TooWideError:
        raise
    except GaveUpError as cause:
        raise GaveUpError(f"{cause}; try --estimate") from None


def count(compiled: CompiledProblem, context: Context, undirected: bool) -> int:
    """The number of listings."""
    problem = Translation(compiled)
    tours = problem.evident_count()
    if tours is None:
        tours = _loops(problem.graph(), context)
    return tours * problem.listings_per_tour(undirected)


def count_distinct(
    compiled: CompiledProblem, context: Context, symmetries: Sequence[Indices]
) -> int:
    """The number of classes: by Burnside, the mean number of tours that a symmetry leaves alone.

    Each symmetry maps the squares' indices, and the first is the identity.
    """
    problem = Translation(compiled)
    if (tours := problem.evident_count()) is not None:
        return tours
    tours = _loops(problem.graph(), context)
    graph = problem.symmetric_graph()
    for symmetry in symmetries[1:]:
        image = [problem.node_of[int(symmetry[square])] for square in problem.node_of]
        image += range(len(image), graph.size)
        tours += unchanged_loops(graph, image, partial(_loops, context=context))
    return tours // len(symmetries)


def estimate(compiled: CompiledProblem, context: Context, undirected: bool) -> Estimate:
    """The number of listings with a 95% interval, or exactly where that is as quick."""
    problem = Translation(compiled)
    if problem.evident_count() is None and (choices := choices_in(problem.graph())):
        plan = Plan(choices, LOOKS_TO_SAMPLE, context)
        if plan.order.cost > QUICK_COST:
            tours = sampling.estimate(plan, context)
            each = problem.listings_per_tour(undirected)
            return Estimate(tours.value * each, tours.low * each, tours.high * each)
    exact = count(compiled, context, undirected)
    return Estimate(exact, exact, exact)


def survey(compiled: CompiledProblem, context: Context, undirected: bool) -> Survey:
    """A first look at a count that may be out of reach."""
    problem = Translation(compiled)
    if problem.evident_count() is not None or not (choices := choices_in(problem.graph())):
        return Survey(Prospect.QUICK)
    is_roomy = len(choices.edges) - 2 * choices.size > ROOMY
    saw_no_tour = Survey(Prospect.NONE_OR_VAST if is_roomy else Prospect.SAMPLED)
    try:
        plan = Plan(choices, 0, context)
    except TooWideError:
        return saw_no_tour
    if plan.order.cost <= QUICK_COST:
        return Survey(Prospect.QUICK)
    sample = sampling.one_run(plan, SMALL_CAP, context)
    certain = sampling.lower_bound(plan, SMALL_CAP, context)
    if not sample and not certain:
        return saw_no_tour
    each = problem.listings_per_tour(undirected)
    return Survey(Prospect.SAMPLED, round(sample or certain) * each, certain * each)


def _loops(graph: Graph, context: Context) -> int:
    choices = choices_in(graph)
    return count_loops(Plan(choices, LOOKS_TO_COUNT, context), context) if choices else 0
