"""The order of the nodes, which decides the number of states more than anything else does."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cp_knight.engines.frontier.choices import Choices
from cp_knight.values.budget import Budget
from cp_knight.values.squares import Indices

# By about how much a frontier node multiplies the states, if it can have 1, 2 or 3 degrees. One
# with a single edge behind it is more often the end of a path, which has a choice of mates.
FACTORS = (1.0, 2.4, 3.6)
FACTOR_OF_A_NEWCOMER = 3.0
HOPELESS = 1e35

Floats = NDArray[np.float64]


class Order(NamedTuple):
    """Every node once, and a guess at the states after each. It is good only for comparing."""

    nodes: list[int]
    guesses: list[float]

    @property
    def cost(self) -> float:
        """A guess at the work of a sweep."""
        return sum(self.guesses)


def search_order(choices: Choices, beam: int, budget: Budget) -> Order | None:
    """Beam search: of the sets of nodes of each size, extend the `beam` cheapest to reach.

    None as soon as the frontier is too wide for any sweep.
    """
    nodes, weights = np.arange(choices.size), _log_factors(choices)
    tails, heads = np.array(sorted(arc for a, b, *_ in choices.edges for arc in ((a, b), (b, a)))).T
    first_arcs = np.searchsorted(tails, nodes)
    neighbours = np.split(heads, first_arcs[1:])
    labels = np.random.default_rng(0).integers(2**62, size=choices.size)
    # A row for each set. `behind` counts a node's edges into it, and `keys` tell sets apart.
    behind, waiting = np.zeros((1, choices.size), np.intp), np.ones((1, choices.size), bool)
    costs, keys, history = np.zeros(1), np.zeros(1, np.int64), []
    for _ in nodes:
        budget.check()
        shares = weights[nodes, behind] * waiting
        gains = weights[nodes, behind + 1] * waiting - shares
        changes = np.add.reduceat(gains[:, heads], first_arcs, axis=1) - shares
        rows, added = waiting.nonzero()
        guesses = np.exp(np.minimum(shares.sum(axis=1)[rows] + changes[waiting], 99))
        # Rounding keeps a tie a tie, whatever the processor makes of the last digits.
        totals = (costs[rows] + guesses).astype(np.float32)
        best = _cheapest(totals, keys[rows] ^ labels[added], beam)
        rows, added, guesses = rows[best], added[best], guesses[best]
        if guesses[0] > HOPELESS:
            return None
        history.append((rows, added, guesses))
        costs, keys = costs[rows] + guesses, keys[rows] ^ labels[added]
        costs -= costs.min()
        behind, waiting = behind[rows], waiting[rows]
        for row, node in enumerate(added.tolist()):
            waiting[row, node] = False
            behind[row, neighbours[node]] += 1
    order, row = Order([], []), 0
    for rows, added, guesses in reversed(history):
        order.nodes.insert(0, int(added[row]))
        order.guesses.insert(0, float(guesses[row]))
        row = rows[row]
    return order


def _cheapest(totals: NDArray[np.float32], keys: Indices, beam: int) -> Indices:
    """The places of the least totals, one for each key."""
    ranked = np.argsort(totals, kind="stable")[: 6 * beam]
    _, firsts = np.unique(keys[ranked], return_index=True)
    return ranked[np.sort(firsts)[:beam]]


def _log_factors(choices: Choices) -> Floats:
    """For each node and each number of edges behind it, the logarithm of its factor."""
    degrees = np.array([len(edges) for edges in choices.edges_at])[:, np.newaxis]
    needs, behind = choices.needs[:, np.newaxis], np.arange(degrees.max() + 2)
    most, fewest = np.minimum(behind, needs), np.maximum(needs - (degrees - behind), 0)
    factors = np.take(FACTORS, most - fewest, mode="clip")
    factors[choices.needs == 2, 1] = FACTOR_OF_A_NEWCOMER
    return np.log(factors)
