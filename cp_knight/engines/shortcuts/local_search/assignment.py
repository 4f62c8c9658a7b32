"""A tour with a value for every posted variable: what is broken there, and what it costs."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from cp_knight.engines.shortcuts.local_search.constraints import Constraint, Opaque, Sum
from cp_knight.engines.shortcuts.local_search.index import CONSTRAINTS_BETWEEN_CHECKS
from cp_knight.engines.shortcuts.local_search.posted import Posted
from cp_knight.or_tools.parameters import BRIEF, QUIET
from cp_knight.or_tools.runner import Solution, attempt
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

LEFT_OUT = -1


def tour_variables_on(tour: Tour, posted: Posted) -> dict[int, int]:
    """The value of each tour variable."""
    steps = tour.steps.tolist()
    walk = tour.walk.tolist()
    made = set(pairwise(walk))
    made |= {(posted.dummy, walk[0]), (int(tour.indices[-1]), posted.dummy)}

    values = {variable: int(move in made) for move, variable in posted.moves.items()}
    for (a, b), variable in posted.edges.items():
        values[variable] = int((a, b) in made or (b, a) in made)
    for square, variable in posted.visits.items():
        values[variable] = int(steps[square] > 0)
    for square, variable in posted.steps.items():
        values[variable] = steps[square]
    return values


def solution_for(tour: Tour, posted: Posted, context: Context) -> Solution | None:
    """The best values for the own variables on a tour. None if the constraints refuse the tour."""
    cp = posted.cp.clone()
    variables = cp.proto.variables
    for variable, value in tour_variables_on(tour, posted).items():
        domain = variables[variable].domain
        domain[0] = domain[1] = value
    with context.without_parameters():
        solution, finished = attempt(cp, context, {**BRIEF, **QUIET})
    if not finished:
        raise context.deadline.out_of_time()
    return solution


class Assignment:
    """The tour is held as a `loop` of nodes, which passes through the dummy if it has a start."""

    def __init__(self, posted: Posted, tour: Tour, values: list[int], context: Context) -> None:
        self.posted = posted
        self.index = index = posted.index
        self.values = values
        loop = np.append(tour.indices, posted.dummy) if posted.has_a_start else tour.indices
        self.set_loop(loop)

        self.totals: dict[Sum, int] = {}
        self.broken: dict[Constraint, int] = {}
        """By how much each is missed. For an opaque one, that is in variables to change."""
        for place, constraint in enumerate(index.constraints):
            if place % CONSTRAINTS_BETWEEN_CHECKS == 0:
                context.check()
            if isinstance(constraint, Sum):
                terms = constraint.terms.items()
                self.totals[constraint] = sum(weight * values[at] for at, weight in terms)
                self._judge(constraint)

        self.cost = 0
        self.cost_at = np.zeros(posted.dummy)
        """The cost of the variables that are at home on each square."""
        for variable, weight in index.objective.items():
            self._add_cost(variable, weight * values[variable])

    @property
    def shortfall(self) -> int:
        """How far the constraints are from holding, all together."""
        return sum(self.broken.values())

    @property
    def tour(self) -> Tour:
        """The loop as a listing. It is not yet verified."""
        compiled = self.posted.compiled
        if self.posted.has_a_start:
            listing = np.roll(self.loop, -self.places[self.posted.dummy])[1:]
        else:
            listing = np.roll(self.loop, -self.loop.argmin())
        return Tour(compiled.board, listing, compiled.closed)

    def set_loop(self, loop: Indices) -> None:
        """Go on with another loop. `places[node]` is where it has a node, or LEFT_OUT."""
        self.loop = loop
        self.places = np.full(self.posted.dummy + 1, LEFT_OUT, dtype=np.int32)
        self.places[loop] = np.arange(len(loop), dtype=np.int32)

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
