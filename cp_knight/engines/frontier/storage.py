"""Many states at once, as rows of NumPy arrays, and the merging of those that are equal."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cp_knight.engines.frontier.graph import CENSUS
from cp_knight.engines.frontier.plan import MOST_SLOTS, WATCH, Plan
from cp_knight.values.squares import Indices, Mask

FULL = MOST_SLOTS
BYTES_IN_A_WORD = 8
SAFE_IN_64_BITS = 2**62
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)

Bytes = NDArray[np.uint8]


class States(NamedTuple):
    """For each state a row of `mates`, a row of `notes`, and the number of ways to reach it.

    Rows are whole words, to be hashed and compared as such. Without rules, notes have no columns.
    """

    mates: Bytes
    notes: NDArray[Any]
    counts: NDArray[Any]

    @classmethod
    def at_first(cls, plan: Plan, count: float) -> Self:
        """The empty frontier."""
        mates = _one_row(plan.slots, np.dtype(np.uint8), FULL)
        if plan.graph.optional:
            mates[0, WATCH] = WATCH
        notes = _one_row(plan.ledger.width, _type_for(plan.ledger.largest), 0)
        return cls(mates, notes, np.array([count]))

    @classmethod
    def together(cls, parts: Iterable[Self]) -> Self:
        """Several sets as one."""
        mates, notes, counts = zip(*parts, strict=True)
        return cls(np.concatenate(mates), np.concatenate(notes), np.concatenate(counts))

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.counts)

    def take(self, rows: Indices) -> Self:
        """A copy of those rows."""
        return type(self)(_rows(self.mates, rows), _rows(self.notes, rows), self.counts.take(rows))

    def between(self, first: int, last: int) -> Self:
        """A view of the rows from `first` up to `last`."""
        return type(self)(*(array[first:last] for array in self))

    def needs(self) -> Bytes:
        """For each state and slot, how many more edges the node needs."""
        return needs_of(self.mates, np.arange(self.mates.shape[1], dtype=np.uint8))

    def have_closed(self) -> Mask:
        """Whether each state is of a whole loop. Without optional nodes, that shows at the end."""
        closed: Mask = self.mates[:, WATCH] == FULL
        return closed

    def census(self, plan: Plan) -> Counter[int]:
        """After the last step: the loops by their value, which is 0 if there is no census."""
        _, notes, counts = self.take(self.have_closed().nonzero()[0])
        total = plan.graph.totals.get(CENSUS)
        start = total.start if total else 0
        column = plan.ledger.census_column
        loops = Counter[int]()
        for row, count in enumerate(counts.tolist()):
            added = 0 if column is None else int(notes[row, column])
            loops[start + added] += count
        return loops


def needs_of(mates: Bytes, slots: Bytes | int) -> Bytes:
    """A node needs one edge unless it is FULL, and a second if it is its own mate."""
    first = (mates != FULL).view(np.uint8)
    second = (mates == slots).view(np.uint8)
    needs: Bytes = first + second
    return needs


def hashes(*tables: NDArray[Any]) -> NDArray[np.uint64]:
    """A number for each row of tables that stand side by side. Its high bits are well mixed."""
    mixed = np.zeros(len(tables[0]), dtype=np.uint64)
    for word in _words(*tables):
        mixed ^= word
        mixed *= GOLDEN_RATIO
        mixed ^= mixed >> np.uint64(32)
    mixed *= GOLDEN_RATIO
    return mixed


def merged(states: States) -> States:
    """Equal states as one. If a clash of hashes keeps two apart, the total is still right."""
    if not states.size:
        return states
    mates, notes, counts = states.take(_rows_by_hash(states))
    differs_from_previous = np.zeros(states.size, dtype=bool)
    differs_from_previous[0] = True
    for word in _words(mates, notes):
        differs_from_previous[1:] |= word[1:] != word[:-1]
    firsts = differs_from_previous.nonzero()[0]
    # NumPy's integers overflow in silence, so Python's take over in good time.
    if counts.dtype == np.int64 and counts.sum(dtype=float) > SAFE_IN_64_BITS:
        counts = counts.astype(object)
    return States(_rows(mates, firsts), _rows(notes, firsts), np.add.reduceat(counts, firsts))


def _rows(table: NDArray[Any], rows: Indices) -> NDArray[Any]:
    """NumPy's `take` visits each row, even of a table with no columns."""
    if not table.shape[1]:
        return np.empty((len(rows), 0), dtype=table.dtype)
    return table.take(rows, axis=0)


def _rows_by_hash(states: States) -> Indices:
    """The rows in the order of their hashes, which brings equal states together."""
    # With the row number in its low bits, a plain sort does the work of the much slower argsort.
    row_bits = np.uint64(2 ** states.size.bit_length() - 1)
    keys = hashes(states.mates, states.notes) & ~row_bits
    keys |= np.arange(states.size, dtype=np.uint64)
    keys.sort()
    return (keys & row_bits).view(np.int64)


def _type_for(largest: int) -> np.dtype[Any]:
    """The smallest that will do. Of 64 bits it is signed, or NumPy's sums with it are floats."""
    if largest >= 2**32:
        return np.dtype(np.int64)
    return np.min_scalar_type(largest)


def _one_row(columns: int, kind: np.dtype[Any], value: int) -> NDArray[Any]:
    in_a_word = BYTES_IN_A_WORD // kind.itemsize
    return np.full((1, math.ceil(columns / in_a_word) * in_a_word), value, dtype=kind)


def _words(*tables: NDArray[Any]) -> Iterator[NDArray[np.uint64]]:
    """Their columns, eight bytes at a time."""
    for table in tables:
        if table.shape[1]:
            yield from table.view(np.uint64).T
