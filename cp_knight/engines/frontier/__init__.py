"""Counting without listing: frontier dynamic programming, after Knuth's pre-fascicle 8A.

A tour is a loop through every node of a graph. Take the nodes in some order, and let each choose
the edges that it still needs among those to later nodes. The later nodes that could have been
given an edge by now are the frontier. The rest of the graph needs to know only how the paths so
far meet the frontier: that is a state. Partial tours with the same state merge, and their counts
add.

Here is the sweep of four nodes that are all joined to one another. B~C is a path from B to C.

    after A   B~C: 1    B~D: 1    C~D: 1     A has taken two of its three edges
    after B   C~D: 2    closed: 1            B~C has taken B-D, and B~D has taken B-C: they merge
    after C   closed: 3                      C~D has taken C-D, so there are three loops

In C~D, B has taken both B-C and B-D, which closes a loop through all four nodes. B~C could not take
the edge B-C, as that would have closed a loop without D.

    graph         loops in a graph, and paths as loops through a dummy node
    translation   a problem as such a graph
    reduction     the smaller graph that is left once the forced edges are laid down
    order         the search for an order of the nodes that keeps the states few
    plan          that order as the steps of a sweep
    states        how states are stored, and what one step makes of them: the heart of the engine
    sweep         the exact count
    sampling      the estimate, from sweeps that keep only some of the states
    completions   the guess by which those states are chosen
    symmetry      the loops that a symmetry leaves unchanged, for a count of distinct tours
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Prospect, Survey
from cp_knight.engines.frontier.graph import Graph
from cp_knight.engines.frontier.plan import TooWideError, make_plan
from cp_knight.engines.frontier.reduction import ReducedGraph, reduced
from cp_knight.engines.frontier.sampling import Sampler
from cp_knight.engines.frontier.sweep import count_loops
from cp_knight.engines.frontier.symmetry import unchanged_loops
from cp_knight.engines.frontier.translation import Translation
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError
from cp_knight.values.result import Estimate
from cp_knight.values.squares import Indices

# How hard to search for an order. It matters far less to a sweep whose states are capped.
EFFORT_TO_COUNT = 5e7
EFFORT_TO_ESTIMATE = 1e6
EFFORT_TO_SURVEY = 0
STATES_IN_A_SURVEY = 500
# An order that costs no more than this is counted in about a second.
QUICK_COST = 3e7
# Free moves beyond two for each square. A plain 15x15 board has about so many.
MANY_SPARE_MOVES = 300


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
    translation = Translation(compiled)
    tours = translation.evident_count()
    if tours is None:
        tours = _loops_in(translation.graph(), context)
    return tours * translation.listings_per_tour(undirected)


def count_distinct(
    compiled: CompiledProblem, context: Context, symmetries: Sequence[Indices]
) -> int:
    """The number of classes: by Burnside, the mean number of tours that a symmetry leaves alone.

    Each symmetry maps the squares' indices, and the first is the identity.
    """
    translation = Translation(compiled)
    evident = translation.evident_count()
    if evident is not None:
        return evident
    loops_in = partial(_loops_in, context=context)
    unchanged = loops_in(translation.graph())
    graph = translation.symmetric_graph()
    for symmetry in symmetries[1:]:
        unchanged += unchanged_loops(graph, translation.node_images(symmetry), loops_in)
    return unchanged // len(symmetries)


def estimate(compiled: CompiledProblem, context: Context, undirected: bool) -> Estimate:
    """The number of listings with a 95% interval, or exactly where that is as quick."""
    translation = Translation(compiled)
    graph = _graph_to_sweep(translation)
    if graph is not None:
        plan = make_plan(graph, EFFORT_TO_ESTIMATE, context)
        if plan.order.cost > QUICK_COST:
            tours = Sampler(plan, context).estimate()
            each = translation.listings_per_tour(undirected)
            return Estimate(tours.value * each, tours.low * each, tours.high * each)
    exact = count(compiled, context, undirected)
    return Estimate(exact, exact, exact)


def survey(compiled: CompiledProblem, context: Context, undirected: bool) -> Survey:
    """A first look at a count that may be out of reach."""
    translation = Translation(compiled)
    graph = _graph_to_sweep(translation)
    if graph is None:
        return Survey(Prospect.QUICK)
    try:
        plan = make_plan(graph, EFFORT_TO_SURVEY, context)
    except TooWideError:
        return _survey_that_saw_no_tour(graph)
    if plan.order.cost <= QUICK_COST:
        return Survey(Prospect.QUICK)

    sampler = Sampler(plan, context)
    sampled = sampler.one_run(STATES_IN_A_SURVEY)
    certain = sampler.lower_bound(STATES_IN_A_SURVEY)
    if not sampled and not certain:
        return _survey_that_saw_no_tour(graph)
    roughly = round(sampled) if sampled else certain
    each = translation.listings_per_tour(undirected)
    return Survey(Prospect.SAMPLED, roughly=roughly * each, at_least=certain * each)


def _survey_that_saw_no_tour(graph: Graph) -> Survey:
    """With few moves to spare, any tours that were missed are few too."""
    spare_moves = len(graph.edges) - 2 * graph.size
    if spare_moves > MANY_SPARE_MOVES:
        return Survey(Prospect.NONE_OR_VAST)
    return Survey(Prospect.SAMPLED)


def _graph_to_sweep(translation: Translation) -> ReducedGraph | None:
    """None if the count is known without a sweep."""
    if translation.evident_count() is not None:
        return None
    return reduced(translation.graph())


def _loops_in(graph: Graph, context: Context) -> int:
    """The whole method: lay down what is forced, plan a sweep of the rest, and run it."""
    rest = reduced(graph)
    if rest is None:
        return 0
    plan = make_plan(rest, EFFORT_TO_COUNT, context)
    return count_loops(plan, context)
