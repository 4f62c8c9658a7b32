"""The loops that a symmetry leaves as they are, counted on the graph folded up by it."""

from collections.abc import Callable

from cp_knight.engines.frontier.graph import Edge, End, Graph, with_coloured_dummy


def unchanged_loops(graph: Graph, image: list[int], count: Callable[[Graph], int]) -> int:
    """`image` maps the nodes: a turn or a reflection of the board, but not the identity.

    It either slides such a loop along itself, or mirrors it.
    """
    folding = _Folding(graph, image)
    return folding.slid_loops(count) + folding.mirrored_loops(count)


class _Folding:
    """One node for each orbit of nodes, and one edge for each orbit of edges."""

    def __init__(self, graph: Graph, image: list[int]) -> None:
        powers = [list(range(graph.size))]
        while (power := [image[node] for node in powers[-1]]) != powers[0]:
            powers.append(power)
        orbits = list(zip(*powers, strict=True))
        number = {least: place for place, least in enumerate(sorted(set(map(min, orbits))))}
        folded = [number[min(orbit)] for orbit in orbits]
        signs = [(-1) ** orbit.index(min(orbit)) for orbit in orbits]
        self.period, self.size = len(powers), len(number)
        self.fixed = sorted({folded[orbit[0]] for orbit in orbits if len(set(orbit)) < len(orbit)})
        self.edges: list[Edge] = []
        self.fixed_edges: list[Edge] = []
        for a, b, required, _ in graph.edges:
            images = {tuple(sorted(pair)) for pair in zip(orbits[a], orbits[b], strict=True)}
            if min(images) == (min(a, b), max(a, b)):
                kind = self.edges if len(images) == self.period else self.fixed_edges
                kind.append(Edge(folded[a], folded[b], required, signs[a] * signs[b]))

    def slid_loops(self, count: Callable[[Graph], int]) -> int:
        """Such a loop folds into a loop. A folded loop unfolds in one piece if its sign is -1."""
        if self.fixed or any(edge.required for edge in self.fixed_edges):
            return 0
        if self.size == 1:
            return len(self.edges)
        if any(edge.required for edge in self.edges if edge.a == edge.b):
            return 0
        signed = [edge for edge in self.edges if edge.a != edge.b]
        return (count(Graph(self.size, _unsigned(signed))) - count(Graph(self.size, signed))) // 2

    def mirrored_loops(self, count: Callable[[Graph], int]) -> int:
        """Such a loop folds into a path. Each end is a fixed node, or an edge that turns over."""
        if self.period > 2 or any(edge.required for edge in self.fixed_edges if edge.a != edge.b):
            return 0
        ends = [End(node, required=True) for node in self.fixed]
        ends += [End(edge.a, edge.required) for edge in self.fixed_edges if edge.a == edge.b]
        return count(with_coloured_dummy(Graph(self.size, _unsigned(self.edges)), ends))


def _unsigned(edges: list[Edge]) -> list[Edge]:
    return [edge._replace(sign=1) for edge in edges]
