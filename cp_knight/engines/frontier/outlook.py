"""A guess at how many ways there are to finish from a state. It only steers the sampling."""

import numpy as np

from cp_knight.engines.frontier.choices import Choices
from cp_knight.engines.frontier.order import Floats
from cp_knight.engines.frontier.states import States
from cp_knight.engines.frontier.steps import Step, slots_in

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
    odds = _odds(choices)
    ahead = [
        {number: odds[number, int(choices.edges[number].b == node)] for number in numbers}
        for node, numbers in enumerate(choices.edges_at)
    ]
    table, outlooks = np.zeros((slots_in(steps), 3)), []
    for step in steps:
        for number in choices.edges_at[step.node]:
            ahead[choices.edges[number].other(step.node)].pop(number, None)
        for node, slot in step.frontier.items():
            if slot in step.edges_ahead or slot in step.entering:
                one = sum(ahead[node].values())
                two = (one**2 - sum(value**2 for value in ahead[node].values())) / 2
                table[slot] = np.log(np.maximum([1, one, two], LEAST_ODDS**2))
        outlooks.append(table.copy())
    return outlooks


def _odds(choices: Choices) -> Floats:
    """For each edge and each of its nodes, how much the rest of the graph wants the edge.

    This is belief propagation, for the easier problem in which every node only needs its edges.
    """
    nodes = np.array([edge[:2] for edge in choices.edges])
    odds = np.ones(nodes.shape)
    for _ in range(ROUNDS):
        # The ways for each node to take one, or two, of its other edges.
        one = np.bincount(nodes.ravel(), odds.ravel())[nodes] - odds
        two = (one**2 + odds**2 - np.bincount(nodes.ravel(), odds.ravel() ** 2)[nodes]) / 2
        with_it, without = np.where(choices.needs[nodes] == 2, (one, two), (one**0, one))
        wanted = with_it / np.maximum(without, LEAST_ODDS**3)
        odds = np.sqrt(odds * wanted[:, ::-1].clip(LEAST_ODDS, 1 / LEAST_ODDS))
    return odds
