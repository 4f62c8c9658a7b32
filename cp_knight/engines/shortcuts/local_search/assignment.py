"""A tour with a value for every posted variable: what is broken there, and what it costs."""

from collections.abc import Mapping

import numpy as np

from cp_knight.engines.shortcuts.local_search.demands import Demands
from cp_knight.posting.constraints import Constraint, Opaque, Sum
from cp_knight.posting.judge import solved_on
from cp_knight.posting.once import CONSTRAINTS_BETWEEN_CHECKS
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

LEFT_OUT = -1


class Assignment:
    """The tour is held as a `loop` of nodes, which passes through the dummy if it has a start."""

    def __init__(self, demands: Demands, tour: Tour, values: list[int], context: Context) -> None:
        self.demands = demands
        self.index = index = demands.index
        self.values = values
        loop = tour.indices
        if demands.has_a_start:
            loop = np.concatenate([loop, [demands.dummy]], dtype=np.int32)
        self.set_loop(loop)

        self.totals: dict[Sum, int] = {}
        self.broken: dict[Constraint, int] = {}
        """By how much each is missed. For an opaque one, that is in variables to change."""
        self.urgencies: dict[Constraint, int] = {}
        """For those that have stayed broken for long, how many times their shortfall counts."""
        for place, constraint in enumerate(index.constraints):
            if place % CONSTRAINTS_BETWEEN_CHECKS == 0:
                context.check()
            if isinstance(constraint, Sum):
                self.totals[constraint] = constraint.total(values)
                self._judge(constraint)

        self.cost = 0
        self.cost_at = np.zeros(demands.dummy)
        """The cost of the variables that are at home on each square."""
        for variable, weight in index.objective.items():
            self._add_cost(variable, weight * values[variable])

    @property
    def shortfall(self) -> int:
        """How far the constraints are from holding, all together."""
        return sum(self.broken.values())

    @property
    def score(self) -> int:
        """The cost, with the measure's constant."""
        return self.cost + self.demands.constant

    @property
    def tour(self) -> Tour:
        """The loop as a listing. It is not yet verified."""
        compiled = self.demands.compiled
        if self.demands.has_a_start:
            listing = np.roll(self.loop, -self.places[self.demands.dummy])[1:]
        else:
            listing = np.roll(self.loop, -self.loop.argmin())
        return Tour(compiled.board, listing, compiled.closed)

    def set_loop(self, loop: Indices) -> None:
        """Go on with another loop. `places[node]` is where it has a node, or LEFT_OUT."""
        self.loop = loop
        self.places = np.full(self.demands.dummy + 1, LEFT_OUT, dtype=np.int32)
        self.places[loop] = np.arange(len(loop), dtype=np.int32)

    def is_locked(self, a: int, b: int) -> bool:
        """Whether two nodes must stay together: no window moves the start of a loop."""
        return self.demands.compiled.closed and self.demands.dummy in (a, b)

    def neighbours_on_the_tour(self, square: int) -> list[int]:
        """The squares before and after one; fewer at an end, or if it is left out."""
        place = int(self.places[square])
        if place == LEFT_OUT:
            return []
        neighbours = []
        for way in (-1, 1):
            node = self.loop.item((place + way) % len(self.loop))
            if node != self.demands.dummy:
                neighbours.append(node)
            elif self.demands.compiled.closed:
                neighbours.append(self.loop.item((place + 2 * way) % len(self.loop)))
        return neighbours

    def change(self, values: Mapping[int, int], shortfalls: Mapping[Opaque, int]) -> None:
        """Give variables new values. Only the solver can say what the opaque constraints miss."""
        touched = dict[Sum, None]()
        for variable, value in values.items():
            difference = value - self.values[variable]
            if not difference:
                continue
            self.values[variable] = value
            self._add_cost(variable, self.index.objective.get(variable, 0) * difference)
            for constraint in self.index.constraints_on[variable]:
                if isinstance(constraint, Sum):
                    self.totals[constraint] += constraint.terms.get(variable, 0) * difference
                    touched[constraint] = None
        for constraint in touched:
            self._judge(constraint)
        for opaque, shortfall in shortfalls.items():
            self._record(opaque, shortfall)

    def _judge(self, constraint: Sum) -> None:
        self._record(constraint, constraint.shortfall(self.totals[constraint], self.values))

    def _record(self, constraint: Constraint, shortfall: int) -> None:
        if shortfall:
            self.broken[constraint] = shortfall
        else:
            self.broken.pop(constraint, None)

    def _add_cost(self, variable: int, cost: int) -> None:
        if cost:
            self.cost += cost
            for square in self.index.homes.get(variable, ()):
                self.cost_at[square] += cost


def best_assignment(demands: Demands, tour: Tour, context: Context) -> Assignment | None:
    """With the best values for the own variables. None if the constraints refuse the tour."""
    posted = demands.posted
    values = posted.values_on(tour)
    solution = solved_on(values, posted.cp, demands.objective, posted, context)
    if solution is None:
        return None
    return Assignment(demands, tour, solution.values.tolist(), context)
