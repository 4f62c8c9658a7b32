"""What a sound path comes to under rules and measures.

One that has a second half, `violations` or `value`, is asked. One that is written once is judged
by what it has posted.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cp_knight.rules import Require
from cp_knight.values.context import Context
from cp_knight.values.errors import (
    InputError,
    RuleError,
    UnusableError,
    blaming,
    describe,
    whole_measure,
)
from cp_knight.values.goals import Objective
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyRule, has_half, is_trusted, measure_behind
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed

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
    rules = written_once(problem)
    return not rules or _judge(rules, None, problem, context).keeps(tour)


def broken_rule(tour: Tour, problem: Problem, context: Context) -> Fault | None:
    """The first fault."""
    return next(faults(tour, problem, context), None)


def faults(tour: Tour, problem: Problem, context: Context) -> Iterator[Fault]:
    """Each way in which a path breaks the rules."""
    yield from _faults_by_second_halves(tour, problem, context)
    if rules := written_once(problem):
        for rule, how in _judge(rules, None, problem, context).faults(tour):
            yield Fault(rule, how)


def value_of(measure: Any, tour: Tour, problem: Problem, context: Context) -> int:
    """A measure on a tour. Refuses one whose own variables leave that open."""
    if has_half(measure, "value"):
        with blaming(measure):
            return whole_measure(measure.value(tour), measure, "value gives")
    return judge_with(measure, problem, context).only_value(tour)


def objective_of(goal: Objective, tour: Tour, problem: Problem, context: Context) -> int:
    """The same for a goal, which takes the best of the values that are open."""
    if has_half(goal.measure, "value"):
        return value_of(goal.measure, tour, problem, context)
    return judge_with(goal.measure, problem, context).best_value(tour, goal.sign)


def disagreement(measure: object, by_expression: int, by_value: int) -> RuleError:
    """The error for a tour on which a measure has come to two values."""
    if has_half(measure, "value"):
        return RuleError(
            f"the two halves of {describe(measure)} disagree: on one tour, expression gives"
            f" {by_expression} and value gives {by_value}"
        )
    return RuleError(
        f"{describe(measure)} has come to {by_expression} and to {by_value} on one tour; a measure"
        " is posted several times, and has to post the same each time"
    )


def try_posting(problem: Problem, measure: object, context: Context) -> None:
    """Refuse what is written once and is no rule or measure. Only posting it can tell."""
    if rules := written_once(problem):
        for idler in _judge(rules, None, problem, context).posted.idle_rules:
            notice = (
                f"{describe(idler)} asks for variables but posts nothing; is model.cp.add missing?"
            )
            context.progress.tell(notice, logging.WARNING)
    for each in (measure, problem.measure, *map(measure_behind, problem.rules)):
        if each is not None and not has_half(each, "value"):
            judge_with(each, problem, context)


def written_once(problem: Problem) -> list[AnyRule]:
    """The rules that can be judged only by what they post."""
    rules = [rule for rule in problem.rules if not has_half(rule, "violations")]
    return [rule for rule in rules if not isinstance(rule, Require)]


def users_rules(problem: Problem) -> list[AnyRule]:
    """The rules that are not built in."""
    rules = [rule for rule in problem.rules if not is_trusted(rule)]
    return [rule for rule in rules if not isinstance(rule, Require)]


def judge_with(measure: object, problem: Problem, context: Context) -> Judge:
    """The user's rules are posted too, since a measure may use a variable that one has made."""
    return _judge(users_rules(problem), measure, problem, context)


def _faults_by_second_halves(tour: Tour, problem: Problem, context: Context) -> Iterator[Fault]:
    rule: Any
    for rule in problem.rules:
        if has_half(rule, "violations"):
            with blaming(rule):
                found = rule.violations(tour)
                if isinstance(found, str) and found:
                    found = [found]
                for violation in found:
                    yield Fault(rule, str(violation))
        elif isinstance(rule, Require):
            for how in rule.faults(value_of(rule.measure, tour, problem, context)):
                yield Fault(rule, how)


def _judge(rules: Sequence[object], measure: object, problem: Problem, context: Context) -> Judge:
    try:
        from cp_knight.posting.remembering import judge_of  # noqa: PLC0415
    except (ImportError, OSError) as error:
        raise InputError(
            f"it takes OR-Tools to read a rule or measure that is written once: {error}"
        ) from None

    judge = judge_of(rules, measure, problem, context)
    posted = judge.posted
    if posted.opens_the_proto and not posted.tour_variables:
        raise UnusableError(
            f"{listed(map(describe, posted.parts), 'or')} looks for variables in model.cp.proto;"
            " what is written once has to get them from the model, as with model.move(a, b)"
        )
    return judge
