"""Before a count that sees no tour: do the two halves of the user's rules agree on a few?

The frontier reads only what a rule posts, and no checker follows it. So try some tours that
`constrain` allows, and some that know nothing of the rule, and walk from each towards fewer
violations. This can show a slip, but not that there is none: `audit` tries far harder.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import islice

from cp_knight.checker.rules import disagreement, faults, judge_with, users_rules, value_of
from cp_knight.engines import ENGINES
from cp_knight.solving.call import Call
from cp_knight.solving.variants import Variants
from cp_knight.values.errors import GaveUpError, RuleError, describe
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import (
    AnyMeasure,
    AnyRule,
    has_two_halves,
    is_trusted,
    measure_behind,
)
from cp_knight.values.tour import Tour

TOURS_TO_LIST = 200
WALKS = 4
STEPS_IN_A_WALK = 50
# For each of the three: listing tours with the rules, listing them without, and walking.
MOST_SECONDS = 1.0
SHARE_OF_TIME = 0.05


def hold_halves_together(call: Call) -> None:
    """Raise RuleError if a tour shows that two halves differ."""
    compiled = call.compiled
    # They are tried together, since one may use a variable that another has asked for.
    rules = users_rules(compiled.problem)
    if not any(_is_in_doubt(rule) for rule in rules if rule in compiled.beyond_facts):
        rules = []
    measures = [compiled.census, *map(measure_behind, compiled.beyond_facts)]
    measures = list(filter(_is_in_doubt, measures))
    if rules or measures:
        _SpotCheck(rules, measures, call).run()


def _is_in_doubt(part: object) -> bool:
    return has_two_halves(part) and not is_trusted(part)


class _SpotCheck:
    def __init__(self, rules: list[AnyRule], measures: list[AnyMeasure | None], call: Call) -> None:
        self._rules = rules
        self._measures = measures
        self._call = call
        self._context = call.context
        self._problem = call.compiled.problem

    def run(self) -> None:
        """Whatever there is no time for is left out."""
        problem = self._problem
        self._context.progress.update("trying the rules on a few tours")
        starts = list[Tour]()
        for each in (replace(problem, rules=self._rules), replace(problem, rules=())):
            tours = list[Tour]()
            with self._briefly():
                for tour in self._some_tours(each):
                    tours.append(tour)
                    self._compare_on(tour)
            starts += self._context.chance.sample(tours, min(len(tours), WALKS))
        with self._briefly():
            for start in starts:
                self._walk_from(start)

    @contextmanager
    def _briefly(self) -> Iterator[None]:
        deadline = self._context.deadline
        seconds = min(MOST_SECONDS, SHARE_OF_TIME * deadline.remaining)
        with suppress(GaveUpError), deadline.at_most(seconds), self._context.without_parameters():
            yield

    def _some_tours(self, problem: Problem) -> Iterator[Tour]:
        engine = ENGINES["cp-sat"]
        compiled = self._call.compile(problem)
        first = self._call.prove(compiled) or engine.find(compiled, self._context)
        if first.tour:
            yield first.tour
            with closing(engine.every(compiled, self._context, False)) as tours:
                yield from islice(tours, TOURS_TO_LIST)

    def _walk_from(self, tour: Tour) -> None:
        variants = Variants(tour.board, self._problem.skips_squares, self._context.chance)
        violations = self._compare_on(tour)
        for _ in range(STEPS_IN_A_WALK):
            variant = variants.of(tour)
            violations_there = self._compare_on(variant)
            if violations_there <= violations:
                tour, violations = variant, violations_there

    def _compare_on(self, tour: Tour) -> int:
        """Returns the number of violations."""
        problem, context = self._problem, self._context
        context.check()
        for measure in self._measures:
            by_expression = judge_with(measure, problem, context).only_value(tour)
            by_value = value_of(measure, tour, problem, context)
            if by_expression != by_value:
                raise disagreement(measure, by_expression, by_value)
        if not self._rules:
            return 0

        found = list(faults(tour, replace(problem, rules=self._rules), context))
        judge = judge_with(None, problem, context)
        is_allowed = judge.keeps(tour)
        if is_allowed and found:
            rule, how = found[0]
            raise _disagreement(rule, f"allows a tour of which violations says: {how}")
        if not is_allowed and not found:
            refuser, _ = next(judge.faults(tour))
            raise _disagreement(
                refuser,
                f"refuses {tour!r}, but violations finds nothing wrong with it;"
                " cp-knight audit shows such a tour in full",
            )
        return len(found)


def _disagreement(rule: object, what_constrain_does: str) -> RuleError:
    return RuleError(
        f"the two halves of {describe(rule)} disagree: constrain {what_constrain_does}"
    )
