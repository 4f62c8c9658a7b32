"""The model: a tour is one circuit through all the squares.

Each move has a Boolean that says whether the tour makes it. `add_circuit` demands that the true
ones form a single loop, which gives every square exactly one successor. An open tour becomes a
loop through one more node, the dummy: its successor is the first square, and the last square's
successor is the dummy.
"""

from collections.abc import Iterable, Mapping
from itertools import chain

import numpy as np
from ortools.sat.python.cp_model import CpModel, IntVar

from cp_knight.values.squares import Indices

DUMMY = 0x7FFFFFFF  # No square has this number.


class Circuit:
    """A loop, or a path if not `closed`, along `moves`. `squares` has the name of each number."""

    def __init__(
        self,
        squares: Mapping[int, str],
        moves: Iterable[tuple[int, int]],
        *,
        closed: bool = True,
        may_skip: bool = False,
    ) -> None:
        self.cp = cp = CpModel()
        nodes = dict(squares)
        end_arcs = []
        if not closed:
            nodes[DUMMY] = "dummy"
            end_arcs += [(DUMMY, square) for square in squares]
            end_arcs += [(square, DUMMY) for square in squares]
        arcs = chain(moves, end_arcs)

        self.takes = {(a, b): cp.new_bool_var(f"{nodes[a]}->{nodes[b]}") for a, b in arcs}

        # A node that is its own successor is left out. Each needs an arc to itself, even one
        # fixed to false: `add_circuit` would silently ignore a square that has no moves.
        self.never = cp.new_int_var(0, 0, "never")
        self.skips = {
            node: cp.new_bool_var(f"skips {name}") if may_skip and node != DUMMY else self.never
            for node, name in nodes.items()
        }

        number = {node: place for place, node in enumerate(nodes)}
        cp.add_circuit(
            [(number[a], number[b], taken) for (a, b), taken in self.takes.items()]
            + [(number[node], number[node], skipped) for node, skipped in self.skips.items()]
        )
        if closed and (may_skip or len(nodes) < 3):
            # To the solver, there and back again is a circuit too, and so is nothing at all.
            cp.add(sum(self.skips.values()) <= len(nodes) - 3)

        self._arcs = np.array(list(self.takes))
        self._variables = np.array([taken.index for taken in self.takes.values()])

    def new_edge(self, a: int, b: int, name: str = "") -> IntVar:
        """A Boolean that is true if the loop moves between two nodes, in either direction."""
        edge = self.cp.new_bool_var(name)
        there, back = self.takes[a, b], self.takes[b, a]
        # Clauses, not a sum: they keep the directed arcs out of the linear relaxation, which
        # makes proving an optimum several times as fast.
        self.cp.add_bool_or(there, back, ~edge)
        self.cp.add_bool_or(~there, ~back)
        self.cp.add_bool_and(~there, ~back).only_enforce_if(~edge)
        return edge

    def decode(self, values: Indices) -> list[int]:
        """Follow the successors in a solution: from the dummy, or else from the least square."""
        successor = dict(self._arcs[values[self._variables] == 1].tolist())
        origin = DUMMY if DUMMY in successor else min(successor)
        listing = [] if origin == DUMMY else [origin]
        square = successor[origin]
        while square != origin:
            listing.append(square)
            square = successor[square]
        return listing
