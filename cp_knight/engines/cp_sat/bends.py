"""Bends: a Boolean for each way through a square, which is a pair of its edges.

The obvious model makes a bend the minimum of its two edges. But let every edge of a square be 1/4
in the linear relaxation, and all such bends can be 0, so that it bounds nothing. Here a square
chooses one of its ways, and an edge is the sum of the ways that have it. With edges p, q and r:

    pq + pr + qr = 1        p = pq + pr        q = pq + qr        r = pr + qr

The relaxation is then exact at each square. An open tour has more ways: to stop after an edge.
"""

from collections.abc import Mapping
from itertools import combinations

from ortools.sat.python.cp_model import CpModel, IntVar


def new_bends(
    cp: CpModel,
    edges: Mapping[int, IntVar],
    names: Mapping[int, str],
    square: int,
    *,
    may_stop: bool,
    is_visited: bool,
) -> dict[tuple[int, int], IntVar]:
    """The bends of a square by their pairs of neighbours, given the edge to each neighbour."""
    bends = {
        (a, c): cp.new_bool_var(f"bend {names[a]}-{names[square]}-{names[c]}")
        for a, c in combinations(sorted(edges), 2)
    }
    stops = {}
    if may_stop:
        stops = {near: cp.new_bool_var(f"stop {names[near]}-{names[square]}") for near in edges}

    for near, edge in edges.items():
        ways_with_it = [bend for pair, bend in bends.items() if near in pair]
        cp.add(sum(ways_with_it) + stops.get(near, 0) == edge)
    ways = sum(bends.values()) + sum(stops.values())
    cp.add(ways == 1 if is_visited else ways <= 1)
    return bends
