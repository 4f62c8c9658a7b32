"""The cheapest cover. Every tour is a cover, so no tour costs less."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.network import Network
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices

# As a share of the spread of the costs. It grows by half in each round.
FIRST_SURCHARGE = 0.1
MOST_ROUNDS = 15
MOST_ARCS_IN_ALL_ROUNDS = 1_000_000


@dataclass(frozen=True, eq=False)
class Cheapest:
    """No tour scores less than `bound`, and these `links` of a `Cover` cost about that."""

    costs: Costs
    bound: int
    links: Indices

    def as_a_cover(self, compiled: CompiledProblem, context: Context, failures: int) -> Cover:
        """After a failure its free ends are given up, since a trapped loop may need one."""
        links = self.links.copy()
        if failures:
            dummy = compiled.board.area
            links[dummy] = links[links == dummy] = NOWHERE
        cover = Cover(compiled, links, context, failures, self.costs)
        cover.fill()
        return cover

    def excess_of(self, loop: Indices) -> np.ndarray:
        """By how much each square's two moves are dearer on a loop of all nodes, if they are."""
        before, after = np.roll(loop, 1), np.roll(loop, -1)
        leaves_the_cover = (self.links[loop, 0] != after) & (self.links[loop, 1] != after)
        # Only a few do, and looking up a cost is slow.
        places = np.flatnonzero(leaves_the_cover | np.roll(leaves_the_cover, 1))
        nodes, cost = loop[places], self.costs.of
        on_the_loop = cost(before[places], nodes) + cost(nodes, after[places])
        in_the_cover = cost(self.links[nodes, 0], nodes) + cost(nodes, self.links[nodes, 1])
        excess = np.zeros(len(self.links))
        excess[nodes] = np.maximum(on_the_loop - in_the_cover, 0)
        return excess[:-1]


def cheapest_covers(
    compiled: CompiledProblem, costs: Costs, context: Context
) -> Iterator[Cheapest]:
    """One, if the flow solver can find it. Directed costs have three, of which any may be best."""
    if cheapest := _cheapest(compiled, costs, context):
        yield cheapest
    if not costs.are_directed:
        return

    # A directed flow may go there and straight back, which it loves to if both ways are alike.
    there, back = costs.of_moves, costs.of_moves_back
    if cheapest := _cheapest(compiled, replace(costs, of_moves=np.minimum(there, back)), context):
        yield cheapest

    # A move costs the mean of both ways, and a tilt. Tilts such as a wind's cancel round a loop.
    mean = (there + back) // 2
    by_mean = _cheapest(compiled, replace(costs, of_moves=mean), context)
    tilts = replace(costs, of_moves=there - mean, of_visits=0 * costs.of_visits, rest=0)
    network = Network(compiled, tilts)
    flows = network.solve(context)
    if by_mean and flows is not None:
        yield replace(by_mean, bound=by_mean.bound + network.bound(flows))


def _cheapest(compiled: CompiledProblem, costs: Costs, context: Context) -> Cheapest | None:
    network = Network(compiled, costs)
    flows = network.solve(context)
    if flows is None:
        return None
    bound = network.bound(flows)
    if costs.are_directed and not compiled.skips_squares:
        flows = _with_few_returns(flows, network, compiled, context)
    return Cheapest(costs, bound, network.links(flows))


def _with_few_returns(
    flows: Indices, network: Network, compiled: CompiledProblem, context: Context
) -> Indices:
    """Loops of two squares are dear to join. So surcharge one move of each, and solve again.

    A directed flow cannot be held to a used move either, so both its ways get a discount.
    """
    true_prices = network.prices.copy()
    edges = network.edges
    network.prices[network.are_among(compiled.used)] -= 4 * np.ptp(true_prices)
    surcharge = FIRST_SURCHARGE * true_prices.std()
    for _ in range(min(MOST_ROUNDS, MOST_ARCS_IN_ALL_ROUNDS // len(flows))):
        taken = np.flatnonzero(flows)
        taken = taken[np.lexsort((true_prices[taken], edges[taken]))]
        dearer_ways = taken[1:][edges[taken[1:]] == edges[taken[:-1]]]
        if not dearer_ways.size:
            break
        undiscounted = np.maximum(network.prices, true_prices)
        network.prices[dearer_ways] = undiscounted[dearer_ways] + math.ceil(surcharge)
        surcharge *= 1.5
        next_flows = network.solve(context)
        if next_flows is None:
            break
        flows = next_flows
    return flows
