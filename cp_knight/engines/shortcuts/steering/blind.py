"""Blind steering, for a user's rule whose facts do not tell all: count its violations.

Nothing says which change would help. So once the pins and the order are kept, the tour wanders
by random reversals, and keeps each one that adds no violation.
"""

import math

import numpy as np

from cp_knight.checker import violations
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.shortcuts.steering.changes import Changes
from cp_knight.engines.shortcuts.steering.descent import Descent
from cp_knight.values.context import Context
from cp_knight.values.protocols import is_trusted
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

PATIENCE_WITHOUT_FACTS = 25
CHANCE_OF_ROTATING = 0.2


def kind_of_descent(compiled: CompiledProblem, context: Context) -> type[Descent] | None:
    """Blind descent, unless it is hopeless or unwanted."""
    # The built-in rules of this kind shape the whole tour, which no wandering achieves.
    if any(map(is_trusted, compiled.beyond_facts)):
        return None
    # The model must confirm the tour; and someone who tunes the solver wants it to search.
    if compiled.board.area > MAX_CIRCUIT_SQUARES or context.options.parameters:
        return None
    return BlindDescent


class BlindDescent(Descent):
    """A descent that goes on to wander. From then on, `nearest` is a number of violations."""

    wandering = False

    def step(self) -> Tour | None:
        """Make one change; or return the tour, if it has no violation."""
        if self.wandering:
            return self._keep_if_no_worse(self._at_random())
        if super().step() is None:
            return None
        self.wandering = True
        self.patience = PATIENCE_WITHOUT_FACTS
        self.nearest = math.inf
        return self._keep_if_no_worse(self.listing)

    def _at_random(self) -> Indices:
        """Another listing that keeps the pins and the order."""
        changes = Changes(self.listing, self.relaxed, self.marks)
        listing = changes.made(self._sideways(changes, self._distances(changes)))
        may_rotate = self.wanted.closed and not self.marks
        if may_rotate and self.chance.random() < CHANCE_OF_ROTATING:
            return np.roll(listing, self.chance.randrange(len(listing)))
        return listing

    def _keep_if_no_worse(self, listing: Indices) -> Tour | None:
        tour = self._as_tour(listing)
        count = sum(1 for _ in violations(tour, self.wanted.beyond_facts))
        if count <= self.nearest:
            self.listing = listing
            self._note_distance(count)
        return tour if count == 0 else None
