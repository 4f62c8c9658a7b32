"""One rule or measure alone in a model, without its facts, and a record of what it did there."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, cast

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.values.context import Context
from cp_knight.values.errors import blaming, describe
from cp_knight.values.goals import Longest, Minimize, Objective
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Model
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour


class Alone:
    """The model of a problem that has at most one rule, or else a measure."""

    def __init__(self, problem: Problem, context: Context) -> None:
        goal, self.record = problem.goal, Record()
        if isinstance(goal, Objective) and not isinstance(goal, Longest):
            goal = Minimize(_Watched(goal.measure, self.record))
        rules = [_Watched(rule, self.record) for rule in problem.rules]
        self.problem = replace(problem, rules=rules, goal=goal)
        """The problem without the facts, so that a false one cannot steer the solver."""
        self.model = build_model(CompiledProblem(self.problem), context)
        self.context, cp = context, self.model.cp
        self.measure = LinearExpr.constant(0)
        """The measure's expression."""
        if isinstance(goal, Objective):
            self._variables = list(cp.proto.objective.vars)
            self._weights = [goal.sign * weight for weight in cp.proto.objective.coeffs]
            terms = [cp.get_int_var_from_proto_index(at) for at in self._variables]
            self.measure = LinearExpr.weighted_sum(terms, self._weights) + self.model.constant

    def measure_in(self, values: Indices) -> int:
        """The expression's value in a solution."""
        return int(values[self._variables] @ self._weights) + self.model.constant

    def copy(self) -> CpModel:
        """The constraints, with nothing that guides the search, for one question."""
        cp = self.model.cp.clone()
        cp.proto.clear_objective()
        cp.proto.clear_solution_hint()
        cp.proto.search_strategy.clear()
        return cp


@dataclass
class Record:
    """What a rule did to a model."""

    asked: list[IntVar] = field(default_factory=list)
    """The tour's variables, in the order in which the rule asked for them."""
    posted: list[int] = field(default_factory=list)
    """The indices of the rule's own constraints."""


class _Watched:
    """A rule or measure that has everything but its facts, and keeps a record of its first post."""

    def __init__(self, part: Any, record: Record) -> None:
        self._part, self._records = part, [record]

    def constrain(self, model: Model) -> Any:
        return self._post(self._part.constrain, model)

    def expression(self, model: Model) -> Any:
        return self._post(self._part.expression, model)

    def violations(self, tour: Tour) -> Any:
        return self._part.violations(tour)

    def value(self, tour: Tour) -> Any:
        return self._part.value(tour)

    def __getattr__(self, name: str) -> Any:
        if name == "facts":
            raise AttributeError(name)
        return getattr(self._part, name)

    def __str__(self) -> str:
        return describe(self._part)

    def _post(self, half: Callable[[Model], object], model: Model) -> object:
        record = self._records.pop() if self._records else Record()
        spy, constraints = _Spy(model, record.asked), model.cp.proto.constraints
        before = len(constraints)
        with blaming(self._part):
            result = half(cast(Model, spy))
        record.posted += [at for at in range(before, len(constraints)) if at not in spy.helpers]
        return result


class _Spy:
    """Stands between a rule and the model, to tell the rule's constraints from the model's own."""

    def __init__(self, model: Model, asked: list[IntVar]) -> None:
        self._model, self._asked, self.helpers = model, asked, set[int]()

    def __getattr__(self, name: str) -> Any:
        member, constraints = getattr(self._model, name), self._model.cp.proto.constraints

        def ask(*squares: str, **named: str) -> object:
            # The model defines its helper variables on first use, in the midst of the rule.
            before = len(constraints)
            answer = member(*squares, **named)
            self.helpers.update(range(before, len(constraints)))
            self._asked += [answer] if isinstance(answer, IntVar) else []
            return answer

        return ask if callable(member) else member
