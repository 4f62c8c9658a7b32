"""What a sound path comes to under rules and measures.

One that has a second half, `violations` or `value`, is asked. One that is written once is judged
by what it has posted.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cp_knight.or_tools import import_fault
from cp_knight.values.context import Context
from cp_knight.values.errors import (
    InputError,
    RuleError,
    blaming,
    describe,
    whole_measure,
)
from cp_knight.values.goals import Objective
from cp_knight.values.problem import Problem
from cp_knight.values.record import Record, record_of_a_measure
from cp_knight.values.tour import Tour

if TYPE_CHECKING:
    from cp_knight.posting.judge import Judge


class Fault(NamedTuple):
    """One way in which a tour breaks a rule."""

    rule: object
    how: str

    def __str__(self) -> str:
        return f"{describe(self.rule)} is broken: {self.how}"


def keeps_rules(tour: Tour, problem: Problem, context: Context) -> bool:
    """Whether there is no fault. That is quicker to tell than what a fault is."""
    if next(_faults_by_second_halves(tour, problem, context), None):
        return False
    rules = judged_by_posting(problem)
    return not rules or _judge(rules, None, problem, context).keeps(tour)


def broken_rule(tour: Tour, problem: Problem, context: Context) -> Fault | None:
    """The first fault."""
    return next(faults(tour, problem, context), None)


def faults(tour: Tour, problem: Problem, context: Context) -> Iterator[Fault]:
    """Each way in which a path breaks the rules."""
    yield from _faults_by_second_halves(tour, problem, context)
    if rules := judged_by_posting(problem):
        for rule, how in _judge(rules, None, problem, context).faults(tour):
            yield Fault(rule, how)


def value_of(measure: Record, tour: Tour, problem: Problem, context: Context) -> int:
    """A measure on a tour. Refuses one whose own variables leave that open."""
    if measure.has_second_half:
        with blaming(measure.part):
            return whole_measure(measure.part.value(tour), measure.part, "value gives")
    return judge_with(measure, problem, context).only_value(tour)


def objective_of(goal: Objective, tour: Tour, problem: Problem, context: Context) -> int:
    """The same for a goal, which takes the best of the values that are open."""
    measure = problem.measure_record
    if measure is None or measure.part is not goal.measure:
        measure = record_of_a_measure(goal.measure, problem.board)
    if measure.has_second_half:
        return value_of(measure, tour, problem, context)
    return judge_with(measure, problem, context).best_value(tour, goal.sign)


def disagreement(measure: object, by_expression: int, by_value: int) -> RuleError:
    """The error for a tour on which a measure has come to two values."""
    return RuleError(
        f"the two halves of {describe(measure)} disagree: on one tour, expression gives"
        f" {by_expression} and value gives {by_value}"
    )


def judge_with(measure: Record, problem: Problem, context: Context) -> Judge:
    """The user's rules count too, since a measure may use a variable that one has made."""
    rules = [rule for rule in problem.records if rule.is_a_users_own]
    return _judge(rules, measure, problem, context)


def judged_by_posting(problem: Problem) -> list[Record]:
    """The rules that are written once."""
    return [rule for rule in problem.records if not rule.has_second_half and not rule.measure]


def _faults_by_second_halves(tour: Tour, problem: Problem, context: Context) -> Iterator[Fault]:
    for record in problem.records:
        rule = record.part
        if record.measure:
            for how in rule.faults(value_of(record.measure, tour, problem, context)):
                yield Fault(rule, how)
        elif record.has_second_half:
            with blaming(rule):
                found = rule.violations(tour)
                if isinstance(found, bool):
                    raise TypeError(f"violations yields a sentence for each fault, not {found}")
                if isinstance(found, str) and found:
                    found = [found]
                for violation in found:
                    yield Fault(rule, str(violation))


def _judge(
    rules: Sequence[Record], measure: Record | None, problem: Problem, context: Context
) -> Judge:
    if fault := import_fault():
        raise InputError(
            f"it takes OR-Tools to read a rule or measure that is written once: {fault}"
        )
    from cp_knight.posting.judge import judge_of  # noqa: PLC0415

    return judge_of(rules, measure, problem, context)
