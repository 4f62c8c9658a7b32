"""A state's notes, and what one step makes of them.

Beside its mates, a state has a column for each node's memory and for each running total that is
open. Say that a total must end at 3 or more, and that after this step at most 2 can still be added:

    total   0           1, 2        3, 4...
    state   is dropped  goes on     goes on with 3: all such states are alike from here on

A total of which nothing more can come is closed, and its column is 0 again for another to use.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from cp_knight.engines.frontier.graph import Total
from cp_knight.values.squares import Indices, Mask

BEYOND = 2**63 - 1
# In place of a memory, for a node that has no way left.
DROPPED = -1


class Update(NamedTuple):
    """What a step does at one node. The tables go by the step's choice, and then by memory."""

    column: int
    memories: Indices
    charges: dict[int, Indices]
    """By the column of the total."""


class Check(NamedTuple):
    """A total that a step has changed, or for which it has left less `room` to grow."""

    column: int
    total: Total
    room: int

    def applied(self, values: Indices) -> tuple[Indices, Mask | bool]:
        """The values to go on with, and whether each can still end well."""
        if self.total.allowed is None:
            return values, True
        if self.total.modulus:
            values = values % self.total.modulus
            if self.room:
                return values, True
        lows, highs = self._bounds()
        # The first interval that is not already behind.
        interval = highs.searchsorted(values)
        low, high = lows[interval], highs[interval]
        can_end_well = low - self.room <= values
        if not self.room:
            return np.zeros_like(values), can_end_well
        must_end_well = (low <= values) & (values <= high - self.room)
        return np.where(must_end_well, low, values), can_end_well

    def _bounds(self) -> tuple[Indices, Indices]:
        """Of what may be added, with a last interval that nothing reaches."""
        intervals = [(max(low, 0), min(high, BEYOND)) for low, high in self.total.to_add]
        reachable = [(low, high) for low, high in intervals if low <= high]
        lows, highs = np.array([*reachable, (BEYOND, BEYOND)]).T
        return lows, highs


class Entry(NamedTuple):
    """All that one step does to the notes."""

    updates: list[Update]
    checks: list[Check]

    @property
    def columns(self) -> list[int]:
        """Those that it changes."""
        return [update.column for update in self.updates] + [check.column for check in self.checks]

    def applied(
        self, notes: np.ndarray, rows: Indices, choices: Indices
    ) -> tuple[dict[int, Indices], Mask]:
        """For states that each make a choice: the new columns, and which states go on."""
        columns: dict[int, Indices] = {}
        goes_on = np.ones(len(rows), dtype=bool)
        added = defaultdict[int, Indices | int](int)
        for update in self.updates:
            cases = choices * update.memories.shape[1] + notes[:, update.column].take(rows)
            columns[update.column] = update.memories.take(cases)
            goes_on &= columns[update.column] != DROPPED
            for column, charges in update.charges.items():
                added[column] = added[column] + charges.take(cases)
        for check in self.checks:
            values = notes[:, check.column].take(rows).astype(np.int64) + added[check.column]
            columns[check.column], can_end_well = check.applied(values)
            goes_on &= can_end_well
        return columns, goes_on
