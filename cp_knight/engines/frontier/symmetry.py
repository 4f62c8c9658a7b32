"""The loops that a symmetry leaves as they are, counted on the graph folded up by it.

A node's *orbit* is where the symmetry takes it when applied 0, 1, 2... times. The folded graph has
one node for each orbit of nodes, and one edge for each orbit of edges. A symmetry that leaves a
loop unchanged either *slides* it along itself, as a turn does to a circle, or *mirrors* it. Take a
symmetry that swaps a with A, b with B, and c with C:

                loop             folds into
    slid        a b c A B C      the loop a b c
    mirrored    a b c C B A      the path a b c, whose ends have the edges A-a and c-C

Not every folded loop is half of a slid one: a b c may unfold into the two loops a b c and A B C. It
unfolds in one piece if it *crosses* between small letters and capitals an odd number of times. That
is one more running total for the sweep.

A node or an edge is *fixed* if it comes back to itself before the whole graph does, as c-C does.
Sliding moves everything, so a slid loop has nothing fixed. A mirrored loop has two such places.
"""

from collections.abc import Iterator

from cp_knight.engines.frontier.dummies import End, with_coloured_dummy
from cp_knight.engines.frontier.graph import Edge, Graph
from cp_knight.engines.frontier.sums import Limit, Term
from cp_knight.engines.frontier.totals import Total

Folded = tuple[Graph, list[Limit]]
"""A graph, and limits for its loops."""

ODD = Total(allowed=[(1, 1)], modulus=2)


def unchanged_loops(graph: Graph, images: list[int]) -> Iterator[Folded]:
    """Graphs with one loop between them for each unchanged one. `images` maps the nodes."""
    folding = _Folding(graph, images)
    if not folding.has_lost_a_required_edge:
        yield from folding.slid()
        yield from folding.mirrored()


def powers(images: list[int]) -> list[list[int]]:
    """A symmetry applied 0, 1, 2... times, until everything is back in its place."""
    identity = list(range(len(images)))
    found = [identity]
    power = images
    while power != identity:
        found.append(power)
        power = [images[node] for node in power]
    return found


class _Folding:
    """The least node of an orbit *leads* it."""

    def __init__(self, graph: Graph, images: list[int]) -> None:
        self._graph = graph
        self._orbits = list(zip(*powers(images), strict=True))
        """For each node. That of a fixed one repeats itself."""
        self._period = len(self._orbits[0])
        self._leaders = sorted({min(orbit) for orbit in self._orbits})
        number_of = {leader: number for number, leader in enumerate(self._leaders)}
        self._folded = [number_of[min(orbit)] for orbit in self._orbits]
        """For each node, the folded one."""

        self._moving_edges: list[list[Edge]] = []
        self._fixed_edges: list[list[Edge]] = []
        """Both by orbit."""
        self.has_lost_a_required_edge = False
        self._sort_the_edges()

    def slid(self) -> Iterator[Folded]:
        """The folded loops that cross an odd number of times."""
        if self._fixed_nodes() or any(map(_is_required, self._fixed_edges)):
            return
        if len(self._leaders) == 1:
            # The loop goes once round the only orbit, and there is nothing to gain by folding.
            edges = [edge for orbit in self._moving_edges for edge in orbit]
            yield Graph(self._graph.size, edges, self._graph.squares), []
            return
        # An edge within one orbit is a whole folded loop, which leaves out the other orbits.
        within = [orbit for orbit in self._moving_edges if self._is_within_one_orbit(orbit[0])]
        between = [orbit for orbit in self._moving_edges if not self._is_within_one_orbit(orbit[0])]
        if any(map(_is_required, within)):
            return
        crossings: dict[Term, int] = {
            orbit[0].moves[0]: 1 for orbit in between if self._crosses(orbit[0])
        }
        yield self._graph_of(between), [Limit(crossings, ODD)]

    def mirrored(self) -> Iterator[Folded]:
        """The folded paths. Each end is a fixed node, or has an edge that turns over."""
        if self._period > 2:
            return
        ends = [End(node, required=True) for node in self._fixed_nodes()]
        for [edge] in self._fixed_edges:
            if self._is_within_one_orbit(edge):
                ends.append(End(self._folded[edge.a], edge.required, edge.moves))
            elif edge.required:
                return  # It joins two fixed nodes, along the mirror, where the loop cannot run.
        yield with_coloured_dummy(self._graph_of(self._moving_edges), ends), []

    def _sort_the_edges(self) -> None:
        """An unchanged loop has all of an orbit's edges or none, so one with a gap is of no use."""
        edge_between = {frozenset((edge.a, edge.b)): edge for edge in self._graph.edges}
        seen = set[frozenset[int]]()
        for edge in self._graph.edges:
            copies = zip(self._orbits[edge.a], self._orbits[edge.b], strict=True)
            pairs = list(dict.fromkeys(map(frozenset, copies)))
            if pairs[0] in seen:
                continue
            seen.update(pairs)
            orbit = [edge_between[pair] for pair in pairs if pair in edge_between]
            if len(orbit) < len(pairs):
                self.has_lost_a_required_edge |= _is_required(orbit)
            elif len(orbit) == self._period:
                self._moving_edges.append(orbit)
            else:
                self._fixed_edges.append(orbit)

    def _graph_of(self, orbits_of_edges: list[list[Edge]]) -> Graph:
        """Each folded node and edge stands for all the squares, or moves, of its orbit."""
        squares = []
        for leader in self._leaders:
            nodes = set(self._orbits[leader])
            squares.append(tuple(square for node in nodes for square in self._graph.squares[node]))
        edges = []
        for orbit in orbits_of_edges:
            a, b = self._folded[orbit[0].a], self._folded[orbit[0].b]
            moves = tuple(move for edge in orbit for move in edge.moves)
            edges.append(Edge(a, b, _is_required(orbit), moves))
        return Graph(len(self._leaders), edges, squares)

    def _fixed_nodes(self) -> list[int]:
        """As folded ones."""
        fixed = [
            leader for leader in self._leaders if len(set(self._orbits[leader])) < self._period
        ]
        return [self._folded[leader] for leader in fixed]

    def _is_within_one_orbit(self, edge: Edge) -> bool:
        return self._folded[edge.a] == self._folded[edge.b]

    def _crosses(self, edge: Edge) -> bool:
        """Whether just one of its nodes is an odd number of goes from its leader."""
        goes = [self._orbits[node].index(min(self._orbits[node])) for node in (edge.a, edge.b)]
        return sum(goes) % 2 == 1


def _is_required(orbit: list[Edge]) -> bool:
    return any(edge.required for edge in orbit)
