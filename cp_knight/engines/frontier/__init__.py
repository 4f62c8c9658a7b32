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

From the first row's C~D, B takes both B-C and B-D, which closes a loop through all four nodes. B~C
could not take the edge B-C, as that would have closed a loop without D.

From a problem to a graph:

    graph         loops in a graph, whose nodes add to running `totals`
    dummies       paths, as loops through a dummy node
    translation   a problem as such graphs, with `ends` for its given steps
    sums, ways    the rules that its facts leave unsaid, as tables of the ways through each node
    symmetry      the loops that a symmetry leaves unchanged; `twins` sees if rules demand one

From a graph to a plan:

    reduction     the smaller graph that is left after `tightening`, `forcing` and `prices`
    order         the search for an order of the nodes that keeps the states few
    plan          that order as the steps of a sweep
    memories      what a state has to remember of a node's table; `ledger` plans where

The sweep:

    states        what one step makes of the states: the heart of the engine
    notes         what it makes of their memories and running totals
    storage       states as arrays
    sweep         the exact count
    sampling      the estimate, from sweeps that keep only some states, chosen by `completions`
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Prospect, Survey
from cp_knight.engines.frontier.graph import Graph, TooWideError
from cp_knight.engines.frontier.plan import Plan, make_plan
from cp_knight.engines.frontier.prices import NEAR
from cp_knight.engines.frontier.reduction import ReducedGraph, reduced
from cp_knight.engines.frontier.sampling import Sampler
from cp_knight.engines.frontier.sums import ObstacleError
from cp_knight.engines.frontier.sweep import count_loops
from cp_knight.engines.frontier.translation import Translation
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError
from cp_knight.values.result import Estimate
from cp_knight.values.squares import Indices

# How hard to search for an order. It matters far less to a sweep whose states are capped, or
# pruned by prices.
EFFORT_TO_COUNT = 5e7
EFFORT_TO_ESTIMATE = 1e6
EFFORT_TO_SURVEY = 0
STATES_IN_A_SURVEY = 500
# An order that costs no more than this is counted in about a second, unless there are notes.
QUICK_COST = 3e7
# Free moves beyond two for each square. A plain 15x15 board has about so many.
MANY_SPARE_MOVES = 300


@contextmanager
def advising_an_estimate(compiled: CompiledProblem) -> Iterator[None]:
    """Add to the reason for giving up a count, where sampling could still serve."""
    try:
        yield
    except TooWideError:
        raise
    except GaveUpError as cause:
        if compiled.census is not None:
            raise
        raise GaveUpError(f"{cause}; try --estimate") from None


def obstacle(compiled: CompiledProblem, context: Context) -> str | None:
    """What the problem asks that no graph can say, if anything."""
    try:
        Translation(compiled, context)
    except ObstacleError as error:
        return str(error)
    return None


def count(
    compiled: CompiledProblem, context: Context, undirected: bool, nearness: float = NEAR
) -> Counter[int]:
    """The number of listings with each value of the census."""
    translation = Translation(compiled, context)
    each = translation.ends.listings_per_loop(undirected)
    loops = _loops_in(translation.graphs(), context, nearness)
    listings = Counter({value: number * each for value, number in loops.items()})
    return listings + translation.lone_squares()


def count_distinct(
    compiled: CompiledProblem, context: Context, symmetries: Sequence[Indices]
) -> Counter[int]:
    """The number of classes: by Burnside, the mean number of tours that a symmetry leaves alone.

    Each symmetry maps the squares' indices, and the first is the identity.
    """
    translation = Translation(compiled, context)
    unchanged = _loops_in(translation.graphs(), context)
    for symmetry in symmetries[1:]:
        unchanged += _loops_in(translation.graphs(unchanged_by=symmetry.tolist()), context)
    classes = Counter({value: number // len(symmetries) for value, number in unchanged.items()})
    return classes + translation.lone_squares()


def estimate(compiled: CompiledProblem, context: Context, undirected: bool) -> Estimate:
    """The number of listings with a 95% interval, or exactly where that is as quick."""
    translation = Translation(compiled, context)
    each = translation.ends.listings_per_loop(undirected)
    value = low = high = translation.lone_squares().total()
    for graph in _reduced(translation.graphs(), context):
        plan = make_plan(graph, EFFORT_TO_ESTIMATE, context)
        if _is_quick(plan):
            exact = count_loops(plan, context).total()
            loops = Estimate(exact, exact, exact)
        else:
            loops = Sampler(plan, context).estimate()
        value += loops.value * each
        low += loops.low * each
        high += loops.high * each
    return Estimate(value, low, high)


def survey(compiled: CompiledProblem, context: Context, undirected: bool) -> Survey:
    """A first look at a count that may be out of reach."""
    translation = Translation(compiled, context)
    graphs = list[ReducedGraph]()
    try:
        graphs += _reduced(translation.graphs(), context)
        plans = [make_plan(graph, EFFORT_TO_SURVEY, context) for graph in graphs]
    except TooWideError:
        return _survey_that_saw_no_tour(graphs, compiled)
    if all(map(_is_quick, plans)):
        return Survey(Prospect.QUICK)

    roughly = certain = 0
    for plan in plans:
        sampler = Sampler(plan, context)
        at_least = sampler.lower_bound(STATES_IN_A_SURVEY)
        certain += at_least
        roughly += round(sampler.one_run(STATES_IN_A_SURVEY)) or at_least
    each = translation.ends.listings_per_loop(undirected)
    if any(graph.has_prices for graph in graphs):
        return Survey(Prospect.NEAR_AN_EXTREME, roughly * each, certain * each)
    if not roughly:
        return _survey_that_saw_no_tour(graphs, compiled)
    return Survey(Prospect.SAMPLED, roughly * each, certain * each)


def _survey_that_saw_no_tour(graphs: list[ReducedGraph], compiled: CompiledProblem) -> Survey:
    """With few moves to spare, any tours that were missed are few too. Under a rule they may be."""
    spare_moves = sum(len(graph.edges) - 2 * graph.size for graph in graphs)
    if spare_moves > MANY_SPARE_MOVES and compiled.facts.complete and not compiled.skips_squares:
        return Survey(Prospect.NONE_OR_VAST)
    return Survey(Prospect.SAMPLED)


def _is_quick(plan: Plan) -> bool:
    return plan.order.cost <= QUICK_COST and not plan.ledger.width


def _reduced(
    graphs: Iterable[Graph], context: Context, nearness: float = NEAR
) -> Iterator[ReducedGraph]:
    """What is left of those that may have a loop."""
    for graph in graphs:
        if rest := reduced(graph, context, nearness):
            yield rest


def _loops_in(graphs: Iterable[Graph], context: Context, nearness: float = NEAR) -> Counter[int]:
    """The whole method: lay down what is forced, plan a sweep of the rest, and run it."""
    loops = Counter[int]()
    for graph in _reduced(graphs, context, nearness):
        effort = EFFORT_TO_ESTIMATE if graph.has_prices else EFFORT_TO_COUNT
        loops += count_loops(make_plan(graph, effort, context), context)
    return loops
