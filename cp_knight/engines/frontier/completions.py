"""A guess at how many ways there are to complete a state. It only steers the sampling.

The guess is for an easier problem, in which each node needs its edges but the loops may be many.
Each edge has odds of being taken. A node that needs one more edge has about as many ways as the sum
of the odds ahead of it; one that needs two, as the sum of their products in pairs. A state has the
product of its nodes' ways. A node that may be left out has one more way.
"""

import numpy as np

from cp_knight.engines.frontier.graph import Floats
from cp_knight.engines.frontier.plan import Plan
from cp_knight.engines.frontier.storage import States
from cp_knight.values.squares import Indices, Mask

ROUNDS = 60
LEAST_ODDS = 1e-3
LEAST_LOG_OF_A_PROMISE = -200


def completion_tables(plan: Plan) -> list[Floats]:
    """For each step, `table[slot, need]`: the logarithm of the ways to meet that need after it."""
    graph = plan.graph
    sides = np.array([(edge.a, edge.b) for edge in graph.edges])
    is_optional = np.array([node in graph.optional for node in range(graph.size)])
    odds = _odds(sides, np.array(graph.needs), is_optional)
    # Over the edges that are still ahead of each node.
    sums = _sum_by_node(sides, odds)
    sums_of_squares = _sum_by_node(sides, odds**2)
    table = np.zeros((plan.slots, 3))
    tables = []
    for step in plan.steps:
        for edge in graph.edges_at[step.node]:
            sums[sides[edge]] -= odds[edge]
            sums_of_squares[sides[edge]] -= odds[edge] ** 2
        nodes = list(step.frontier)
        slots = list(step.frontier.values())
        take_one = sums[nodes]
        take_two = (take_one**2 - sums_of_squares[nodes]) / 2
        ways = np.column_stack([take_one, take_two + is_optional[nodes]])
        table[slots, 1:] = np.log(np.maximum(ways, LEAST_ODDS**2))
        tables.append(table.copy())
    return tables


def promises(states: States, table: Floats) -> Floats:
    """Each state's count times its completions, with the best as 1. All are above 0."""
    needs = states.needs()
    logs = np.log(np.maximum(states.counts, np.finfo(float).tiny))
    for slot, by_need in enumerate(table):
        logs += by_need.take(needs[:, slot])
    shares: Floats = np.exp(np.maximum(logs - logs.max(), LEAST_LOG_OF_A_PROMISE))
    return shares


def _odds(sides: Indices, needs: Indices, is_optional: Mask) -> Floats:
    """For each edge and each of its two nodes, how much the graph beyond it wants the edge.

    This is belief propagation. In each round a node tells each neighbour how many ways it has with
    their edge, for each way that it has without.
    """
    needs_two = needs[sides] == 2
    odds = np.ones(sides.shape)
    for _ in range(ROUNDS):
        # The ways for a node to take one, or two, of its other edges.
        take_one = _sum_by_node(sides, odds)[sides] - odds
        take_two = (take_one**2 + odds**2 - _sum_by_node(sides, odds**2)[sides]) / 2
        with_it = np.where(needs_two, take_one, 1)
        without_it = np.where(needs_two, take_two + is_optional[sides], take_one)
        told = with_it / np.maximum(without_it, LEAST_ODDS**3)
        heard = told[:, ::-1].clip(LEAST_ODDS, 1 / LEAST_ODDS)
        # Going only half way keeps the odds from swinging to and fro.
        odds = np.sqrt(odds * heard)
    return odds


def _sum_by_node(sides: Indices, values: Floats) -> Floats:
    """For each node, the sum of the values at its side of its edges."""
    return np.bincount(sides.ravel(), values.ravel()).astype(float, copy=False)
