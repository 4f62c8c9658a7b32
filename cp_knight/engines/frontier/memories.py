"""What a state has to remember of a node with a table: only what its past implies.

A sweep decides a node's edges a few at a time. A *memory* is the table of the ways that are left,
over the edges that are left. What all of those ways add is charged at once. Say that the edges p,
q, r and s are decided in that order, and that the ways qr and qs are banned:

    way     pq  pr  ps  rs        p taken:      charge 1, and remember  q: 0, r: 2, s: 0
    adds    1   3   1   0         p not taken:  charge 0, and remember  rs: 0

A state of the second kind that takes q has no way left, and is dropped. Two pasts that leave the
same table are the same memory, whichever edges they took, so their states can merge.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from cp_knight.engines.frontier.graph import Way, Ways
from cp_knight.values.squares import Indices

Amounts = tuple[int, ...]
"""One for each of the node's totals."""
Memory = frozenset[tuple[Way, Amounts]]
DROPPED = -1


class Transitions(NamedTuple):
    """By the edges that are taken, and then by the number of the memory before."""

    memories: Indices
    """The number of the memory after, or DROPPED."""
    charges: dict[int, Indices]
    """For each total that gets any."""


class Memories:
    """Those that a node can have, as its edges are decided. They are numbered from 0."""

    def __init__(self, ways: Ways) -> None:
        self._totals = sorted({number for effect in ways.values() for number in effect})
        table = [
            (way, tuple(effect.get(number, 0) for number in self._totals))
            for way, effect in ways.items()
        ]
        self._memories: list[Memory] = [frozenset(table)]

    @property
    def room(self) -> dict[int, int]:
        """The most that the node can still add to each of its totals."""
        rows = [amounts for memory in self._memories for _, amounts in memory]
        return dict(zip(self._totals, _by_total(max, rows), strict=False))

    def decide(self, edges: Way, options: list[Way]) -> Transitions:
        """Go on to the memories after some edges, of which each option takes a few."""
        shape = (len(options), len(self._memories))
        after = np.full(shape, DROPPED)
        charges = np.zeros((*shape, len(self._totals)), dtype=np.int64)
        numbers: dict[Memory, int] = {}
        for column, memory in enumerate(self._memories):
            for row, taken in enumerate(options):
                left = [(way - edges, amounts) for way, amounts in memory if way & edges == taken]
                if not left:
                    continue
                charge = _by_total(min, [amounts for _, amounts in left])
                rest = frozenset((way, _less(amounts, charge)) for way, amounts in left)
                after[row, column] = numbers.setdefault(rest, len(numbers))
                charges[row, column] = charge
        self._memories = list(numbers)

        by_total = {number: charges[..., place] for place, number in enumerate(self._totals)}
        return Transitions(after, {number: each for number, each in by_total.items() if each.any()})


def _by_total(extreme: Callable[[Iterable[int]], int], rows: list[Amounts]) -> Amounts:
    return tuple(map(extreme, zip(*rows, strict=True)))


def _less(amounts: Amounts, charge: Amounts) -> Amounts:
    return tuple(amount - charged for amount, charged in zip(amounts, charge, strict=True))
