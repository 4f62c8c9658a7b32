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

The rules themselves may demand a symmetry. Two edges are *twins* if a sum makes them equal, as
edge(a1, b3) - edge(h8, g6) = 0 does. If every edge is a twin of its image under a half turn, or a
twin's twin, then every tour is unchanged by that turn, whichever rule has posted the sums.
"""

from collections.abc import Iterator, Sequence

from cp_knight.engines.frontier.dummies import PathEnd, with_coloured_dummy
from cp_knight.engines.frontier.graph import Edge, Graph, Hop, Total
from cp_knight.engines.frontier.sums import Limit, Permutation, Term

Folded = tuple[Graph, list[Limit]]
"""A graph, and limits for its loops."""

ODD = Total(allowed=[(1, 1)], modulus=2)


def unchanged_loops(graph: Graph, images: Permutation) -> Iterator[Folded]:
    """Graphs with one loop between them for each unchanged one. `images` maps the nodes."""
    folding = _Folding(graph, images)
    if not folding.has_lost_a_required_edge:
        yield from folding.slid()
        yield from folding.mirrored()


def powers(images: Permutation) -> list[Permutation]:
    """A symmetry applied 0, 1, 2... times, until everything is back in its place."""
    identity = tuple(range(len(images)))
    found = [identity]
    power = images
    while power != identity:
        found.append(power)
        power = tuple(images[node] for node in power)
    return found


def demanded(
    symmetries: Sequence[Permutation], hops: Sequence[Hop], limits: Sequence[Limit]
) -> Permutation | None:
    """Of the symmetries that the limits demand, the one that folds the board the smallest."""
    leaders = _leaders_of_twins(limits)
    if not leaders:
        return None
    edges = [Term.edge(*hop) for hop in hops]

    def leader(edge: Term) -> Term:
        return leaders.get(edge, edge)

    def is_demanded(symmetry: Permutation) -> bool:
        return all(leader(edge) == leader(edge.image(symmetry)) for edge in edges)

    found = filter(is_demanded, symmetries)
    return max(found, key=lambda symmetry: len(powers(symmetry)), default=None)


def left_after_folding(limits: Sequence[Limit], symmetry: Permutation) -> list[Limit]:
    """The limits but for those that every loop of the folded graph keeps."""
    all_powers = powers(symmetry)

    def is_kept_anyway(limit: Limit) -> bool:
        twins = _twins_in(limit)
        if twins is None:
            return False
        return any(twins[0].image(power) == twins[1] for power in all_powers)

    return [limit for limit in limits if not is_kept_anyway(limit)]


class _Folding:
    """The least node of an orbit *leads* it."""

    def __init__(self, graph: Graph, images: Permutation) -> None:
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
        crossings = {Term.edge(*edge.hops[0]): 1 for edge, *_ in between if self._crosses(edge)}
        yield self._graph_of(between), [Limit(crossings, ODD)]

    def mirrored(self) -> Iterator[Folded]:
        """The folded paths. Each end is a fixed node, or has an edge that turns over."""
        if self._period > 2:
            return
        ends = [PathEnd(node, required=True) for node in self._fixed_nodes()]
        for [edge] in self._fixed_edges:
            if self._is_within_one_orbit(edge):
                ends.append(PathEnd(self._folded[edge.a], edge.required, edge.hops))
            elif edge.required:
                return  # It joins two fixed nodes, along the mirror, where the loop cannot run.
        # A tour that runs along an edge comes back along its mirror image.
        there_and_back = [[edge, image.backwards()] for edge, image in self._moving_edges]
        yield with_coloured_dummy(self._graph_of(there_and_back), ends), []

    def _sort_the_edges(self) -> None:
        """An unchanged loop has all of an orbit's edges or none, so one with a gap is of no use."""
        edge_from = {(edge.a, edge.b): edge for edge in self._graph.edges}
        edge_from |= {(edge.b, edge.a): edge.backwards() for edge in self._graph.edges}
        seen = set[tuple[int, int]]()
        for edge in self._graph.edges:
            pairs = []
            for a, b in zip(self._orbits[edge.a], self._orbits[edge.b], strict=True):
                if (a, b) not in seen:
                    seen.update([(a, b), (b, a)])
                    pairs.append((a, b))
            if not pairs:
                continue
            orbit = [edge_from[pair] for pair in pairs if pair in edge_from]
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
            hops = tuple(hop for edge in orbit for hop in edge.hops)
            edges.append(Edge(a, b, _is_required(orbit), hops))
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


def _twins_in(limit: Limit) -> tuple[Term, Term] | None:
    is_an_equation = limit.total.is_a_range and limit.total.to_add == [(0, 0)]
    if not is_an_equation or sorted(limit.terms.values()) != [-1, 1]:
        return None
    one, other = limit.terms
    return (one, other) if one.method == other.method == "edge" else None


def _leaders_of_twins(limits: Sequence[Limit]) -> dict[Term, Term]:
    """For each edge that has a twin, one that stands for all those that are equal to it."""
    twins_of: dict[Term, list[Term]] = {}
    for one, other in filter(None, map(_twins_in, limits)):
        twins_of.setdefault(one, []).append(other)
        twins_of.setdefault(other, []).append(one)
    leaders: dict[Term, Term] = {}
    for first in twins_of:
        pending = [first]
        while pending:
            edge = pending.pop()
            if edge not in leaders:
                leaders[edge] = first
                pending += twins_of[edge]
    return leaders
