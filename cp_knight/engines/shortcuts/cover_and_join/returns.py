"""A directed flow may go from a square to another and straight back, which no tour does.

Such returns make the bound weak, and their loops of two squares are dear to join. So the moves of
each return get a toll, and the flow is solved again, for a few rounds.
"""

import math

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.network import Network
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices

# As a share of the standard deviation of the prices.
TOLL = 0.2
# A return that outlasts a one-way toll gets a higher one in the next round.
GROWTH_OF_THE_TOLL = 1.5
# Times the dearest price less the cheapest: it pays for the moves that a used one may force.
DISCOUNT = 4
MOST_ROUNDS = 8
MOST_ARCS_IN_ALL_ROUNDS = 500_000
# Where a greater share of the squares return, both ways cost much the same, and tolls are in vain.
MOST_RETURNING = 0.5


class Returns:
    """Raises a network's prices. `flows` is its latest flow, and `bound` the best so far."""

    def __init__(self, network: Network, flows: Indices, context: Context) -> None:
        self.flows = flows
        self.bound = network.bound(flows)
        self._network = network
        self._context = context
        self._toll = math.ceil(TOLL * network.prices.std())
        self._rounds = min(MOST_ROUNDS, MOST_ARCS_IN_ALL_ROUNDS // len(flows))
        cheaper_ways, dearer_ways = self._pairs()
        if len(cheaper_ways) + len(dearer_ways) > MOST_RETURNING * flows.sum():
            self._rounds = 0

    def toll_both_ways(self) -> None:
        """A tour pays each toll at most once. So the flow's cost, less all tolls, is a bound."""
        all_tolls = 0
        for _ in range(self._rounds):
            cheaper_ways, dearer_ways = self._pairs()
            self._network.prices[cheaper_ways] += self._toll
            self._network.prices[dearer_ways] += self._toll
            all_tolls += self._toll * len(dearer_ways)
            if not dearer_ways.size or not self._solve_again():
                return
            self.bound = max(self.bound, self._network.bound(self.flows) - all_tolls)

    def toll_one_way(self, used: list[tuple[int, int]]) -> None:
        """That bounds nothing, but ends the returns sooner. The `used` moves are made cheap."""
        prices = self._network.prices
        discounts = DISCOUNT * np.ptp(prices) * self._network.are_among(used)
        prices -= discounts
        if used and not self._solve_again():
            return
        for number in range(self._rounds):
            _, dearer_ways = self._pairs()
            prices[dearer_ways] += math.ceil(self._toll * GROWTH_OF_THE_TOLL**number)
            # A used move that is taken both ways keeps its discount for one way only.
            prices[dearer_ways] += discounts[dearer_ways]
            discounts[dearer_ways] = 0
            if not dearer_ways.size or not self._solve_again():
                return

    def _pairs(self) -> tuple[Indices, Indices]:
        """The cheaper arc of each return, and the dearer."""
        edges, prices = self._network.edges, self._network.prices
        taken = np.flatnonzero(self.flows)
        taken = taken[np.lexsort((prices[taken], edges[taken]))]
        firsts = np.flatnonzero(edges[taken[:-1]] == edges[taken[1:]])
        return taken[firsts], taken[firsts + 1]

    def _solve_again(self) -> bool:
        flows = self._network.solve(self._context)
        if flows is not None:
            self.flows = flows
        return flows is not None
