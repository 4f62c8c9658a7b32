"""The postings of some rules and a measure together, and their variables' values on a tour."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from ortools.sat.python.cp_model import CpModel

from cp_knight.posting.bare_model import BareModel, Question
from cp_knight.posting.constraints import Constraint, Opaque, nearest_to_zero
from cp_knight.posting.once import measure_posting, postings_for, rule_posting
from cp_knight.posting.posting import Posting
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.problem import Problem
from cp_knight.values.record import Record
from cp_knight.values.tour import Tour


class Posted:
    """Constraints and a measure, on *tour variables* and on the rules' *own variables*.

    With `only_the_rest`, it leaves out the constraints that a rule's facts have said.
    """

    def __init__(
        self,
        rules: Sequence[Record],
        measure: Record | None,
        problem: Problem,
        context: Context,
        *,
        only_the_rest: bool = False,
    ) -> None:
        self.board = problem.board
        self.dummy = problem.board.area
        """The node before the start and after the end."""
        self.model: BareModel = postings_for(problem, context).model
        self._posters: dict[Constraint, Posting] = {}
        for record in rules:
            posting = rule_posting(record, problem, context)
            constraints = posting.rest(record) if only_the_rest else posting.constraints
            self._take_in(constraints, posting)

        self.measure_record = measure
        self.measure: dict[int, int] = {}
        """The weight of each variable in the measure."""
        self.constant = 0
        """The rest of the measure."""
        self._of_the_measure = set[Constraint]()
        if measure is not None:
            self._take_in_the_measure(measure_posting(measure, problem, context))

        self.constraints = sorted(self._posters, key=lambda constraint: constraint.place)
        """All of them, in the order in which they were posted."""
        self.domains = list(self.model.domains)
        self.questions: dict[int, Question] = {}
        """What each tour variable in them stands for."""
        self.own = set[int]()
        """Their other variables, but for constants."""
        self._sort_variables()

    def _take_in(self, constraints: Sequence[Constraint], posting: Posting) -> None:
        self._posters |= dict.fromkeys(constraints, posting)

    def _take_in_the_measure(self, posting: Posting) -> None:
        variables, weights, self.constant = posting.expression
        self.measure = {each.index: weight for each, weight in zip(variables, weights, strict=True)}
        self._take_in(posting.constraints, posting)
        self._of_the_measure.update(posting.constraints)

    def _sort_variables(self) -> None:
        model = self.model
        variables = set(self.measure)
        for constraint in self.constraints:
            variables.update(constraint.variables)
        for variable in sorted(variables):
            question = model.questions.get(variable)
            if question is None:
                if model.is_own(variable):
                    self.own.add(variable)
                continue
            if question.method == "at":
                number = Question("step", question.squares)
                self.questions[model.variables[number]] = number
            self.questions[variable] = question

    def poster_of(self, constraint: Constraint) -> object:
        """The rule or measure that has posted a constraint."""
        return self._posters[constraint].part

    def number_of(self, constraint: Constraint) -> int:
        """Which of its poster's constraints it is, counted from 1."""
        return constraint.place + 1 - self._posters[constraint].constraints[0].place

    def is_the_measures(self, constraint: Constraint) -> bool:
        """Whether the measure has posted it."""
        return constraint in self._of_the_measure

    @cached_property
    def cp(self) -> CpModel:
        """A model of them all."""
        return self.model_with_only(self.constraints)

    def model_with_only(self, constraints: Sequence[Constraint]) -> CpModel:
        """A copy of the bare model in which the other constraints are blank."""
        places = {constraint.place for constraint in constraints}
        for constraint in constraints:
            if isinstance(constraint, Opaque):
                places.update(constraint.intervals)
        cp = CpModel()
        cp.proto.copy_from(self.model.cp.proto)
        written = cp.proto.constraints
        for place in set(range(len(written))) - places:
            written[place].copy_from(type(written[place])())
        return cp

    def _asked(self, method: str) -> dict[tuple[int, ...], int]:
        return {each.squares: at for at, each in self.questions.items() if each.method == method}

    @cached_property
    def moves(self) -> dict[tuple[int, int], int]:
        """The variable of each. The start and the end are moves from and to the dummy."""
        moves = {(a, b): variable for (a, b), variable in self._asked("move").items()}
        moves |= {(self.dummy, b): variable for (b,), variable in self._asked("starts_at").items()}
        moves |= {(a, self.dummy): variable for (a,), variable in self._asked("ends_at").items()}
        return moves

    @cached_property
    def edges(self) -> dict[tuple[int, int], int]:
        """The variable of each, with the lesser square first."""
        return {(a, b): variable for (a, b), variable in self._asked("edge").items()}

    @cached_property
    def bends(self) -> dict[tuple[int, int, int], int]:
        """The same."""
        return {(a, b, c): variable for (a, b, c), variable in self._asked("bend").items()}

    @cached_property
    def visits(self) -> dict[int, int]:
        """The variable of each square."""
        return {square: variable for (square,), variable in self._asked("visits").items()}

    @cached_property
    def steps(self) -> dict[int, int]:
        """The same."""
        return {square: variable for (square,), variable in self._asked("step").items()}

    @cached_property
    def is_at(self) -> dict[tuple[int, int], int]:
        """The variable of each step and square."""
        is_at = {}
        for variable, (_, squares, step) in self.questions.items():
            if step is not None:
                is_at[step, squares[0]] = variable
        return is_at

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
        nearest = {domain: nearest_to_zero(domain) for domain in set(self.domains)}
        return [nearest[domain] for domain in self.domains]

    def _successors(self, tour: Tour) -> list[int]:
        after = np.full(self.dummy + 1, NOWHERE)
        after[tour.walk[:-1]] = tour.walk[1:]
        successors: list[int] = after.tolist()
        return successors
