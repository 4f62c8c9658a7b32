"""The run of an audit: a trial for each rule and measure, up to the first difference."""

from collections.abc import Iterator
from dataclasses import replace

from cp_knight.auditing.report import NOTHING_TO_TEST, Audit, Tally
from cp_knight.auditing.samples import Samples
from cp_knight.auditing.trial import DifferenceError, Trial
from cp_knight.solving.call import Call
from cp_knight.values.context import Deadline, Options
from cp_knight.values.errors import GaveUpError
from cp_knight.values.goals import Minimize, Objective
from cp_knight.values.problem import Problem
from cp_knight.values.record import Record
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed


def run_trials(call: Call) -> Audit:
    """Try each rule on its own, so that no other rule can hide its fault."""
    problem = call.problem
    deadline = call.context.deadline
    # The hint is a tour to try. Neither it nor any other option may guide the searches.
    hint = call.context.options.hint
    call.context.options = Options()
    bare = replace(problem.without_goal(), rules=())
    tried = list[Tally]()

    def report(reason: str, agrees: bool = False, tour: Tour | None = None) -> Audit:
        return Audit(
            agrees=agrees, tour=tour, reason=reason, tried=tuple(tried), seconds=deadline.seconds
        )

    singles = list(_one_part_each(problem, bare))
    untestable = [single for single in singles if not _has_something_to_test(single)]
    for single in untestable:
        # It may still be no rule at all.
        call.compile(single)
    if len(untestable) == len(singles):
        return report(f"{NOTHING_TO_TEST}: {_said_once(untestable)}")

    try:
        samples = Samples(bare, call, hint)
    except GaveUpError as error:
        return report(str(error))
    if not samples.tours:
        kind = "closed tour" if problem.closed else "tour"
        return report(f"the {problem.board} has no {kind} to try")

    doubts = []
    trials = [Trial(single, call) for single in singles if _has_something_to_test(single)]
    for trial in trials:
        tried.append(trial.tally)
        # A hard rule must leave time for the others.
        share = 1.0 if trial is trials[-1] else 0.5
        try:
            doubt = _doubt_after(trial, samples, deadline, share)
        except DifferenceError as difference:
            return report(f"{trial.tally.name}: {difference}", tour=difference.tour)
        if doubt:
            doubts.append(f"{trial.tally.name}: {doubt}")
    if doubts:
        return report("; ".join(doubts))
    seen = "every tour" if samples.are_all else "a sample of the tours"
    reason = f"no difference on {seen} of the {problem.board}"
    if untestable:
        reason += f"; {_said_once(untestable)}"
    return report(reason, agrees=True)


def _doubt_after(trial: Trial, samples: Samples, deadline: Deadline, share: float) -> str | None:
    """Run a trial in a share of the time that is left, and say why it saw too little, if it did."""
    try:
        with deadline.at_most(deadline.remaining * share):
            samples.put_to(trial)
            trial.check_reading_of_steps()
    except GaveUpError:
        if doubt := trial.doubt():
            return f"{doubt}, and time ran out"
        return "time ran out"
    return trial.doubt()


def _one_part_each(problem: Problem, bare: Problem) -> Iterator[Problem]:
    """A problem for each rule, and one for the measure. With neither, the circuit is on trial."""
    for rule in problem.records:
        if rule.measure:
            yield replace(bare, goal=Minimize(rule.measure.part))
        else:
            yield bare.with_rules(rule.part)
    if isinstance(problem.goal, Objective):
        yield replace(problem, rules=())
    elif not problem.rules:
        yield bare


def _record_of(single: Problem) -> Record | None:
    return single.records[0] if single.records else single.measure_record


def _has_something_to_test(single: Problem) -> bool:
    """Whether its one part says anything a second time."""
    record = _record_of(single)
    return record is None or record.has_second_half or record.states_facts or record.has_allows


def _said_once(singles: list[Problem]) -> str:
    names = [str(_record_of(single)) for single in singles]
    verb = "is" if len(names) == 1 else "are"
    return (
        f"{listed(names)} {verb} written once, with no violations, value, allows or facts to test"
    )
