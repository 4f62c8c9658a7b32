"""Bends: a Boolean for each way through a square, which is a pair of its edges.

The obvious model says bend <= p, bend <= q and bend >= p + q - 1. But let every edge of a square be
1/4 in the linear relaxation, and all such bends can be 0, so that it bounds nothing. Here a square
chooses one of its ways, and an edge is the sum of the ways that have it. With edges p, q and r:

    pq + pr + qr = 1        p = pq + pr        q = pq + qr        r = pr + qr

The relaxation is then exact at each square. An open tour has more ways: to stop after an edge.

A knight has 28 ways through a square, and often just the four straight ones are asked for. As long
as no two of the bends share an edge, a few inequalities are as tight, and the rest are not made.
"""

from collections.abc import Mapping
from itertools import combinations

from ortools.sat.python.cp_model import Constraint, CpModel, IntVar

TwoNeighbours = tuple[int, int]


class Bends:
    """Those of one square, by pairs of neighbours, given the `edges` to each neighbour."""

    def __init__(
        self,
        cp: CpModel,
        edges: Mapping[int, IntVar],
        names: Mapping[int, str],
        square: int,
        *,
        may_stop: bool,
        may_skip: bool,
    ) -> None:
        self._cp = cp
        self._edges = edges
        self._names = names
        self._square = square
        self._may_stop = may_stop
        self._may_skip = may_skip
        self._bends: dict[TwoNeighbours, IntVar] = {}
        self._exclusions: dict[int, Constraint] = {}
        """For each neighbour: its edge and the bends without that edge exclude one another."""

    def between(self, a: int, c: int) -> IntVar:
        """The bend from one neighbour to a greater one."""
        if (a, c) not in self._bends:
            if any(a in pair or c in pair for pair in self._bends):
                self._make_all()
            else:
                self._make_one(a, c)
        return self._bends[a, c]

    def _make_all(self) -> None:
        cp, names = self._cp, self._names
        for a, c in combinations(sorted(self._edges), 2):
            if (a, c) not in self._bends:
                self._new_bend(a, c)
        stops = {}
        if self._may_stop:
            name = names[self._square]
            stops = {near: cp.new_bool_var(f"stop {names[near]}-{name}") for near in self._edges}

        for near, edge in self._edges.items():
            ways_with_it = [bend for pair, bend in self._bends.items() if near in pair]
            cp.add(sum(ways_with_it) + stops.get(near, 0) == edge)
        ways = sum(self._bends.values()) + sum(stops.values())
        cp.add(ways <= 1 if self._may_skip else ways == 1)

    def _make_one(self, a: int, c: int) -> None:
        cp, edges = self._cp, self._edges
        bend = self._new_bend(a, c)
        # Inequalities, not clauses, so that they go into the linear relaxation.
        cp.add(bend <= edges[a])
        cp.add(bend <= edges[c])
        # This one would add little there.
        cp.add_bool_or(bend, ~edges[a], ~edges[c])
        for near in edges.keys() - {a, c}:
            if near not in self._exclusions:
                self._exclusions[near] = cp.add(edges[near] + bend <= 1)
                continue
            # Widen the posted inequality: one sum is tighter than one for each bend.
            exclusion = self._exclusions[near].proto.linear
            exclusion.vars.append(bend.index)
            exclusion.coeffs.append(1)

    def _new_bend(self, a: int, c: int) -> IntVar:
        name = "-".join(self._names[square] for square in (a, self._square, c))
        self._bends[a, c] = self._cp.new_bool_var(f"bend {name}")
        return self._bends[a, c]
