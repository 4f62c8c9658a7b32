"""The work that a count may do before listing would have been cheaper.

It is counted in tours that could have been listed, and not in seconds, so that the same engine
answers on every machine.
"""

import math

from cp_knight.engines.engine import TooCostlyError

# To list a tour takes about as long as to take this many states through a step, for each square.
STATES_FOR_A_LISTED_SQUARE = 50
# More than these could never be listed.
MOST_TOURS = 10**9


class Budget:
    """It has no end until `allow_for` gives it one; and none at all, unless it `is_binding`."""

    def __init__(self, squares: int, is_binding: bool) -> None:
        self._states_for_a_tour = STATES_FOR_A_LISTED_SQUARE * squares
        self._is_binding = is_binding
        self._tours_to_list = 0
        self._tours_left = math.inf

    @property
    def effort_for_an_order(self) -> float:
        """The search for an order should leave most of the budget to the sweep."""
        return self._tours_left * self._states_for_a_tour

    def allow_for(self, tours: int) -> None:
        """From now on, spend no more than it would cost to list so many."""
        if self._is_binding and tours < min(self._tours_left, MOST_TOURS):
            self._tours_to_list = self._tours_left = tours

    def spend(self, tours: float) -> None:
        """Raises TooCostlyError if there is not so much left."""
        self._tours_left -= tours
        if self._tours_left < 0:
            raise TooCostlyError(self._tours_to_list)

    def spend_on_a_step(self, states: int, steps_as_wide: int) -> None:
        """The same for a sweep. It stops early if the steps to come would cost too much."""
        cost = states / self._states_for_a_tour
        self.spend(cost)
        if cost * steps_as_wide > self._tours_left:
            raise TooCostlyError(self._tours_to_list)
