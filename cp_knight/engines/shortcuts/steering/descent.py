"""One tour, changed again and again so that it comes nearer to keeping the pins and the order.

A tour's distance is the number of steps by which it misses them. If e4 is pinned to step 30 and
is visited at step 42, that counts 12. If a1 must come before h8 and comes 5 steps after, that
counts 5 more. At distance 0 the tour is there.
"""

import math

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts.steering.changes import NO_CHANGE, Changes
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

# If some change brings the tour nearer, the best is made 90% of the time, and else one goes uphill.
# If none does, 50% go uphill and 50% sideways. One random number from 0 to 1 decides.
DOWNHILL_BELOW = 0.9
UPHILL_ABOVE = 0.5
GENTLEST_UPHILL_CHANGES = 30
DRAWS_FOR_A_LONG_REVERSAL = 4


class Descent:
    """A tour of the `relaxed` problem, on its way to keeping the `wanted` one."""

    def __init__(
        self, tour: Tour, relaxed: CompiledProblem, wanted: CompiledProblem, context: Context
    ) -> None:
        self.relaxed = relaxed
        self.wanted = wanted
        self.context = context
        self.chance = context.chance
        self.pins = _ends_of_runs(wanted)
        self.marks = [square for _, square in self.pins]
        """The squares whose steps matter."""
        for pair in wanted.order:
            self.marks += pair

        # A closed tour is stored with its first pinned square at place 0, which no change moves.
        # So place p is step p + step_of_front, wrapping round.
        self.step_of_front = 1
        if wanted.closed and self.pins:
            self.step_of_front, _ = self.pins[0]
        self.listing = self._turned_to_suit(tour).rotated(self.step_of_front - 1).indices

        self.nearest = math.inf
        """The least distance so far."""
        self.improvements = 0
        """How often that has fallen."""

    def step(self) -> Tour | None:
        """Make one change; or return the tour, if it is there."""
        changes = Changes(self.listing, self.relaxed, self.marks, self.context)
        distances = self._distances(changes)
        if distances[NO_CHANGE] == 0:
            return self._as_tour(self.listing)
        self._note_distance(int(distances[NO_CHANGE]))
        self.listing = changes.made(self._choose(changes, distances))
        return None

    def _turned_to_suit(self, tour: Tour) -> Tour:
        """The first tour, begun at the square or the end that suits the first pin."""
        if self.wanted.closed:
            return next(self.wanted.both_ways(tour))
        if self.pins and self.relaxed.free_ends == 2:
            # No small change alters the colour of the odd steps, so that must be right already.
            step, square = self.pins[0]
            if tour.steps[square] % 2 != step % 2:
                return tour.backwards()
        return tour

    def _as_tour(self, listing: Indices) -> Tour:
        from_step_1 = np.roll(listing, self.step_of_front - 1)
        return Tour(self.wanted.board, from_step_1, self.wanted.closed)

    def _note_distance(self, distance: int) -> None:
        if distance < self.nearest:
            self.nearest = distance
            self.improvements += 1

    def _distances(self, changes: Changes) -> Indices:
        """For each change, the distance of the tour that it would make."""

        def steps_of(square: int) -> Indices:
            return (changes.places_of(square) + self.step_of_front - 1) % len(self.listing) + 1

        distances = np.zeros(len(changes), dtype=np.int64)
        for step, square in self.pins:
            distances += np.abs(steps_of(square) - step)
        for earlier, later in self.wanted.order:
            distances += np.maximum(steps_of(earlier) - steps_of(later), 0)
        return distances

    def _choose(self, changes: Changes, distances: Indices) -> int:
        """The best change; failing that, or now and then, one that opens up new chances."""
        now = distances[NO_CHANGE]
        least = distances.min()
        luck = self.chance.random()
        goes_downhill = least < now and luck < DOWNHILL_BELOW
        if least == 0 or goes_downhill:
            return self._any_of(np.flatnonzero(distances == least))
        uphill = np.flatnonzero(distances > now)
        if uphill.size and luck > UPHILL_ABOVE:
            gentlest_first = uphill[np.argsort(distances[uphill], kind="stable")]
            return self._any_of(gentlest_first[:GENTLEST_UPHILL_CHANGES])
        return self._sideways(changes, distances)

    def _sideways(self, changes: Changes, distances: Indices) -> int:
        """A reversal that leaves the distance as it is. Most are short, so prefer a long one."""
        reversals = changes.reversals
        level = np.flatnonzero(distances[: len(reversals)] == distances[NO_CHANGE])
        drawn = [self._any_of(level) for _ in range(DRAWS_FOR_A_LONG_REVERSAL)]
        return max(drawn, key=reversals.length_of)

    def _any_of(self, options: Indices) -> int:
        return int(options[self.chance.randrange(len(options))])


def _ends_of_runs(compiled: CompiledProblem) -> list[tuple[int, int]]:
    """The pins, less those between two others: used moves hold a run of pins together."""
    pinned = compiled.square_at_step
    return [
        (step, square)
        for step, square in compiled.pins
        if step - 1 not in pinned or step + 1 not in pinned
    ]
