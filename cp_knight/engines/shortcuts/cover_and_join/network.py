"""Covers as flows. Each node has a sender and a receiver, and a move is an arc between those.

    if                          a node sends      and receives      a link is
    direction matters           1                 1                 one arc
    colours alternate, and
      no square is left out     2 if it is dark   2 if it is light  one arc
    otherwise                   2                 2                 two arcs, there and back

In the last case a flow may take just one of the two arcs, which is half a link. Every cover is
still a flow, so none costs less than the cheapest flow. A square that is left out sends to itself.
"""

from collections import defaultdict

import numpy as np
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow  # type: ignore[import-untyped]

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.proofs.colours import possible_ends
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices, Mask

# The flow solver cannot be stopped, so it does not begin what it would finish far too late.
ARCS_IN_A_SECOND = 100_000


class Network:
    """Arcs from `tails` to `heads` at their `prices`, and what each node `sends` and `receives`."""

    def __init__(self, compiled: CompiledProblem, costs: Costs) -> None:
        self._compiled = compiled
        self._costs = costs
        self._dummy = compiled.board.area
        self._is_doubled = not costs.are_directed and (
            compiled.skips_squares or not compiled.board.two_coloured
        )
        self.tails, self.heads, self.prices = self._arcs()

        links_each_way = 1 if costs.are_directed else 2
        is_a_node = np.concatenate([compiled.board.present, [not compiled.closed]])
        self.sends = links_each_way * is_a_node
        self.receives = self.sends.copy()
        self._fixed = list[tuple[int, int]]()
        """The links that the rules demand, which are no business of the flow."""
        if not costs.are_directed:
            self._set_aside_fixed_links()
            if not self._is_doubled:
                self._send_from_dark_to_light()
        self._keep((self.sends[self.tails] > 0) & (self.receives[self.heads] > 0))

    def _arcs(self) -> tuple[Indices, Indices, Indices]:
        """The moves, the arcs from and to the dummy, and those that leave a square out."""
        compiled, costs = self._compiled, self._costs
        leaps, squares = np.nonzero(costs.table != NOWHERE)
        arcs = [(squares, costs.table[leaps, squares], costs.of_moves[leaps, squares])]
        if not compiled.closed:
            firsts = self._possible_ends(compiled.start)
            lasts = self._possible_ends(compiled.last_square)
            arcs.append((np.full_like(firsts, self._dummy), firsts, np.zeros_like(firsts)))
            arcs.append((lasts, np.full_like(lasts, self._dummy), np.zeros_like(lasts)))
        if compiled.skips_squares:
            squares = np.flatnonzero(compiled.board.present)
            arcs.append((squares, squares, -costs.of_visits[squares]))
        tails, heads, prices = np.hstack(arcs)
        return tails, heads, prices

    def _possible_ends(self, given: int | None) -> Indices:
        """Without directions an arc may stand for either end, so a given one rules nothing out."""
        if given is not None and self._costs.are_directed:
            return np.array([given])
        board = self._compiled.board
        if self._compiled.skips_squares:
            return np.flatnonzero(board.present)
        return np.flatnonzero(possible_ends(board))

    def _set_aside_fixed_links(self) -> None:
        """Take used moves and given ends out of the network, with what they would carry."""
        compiled = self._compiled
        self._fixed += compiled.used
        if not compiled.closed:
            ends = (compiled.start, compiled.last_square)
            self._fixed += [(end, self._dummy) for end in ends if end is not None]
        for link in self._fixed:
            self.sends[list(link)] -= 1
            self.receives[list(link)] -= 1
        self._keep(~self.are_among(self._fixed) | self._may_carry_two())

    @property
    def edges(self) -> Indices:
        """A number for each arc, which it shares with its reverse."""
        lows, highs = np.sort([self.tails, self.heads], axis=0)
        edges: Indices = lows * (self._dummy + 1) + highs
        return edges

    def are_among(self, links: list[tuple[int, int]]) -> Mask:
        """For each arc, whether it runs along one of some links, each with its lower node first."""
        return np.isin(self.edges, [low * (self._dummy + 1) + high for low, high in links])

    def _send_from_dark_to_light(self) -> None:
        """The dummy has both colours: it takes the free ends that even out the squares."""
        dark = self._compiled.board.dark
        free_ends = self.sends[self._dummy]
        self.sends[: self._dummy] *= dark
        self.receives[: self._dummy] *= ~dark
        surplus = self.sends.sum() - self.receives.sum()
        self.sends[self._dummy] = (free_ends - surplus) // 2
        self.receives[self._dummy] = (free_ends + surplus) // 2

    def _keep(self, wanted: Mask) -> None:
        self.tails = self.tails[wanted]
        self.heads = self.heads[wanted]
        self.prices = self.prices[wanted]

    def _may_carry_two(self) -> Mask:
        """A square that is left out needs no link, and a path of one square has both ends there."""
        is_an_end = (self.tails == self._dummy) | (self.heads == self._dummy)
        may: Mask = (self.tails == self.heads) | (is_an_end & self._compiled.skips_squares)
        return may

    def solve(self, context: Context) -> Indices | None:
        """What each arc carries. None if there is no flow or no time, or prices are too large."""
        context.check()
        if len(self.tails) > ARCS_IN_A_SECOND * max(context.deadline.remaining, 1):
            return None
        nodes = self._dummy + 1
        flow = SimpleMinCostFlow()
        capacities = np.where(self._may_carry_two(), 2, 1)
        arcs = flow.add_arcs_with_capacity_and_unit_cost(
            self.tails, nodes + self.heads, capacities, self.prices
        )
        flow.set_nodes_supplies(np.arange(2 * nodes), np.concatenate([self.sends, -self.receives]))
        if flow.solve() != flow.OPTIMAL:
            return None
        flows: Indices = flow.flows(arcs)
        return flows

    def bound(self, flows: Indices) -> int:
        """The least score of a tour. Scores are whole numbers, so a half is rounded up."""
        costs = self._costs
        cost: int = sum(np.repeat(self.prices, flows).tolist())
        if self._is_doubled:
            cost = (cost + 1) // 2
        moves = [link for link in self._fixed if self._dummy not in link]
        if moves:
            cost += int(costs.of(*np.transpose(moves)).sum())
        return cost + int(costs.of_visits.sum()) + costs.rest

    def links(self, flows: Indices) -> Indices:
        """Each node's neighbours in the flow. Rounding halves may leave a few with one too few."""
        links = np.full((self._dummy + 1, 2), NOWHERE, dtype=np.int32)
        is_taken = (flows > 0) & (self.tails != self.heads)
        tails, heads = self.tails[is_taken], self.heads[is_taken]
        if self._costs.are_directed:
            links[heads, 0] = tails
            links[tails, 1] = heads
            return links

        pairs = list(zip(tails.tolist(), heads.tolist(), strict=True))
        if self._is_doubled:
            pairs = _rounded(pairs)
        for a, b in self._fixed + pairs:
            _add_link(links, a, b)
        return links


def _add_link(links: Indices, a: int, b: int) -> None:
    """Unless a node has two, or they are linked: a path of one square meets the dummy twice."""
    if b in links[a] or links[a, 1] != NOWHERE or links[b, 1] != NOWHERE:
        return
    for node, neighbour in ((a, b), (b, a)):
        free_side = 0 if links[node, 0] == NOWHERE else 1
        links[node, free_side] = neighbour


def _rounded(arcs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The whole links among some arcs, and every other half along each round trip of halves."""
    taken = set(arcs)
    links = [(a, b) for a, b in arcs if a < b and (b, a) in taken]
    halves_from = defaultdict[int, list[int]](list)
    for a, b in arcs:
        if (b, a) not in taken:
            halves_from[a].append(b)
    for first in list(halves_from):
        trip = [first]
        while halves_from[trip[-1]]:
            trip.append(halves_from[trip[-1]].pop())
        links += zip(trip[1::2], trip[2::2], strict=False)
    return links
