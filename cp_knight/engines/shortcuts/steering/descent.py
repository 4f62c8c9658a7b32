"""One tour, changed again and again so that it comes nearer to keeping the rules."""

import math

import numpy as np

from cp_knight.checker import violations
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts.steering.changes import Changes
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour


class Descent:
    """A tour of the `relaxed` problem, on its way to keeping the `wanted` one.

    A loop is held with one square, which never moves, in front: that is step `first_step`.
    """

    def __init__(
        self, tour: Tour, relaxed: CompiledProblem, wanted: CompiledProblem, context: Context
    ) -> None:
        self.relaxed, self.wanted, self.random = relaxed, wanted, context.chance
        self.listing, self.first_step = tour.indices, 1
        # Steps pinned in a row are held together by used moves, so their two ends speak for them.
        pinned = wanted.square_at_step
        self.pins = [(k, at) for k, at in wanted.pins if k - 1 not in pinned or k + 1 not in pinned]
        self.marks = [at for _, at in self.pins] + [at for pair in wanted.order for at in pair]
        if wanted.closed and self.marks:
            later = {later for _, later in wanted.order}
            earliest = [(1, square) for square, _ in wanted.order if square not in later]
            self.first_step, front = (self.pins or earliest)[0]
            self.listing = np.roll(self.listing, -int(np.argmax(self.listing == front)))
        elif self.pins and relaxed.free_ends == 2:
            # No small change alters the colour of the odd steps, so begin at the end that suits.
            step, square = self.pins[0]
            self.listing = self.listing[:: -1 if (tour.steps[square] - step) % 2 else 1]
        self.nearest = (math.inf, math.inf)
        """The least distance from the facts so far, and then the fewest violations."""

    def tour(self, listing: Indices) -> Tour:
        """A listing as a tour."""
        return Tour(self.wanted.board, np.roll(listing, self.first_step - 1), self.wanted.closed)

    def step(self) -> Tour | None:
        """Make one change; or return the tour, if it is there."""
        changes = Changes(self.listing, self.relaxed, self.marks)
        distances = self._distances(changes)
        if distances[0]:
            self.nearest = min(self.nearest, (float(distances[0]), math.inf))
            self.listing = changes.made(self._towards_facts(changes, distances))
            return None
        # With the facts kept, wander, and keep each change that adds no violation.
        listing = self.listing
        if self.nearest[0] == 0 and self.nearest[1] < math.inf:
            listing = changes.made(self._sideways(changes, distances))
            if self.wanted.closed and not self.marks and self.random.random() < 0.2:
                listing = np.roll(listing, self.random.randrange(len(listing)))
        count = sum(1 for _ in violations(self.tour(listing), self.wanted.beyond_facts))
        if (0, count) <= self.nearest:
            self.listing, self.nearest = listing, (0, count)
        return None if count else self.tour(listing)

    def _distances(self, changes: Changes) -> Indices:
        """For each change, by how many steps the pins and the order would then be missed."""

        def steps_of(square: int) -> Indices:
            return (changes.places_of(square) + self.first_step - 1) % len(self.listing) + 1

        distances = np.zeros(len(changes), dtype=np.int64)
        for step, square in self.pins:
            distances += np.abs(steps_of(square) - step)
        for earlier, later in self.wanted.order:
            distances += np.maximum(steps_of(earlier) - steps_of(later), 0)
        return distances

    def _towards_facts(self, changes: Changes, distances: Indices) -> int:
        """The best change; failing that, or now and then, one that opens up new chances."""
        least, luck = distances.min(), self.random.random()
        if least == 0 or (least < distances[0] and luck < 0.9):
            return self._any_of(np.flatnonzero(distances == least))
        moving = np.flatnonzero(distances > distances[0])
        if moving.size and luck > 0.5:
            return self._any_of(moving[np.argsort(distances[moving], kind="stable")[:30]])
        return self._sideways(changes, distances)

    def _sideways(self, changes: Changes, distances: Indices) -> int:
        """A reversal that leaves the facts as they are. Most are short, so prefer a long one."""
        a, b = changes.reversals
        options = np.flatnonzero(distances[: len(a)] == distances[0])
        return max((self._any_of(options) for _ in range(4)), key=lambda one: b[one] - a[one])

    def _any_of(self, options: Indices) -> int:
        return int(options[self.random.randrange(len(options))])
