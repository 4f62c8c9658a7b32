"""What some rules and a measure post, taken once in a call."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cp_knight.or_tools.messages import as_message
from cp_knight.or_tools.runner import refuse_if_invalid
from cp_knight.posting.bare_model import BareModel
from cp_knight.posting.calling import post_measure, post_rule
from cp_knight.posting.constraints import Constraint, nearest_to_zero, read_back
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour

CONSTRAINTS_BETWEEN_CHECKS = 4096


class Question(NamedTuple):
    """What a tour variable stands for: a method of the model, and its arguments."""

    method: str
    squares: tuple[int, ...]
    step: int | None = None


class Posted:
    """Constraints and a measure, on *tour variables* and on the rules' *own variables*.

    Of the problem it takes only the board, and whether tours are closed or skip squares.
    """

    def __init__(
        self, problem: Problem, rules: Sequence[object], measure: object, context: Context
    ) -> None:
        self.board = problem.board
        self.dummy = problem.board.area
        self.parts = [*rules] if measure is None else [*rules, measure]
        self._has_a_measure = measure is not None
        self._context = context

        model = BareModel(problem, context.deadline)
        self.cp = model.cp
        self.measure: dict[int, int] = {}
        """The weight of each variable in the measure."""
        self.constant = 0
        """The rest of the measure."""
        self.idle_rules = list[object]()
        """Those that have asked for new variables, and said nothing of them."""
        self._ends_of_parts = list[int]()
        self._post(rules, measure, model)

        self.reads = model.reads
        self.opens_the_proto = model.cp.was_opened
        """If so, a rule may say more to the whole model than it has said here."""
        self.moves = model.moves
        self.edges = model.edges
        self.bends = model.bends
        self.visits = model.visited
        self.steps = model.steps
        self.is_at = model.is_at

    def _post(self, rules: Sequence[object], measure: object, model: BareModel) -> None:
        cp = model.cp
        for rule in rules:
            made, size = len(cp.model_proto.variables), self._size()
            post_rule(rule, model)
            self._finish_a_part()
            if len(cp.model_proto.variables) > made and self._size() == size:
                self.idle_rules.append(rule)
        if measure is not None:
            variables, weights, self.constant = post_measure(measure, 1, model)
            self.measure = {
                each.index: weight for each, weight in zip(variables, weights, strict=True)
            }
            self._finish_a_part()
        # These only guide a search of the whole model.
        cp.model_proto.clear_objective()
        cp.model_proto.clear_solution_hint()
        cp.model_proto.search_strategy.clear()
        refuse_if_invalid(cp)
        self._context.deadline.check()

    def _size(self) -> int:
        """How many things have been said."""
        proto = self.cp.model_proto
        return len(proto.constraints) + len(proto.solution_hint.vars) + len(proto.search_strategy)

    def _finish_a_part(self) -> None:
        """An assumption binds as a constraint does, so make it one."""
        proto = self.cp.model_proto
        if assumptions := list(proto.assumptions):
            proto.constraints.add().bool_and.literals.extend(assumptions)
            self.cp.clear_assumptions()
        self._ends_of_parts.append(len(proto.constraints))

    @property
    def constraints(self) -> list[Constraint]:
        """All of them, in the order in which they were posted."""
        return self._read_back[0]

    @property
    def domains(self) -> list[tuple[int, ...]]:
        """For each variable, the least and the greatest value of each of its intervals."""
        return self._read_back[1]

    @cached_property
    def _read_back(self) -> tuple[list[Constraint], list[tuple[int, ...]]]:
        message: Any = as_message(self.cp)
        constraints = list[Constraint]()
        for place in range(len(message.constraints)):
            if place % CONSTRAINTS_BETWEEN_CHECKS == 0:
                self._context.check()
            constraints += read_back(message, place)
        # Nearly all domains are the same, so they share one tuple.
        shared: dict[tuple[int, ...], tuple[int, ...]] = {}
        domains = (tuple(variable.domain) for variable in message.variables)
        return constraints, [shared.setdefault(domain, domain) for domain in domains]

    def poster_of(self, constraint: Constraint) -> object:
        """The rule or measure that has posted a constraint."""
        return self.parts[bisect_right(self._ends_of_parts, constraint.place)]

    def number_of(self, constraint: Constraint) -> int:
        """Which of its poster's constraints it is, counted from 1."""
        earlier_parts = bisect_right(self._ends_of_parts, constraint.place)
        return constraint.place + 1 - [0, *self._ends_of_parts][earlier_parts]

    def is_the_measures(self, constraint: Constraint) -> bool:
        """Whether the measure has posted it. One object may be a rule as well as the measure."""
        if not self._has_a_measure:
            return False
        return bisect_right(self._ends_of_parts, constraint.place) == len(self.parts) - 1

    @cached_property
    def tour_variables(self) -> list[int]:
        """The variables that a tour gives a value."""
        kinds = (self.moves, self.edges, self.bends, self.visits, self.steps, self.is_at)
        return [variable for kind in kinds for variable in kind.values()]

    @cached_property
    def own(self) -> set[int]:
        """The other variables, but for constants."""
        others = set(range(len(self.domains))).difference(self.tour_variables)
        return {each for each in others if self.domains[each][0] != self.domains[each][-1]}

    @cached_property
    def questions(self) -> dict[int, Question]:
        """What each tour variable stands for."""
        questions = {}
        for (a, b), variable in self.moves.items():
            if a == self.dummy:
                questions[variable] = Question("starts_at", (b,))
            elif b == self.dummy:
                questions[variable] = Question("ends_at", (a,))
            else:
                questions[variable] = Question("move", (a, b))
        for edge, variable in self.edges.items():
            questions[variable] = Question("edge", edge)
        for bend, variable in self.bends.items():
            questions[variable] = Question("bend", bend)
        for square, variable in self.visits.items():
            questions[variable] = Question("visits", (square,))
        for square, variable in self.steps.items():
            questions[variable] = Question("step", (square,))
        for (step, square), variable in self.is_at.items():
            questions[variable] = Question("at", (square,), step)
        return questions

    def values_on(self, tour: Tour) -> list[int]:
        """A value for every variable. An own one has a value of its domain, which means nothing."""
        values = self._any_values.copy()
        steps = tour.steps.tolist()
        after = self._successors(tour)
        ends = {(self.dummy, int(tour.indices[0])), (int(tour.indices[-1]), self.dummy)}
        for (a, b), variable in self.moves.items():
            values[variable] = int(after[a] == b or (a, b) in ends)
        for (a, b), variable in self.edges.items():
            values[variable] = int(after[a] == b or after[b] == a)
        for (a, b, c), variable in self.bends.items():
            forwards = after[a] == b and after[b] == c
            backwards = after[c] == b and after[b] == a
            values[variable] = int(forwards or backwards)
        for square, variable in self.visits.items():
            values[variable] = int(steps[square] > 0)
        for square, variable in self.steps.items():
            values[variable] = steps[square]
        for (step, square), variable in self.is_at.items():
            values[variable] = int(steps[square] == step)
        return values

    @cached_property
    def _any_values(self) -> list[int]:
        return [nearest_to_zero(domain) for domain in self.domains]

    def _successors(self, tour: Tour) -> list[int]:
        after = np.full(self.dummy + 1, NOWHERE)
        after[tour.walk[:-1]] = tour.walk[1:]
        successors: list[int] = after.tolist()
        return successors
