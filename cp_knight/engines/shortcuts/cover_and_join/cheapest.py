"""The cheapest cover. Every tour is a cover, so no tour costs less."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.network import Network
from cp_knight.engines.shortcuts.cover_and_join.returns import Returns
from cp_knight.values.board import NOWHERE, Board
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices


@dataclass(frozen=True, eq=False)
class Cheapest:
    """No tour scores less than `bound`, and these `links` of a `Cover` cost about that."""

    costs: Costs
    bound: int
    links: Indices

    def as_a_cover(self, compiled: CompiledProblem, context: Context, keeps_ends: bool) -> Cover:
        """The links, mended as far as the flow can. Without `keeps_ends`, free ends are open."""
        links = self.links.copy()
        if not keeps_ends:
            dummy = compiled.board.area
            links[dummy] = NOWHERE
            links[links == dummy] = NOWHERE
        cover = Cover(compiled, links, context, costs=self.costs)
        cover.fill()
        return cover

    def without_links(self, board: Board) -> set[int]:
        """The squares that it leaves out."""
        has_none = (self.links[: board.area] == NOWHERE).all(axis=1)
        return set(np.flatnonzero(has_none & board.present).tolist())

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
        return excess[:-1]  # Without the dummy.


def cheapest_covers(
    compiled: CompiledProblem, costs: Costs, context: Context
) -> Iterator[Cheapest]:
    """One, if the flow solver can find it. Directed costs have three, of which any may be best."""
    if not costs.are_directed:
        yield from _cheapest(compiled, costs, context)
        return

    yield from _by_means_and_tilts(compiled, costs, context)
    # The directed flow knows each cost, but it may go to a square and straight back.
    yield from _cheapest(compiled, costs, context)
    # A cover by edges cannot do that, but it has to take each edge at its cheaper way.
    cheaper_ways = np.minimum(costs.of_moves, costs.of_moves_back)
    yield from _cheapest(compiled, replace(costs, of_moves=cheaper_ways), context)


def _by_means_and_tilts(
    compiled: CompiledProblem, costs: Costs, context: Context
) -> Iterator[Cheapest]:
    """A move costs the mean of both ways, and a tilt. The bounds of the two parts add up.

    This is the best where the tilts cancel round a loop, as those of a wind do.
    """
    mean = (costs.of_moves + costs.of_moves_back) // 2
    no_visits = np.zeros_like(costs.of_visits)
    tilts = replace(costs, of_moves=costs.of_moves - mean, of_visits=no_visits, rest=0)
    network = Network(compiled, tilts)
    flows = network.solve(context)
    if flows is None:
        return
    for cheapest in _cheapest(compiled, replace(costs, of_moves=mean), context):
        yield replace(cheapest, bound=cheapest.bound + network.bound(flows))


def _cheapest(compiled: CompiledProblem, costs: Costs, context: Context) -> Iterator[Cheapest]:
    network = Network(compiled, costs)
    flows = network.solve(context)
    if flows is None:
        return
    if costs.are_directed and not compiled.skips_squares:
        returns = Returns(network, flows, context)
        returns.toll_both_ways()
        returns.toll_one_way(compiled.used)
        yield Cheapest(costs, returns.bound, network.links(returns.flows))
    else:
        yield Cheapest(costs, network.bound(flows), network.links(flows))
