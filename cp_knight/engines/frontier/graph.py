"""The one question that this engine answers: how many loops pass through the nodes of a graph?

A loop takes in every node but for `optional` ones. A node with a table of `ways` allows only those
pairs of its edges, and each adds something to running `totals`, which have to end well.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cp_knight.values.errors import GaveUpError

Floats = NDArray[np.float64]
Move = tuple[int, int]
"""Two squares, the lesser first."""
Way = frozenset[int]
"""The numbers of the edges that a loop takes at a node."""
Effect = dict[int, int]
"""What a way adds to each total, by its number."""
Ways = dict[Way, Effect]

# The number of the total by which a census sorts the loops.
CENSUS = -1


class NoLoopError(Exception):
    """The preparation of a graph has shown that it has no loop."""


class TooWideError(GaveUpError):
    """No order keeps the frontier narrow enough even to sample."""

    def __init__(self) -> None:
        super().__init__("the board is too wide to count or to estimate")


@dataclass(frozen=True)
class Total:
    """A running total. It begins at `start`, and has to end in one of the `allowed` intervals."""

    allowed: list[tuple[int, int]] | None
    """In rising order. None for that of a census, which may end anywhere."""
    start: int = 0
    modulus: int | None = None
    """If there is one, it is the remainder that has to be allowed."""
    has_prices: bool = False

    @property
    def is_a_range(self) -> bool:
        """Whether it can be too high or too low."""
        return self.allowed is not None and self.modulus is None

    @cached_property
    def to_add(self) -> list[tuple[int, int]]:
        """The intervals in which the sum of what the nodes add has to lie."""
        if self.modulus:
            remainders = [
                value for low, high in self.allowed or [] for value in range(low, high + 1)
            ]
            added = sorted((value - self.start) % self.modulus for value in remainders)
            return [(value, value) for value in added]
        return [(low - self.start, high - self.start) for low, high in self.allowed or []]

    @property
    def most_to_add(self) -> int:
        """The end of the last of those."""
        return self.to_add[-1][1]

    def may_hold(self, least: int, most: int) -> bool:
        """Whether it could end well, if what is added lies from `least` to `most`."""
        if self.allowed is None:
            return True
        if self.modulus:
            return least < most or self.must_hold(least, most)
        return any(low <= most and least <= high for low, high in self.to_add)

    def must_hold(self, least: int, most: int) -> bool:
        """Whether it is then sure to, so that it need not be kept. A census always needs its."""
        if self.modulus:
            return least == most and (least % self.modulus,) * 2 in self.to_add
        return any(low <= least and most <= high for low, high in self.to_add)


class Edge(NamedTuple):
    """Two nodes may have several edges."""

    a: int
    b: int
    required: bool = False
    moves: tuple[Move, ...] = ()
    """What it stands for on the board: one move, several if the board is folded, or none."""

    def other(self, node: int) -> int:
        """The node at the far side."""
        return self.b if node == self.a else self.a


class End(NamedTuple):
    """A node on which a path may end, or must."""

    node: int
    required: bool
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True)
class Graph:
    """Nodes from 0 to `size - 1`, and their edges."""

    size: int
    edges: list[Edge]
    squares: list[tuple[int, ...]] = field(default_factory=list)
    """What each node stands for on the board. A dummy stands for nothing."""
    optional: frozenset[int] = frozenset()
    ways: Mapping[int, Ways] = field(default_factory=dict)
    totals: dict[int, Total] = field(default_factory=dict)

    @cached_property
    def edges_at(self) -> list[list[int]]:
        """For each node, the numbers of its edges."""
        numbers: list[list[int]] = [[] for _ in range(self.size)]
        for number, edge in enumerate(self.edges):
            numbers[edge.a].append(number)
            numbers[edge.b].append(number)
        return numbers

    @property
    def has_prices(self) -> bool:
        """If so, a sweep has far fewer states than the width of its frontier suggests."""
        return any(total.has_prices for total in self.totals.values())

    def neighbours(self, node: int) -> list[int]:
        """The far side of each of a node's edges."""
        return [self.edges[number].other(node) for number in self.edges_at[node]]

    def with_only(self, edges: dict[int, Edge]) -> Self:
        """The graph with some of its edges, given by their old numbers. Its ways lose the rest."""
        renumbered = {old: new for new, old in enumerate(edges)}
        ways = {}
        for node, table in self.ways.items():
            ways[node] = {
                frozenset(renumbered[old] for old in way if old in renumbered): effect
                for way, effect in table.items()
            }
        return replace(self, edges=list(edges.values()), ways=ways)

    def with_dummies(self, number: int, links: list[Edge]) -> Self:
        """The graph with so many more nodes, and their edges."""
        squares = self.squares + [()] * number
        return replace(self, size=self.size + number, edges=self.edges + links, squares=squares)


def with_dummy(graph: Graph, ends: Iterable[End]) -> Graph:
    """A graph with one loop for each path of this one: the loop returns through a dummy node."""
    links = [Edge(node, graph.size, required, moves) for node, required, moves in ends]
    return graph.with_dummies(1, links)


def with_coloured_dummy(graph: Graph, ends: list[End]) -> Graph:
    """The same, with far fewer states where moves change colour: that fixes the ends' colours."""
    colours = _colours(graph)
    if colours is None:
        return with_dummy(graph, ends)
    surplus = sum(colours)
    if surplus:
        # A surplus of 1 or -1 is the colour of both ends, and a larger one allows no path. A
        # required end of the wrong colour is kept, so that the count is 0.
        possible = [end for end in ends if end.required or colours[end.node] == surplus]
        return with_dummy(graph, possible)
    # One end has each colour, so each colour has a dummy of its own.
    dummy = {1: graph.size, -1: graph.size + 1}
    links = [Edge(node, dummy[colours[node]], required, moves) for node, required, moves in ends]
    return graph.with_dummies(2, [*links, Edge(dummy[1], dummy[-1], required=True)])


def _colours(graph: Graph) -> list[int] | None:
    """1 or -1 for each node so that every edge joins the two, if there is just one such split."""
    colours = [0] * graph.size
    colours[0] = 1
    reached = [0]
    for node in reached:
        for other in graph.neighbours(node):
            if colours[other] == colours[node]:
                return None
            if not colours[other]:
                colours[other] = -colours[node]
                reached.append(other)
    return colours if all(colours) else None
