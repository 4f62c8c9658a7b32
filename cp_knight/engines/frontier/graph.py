"""The one question that this engine answers: how many loops pass through every node of a graph?"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Edge(NamedTuple):
    """A move. Two nodes may have several edges.

    A loop counts as the product of its edges' signs. Only `symmetry` makes a sign other than 1.
    """

    a: int
    b: int
    required: bool = False
    sign: int = 1

    def other(self, node: int) -> int:
        """The node at the far side."""
        return self.b if node == self.a else self.a


class End(NamedTuple):
    """A node on which a path may end, or must."""

    node: int
    required: bool


@dataclass(frozen=True)
class Graph:
    """Nodes from 0 to `size - 1`, and their edges."""

    size: int
    edges: list[Edge]

    @cached_property
    def edges_at(self) -> list[list[int]]:
        """For each node, the numbers of its edges."""
        numbers: list[list[int]] = [[] for _ in range(self.size)]
        for number, edge in enumerate(self.edges):
            numbers[edge.a].append(number)
            numbers[edge.b].append(number)
        return numbers

    def neighbours(self, node: int) -> list[int]:
        """The far side of each of a node's edges."""
        return [self.edges[number].other(node) for number in self.edges_at[node]]


def with_dummy(graph: Graph, ends: Iterable[End]) -> Graph:
    """A graph with one loop for each path of this one: the loop returns through a dummy node."""
    links = [Edge(node, graph.size, required) for node, required in ends]
    return Graph(graph.size + 1, graph.edges + links)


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
    links = [Edge(node, dummy[colours[node]], required) for node, required in ends]
    return Graph(graph.size + 2, [*graph.edges, *links, Edge(dummy[1], dummy[-1], required=True)])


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
