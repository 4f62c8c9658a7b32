"""Sums, shared out among the nodes: what each way through a node adds to each running total.

A way is the edges that a loop takes at a node: two, or none if the node is left out. A way decides
every term at its square, so each sum is a sum over the nodes of something that depends only on
their ways. Say that b has the neighbours a, c and d. Then 5 * bend(a, b, c) + edge(b, d) is, at b:

    way       a-b, b-c    a-b, b-d    b-c, b-d
    adds      5           1           1

An edge has two ends, and is charged at just one: if possible, where the rest of its sum is. A sum
that is all at one node soon turns into a list of banned ways: see `tightening`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from cp_knight.engines.frontier.graph import CENSUS, Effect, Graph, TooWideError, Way
from cp_knight.engines.frontier.sums import Limit, Sums, Term
from cp_knight.values.context import Context

MOST_WAYS = 1_000_000

Charges = dict[tuple[int, Term], Effect]
"""For a square and a term that is charged there, what it adds to each total."""


def with_ways(graph: Graph, sums: Sums, context: Context) -> Graph:
    """The graph with a running total for each sum, and a table of ways for each square's node."""
    limits = dict(enumerate(sums.limits))
    if sums.measure:
        limits[CENSUS] = sums.measure
    if not limits:
        return graph

    nodes = [node for node, squares in enumerate(graph.squares) if squares]
    if sum(len(graph.edges_at[node]) ** 2 // 2 for node in nodes) > MOST_WAYS:
        raise TooWideError
    charges = _charges(limits)
    ways = {}
    for node in nodes:
        context.deadline.check()
        ways[node] = {way: _effect(way, node, graph, charges) for way in _ways_at(node, graph)}
    totals = {number: limit.total for number, limit in limits.items()}
    return replace(graph, ways=ways, totals=totals)


def _charges(limits: dict[int, Limit]) -> Charges:
    charges: Charges = defaultdict(dict)
    for number, limit in limits.items():
        popularity = Counter(square for term in limit.terms for square in _homes(term))
        for term, weight in limit.terms.items():
            home = max(_homes(term), key=popularity.__getitem__)
            charges[home, term][number] = weight
    return charges


def _homes(term: Term) -> Term:
    """The squares whose way decides a term: either end of an edge, but only a bend's middle."""
    return term[1:2] if len(term) == 3 else term


def _ways_at(node: int, graph: Graph) -> Iterator[Way]:
    if node in graph.optional:
        yield frozenset()
    yield from map(frozenset, combinations(graph.edges_at[node], 2))


def _effect(way: Way, node: int, graph: Graph, charges: Charges) -> Effect:
    effect: Effect = {}
    if not way:
        return effect
    moves = [move for number in way for move in graph.edges[number].moves]
    for square in graph.squares[node]:
        for term in _true_terms(square, moves):
            for number, weight in charges.get((square, term), {}).items():
                effect[number] = effect.get(number, 0) + weight
    return effect


def _true_terms(square: int, moves: list[tuple[int, int]]) -> Iterator[Term]:
    """Those at a square that is visited. At an end, one of its edges is the dummy's: no move."""
    yield (square,)
    edges = [move for move in moves if square in move]
    yield from edges
    if len(edges) == 2:
        low, high = sorted(a if b == square else b for a, b in edges)
        yield low, square, high
