"""The smaller graph that is left to sweep, once every forced edge has been laid down.

If a-b and b-c are required, b has nothing left to choose and drops out. Then a and c are mates:
the two ends of a path, each in need of one more edge.
"""

from dataclasses import dataclass, field
from functools import cached_property

from cp_knight.engines.frontier.forcing import with_forced_edges
from cp_knight.engines.frontier.graph import Edge, Graph, NoLoopError
from cp_knight.engines.frontier.prices import NEAR, priced
from cp_knight.engines.frontier.tightening import tightened
from cp_knight.values.context import Context


@dataclass(frozen=True)
class ReducedGraph(Graph):
    """A graph of edges to choose from. Of each path of required edges only the ends are left."""

    mates: list[int] = field(kw_only=True)
    """For each node, the other end of its path; itself if it is on none."""

    @cached_property
    def needs(self) -> list[int]:
        """How many edges each node still needs, unless it is left out."""
        return [2 if mate == node else 1 for node, mate in enumerate(self.mates)]


def reduced(graph: Graph, context: Context, nearness: float = NEAR) -> ReducedGraph | None:
    """What is left to choose in a graph. None if it turns out that there is no loop.

    `nearness` says which totals get prices: see `priced`.
    """
    try:
        graph = _simplified(graph, context)
        with_prices = priced(graph, nearness, context)
        if with_prices is not graph:
            graph = _simplified(with_prices, context)
        return _contracted(graph)
    except NoLoopError:
        return None


def _simplified(graph: Graph, context: Context) -> Graph:
    """Bans force edges, and forced edges take ways away, which may settle totals."""
    return tightened(with_forced_edges(tightened(graph, context), context), context)


def _contracted(graph: Graph) -> ReducedGraph:
    mates = {node: node for node in range(graph.size) if graph.edges_at[node]}
    if not mates:
        raise NoLoopError
    to_choose = {}
    for number, edge in enumerate(graph.edges):
        # An edge that closes a loop is left to the sweep, which knows if that loop is the whole.
        # Its ends have no other edge left, so it is still forced.
        if not edge.required or mates[edge.a] == edge.b:
            to_choose[number] = edge
            continue
        # The edge joins two paths. Their far ends become mates, and the nodes between drop out.
        far_a = mates.pop(edge.a)
        far_b = mates.pop(edge.b)
        mates[far_a] = far_b
        mates[far_b] = far_a

    # A node that drops out has just one way, so that after `tightened` it adds nothing.
    rest = graph.with_only(to_choose)
    renumbered = {node: number for number, node in enumerate(sorted(mates))}
    return ReducedGraph(
        size=len(renumbered),
        edges=[Edge(renumbered[edge.a], renumbered[edge.b]) for edge in rest.edges],
        optional=frozenset(renumbered[node] for node in rest.optional if node in renumbered),
        ways={renumbered[node]: ways for node, ways in rest.ways.items() if node in renumbered},
        totals=rest.totals,
        mates=[renumbered[mates[node]] for node in renumbered],
    )
