"""The order of the nodes, which decides the number of states more than anything else does.

The states of a frontier are guessed as a product, with a factor for each of its nodes. A node's
weight is the logarithm of its factor, so that weights can be added. It depends only on how many of
the node's edges are behind it: that is, lead to nodes that have had their turn.

    a - b - c     The order a d b e c f has at most two nodes on the frontier.
    |   |   |     The order a b c d e f has all of d, e and f on it after c, and on a longer
    d - e - f     ladder a whole side. The guesses grow as a power of that number.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cp_knight.engines.frontier.graph import Floats
from cp_knight.engines.frontier.reduction import ReducedGraph
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices

# By about how much a node multiplies the states, if the number of edges that it has taken so far
# has 1, 2 or 3 possible values.
FACTORS = {1: 1.0, 2: 2.4, 3: 3.6}
# With a single edge behind it, a node is more often the end of a path, which has a choice of mates.
FACTOR_OF_A_NEWCOMER = 3.0
HOPELESS = 1e35
# Many extensions reach the same set of nodes, so more are ranked than the beam can hold.
RANKED_FOR_EACH_KEPT = 6


class Order(NamedTuple):
    """Every node once, and a guess at the states after each. Guesses are good only to compare."""

    nodes: list[int]
    guesses: list[float]

    @property
    def cost(self) -> float:
        """A guess at the work of a sweep."""
        return sum(self.guesses)


class _Extensions(NamedTuple):
    """Rows of the beam, each with a node to take next and a guess at the states after that."""

    rows: Indices
    nodes: Indices
    guesses: Floats

    def take(self, places: Indices) -> "_Extensions":
        return _Extensions(self.rows[places], self.nodes[places], self.guesses[places])


def cheap_order(graph: ReducedGraph, width: int, context: Context) -> Order | None:
    """Beam search: of the sets of nodes of each size, extend the `width` cheapest to reach.

    None as soon as the frontier is too wide for any sweep.
    """
    beam = _Beam(graph)
    history = []
    for _ in range(graph.size):
        context.check()
        best = beam.cheapest(beam.extensions(), width)
        if best.guesses[0] >= HOPELESS:
            return None
        beam.extend(best)
        history.append(best)
    return _traced_back(history)


class _Beam:
    """The beginnings of several orders, with a row for each in every array."""

    def __init__(self, graph: ReducedGraph) -> None:
        nodes = range(graph.size)
        self._neighbours = [np.array(graph.neighbours(node)) for node in nodes]
        weights = [_weights(graph.needs[node], len(graph.edges_at[node])) for node in nodes]
        self._all_neighbours, self._first_neighbours = _end_to_end(self._neighbours)
        self._weights, first_weights = _end_to_end(weights)
        self._labels = np.random.default_rng(0).integers(2**62, size=graph.size)

        self._waiting = np.ones((1, graph.size), dtype=bool)
        """Whether each node has yet to be taken."""
        self._places = first_weights[np.newaxis]
        """Each node's place in `_weights`. It moves up with each edge that falls behind."""
        self._costs = np.zeros(1)
        """The sum of the guesses so far."""
        self._keys = np.zeros(1, dtype=np.int64)
        """The exclusive or of the taken nodes' labels: the same for the same set, in any order."""

    def extensions(self) -> _Extensions:
        """Every row, with every node that it has yet to take."""
        # What each node that is waiting weighs, and would gain from one more edge behind it.
        weights = self._weights.take(self._places) * self._waiting
        gains = self._weights.take(self._places + 1) * self._waiting - weights
        # To take a node changes the sum by its neighbours' gains, less its own weight.
        gains_by_edge = gains.take(self._all_neighbours, axis=1)
        changes = np.add.reduceat(gains_by_edge, self._first_neighbours, axis=1) - weights
        changes = changes[self._waiting].clip(max=math.log(HOPELESS))
        rows, nodes = self._waiting.nonzero()
        return _Extensions(rows, nodes, np.exp(weights.sum(axis=1)[rows] + changes))

    def cheapest(self, extensions: _Extensions, width: int) -> _Extensions:
        """Those of least cost, cheapest first, and only one for each set of nodes."""
        costs = self._costs_after(extensions).clip(max=HOPELESS)
        # With fewer digits a tie stays a tie, whatever the processor makes of the last ones.
        ranks = np.argsort(costs.astype(np.float32), kind="stable")
        ranked = extensions.take(ranks[: RANKED_FOR_EACH_KEPT * width])
        _, firsts = np.unique(self._keys_after(ranked), return_index=True)
        return ranked.take(np.sort(firsts)[:width])

    def extend(self, extensions: _Extensions) -> None:
        """Let these be the rows from now on."""
        self._costs = self._costs_after(extensions)
        self._costs -= self._costs.min()  # Or the small guesses at the end would vanish in the sum.
        self._keys = self._keys_after(extensions)
        self._places = self._places[extensions.rows]
        self._waiting = self._waiting[extensions.rows]
        for row, node in enumerate(extensions.nodes.tolist()):
            self._waiting[row, node] = False
            np.add.at(self._places[row], self._neighbours[node], 1)

    def _costs_after(self, extensions: _Extensions) -> Floats:
        return self._costs[extensions.rows] + extensions.guesses

    def _keys_after(self, extensions: _Extensions) -> Indices:
        return self._keys[extensions.rows] ^ self._labels[extensions.nodes]


def _traced_back(history: list[_Extensions]) -> Order:
    """The order that led to the cheapest row of the last beam."""
    nodes = []
    guesses = []
    row = 0
    for extensions in reversed(history):
        nodes.append(int(extensions.nodes[row]))
        guesses.append(float(extensions.guesses[row]))
        row = extensions.rows[row]
    return Order(nodes[::-1], guesses[::-1])


@lru_cache(maxsize=256)
def _weights(need: int, degree: int) -> Floats:
    """A node's weight with 0, 1, 2... edges behind it; and one more, so that a look ahead fits."""
    factors = [_factor(need, behind, degree - behind) for behind in range(degree + 1)]
    return np.log([*factors, 1])


def _factor(need: int, behind: int, ahead: int) -> float:
    """By how much a node multiplies the states, with so many edges behind it and ahead."""
    if need == 2 and behind == 1:
        return FACTOR_OF_A_NEWCOMER
    most_taken = min(behind, need)
    fewest_taken = max(need - ahead, 0)
    return FACTORS[most_taken - fewest_taken + 1]


def _end_to_end(arrays: list[NDArray[Any]]) -> tuple[NDArray[Any], Indices]:
    """The arrays as one, and where each begins."""
    return np.concatenate(arrays), np.cumsum([0, *map(len, arrays[:-1])])
