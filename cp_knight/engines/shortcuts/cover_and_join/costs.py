"""What each move of a tour costs, and each visit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cp_knight.values.board import NOWHERE
from cp_knight.values.squares import Indices


@dataclass(frozen=True, eq=False)
class Costs:
    """A tour scores at least the costs of its moves and its squares, and the `rest`."""

    table: Indices
    of_moves: Indices
    """In the shape of the move table."""
    of_visits: Indices
    rest: int
    are_exact: bool
    """Whether it scores no more than that."""

    def of(self, tails: Indices, heads: Indices) -> Indices:
        """The cost of the move from each tail to its head: 0 where there is no such move."""
        is_the_leap = self.table.take(tails, axis=1, mode="clip") == heads
        # Clipping has taken the dummy and NOWHERE for squares.
        is_the_leap &= (tails != NOWHERE) & (tails < self.table.shape[1])
        costs: Indices = (self.of_moves.take(tails, axis=1, mode="clip") * is_the_leap).sum(axis=0)
        return costs

    @cached_property
    def of_moves_back(self) -> Indices:
        """For each move of the table, the cost of its reverse."""
        squares = np.arange(self.table.shape[1])
        return np.array([self.of(landings, squares) for landings in self.table])

    @cached_property
    def are_directed(self) -> bool:
        """Whether some move costs more than its reverse."""
        return not np.array_equal(self.of_moves, self.of_moves_back)

    @property
    def are_weights(self) -> bool:
        """Whether they are exact, and do more than count some moves or squares."""
        costs = np.vstack([self.of_moves, self.of_visits])
        sizes = np.unique(np.abs(costs[costs != 0]))
        return self.are_exact and len(sizes) > 1
