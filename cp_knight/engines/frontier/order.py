"""The order of the nodes, which decides the number of states more than anything else does."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cp_knight.engines.frontier.choices import Choices
from cp_knight.engines.frontier.graph import Floats
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices

# By about how much a frontier node multiplies the states, if it can have 1, 2 or 3 degrees. One
# with a single edge behind it is more often the end of a path, which has a choice of mates.
FACTORS = (1.0, 2.4, 3.6)
FACTOR_OF_A_NEWCOMER = 3.0
HOPELESS = 1e35


class Order(NamedTuple):
    """Every node once, and a guess at the states after each. Guesses are good only to compare."""

    nodes: list[int]
    guesses: list[float]

    @property
    def cost(self) -> float:
        """A guess at the work of a sweep."""
        return sum(self.guesses)


def search_order(choices: Choices, beam: int, context: Context) -> Order | None:
    """Beam search: of the sets of nodes of each size, extend the `beam` cheapest to reach.

    None as soon as the frontier is too wide for any sweep.
    """
    neighbours = [np.array(choices.neighbours(node)) for node in range(choices.size)]
    all_neighbours, firsts = _end_to_end(neighbours)
    weights, origins = _end_to_end([_weights(choices, node) for node in range(choices.size)])
    labels = np.random.default_rng(0).integers(2**62, size=choices.size)
    # A row for each set. A node's place in `weights` moves up with each edge that falls behind it.
    places, waiting = origins[np.newaxis], np.ones((1, choices.size), dtype=bool)
    costs, keys, history = np.zeros(1), np.zeros(1, dtype=np.int64), []
    for _ in range(choices.size):
        context.check()
        now = weights.take(places) * waiting
        gains = weights.take(places + 1) * waiting - now
        # To add a node is to lose its own weight, and to put an edge behind each neighbour.
        changes = np.add.reduceat(gains.take(all_neighbours, axis=1), firsts, axis=1) - now
        rows, nodes = waiting.nonzero()
        guesses = np.exp(now.sum(axis=1)[rows] + changes[waiting].clip(max=math.log(HOPELESS)))
        best = _cheapest(costs[rows] + guesses, keys[rows] ^ labels[nodes], beam)
        rows, nodes, guesses = rows[best], nodes[best], guesses[best]
        if guesses[0] >= HOPELESS:
            return None
        history.append((rows, nodes, guesses))
        costs, keys = costs[rows] + guesses, keys[rows] ^ labels[nodes]
        places, waiting = places[rows], waiting[rows]
        costs -= costs.min()  # Or the small guesses at the end would vanish in the sum.
        for row, node in enumerate(nodes.tolist()):
            waiting[row, node] = False
            np.add.at(places[row], neighbours[node], 1)
    order, row = Order([], []), 0
    for rows, nodes, guesses in reversed(history):
        order.nodes.insert(0, int(nodes[row]))
        order.guesses.insert(0, float(guesses[row]))
        row = rows[row]
    return order


def _weights(choices: Choices, node: int) -> Floats:
    """The logarithm of a node's factor, by the number of edges behind it; one more to spare."""
    need, degree, factors = choices.needs[node], len(choices.edges_at[node]), []
    for behind in range(degree + 1):
        most, fewest = min(behind, need), max(need - (degree - behind), 0)
        factors.append(FACTOR_OF_A_NEWCOMER if behind == 1 < need else FACTORS[most - fewest])
    return np.log([*factors, 1])


def _end_to_end(arrays: list[NDArray[Any]]) -> tuple[NDArray[Any], Indices]:
    """The arrays as one, and where each begins."""
    return np.concatenate(arrays), np.cumsum([0, *map(len, arrays[:-1])])


def _cheapest(costs: Floats, keys: Indices, beam: int) -> Indices:
    """The places of the least costs, one for each key."""
    # With fewer digits a tie stays a tie, whatever the processor makes of the last ones.
    ranked = np.argsort(costs.clip(max=HOPELESS).astype(np.float32), kind="stable")[: 6 * beam]
    _, firsts = np.unique(keys[ranked], return_index=True)
    return ranked[np.sort(firsts)[:beam]]
