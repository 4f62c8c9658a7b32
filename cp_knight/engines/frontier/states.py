"""What one step makes of the states of the frontier.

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

An optional node has one more choice, which is to take no edge at all. Its loop may then close
while nodes are still to come, and those enter FULL. To tell such a state from one that has not yet
begun, the slot WATCH stays as if it had no edge until the loop closes.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cp_knight.engines.frontier.plan import WATCH, Link, Step
from cp_knight.engines.frontier.storage import FULL, Bytes, States, merged, needs_of
from cp_knight.values.squares import Indices


class _Choice(NamedTuple):
    """A set of links that a step's node may take. It joins the paths at two slots."""

    rows: Indices
    """The states that allow it."""
    one: int
    other: int


def advanced(states: States, step: Step) -> States:
    """The states after a step, each once. The states before it are used up."""
    _enter(states.mates, step)
    after = _after_choices(states, list(_choices(states.mates, step)), step)
    after.mates[:, step.slot] = FULL
    if step.optional:
        _leave_out_the_stranded(after.mates, step)
    return merged(after)


def _enter(mates: Bytes, step: Step) -> None:
    rows = mates[:, WATCH] != FULL if step.optional else slice(None)
    for slot, mate in step.entering.items():
        mates[rows, slot] = mate


def _leave_out_the_stranded(mates: Bytes, step: Step) -> None:
    """A node with no edge, and fewer than two ahead, is as good as FULL: so such states merge."""
    for slot, ahead in step.edges_ahead.items():
        if slot in step.optional and ahead < 2:
            mates[mates[:, slot] == slot, slot] = FULL


def _choices(mates: Bytes, step: Step) -> Iterator[_Choice]:
    """Each of the step's choices, with the states that allow it."""
    # Copies, since a column is far quicker to read in one piece.
    mate_at = {slot: mates[:, slot].copy() for slot in (step.slot, *step.edges_ahead)}
    need_at = {slot: needs_of(column, slot) for slot, column in mate_at.items()}
    unfinished = _unfinished_nodes(mates, step) if step.may_close else None
    may_take = [need_at[step.slot] == number for number in (0, 1, 2)]
    if step.slot in step.optional:
        may_take[0] |= may_take[2]

    for links in step.choices:
        allowed = may_take[len(links)].copy()
        _keep_degrees(allowed, links, need_at, step)
        one, other = _joined_slots(links, step)
        if links:
            stays_open = mate_at[one] != other
            if unfinished is None:
                allowed &= stays_open
            else:
                # A loop may close only if its nodes here, three with two links and two with one,
                # are the last unfinished ones.
                finishes_the_rest = unfinished == len({one, other, step.slot})
                allowed &= stays_open | finishes_the_rest
        yield _Choice(allowed.nonzero()[0], one, other)


def _keep_degrees(
    allowed: NDArray[np.bool_], links: tuple[Link, ...], need_at: dict[int, Bytes], step: Step
) -> None:
    """Disallow the states in which a later node would get too many edges, or be left short."""
    linked = [link.slot for link in links]
    for slot, ahead in step.edges_ahead.items():
        given = linked.count(slot)
        if given > 0:
            allowed &= need_at[slot] >= given
        if given + ahead >= 2:
            continue  # Any need can be met.
        can_be_met = need_at[slot] <= given + ahead
        if slot in step.optional and given == 0:
            can_be_met |= need_at[slot] == 2
        allowed &= can_be_met


def _joined_slots(links: tuple[Link, ...], step: Step) -> tuple[int, int]:
    """Two links join their far sides through the node. One joins its far side to the node."""
    if len(links) == 2:
        return links[0].slot, links[1].slot
    if len(links) == 1:
        return links[0].slot, step.slot
    return step.slot, step.slot


def _after_choices(states: States, choices: list[_Choice], step: Step) -> States:
    """A new state for each choice and each state that allows it, all made at once."""
    rows = np.concatenate([choice.rows for choice in choices])
    lengths = np.array([len(choice.rows) for choice in choices])
    if step.entry is None:
        after = states.take(rows)
    else:
        chosen = np.arange(len(choices)).repeat(lengths)
        columns, goes_on = step.entry.applied(states.notes, rows, chosen)
        kept = goes_on.nonzero()[0]
        lengths = np.bincount(chosen.take(kept), minlength=len(choices))
        after = states.take(rows.take(kept))
        for column, values in columns.items():
            after.notes[:, column] = values.take(kept)

    ones = np.array([choice.one for choice in choices], dtype=np.int16).repeat(lengths)
    others = np.array([choice.other for choice in choices], dtype=np.int16).repeat(lengths)
    # The first choice takes no link, and so joins nothing.
    joining = slice(lengths[0], None)
    _join(after.mates[joining], ones[joining], others[joining])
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


def _unfinished_nodes(mates: Bytes, step: Step) -> Any:
    """For each state, how many nodes the loop has yet to take in. A word at a time is quicker."""
    is_unfinished = mates != FULL
    for slot in step.optional - {step.slot}:
        is_unfinished[:, slot] &= mates[:, slot] != slot
    return sum(np.bitwise_count(column) for column in is_unfinished.view(np.uint64).T)
