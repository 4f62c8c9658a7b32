"""If places a and b of a tour are a move apart, and a+1 and b+1 too, a+1...b can be reversed."""

import math

import numpy as np

from cp_knight.checker import violations
from cp_knight.compiled import CompiledProblem
from cp_knight.values.board import NOWHERE
from cp_knight.values.budget import Budget
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour


class Steering:
    """A tour of the `relaxed` problem, on its way to keeping the `wanted` one.

    Places count from 0. A loop is held so that its anchor, which never moves, is at place 0.
    """

    def __init__(
        self, tour: Tour, relaxed: CompiledProblem, wanted: CompiledProblem, budget: Budget
    ) -> None:
        self.relaxed, self.wanted, self.random = relaxed, wanted, budget.random
        self.listing, self.length = tour.indices.copy(), len(tour)
        self.used = np.array(relaxed.used, dtype=np.int32).reshape(-1, 2)
        # Steps pinned in a row are held together by used moves, so their two ends speak for them.
        pinned = wanted.square_at_step
        self.pins = [(k, at) for k, at in wanted.pins if k - 1 not in pinned or k + 1 not in pinned]
        self.first_step = 1
        if wanted.closed and (self.pins or wanted.order):
            later = {later for _, later in wanted.order}
            earliest = [(1, square) for square, _ in wanted.order if square not in later]
            self.first_step, anchor = (self.pins or earliest)[0]
            self.listing = np.roll(self.listing, -int(np.argmax(self.listing == anchor)))
        self.violations = math.inf
        self.nearest = (math.inf, math.inf)
        """The least distance from the facts so far, and then the fewest violations."""

    @property
    def tour(self) -> Tour:
        """The tour as it stands."""
        return Tour(
            self.wanted.board, np.roll(self.listing, self.first_step - 1), self.wanted.closed
        )

    def step(self) -> bool:
        """Make one reversal, unless the tour is there already. True if it is."""
        places = np.full(self.wanted.board.area + 1, NOWHERE, dtype=np.int32)
        places[self.listing] = np.arange(self.length, dtype=np.int32)
        a, b = self._reversals(places)
        # The first is the empty reversal, which leaves the tour as it is.
        distances = self._distances(places, a, b)
        if distances[0] == 0 and self.violations == math.inf:
            self.violations = self._count()
        self.nearest = min(self.nearest, (float(distances[0]), self.violations))
        if self.violations == 0 or len(a) == 1:
            return self.violations == 0

        if distances.min() < distances[0] and (distances.min() == 0 or self.random.random() < 0.9):
            options = np.flatnonzero(distances == distances.min())
        else:
            options = self._sideways(places, a, b, distances)
        choice = options[self.random.randrange(len(options))]
        before = self.listing.copy()
        self.listing[a[choice] + 1 : b[choice] + 1] = before[a[choice] + 1 : b[choice] + 1][::-1]
        if distances[0] == 0:
            if self.wanted.closed and not self.pins and not self.wanted.order:
                turn = self.random.choice([0, self.random.randrange(self.length)])
                self.listing = np.roll(self.listing, turn)
            if distances[choice] == 0 and (count := self._count()) <= self.violations:
                self.violations = count
            else:
                self.listing = before
        return False

    def _reversals(self, places: Indices) -> tuple[Indices, Indices]:
        """Every pair a, b. Place -1 and the place after the last are the dummy, if there is one."""
        last, closed = self.length - 1, self.wanted.closed
        near = places[self.relaxed.table[:, self.listing]]
        if closed:
            near[near == 0] = self.length
        pairs = [np.array([[0], [0]])]
        for b in near[:, :-1]:
            a = np.flatnonzero((near[:, 1:] == b + 1).any(axis=0) & (b > np.arange(last) + 1))
            pairs.append(np.array([a, b[a]]))
        if not closed:
            if self.relaxed.start is None:
                pairs += [np.array([[-1], [b - 1]]) for b in near[:, 0] if b > 1]
            if self.relaxed.end is None:
                pairs += [np.array([[a], [last]]) for a in near[:, last] if 0 <= a < last - 1]
            if self.relaxed.free_ends == 2:
                pairs.append(np.array([[-1], [last]]))
        a, b = np.hstack(pairs)

        # A used move is never cut. The one that closes a loop comes after the last place.
        low, high = np.sort(places[self.used], axis=1).T
        locked = np.zeros(self.length + 1, dtype=bool)
        locked[np.where(high - low == 1, low, high)] = True
        free = ~locked[a] & ~locked[b] | (a == b) | closed & (a == 0) & (b == last)
        return a[free], b[free]

    def _distances(self, places: Indices, a: Indices, b: Indices) -> Indices:
        """For each reversal, by how many steps the pins and the order would then be missed."""

        def step_of(square: int) -> Indices:
            place = places[square]
            moved = np.where((a < place) & (place <= b), a + 1 + b - place, place)
            steps: Indices = (moved + self.first_step - 1) % self.length + 1
            return steps

        distances = np.zeros(len(a), dtype=np.int64)
        for step, square in self.pins:
            distances += np.abs(step_of(square) - step)
        for earlier, later in self.wanted.order:
            distances += np.maximum(step_of(earlier) - step_of(later), 0)
        return distances

    def _sideways(self, places: Indices, a: Indices, b: Indices, distances: Indices) -> Indices:
        """Reversals that bring no gain, but offer new ones."""
        options = np.flatnonzero(distances == distances[0])
        if distances[0] and self.random.random() < 0.5:
            # One of the least harmful that move a pin, and so give it other chances to land.
            moving = np.flatnonzero(distances != distances[0])
            if moving.size:
                return moving[np.argsort(distances[moving], kind="stable")[:30]]
        # Most reversals are short and change little, so prefer a long one.
        sample = options[[self.random.randrange(len(options)) for _ in range(4)]]
        return sample[np.argsort(a[sample] - b[sample], kind="stable")[:1]]

    def _count(self) -> int:
        return sum(1 for _ in violations(self.tour, self.wanted.unstated))
