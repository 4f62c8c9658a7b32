"""Many states of the frontier at once, and what one step makes of them.

A state has a byte for each slot, which tells how the paths so far meet the node there:

    the slot itself    it has no edge, and needs two
    another slot       it ends a path, and needs one; its mate, the other end, is in that slot
    FULL               it has both its edges; or the slot is free

Say that a path runs from slot 1 to slot 3, and that it is the turn of the node in slot 0, which
has links to slots 1, 3 and 4. It needs two edges, so it has three choices:

    slot             0     1     2     3     4
    before           0     3     FULL  1     4
    take 1 and 4     FULL  FULL  FULL  4     3       the path now runs from 3 to 4
    take 3 and 4     FULL  4     FULL  FULL  1       the path now runs from 1 to 4
    take 1 and 3     dropped: the path would close into a loop without the node in slot 4

Each new state inherits the count of the old one, and equal states then merge. A choice is also
dropped if it leaves a node in need of more edges than lie ahead. The loop that takes in every node
leaves all slots FULL, and the count of that state after the last step is the answer.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cp_knight.engines.frontier.plan import MOST_SLOTS, Link, Step
from cp_knight.values.squares import Indices

FULL = MOST_SLOTS
BYTES_IN_A_WORD = 8
SAFE_IN_64_BITS = 2**62
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)

Bytes = NDArray[np.uint8]


class States(NamedTuple):
    """A row of `mates` for each state, and the number of ways to reach it."""

    mates: Bytes
    counts: NDArray[Any]

    @classmethod
    def at_first(cls, slots: int, count: float) -> Self:
        """The empty frontier. Rows are whole words, to be hashed and compared as such."""
        width = math.ceil(slots / BYTES_IN_A_WORD) * BYTES_IN_A_WORD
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


class _Choice(NamedTuple):
    """A set of links that a step's node may take. It joins the paths at two slots."""

    rows: Indices
    """The states that allow it."""
    one: int
    other: int
    sign: int


def advanced(states: States, step: Step) -> States:
    """The states after a step, each once. The states before it are used up."""
    for slot, mate in step.entering.items():
        states.mates[:, slot] = mate
    choices = list(_choices(states.mates, step))
    after = _after_choices(states, choices)
    after.mates[:, step.slot] = FULL
    return _merged(after)


def _choices(mates: Bytes, step: Step) -> Iterator[_Choice]:
    """Every set of at most two links, the empty one first."""
    # Copies, since a column is far quicker to read in one piece.
    mate_at = {slot: mates[:, slot].copy() for slot in (step.slot, *step.edges_ahead)}
    need_at = {slot: _needs(column, slot) for slot, column in mate_at.items()}
    unfinished = _unfinished_nodes(mates) if step.may_close else None
    for need in (0, 1, 2):
        has_that_need = need_at[step.slot] == need
        for links in combinations(step.links, need):
            allowed = has_that_need.copy()
            _keep_degrees(allowed, links, need_at, step)
            one, other = _joined_slots(links, step)
            if links:
                stays_open = mate_at[one] != other
                if unfinished is None:
                    allowed &= stays_open
                else:
                    # A loop may close only if its nodes here, three with two links and two with
                    # one, are the last unfinished ones.
                    finishes_the_rest = unfinished == len({one, other, step.slot})
                    allowed &= stays_open | finishes_the_rest
            sign = math.prod(link.sign for link in links)
            yield _Choice(allowed.nonzero()[0], one, other, sign)


def _keep_degrees(
    allowed: NDArray[np.bool_], links: tuple[Link, ...], need_at: dict[int, Bytes], step: Step
) -> None:
    """Disallow the states in which a later node would get too many edges, or be left short."""
    linked = [link.slot for link in links]
    for slot, ahead in step.edges_ahead.items():
        given = linked.count(slot)
        if given > 0:
            allowed &= need_at[slot] >= given
        if given + ahead < 2:  # Otherwise any need can be met.
            allowed &= need_at[slot] <= given + ahead


def _joined_slots(links: tuple[Link, ...], step: Step) -> tuple[int, int]:
    """Two links join their far sides through the node. One joins its far side to the node."""
    if len(links) == 2:
        return links[0].slot, links[1].slot
    if len(links) == 1:
        return links[0].slot, step.slot
    return step.slot, step.slot


def _after_choices(states: States, choices: list[_Choice]) -> States:
    """A new state for each choice and each state that allows it, all made at once."""
    after = states.take(np.concatenate([choice.rows for choice in choices]))
    lengths = [len(choice.rows) for choice in choices]

    def for_each_row(values: list[int]) -> NDArray[np.int16]:
        return np.array(values, dtype=np.int16).repeat(lengths)

    ones = for_each_row([choice.one for choice in choices])
    others = for_each_row([choice.other for choice in choices])
    # The first choice takes no link, and so joins nothing.
    joining = slice(lengths[0], None)
    _join(after.mates[joining], ones[joining], others[joining])
    signs = [choice.sign for choice in choices]
    if -1 in signs:
        after.counts[for_each_row(signs) < 0] *= -1
    return after


def _join(mates: Bytes, one: NDArray[np.int16], other: NDArray[np.int16]) -> None:
    """In each row, join the paths at two slots: their far ends become mates."""
    cells = mates.reshape(-1)
    row_starts = np.arange(0, mates.size, mates.shape[1])
    at_one = row_starts + one
    at_other = row_starts + other
    far_one = cells[at_one]
    far_other = cells[at_other]
    # Mark both FULL, then pair the far ends. A node that had no edge is its own far end, so the
    # pairing overwrites its FULL.
    cells[at_one] = FULL
    cells[at_other] = FULL
    cells[row_starts + far_one] = far_other
    cells[row_starts + far_other] = far_one
    # `_choices` lets a loop close only if it is the whole tour.
    has_closed = far_one == other
    mates[has_closed] = FULL


def _needs(mates: Bytes, slots: Bytes | int) -> Bytes:
    """A node needs one edge unless it is FULL, and a second if it is its own mate."""
    first = (mates != FULL).view(np.uint8)
    second = (mates == slots).view(np.uint8)
    needs: Bytes = first + second
    return needs


def _unfinished_nodes(mates: Bytes) -> Any:
    """For each state, how many slots are not FULL. Counting them a word at a time is quicker."""
    words = (mates != FULL).view(np.uint64)
    return sum(np.bitwise_count(column) for column in words.T)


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
    mates, counts = states.take(_rows_by_hash(states))
    differs_from_previous = np.zeros(states.size, dtype=bool)
    differs_from_previous[0] = True
    for word in mates.view(np.uint64).T:
        differs_from_previous[1:] |= word[1:] != word[:-1]
    firsts = differs_from_previous.nonzero()[0]
    # NumPy's integers overflow in silence, so Python's take over in good time.
    if counts.dtype == np.int64 and np.abs(counts).sum(dtype=float) > SAFE_IN_64_BITS:
        counts = counts.astype(object)
    return States(mates.take(firsts, axis=0), np.add.reduceat(counts, firsts))


def _rows_by_hash(states: States) -> Indices:
    """The rows in the order of their hashes, which brings equal states together."""
    # With the row number in its low bits, a plain sort does the work of the much slower argsort.
    row_bits = np.uint64(2 ** states.size.bit_length() - 1)
    keys = hashes(states.mates) & ~row_bits
    keys |= np.arange(states.size, dtype=np.uint64)
    keys.sort()
    return (keys & row_bits).view(np.int64)
