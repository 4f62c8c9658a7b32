"""The smaller graph that is left to sweep, once every forced edge has been laid down."""

from dataclasses import dataclass
from functools import cached_property

from cp_knight.engines.frontier.graph import Edge, Graph


@dataclass(frozen=True)
class ReducedGraph(Graph):
    """A graph of optional edges. Of each path of required edges only the two ends are left."""

    mates: list[int]
    """For each node, the other end of its path; itself if it is on none."""
    sign: int
    """The product of the required edges' signs."""

    @cached_property
    def needs(self) -> list[int]:
        """How many edges each node still needs."""
        return [2 if mate == node else 1 for node, mate in enumerate(self.mates)]


def reduced(graph: Graph) -> ReducedGraph | None:
    """What is left to choose in a graph. None if it turns out that there is no loop."""
    edges = _propagated(graph)
    if edges is None:
        return None

    mates = {node: node for node in range(graph.size)}
    sign = 1
    optional = []
    for edge in edges:
        # An edge that closes a loop is left to the sweep, which knows if that loop is the whole.
        # Its ends have no other edge left, so it is still forced.
        if not edge.required or mates[edge.a] == edge.b:
            optional.append(edge)
            continue
        # The edge joins two paths. Their far ends become mates, and the nodes between drop out.
        far_a = mates.pop(edge.a)
        far_b = mates.pop(edge.b)
        mates[far_a] = far_b
        mates[far_b] = far_a
        sign *= edge.sign

    kept = sorted(mates)
    renumbered = {node: number for number, node in enumerate(kept)}
    return ReducedGraph(
        size=len(kept),
        edges=[Edge(renumbered[edge.a], renumbered[edge.b], sign=edge.sign) for edge in optional],
        mates=[renumbered[mates[node]] for node in kept],
        sign=sign,
    )


def _propagated(graph: Graph) -> list[Edge] | None:
    """A node with only two edges takes both, and one with two required edges takes no other."""
    edges = dict(enumerate(graph.edges))
    pending = set(range(graph.size))
    while pending:
        node = pending.pop()
        left = [number for number in graph.edges_at[node] if number in edges]
        optional = [number for number in left if not edges[number].required]
        required = len(left) - len(optional)
        if len(left) < 2 or required > 2:
            return None
        if len(left) == 2:
            for number in optional:
                edge = edges[number]
                edges[number] = edge._replace(required=True)
                pending.add(edge.other(node))
        elif required == 2:
            for number in optional:
                edge = edges.pop(number)
                pending.add(edge.other(node))
    return list(edges.values())
