"""A model with one rule or measure in it, and what that model says of given tours."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from ortools.sat.python.cp_model import (
    CHOOSE_FIRST,
    FIXED_SEARCH,
    SELECT_MAX_VALUE,
    CpModel,
    IntVar,
    LinearExpr,
)

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.or_tools.parameters import BRIEF
from cp_knight.or_tools.runner import Run, Solution, attempt
from cp_knight.posting.constraints import Constraint, read_back
from cp_knight.posting.copying import Copier
from cp_knight.posting.once import measure_posting, rule_posting
from cp_knight.posting.posting import Posting
from cp_knight.values.context import Context
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour, Tours

CHOICES_FIRST = {**BRIEF, "search_branching": FIXED_SEARCH}


class RuleModel:
    """The model of a problem that has at most one rule, or else a measure.

    One search answers a question for many tours, by choosing among them.
    """

    def __init__(self, problem: Problem, context: Context) -> None:
        self.context = context
        # Without the rule there are no facts, of which a false one could steer the solver.
        self._bare = replace(problem.without_goal(), rules=())
        self.model = model = build_model(CompiledProblem(self._bare, context), context)
        self.measure: LinearExpr = LinearExpr.constant(0)
        """The measure's expression."""
        self.constraints = list[Constraint]()
        """The rule's own, as they stand in this model."""
        self.asked = list[IntVar]()
        """The tour variables in them, in the order in which the rule asked for them."""
        self.has_a_measure = problem.measure_record is not None
        self._posting: Posting | None = None

        if problem.records:
            self._take_in(rule_posting(problem.records[0], problem, context))
        elif problem.measure_record:
            posting = measure_posting(problem.measure_record, problem, context)
            self._take_in(posting)
            self._expression = model.copier.expression(posting)
            self.measure = self._expression.terms + self._expression.constant

    def _take_in(self, posting: Posting) -> None:
        model = self.model
        self._posting = posting
        for place in model.copier.copy(posting):
            self.constraints += read_back(model.cp.proto.constraints, place)
        variables = {each.index for each in posting.expression.variables}
        for constraint in posting.constraints:
            variables.update(constraint.variables)
        asked = sorted(variables & posting.model.questions.keys())
        self.asked = model.copier.variables_for(posting.model, asked)
        if model.closed and posting.reads.steps:
            model.starts_at(model.board.squares[0])

    def without_facts(self) -> Problem:
        """The problem, with a rule that posts the same and states nothing."""
        posting = self._posting
        if posting is None:
            return self._bare

        def as_posted(model: Any) -> None:
            Copier(model).copy(posting)

        return self._bare.with_rules(as_posted)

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
        variables, weights, constant = self._expression
        return int(solution.values[[each.index for each in variables]] @ weights) + constant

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
