"""The best tour so far, and how far from the best it can be."""

import math

from cp_knight.engines.engine import Answer
from cp_knight.values.goals import Objective
from cp_knight.values.tour import Tour


class Best:
    """A *score* is the measure's value with the goal's sign, so less is always better."""

    def __init__(self, goal: Objective) -> None:
        self.tour: Tour | None = None
        self.score = math.inf
        self._route = ""
        self._bounds = set[float]()
        self._sign = goal.sign

    @property
    def bound(self) -> float:
        """No tour scores less. A bound that a tour beats is wrong, whoever gave it."""
        return max((bound for bound in self._bounds if bound <= self.score), default=-math.inf)

    @property
    def is_proved(self) -> bool:
        """Whether no tour is better."""
        return self.bound == self.score

    def offer(self, tour: Tour, score: int, route: str) -> bool:
        """Take a tour if it is better, and say whether it was."""
        if score >= self.score:
            return False
        self.tour = tour
        self.score = score
        self._route = route
        return True

    def raise_bound(self, bound: float) -> bool:
        """Take a bound, and say whether it was news."""
        before = self.bound
        self._bounds.add(bound)
        return self.bound > before

    def answer(self) -> Answer:
        """The tour, its value and the bound, in the measure's own terms."""
        bound = None if self.bound == -math.inf else self._sign * int(self.bound)
        return Answer(self._route, self.tour, objective=self._sign * int(self.score), bound=bound)
