"""The one question that this engine answers: how many loops pass through the nodes of a graph?

A loop takes in every node but for `optional` ones. A node with a table of `ways` allows only those
pairs of its edges, and each adds something to running `totals`, which have to end well.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cp_knight.engines.frontier.totals import Total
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
