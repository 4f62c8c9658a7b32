"""A guess at how many ways there are to finish from a state. It only steers the sampling."""

import numpy as np

from cp_knight.engines.frontier.choices import Choices
from cp_knight.engines.frontier.graph import Floats
from cp_knight.engines.frontier.states import States
from cp_knight.engines.frontier.steps import Step, slots_in
from cp_knight.values.squares import Indices

ROUNDS = 60
LEAST_ODDS = 1e-3


def promises(states: States, outlook: Floats) -> Floats:
    """A guess at each state's share of the loops. None is 0, so every state has a chance."""
    needs, logs = states.needs(), np.log(np.maximum(states.counts, np.finfo(float).tiny))
    for slot, by_need in enumerate(outlook):
        logs += by_need.take(needs[:, slot])
    shares: Floats = np.exp(np.maximum(logs - logs.max(), -200))
    return shares


def outlooks_for(choices: Choices, steps: list[Step]) -> list[Floats]:
    """For each step, slot and need: the logarithm of a guess at the ways to meet that need."""
    nodes = np.array([edge[:2] for edge in choices.edges])
    odds = _odds(nodes, np.array(choices.needs))
    # Over the edges that are still ahead of each node.
    sums, squares = (np.bincount(nodes.ravel(), odds.ravel() ** power) for power in (1, 2))
    table, outlooks = np.zeros((slots_in(steps), 3)), []
    for step in steps:
        for edge in choices.edges_at[step.node]:
            sums[nodes[edge]] -= odds[edge]
            squares[nodes[edge]] -= odds[edge] ** 2
        frontier, slots = list(step.frontier), list(step.frontier.values())
        one = sums[frontier]
        ways = np.column_stack([one, (one**2 - squares[frontier]) / 2])
        table[slots, 1:] = np.log(np.maximum(ways, LEAST_ODDS**2))
        outlooks.append(table.copy())
    return outlooks


def _odds(nodes: Indices, needs: Indices) -> Floats:
    """For each edge and each of its nodes, how much the rest of the graph wants the edge.

    This is belief propagation, for the easier problem in which every node only needs its edges.
    """
    odds = np.ones(nodes.shape)
    for _ in range(ROUNDS):
        # The ways for each node to take one, or two, of its other edges.
        one = np.bincount(nodes.ravel(), odds.ravel())[nodes] - odds
        two = (one**2 + odds**2 - np.bincount(nodes.ravel(), odds.ravel() ** 2)[nodes]) / 2
        with_it, without = np.where(needs[nodes] == 2, (one, two), (one**0, one))
        wanted = with_it / np.maximum(without, LEAST_ODDS**3)
        odds = np.sqrt(odds * wanted[:, ::-1].clip(LEAST_ODDS, 1 / LEAST_ODDS))
    return odds
