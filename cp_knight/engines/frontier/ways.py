"""Sums, shared out among the nodes: what each way through a node adds to each running total.

A way is the edges that a loop takes at a node: two, or none if the node is left out. A way decides
every term at its square, so each sum is a sum over the nodes of something that depends only on
their ways. Say that b has the neighbours a, c and d. Then 5 * bend(a, b, c) + edge(b, d) is, at b:

    way       a-b, b-c    a-b, b-d    b-c, b-d
    adds      5           1           1

An edge has two ends, and is charged at just one: if possible, where the rest of its sum is. A sum
that is all at one node soon turns into a list of banned ways: see `tightening`.

A loop has no direction, so a sum over `move` needs *one-way* edges: each edge becomes two, one for
either direction. A way then has to pair an edge that comes in with one that goes out, and so a loop
of the new graph runs one way round.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from cp_knight.engines.frontier.graph import CENSUS, Effect, Graph, Hop, TooWideError, Ways
from cp_knight.engines.frontier.sums import Limit, Sums, Term
from cp_knight.values.context import Context

MOST_WAYS = 1_000_000

Charges = dict[tuple[int, Term], Effect]
"""For a square and a term that is charged there, what it adds to each total."""


def with_ways(graph: Graph, sums: Sums, is_directed: bool, context: Context) -> Graph:
    """The graph with a running total for each sum, and a table of ways for each square's node.

    If it `is_directed` it gets one-way edges, and no edge that stands for a move may be required.
    """
    limits = dict(enumerate(sums.limits))
    if sums.measure:
        limits[CENSUS] = sums.measure
    if is_directed:
        returns = [edge.backwards() for edge in graph.edges if edge.hops]
        graph = replace(graph, edges=graph.edges + returns)
    elif not limits:
        return graph

    nodes = [node for node, squares in enumerate(graph.squares) if squares]
    if sum(len(graph.edges_at[node]) ** 2 // 2 for node in nodes) > MOST_WAYS:
        raise TooWideError
    charges = _charges(limits)
    ways = {}
    for node in nodes:
        context.deadline.check()
        ways[node] = _table(node, graph, charges, is_directed)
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


def _homes(term: Term) -> list[int]:
    """The squares whose way decides a term: either end of a move, but only a bend's middle."""
    if term.method == "bend":
        return [term.squares[1]]
    return sorted(term.squares)


def _table(node: int, graph: Graph, charges: Charges, is_directed: bool) -> Ways:
    table: Ways = {}
    if node in graph.optional:
        table[frozenset()] = {}
    for one, other in combinations(graph.edges_at[node], 2):
        hops = graph.edges[one].hops + graph.edges[other].hops
        hops_at = {square: [hop for hop in hops if square in hop] for square in graph.squares[node]}
        if is_directed and not all(map(_pass_through, hops_at.values())):
            continue
        table[frozenset((one, other))] = _effect(hops_at, charges)
    return table


def _pass_through(hops: list[Hop]) -> bool:
    """Whether the moves at a square lead in and then on. An end has just one, either way."""
    if len(hops) != 2:
        return len(hops) < 2
    (a, b), (c, d) = hops
    leads_on = b == c or d == a
    turns_back = b == c and d == a
    return leads_on and not turns_back


def _effect(hops_at: dict[int, list[Hop]], charges: Charges) -> Effect:
    effect: Effect = {}
    for square, hops in hops_at.items():
        for term in _true_terms(square, hops):
            for number, weight in charges.get((square, term), {}).items():
                effect[number] = effect.get(number, 0) + weight
    return effect


def _true_terms(square: int, hops: list[Hop]) -> Iterator[Term]:
    """Those at a square that is visited. At an end, one of its edges is the dummy's: no move."""
    yield Term("visits", (square,))
    for hop in hops:
        yield Term("move", hop)
        yield Term.edge(*hop)
    if len(hops) == 2:
        low, high = sorted(a if b == square else b for a, b in hops)
        yield Term("bend", (low, square, high))
