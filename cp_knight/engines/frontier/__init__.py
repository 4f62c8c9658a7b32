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

    graph         loops in a graph, whose nodes add to running totals
    dummies       paths, as loops through a dummy node
    requirements  what the rules ask: their facts, their `given_steps`, and the rest as `sums`
    translation   requirements as graphs, with tables of the `ways` through each node
    folding       the loops that a symmetry leaves unchanged, and whether rules demand one

From a graph to a plan:

    reduction     the smaller graph that is left after `tightening`, `forcing` and `prices`
    order         the search for an order of the nodes that keeps the states few
    plan          that order as the steps of a sweep
    ledger        what a state has to remember of a node's table, and where

The sweep:

    states        what one step makes of the states: the heart of the engine
    notes         what it makes of their memories and running totals
    storage       states as arrays
    sweep         the exact count of a graph's loops
    sampling      the estimate, from sweeps that keep only some states, chosen by `completions`

From loops back to tours:

    counter       the listings, as a sum of such counts or estimates
    burnside      the distinct tours, likewise
    pacing        how much time and `budget` a count gets, before listing takes over
"""

from collections import Counter

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import CountQuery
from cp_knight.engines.frontier.burnside import refuse_unless_burnside_applies
from cp_knight.engines.frontier.counter import LoopCounter
from cp_knight.engines.frontier.pacing import PacedCount
from cp_knight.engines.frontier.sums import ObstacleError
from cp_knight.engines.frontier.translation import Translation
from cp_knight.values.context import Context
from cp_knight.values.result import Estimate


def obstacle(compiled: CompiledProblem, context: Context, distinct: bool) -> str | None:
    """What the problem asks that no graph can say, if anything."""
    try:
        translation = Translation(compiled, context)
        if distinct:
            refuse_unless_burnside_applies(translation)
    except ObstacleError as error:
        return str(error)
    return None


def count(compiled: CompiledProblem, context: Context, query: CountQuery) -> Counter[int]:
    """The number of tours with each value of the census."""
    return PacedCount(compiled, context, query).run()


def estimate(compiled: CompiledProblem, context: Context, undirected: bool) -> Estimate:
    """The number of listings with a 95% interval, or exactly where that is as quick."""
    return LoopCounter(Translation(compiled, context), context).estimate(undirected)
