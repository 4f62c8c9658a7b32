"""Many states of the frontier at once, and what one step makes of them.

A state has a byte for each slot: FULL if the node there has both its edges, the slot itself if it
has none, and else the slot of its mate, which is the other end of its path. Free slots are FULL.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cp_knight.engines.frontier.steps import Step
from cp_knight.values.squares import Indices

FULL = 255
WORD = 8
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)

Bytes = NDArray[np.uint8]


class States(NamedTuple):
    """A row of `mates` for each state, and the number of ways to reach it."""

    mates: Bytes
    counts: NDArray[Any]

    @classmethod
    def at_first(cls, slots: int, count: float) -> Self:
        """The empty frontier. Rows are whole words, to be hashed and compared as such."""
        width = math.ceil(slots / WORD) * WORD
        return cls(np.full((1, width), FULL, dtype=np.uint8), np.array([count]))

    @classmethod
    def together(cls, parts: Iterable[Self]) -> Self:
        """Several sets as one."""
        mates, counts = zip(*parts, strict=True)
        return cls(np.concatenate(mates), np.concatenate(counts))

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.counts)

    def take(self, rows: Indices) -> Self:
        """A copy of those rows."""
        return type(self)(self.mates.take(rows, axis=0), self.counts.take(rows))

    def needs(self) -> Bytes:
        """For each state and slot, how many more edges the node needs."""
        return _needs(self.mates, np.arange(self.mates.shape[1], dtype=np.uint8))


def _needs(mates: Bytes, slots: Bytes | int) -> Bytes:
    needs: Bytes = (mates != FULL).view(np.uint8) + (mates == slots).view(np.uint8)
    return needs


def advanced(states: States, step: Step) -> States:
    """The states after a step, each once. The states before it are used up."""
    for slot, mate in step.entering.items():
        states.mates[:, slot] = mate
    rows, *details = zip(*_options(states.mates, step), strict=True)
    lengths = [len(part) for part in rows]
    after = states.take(np.concatenate(rows))
    ones, others, signs = (np.array(detail, dtype=np.int16) for detail in details)
    # The first option takes no edge.
    _join(after.mates[lengths[0] :], *(ends[1:].repeat(lengths[1:]) for ends in (ones, others)))
    after.mates[:, step.slot] = FULL
    if signs.min() < 0:
        after.counts[signs.repeat(lengths) < 0] *= -1
    return _merged(after)


def _options(mates: Bytes, step: Step) -> Iterator[tuple[Indices, int, int, int]]:
    """For each set of links: the states that can take it, the two slots it joins, and its sign."""
    columns = {slot: mates[:, slot].copy() for slot in (step.slot, *step.edges_ahead)}
    needs = {slot: _needs(column, slot) for slot, column in columns.items()}
    unfinished = _sum_rows(mates != FULL) if step.may_close else 0
    for number in range(3):
        ready = needs[step.slot] == number
        for links in combinations(step.links, number):
            slots, fits = [link.slot for link in links], ready.copy()
            for slot, ahead in step.edges_ahead.items():
                if taken := slots.count(slot):
                    fits &= needs[slot] >= taken
                if taken + ahead < 2:
                    fits &= needs[slot] <= taken + ahead
            # Two links join their far ends through the node. One joins its far end to the node.
            one, other, *_ = *slots, step.slot, step.slot
            if links:
                closes_all = unfinished == len({one, other, step.slot})
                fits &= (columns[one] != other) | closes_all
            yield fits.nonzero()[0], one, other, math.prod(link.sign for link in links)


def _sum_rows(flags: NDArray[np.bool_]) -> Any:
    return sum(np.bitwise_count(word) for word in flags.view(np.uint64).T)


def _join(mates: Bytes, one: Indices, other: Indices) -> None:
    """In each row, join the paths at two slots: their far ends become mates."""
    cells, starts = mates.reshape(-1), np.arange(0, mates.size, mates.shape[1])
    at_one, at_other = starts + one, starts + other
    far_one, far_other = cells[at_one], cells[at_other]
    # A node with no edge is its own far end, so it is FULL only for a moment.
    cells[at_one] = cells[at_other] = FULL
    cells[starts + far_one], cells[starts + far_other] = far_other, far_one
    mates[far_one == other] = FULL


def hashes(rows: Bytes) -> NDArray[np.uint64]:
    """A number for each row. Its high bits are the well-mixed ones."""
    mixed = np.zeros(len(rows), dtype=np.uint64)
    for word in rows.view(np.uint64).T:
        mixed ^= word
        mixed *= GOLDEN_RATIO
        mixed ^= mixed >> np.uint64(32)
    mixed *= GOLDEN_RATIO
    return mixed


def _merged(states: States) -> States:
    """Equal states as one. If a clash of hashes keeps two apart, the total is still right."""
    if not states.size:
        return states
    # With the row number in its low bits, a plain sort does the work of the much slower argsort.
    row_bits = np.uint64(2 ** states.size.bit_length() - 1)
    keys = hashes(states.mates) & ~row_bits | np.arange(states.size, dtype=np.uint64)
    keys.sort()
    mates, counts = states.take((keys & row_bits).view(np.int64))
    differs = np.zeros(states.size, dtype=bool)
    differs[0] = True
    for word in mates.view(np.uint64).T:
        differs[1:] |= word[1:] != word[:-1]
    # NumPy's integers overflow in silence, so Python's take over in good time.
    if counts.dtype == np.int64 and np.abs(counts).sum(dtype=float) > 2**62:
        counts = counts.astype(object)
    firsts = differs.nonzero()[0]
    return States(mates.take(firsts, axis=0), np.add.reduceat(counts, firsts))
