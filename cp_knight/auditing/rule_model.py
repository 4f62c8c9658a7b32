"""A model with one rule or measure in it, and what that model says of given tours."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property

from ortools.sat.python.cp_model import (
    CHOOSE_FIRST,
    FIXED_SEARCH,
    SELECT_MAX_VALUE,
    CpModel,
    IntVar,
    LinearExpr,
)

from cp_knight.auditing.recording import Record, Recorded
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.or_tools.messages import as_message
from cp_knight.or_tools.parameters import BRIEF
from cp_knight.or_tools.runner import Run, Solution, attempt
from cp_knight.posting.constraints import Constraint, read_back
from cp_knight.values.context import Context
from cp_knight.values.goals import Minimize, Objective
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour, Tours

CHOICES_FIRST = {**BRIEF, "search_branching": FIXED_SEARCH}


class RuleModel:
    """The model of a problem that has at most one rule, or else a measure.

    One search answers a question for many tours, by choosing among them.
    """

    def __init__(self, problem: Problem, context: Context) -> None:
        self.context = context
        self.record = Record()
        goal = problem.goal
        if isinstance(goal, Objective):
            goal = Minimize(Recorded(goal.measure, self.record))
        rules = [Recorded(rule, self.record) for rule in problem.rules]
        self.problem = replace(problem.without_goal(), rules=rules, goal=goal)
        """The problem without the facts, so that a false one cannot steer the solver."""
        self.model = build_model(CompiledProblem(self.problem), context)
        self.measure = LinearExpr.constant(0)
        """The measure's expression, read back from the model's objective."""
        if isinstance(goal, Objective):
            cp = self.model.cp
            self._variables = list(cp.proto.objective.vars)
            self._weights = list(cp.proto.objective.coeffs)
            terms = [cp.get_int_var_from_proto_index(at) for at in self._variables]
            self.measure = LinearExpr.weighted_sum(terms, self._weights) + self.model.constant

    @cached_property
    def constraints(self) -> list[Constraint]:
        """The rule's own, as they stand in this model."""
        message = as_message(self.model.cp)
        return [each for place in self.record.posted for each in read_back(message, place)]

    def copy(self) -> CpModel:
        """The constraints, with nothing that guides the search, for one question."""
        cp = self.model.cp.clone()
        cp.proto.clear_objective()
        cp.proto.clear_solution_hint()
        cp.proto.search_strategy.clear()
        return cp

    def every_tour(self) -> Tours:
        """The tour in each solution. Without rules, none comes twice."""
        for solution in self._solutions(self.copy()):
            yield self.model.tour_in(solution.values)

    def allowed(self, tours: Sequence[Tour]) -> set[Tour]:
        """Those of the tours for which the model has a solution."""
        allowed = set[Tour]()
        while undecided := [tour for tour in tours if tour not in allowed]:
            cp, choices = self._one_of(undecided)
            with closing(self._solutions(cp)) as solutions:
                for solution in solutions:
                    tour = undecided[_chosen(solution, choices)]
                    if tour in allowed:
                        # A free variable of the rule's can repeat a tour without end, so start
                        # again without the tours that are settled.
                        break
                    allowed.add(tour)
                else:
                    return allowed
        return allowed

    def other_value(self, values: Mapping[Tour, int]) -> tuple[Tour, int] | None:
        """A tour on which the measure's expression can be other than the given value, and what."""
        tours = list(values)
        cp, choices = self._one_of(tours)
        # Many tours share a value, so the long expression is stated once for each value.
        differs = {value: cp.new_bool_var("") for value in set(values.values())}
        for value, literal in differs.items():
            cp.add(self.measure != value).only_enforce_if(literal)
        for tour, choice in zip(tours, choices, strict=True):
            cp.add_implication(choice, differs[values[tour]])
        solution, finished = attempt(cp, self.context, CHOICES_FIRST)
        if solution:
            return tours[_chosen(solution, choices)], self._measure_in(solution)
        if not finished:
            raise self.context.deadline.out_of_time()
        return None

    def _measure_in(self, solution: Solution) -> int:
        return int(solution.values[self._variables] @ self._weights) + self.model.constant

    def _one_of(self, tours: Sequence[Tour]) -> tuple[CpModel, list[IntVar]]:
        """A copy of the model whose tour is one of these, and a Boolean for each of them."""
        cp = self.copy()
        choices = [cp.new_bool_var("") for _ in tours]
        cp.add_exactly_one(choices)
        for tour, choice in zip(tours, choices, strict=True):
            cp.add_bool_and(self.model.literals_of(tour)).only_enforce_if(choice)
        # Once a tour is chosen, the rest is mostly propagation.
        cp.add_decision_strategy(choices, CHOOSE_FIRST, SELECT_MAX_VALUE)
        return cp, choices

    def _solutions(self, cp: CpModel) -> Generator[Solution, None, None]:
        with Run(cp, self.context, {**CHOICES_FIRST, "enumerate_all_solutions": True}) as run:
            yield from run.solutions()
        if not run.finished:
            raise self.context.deadline.out_of_time()


def _chosen(solution: Solution, choices: list[IntVar]) -> int:
    """The place of the choice that is true. The choices were made one after another."""
    first = choices[0].index
    return int(solution.values[first : first + len(choices)].argmax())
