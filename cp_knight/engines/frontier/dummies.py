"""Paths as loops: a dummy node joins a path's two ends.

    the path    A - B - C
    its loop    A - B - C - dummy - A

An end that is given is a required edge to the dummy.
"""

from collections.abc import Iterable
from typing import NamedTuple

from cp_knight.engines.frontier.graph import Edge, Graph, Hop


class PathEnd(NamedTuple):
    """A node on which a path may end, or must."""

    node: int
    required: bool
    hops: tuple[Hop, ...] = ()


def with_dummy(graph: Graph, ends: Iterable[PathEnd]) -> Graph:
    """A graph with one loop for each path of this one: the loop returns through a dummy node."""
    links = [Edge(node, graph.size, required, hops) for node, required, hops in ends]
    return graph.with_dummies(1, links)


def with_coloured_dummy(graph: Graph, ends: list[PathEnd]) -> Graph:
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
    links = [Edge(node, dummy[colours[node]], required, hops) for node, required, hops in ends]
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
