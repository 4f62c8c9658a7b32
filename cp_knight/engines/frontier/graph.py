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

from cp_knight.values.errors import GaveUpError

Floats = NDArray[np.float64]
Hop = tuple[int, int]
"""A move from one square to another."""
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
    """A running total. It begins at `start`, and has to end in one of the `allowed` intervals.

    Say that it begins at 2 and has to end at 5 or 6, so that 3 or 4 has to be added.

        what is added lies in    may hold    must hold
        0 to 2                   no          no
        0 to 3                   yes         no
        3 to 4                   yes         yes
    """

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
            remainder = least % self.modulus
            return least == most and (remainder, remainder) in self.to_add
        return any(low <= least and most <= high for low, high in self.to_add)


class Edge(NamedTuple):
    """Two nodes may have several edges."""

    a: int
    b: int
    required: bool = False
    hops: tuple[Hop, ...] = ()
    """The moves of a tour that goes from `a` to `b`: one, several on a folded board, or none."""

    def other(self, node: int) -> int:
        """The node at the far side."""
        return self.b if node == self.a else self.a

    def backwards(self) -> "Edge":
        """The same edge, from its other side."""
        return Edge(self.b, self.a, self.required, tuple((to, off) for off, to in self.hops))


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
