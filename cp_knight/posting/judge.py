"""What the posted constraints come to on a finished tour.

A sum of tour variables is plain arithmetic. The other constraints are for CP-SAT. Those that share
own variables stand or fall together, and such a group is called a knot.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from ortools.sat.python.cp_model import CpModel

from cp_knight.or_tools.parameters import BRIEF, QUIET
from cp_knight.or_tools.runner import Solution, attempt
from cp_knight.posting.constraints import Constraint, Sum
from cp_knight.posting.posted import Posted
from cp_knight.posting.wording import Wording
from cp_knight.values.context import Context
from cp_knight.values.errors import RuleError, UnusableError
from cp_knight.values.problem import Problem
from cp_knight.values.record import Record
from cp_knight.values.tour import Tour

Knot = list[Constraint]
# A call may derive hundreds of problems from its own, but works on only a few at a time.
MOST_REMEMBERED = 16


def judge_of(
    rules: Sequence[Record], measure: Record | None, problem: Problem, context: Context
) -> "Judge":
    """The judge by some rules and a measure, for a problem's kind of tour."""
    parts = (*(id(rule.part) for rule in rules), measure and id(measure.part))
    key = (problem.board, problem.closed, problem.skips_squares, parts)
    remembered = context.judges
    # To take it out and put it back keeps the most recently used last.
    judge = remembered.pop(key, None)
    if not isinstance(judge, Judge):
        judge = Judge(Posted(rules, measure, problem, context), context)
    remembered[key] = judge
    if len(remembered) > MOST_REMEMBERED:
        del remembered[next(iter(remembered))]
    return judge


class Judge:
    """Of tours, by what some rules and perhaps a measure have posted."""

    def __init__(self, posted: Posted, context: Context) -> None:
        self.posted = posted
        self._context = context

    def keeps(self, tour: Tour) -> bool:
        """Whether all the constraints can hold on a tour."""
        values = self.posted.values_on(tour)
        if not all(constraint.holds(values) for constraint in self._sums):
            return False
        return not self._knots or self._can_hold(self.posted.cp, values)

    def faults(self, tour: Tour) -> Iterator[tuple[object, str]]:
        """Each sum or knot that is broken: the rule that has posted it, and how."""
        posted = self.posted
        values = posted.values_on(tour)
        wording = Wording(posted, tour, values)
        for constraint in self._sums:
            if not constraint.holds(values):
                yield posted.poster_of(constraint), wording.of_a_sum(constraint)
        for knot in self._broken_among(self._knots, values):
            yield posted.poster_of(knot[-1]), wording.of_a_knot(knot)

    def best_value(self, tour: Tour, sign: int) -> int:
        """The measure on a tour: its least if `sign` is 1, and its most if that is -1."""
        posted = self.posted
        values = posted.values_on(tour)
        if self._model_of_the_measure is not None:
            cost = {variable: sign * weight for variable, weight in posted.measure.items()}
            solution = solved_on(values, self._model_of_the_measure, cost, posted, self._context)
            if solution is None:
                raise self._refusal_of(tour)
            values = solution.values.tolist()
        elif not all(constraint.holds(values) for constraint in self._sums_of_the_measure):
            raise self._refusal_of(tour)
        terms = posted.measure.items()
        return posted.constant + sum(weight * values[variable] for variable, weight in terms)

    def only_value(self, tour: Tour) -> int:
        """The measure on a tour, for a purpose that has no best."""
        least = self.best_value(tour, 1)
        if self.posted.own.isdisjoint(self.posted.measure):
            return least
        most = self.best_value(tour, -1)
        if least < most:
            raise UnusableError(
                f"{self.posted.measure_record} can be anything from {least} to {most} on one"
                " tour, as its own variables are only bounded; that will do for a goal, but here"
                " they must be fixed by the tour, as add_max_equality would do"
            )
        return least

    @cached_property
    def _sums(self) -> list[Sum]:
        """The constraints that arithmetic can judge."""
        sums = [each for each in self.posted.constraints if isinstance(each, Sum)]
        return [each for each in sums if self.posted.own.isdisjoint(each.variables)]

    @cached_property
    def _knots(self) -> list[Knot]:
        """All the others."""
        sums = set(self._sums)
        others = [each for each in self.posted.constraints if each not in sums]
        return _knots_among(others, self.posted.own)

    @cached_property
    def _sums_of_the_measure(self) -> list[Sum]:
        return list(filter(self.posted.is_the_measures, self._sums))

    @cached_property
    def _model_of_the_measure(self) -> CpModel | None:
        """What it has posted, and what bears on its variables. None if arithmetic will do."""
        posted = self.posted
        own_terms = posted.own.intersection(posted.measure)

        def concerns_it(constraint: Constraint) -> bool:
            is_its_own = posted.is_the_measures(constraint)
            return is_its_own or not own_terms.isdisjoint(constraint.variables)

        knotted = [each for knot in self._knots if any(map(concerns_it, knot)) for each in knot]
        if not knotted and not own_terms:
            return None
        return posted.model_with_only([*self._sums_of_the_measure, *knotted])

    def _refusal_of(self, tour: Tour) -> RuleError:
        return RuleError(
            f"{self.posted.measure_record} has no value on {tour!r}, as the constraints that"
            " it posts refuse that tour; a measure has to allow every tour"
        )

    def _broken_among(self, knots: list[Knot], values: list[int]) -> Iterator[Knot]:
        """By halves, so that a few broken ones among many take few solves."""
        if not knots:
            return
        constraints = [constraint for knot in knots for constraint in knot]
        if self._can_hold(self.posted.model_with_only(constraints), values):
            return
        if len(knots) == 1:
            yield knots[0]
            return
        middle = len(knots) // 2
        yield from self._broken_among(knots[:middle], values)
        yield from self._broken_among(knots[middle:], values)

    def _can_hold(self, cp: CpModel, values: list[int]) -> bool:
        return solved_on(values, cp, {}, self.posted, self._context) is not None


def solved_on(
    values: Sequence[int], cp: CpModel, cost: Mapping[int, int], posted: Posted, context: Context
) -> Solution | None:
    """The solution of least cost with a tour's `values`. None if the constraints refuse them."""
    fixed = cp.clone()
    variables = fixed.proto.variables
    for variable in posted.questions:
        domain = variables[variable].domain
        domain[0] = domain[1] = values[variable]
    if cost:
        fixed.proto.objective.vars.extend(list(cost))
        fixed.proto.objective.coeffs.extend(list(cost.values()))
    with context.without_parameters():
        solution, finished = attempt(fixed, context, {**BRIEF, **QUIET})
    if not finished:
        raise context.deadline.out_of_time()
    return solution


def _knots_among(constraints: list[Constraint], own: set[int]) -> list[Knot]:
    """The constraints in groups, of which no two share an own variable."""
    constraints_on = defaultdict[int, list[Constraint]](list)
    for constraint in constraints:
        for variable in own.intersection(constraint.variables):
            constraints_on[variable].append(constraint)

    knots = []
    seen = set[Constraint]()
    for first in constraints:
        if first in seen:
            continue
        seen.add(first)
        knot = [first]
        for constraint in knot:
            for variable in constraint.variables:
                new = [other for other in constraints_on.pop(variable, []) if other not in seen]
                seen.update(new)
                knot += new
        knots.append(sorted(knot, key=lambda constraint: constraint.place))
    return knots
