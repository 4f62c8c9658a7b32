"""A window: a small circuit problem on a few squares of a large board.

Inside the window every move is free again. Each stretch of a loop that runs outside it becomes one
node, with moves to the two squares at which it leaves and returns. A circuit through all of that is
one loop in place of those that passed through the window.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from ortools.sat.python.cp_model import IntVar

from cp_knight.engines.cp_sat.circuit import Circuit
from cp_knight.values.squares import Indices


@dataclass(frozen=True)
class Stretch:
    """A part of a loop that stays as it is: it `leaves` the window, and later `returns`."""

    leaves: int
    between: Indices
    returns: int


def stretches_of(
    loop: Indices, places: list[int], is_locked: Callable[[int, int], bool]
) -> Iterator[Stretch]:
    """The stretches between some places of a loop, in order. A locked move is an empty one."""
    for here, there in pairwise([*places, places[0]]):
        if here < there:
            between = loop[here + 1 : there]
        else:
            between = np.concatenate([loop[here + 1 :], loop[:there]])
        leaves, returns = int(loop[here]), int(loop[there])
        if between.size or is_locked(leaves, returns):
            yield Stretch(leaves, between, returns)


def moves_among(squares: list[int], table: Indices) -> list[tuple[int, int]]:
    """Each move from one of the squares to another."""
    inside = set(squares)
    landings = table[:, squares].T.tolist()
    return [(a, b) for a, near in zip(squares, landings, strict=True) for b in near if b in inside]


class Window:
    """One loop through `squares`, along `moves`, that takes in every stretch either way round."""

    def __init__(
        self,
        squares: list[int],
        moves: list[tuple[int, int]],
        stretches: Iterable[Stretch],
        may_skip: bool = False,
    ) -> None:
        self.stretches = dict(enumerate(stretches, start=max(squares) + 1))
        """By the number of each one's node."""
        arcs = list(moves)
        for node, stretch in self.stretches.items():
            for square in (stretch.leaves, stretch.returns):
                arcs += [(square, node), (node, square)]
        nodes = dict.fromkeys([*squares, *self.stretches], "")
        self.circuit = Circuit(nodes, arcs, may_skip=may_skip)
        self.cp = self.circuit.cp

        takes = self.circuit.takes
        for node, stretch in self.stretches.items():
            self.cp.add_exactly_one(self.forwards(node), self.backwards(node))
            self.cp.add_exactly_one(self.forwards(node), takes[stretch.returns, node])
            self.cp.add_exactly_one(self.backwards(node), takes[node, stretch.returns])

    def forwards(self, node: int) -> IntVar:
        """True if a stretch runs the way that it did."""
        return self.circuit.takes[self.stretches[node].leaves, node]

    def backwards(self, node: int) -> IntVar:
        """True if it runs the other way."""
        return self.circuit.takes[node, self.stretches[node].leaves]

    def loop_in(self, values: Indices) -> Indices:
        """The whole loop in a solution, with each stretch spelled out."""
        pieces = []
        for node in self.circuit.decode(values):
            if node not in self.stretches:
                pieces.append(np.array([node], dtype=np.int32))
            elif values[self.forwards(node).index]:
                pieces.append(self.stretches[node].between)
            else:
                pieces.append(self.stretches[node].between[::-1])
        return np.concatenate(pieces)
