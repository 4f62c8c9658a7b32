"""The loops that a symmetry leaves as they are, counted on the graph folded up by it.

A node's orbit is where the symmetry takes it when applied 0, 1, 2... times. The folded graph has
one node for each orbit of nodes, and one edge for each orbit of edges. A symmetry that leaves a
loop unchanged either slides it along itself, as a turn does to a circle, or mirrors it.
"""

from collections.abc import Callable

from cp_knight.engines.frontier.graph import Edge, End, Graph, with_coloured_dummy

CountLoops = Callable[[Graph], int]


def unchanged_loops(graph: Graph, images: list[int], count: CountLoops) -> int:
    """`images` maps the nodes: a turn or a reflection of the board, but not the identity."""
    folded = _FoldedGraph(graph, images)
    return folded.slid_loops(count) + folded.mirrored_loops(count)


class _FoldedGraph:
    """A node or an edge is called fixed if it comes back to itself before the whole graph does."""

    def __init__(self, graph: Graph, images: list[int]) -> None:
        orbits = _orbits(images)
        leaders = sorted({min(orbit) for orbit in orbits})
        number_of = {leader: number for number, leader in enumerate(leaders)}
        folded = [number_of[min(orbit)] for orbit in orbits]
        # -1 for a node that the symmetry takes to its orbit's leader in an odd number of goes.
        signs = [(-1) ** orbit.index(min(orbit)) for orbit in orbits]

        self.period = len(orbits[0])
        self.size = len(leaders)
        self.fixed_nodes = sorted(
            {folded[node] for node, orbit in enumerate(orbits) if len(set(orbit)) < self.period}
        )
        self.edges: list[Edge] = []
        self.fixed_edges: list[Edge] = []
        for a, b, required, _ in graph.edges:
            copies = {(min(pair), max(pair)) for pair in zip(orbits[a], orbits[b], strict=True)}
            leads_its_orbit = min(copies) == (min(a, b), max(a, b))
            if not leads_its_orbit:
                continue
            edge = Edge(folded[a], folded[b], required, signs[a] * signs[b])
            if len(copies) == self.period:
                self.edges.append(edge)
            else:
                self.fixed_edges.append(edge)

    def slid_loops(self, count: CountLoops) -> int:
        """Such a loop folds into a loop. A folded loop unfolds in one piece if its sign is -1."""
        # Sliding moves every node and edge of the loop.
        if self.fixed_nodes or any(edge.required for edge in self.fixed_edges):
            return 0
        if self.size == 1:
            return len(self.edges)
        # An edge within one orbit is a whole folded loop, which leaves out the other orbits.
        if any(edge.required for edge in self.edges if edge.a == edge.b):
            return 0
        edges = [edge for edge in self.edges if edge.a != edge.b]
        positive_plus_negative = count(Graph(self.size, _unsigned(edges)))
        positive_minus_negative = count(Graph(self.size, edges))
        return (positive_plus_negative - positive_minus_negative) // 2

    def mirrored_loops(self, count: CountLoops) -> int:
        """Such a loop folds into a path. Each end is a fixed node, or an edge that turns over."""
        if self.period > 2:
            return 0
        # An edge between two fixed nodes lies along the mirror, where the loop cannot run.
        if any(edge.required for edge in self.fixed_edges if edge.a != edge.b):
            return 0
        ends = [End(node, required=True) for node in self.fixed_nodes]
        ends += [End(edge.a, edge.required) for edge in self.fixed_edges if edge.a == edge.b]
        return count(with_coloured_dummy(Graph(self.size, _unsigned(self.edges)), ends))


def _orbits(images: list[int]) -> list[tuple[int, ...]]:
    """Each node's orbit. All run until every node is back, so a fixed node's repeats itself."""
    identity = list(range(len(images)))
    powers = [identity]
    power = images
    while power != identity:
        powers.append(power)
        power = [images[node] for node in power]
    return list(zip(*powers, strict=True))


def _unsigned(edges: list[Edge]) -> list[Edge]:
    return [edge._replace(sign=1) for edge in edges]
