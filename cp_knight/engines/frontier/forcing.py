"""Before the sweep: the edges that every loop must take, and those that none can.

    a node with only two edges         takes both, unless it may be left out
    a node with two required edges     takes no other
    a node with fewer than two edges   is left out; or, if it may not be, there is no loop
    an edge in all of a node's ways    is required, and one in none of them is dropped

Each of these can lead to more. In a corner of the knight's board, a1 takes a1-b3 and a1-c2. If a
rule requires b3-d4 as well, then b3 has its two edges, and loses the rest.
"""

from dataclasses import replace

from cp_knight.engines.frontier.graph import Graph, NoLoopError
from cp_knight.values.context import Context


def with_forced_edges(graph: Graph, context: Context) -> Graph:
    """The same loops, with more edges required and fewer to choose from."""
    forcing = _Forcing(graph)
    while forcing.pending:
        context.deadline.check()
        forcing.look_at(forcing.pending.pop())
    return forcing.result()


class _Forcing:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._free = [set(numbers) for numbers in graph.edges_at]
        """For each node, its edges that are neither required nor dropped."""
        self._required: list[set[int]] = [set() for _ in range(graph.size)]
        self._optional = set(graph.optional)
        self._ways = dict(graph.ways)
        self.pending = set(range(graph.size))
        for number, edge in enumerate(graph.edges):
            if edge.required:
                self._require(number)

    def look_at(self, node: int) -> None:
        """Decide what can be decided at one node."""
        if node in self._ways:
            self._go_by_ways(node)
        free, required = self._free[node], self._required[node]
        left = len(free) + len(required)
        is_optional = node in self._optional
        if len(required) > 2 or (left < 2 and not is_optional):
            raise NoLoopError
        if len(required) == 2 or left < 2:
            for number in list(free):
                self._drop(number)
        elif left == 2 and not is_optional:
            for number in list(free):
                self._require(number)

    def result(self) -> Graph:
        """The graph as it is now."""
        graph = self._graph
        edges = {}
        for number, edge in enumerate(graph.edges):
            if number in self._required[edge.a]:
                edges[number] = edge._replace(required=True)
            elif number in self._free[edge.a]:
                edges[number] = edge
        return replace(graph, optional=frozenset(self._optional), ways=self._ways).with_only(edges)

    def _go_by_ways(self, node: int) -> None:
        required = self._required[node]
        left = required | self._free[node]
        ways = {way: effect for way, effect in self._ways[node].items() if required <= way <= left}
        if not ways:
            raise NoLoopError
        self._ways[node] = ways
        if frozenset() not in ways:
            self._optional.discard(node)
        for number in list(self._free[node]):
            if all(number in way for way in ways):
                self._require(number)
            elif not any(number in way for way in ways):
                self._drop(number)

    def _require(self, number: int) -> None:
        edge = self._graph.edges[number]
        for node in (edge.a, edge.b):
            self._required[node].add(number)
            self._optional.discard(node)
        self._drop(number)

    def _drop(self, number: int) -> None:
        """The edge is no longer free, and both its nodes have news."""
        edge = self._graph.edges[number]
        for node in (edge.a, edge.b):
            self._free[node].discard(number)
            self.pending.add(node)
