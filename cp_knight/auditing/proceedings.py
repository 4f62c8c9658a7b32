"""The course of an audit: a trial for each rule and measure, up to the first difference."""

from collections.abc import Iterator
from dataclasses import replace

from cp_knight.auditing.report import Audit, Tally
from cp_knight.auditing.samples import Samples
from cp_knight.auditing.trial import DifferenceError, Trial
from cp_knight.solving.call import Call
from cp_knight.values.context import Options
from cp_knight.values.errors import GaveUpError
from cp_knight.values.goals import Objective
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour


def hold_trials(call: Call) -> Audit:
    """Each on its own, so that no other rule can hide its fault."""
    problem, context = call.compiled.problem, call.context
    hint, context.options = context.options.hint, Options()
    bare = replace(problem, rules=(), goal=problem.goal if problem.skips_squares else None)
    tried, doubts = list[Tally](), list[str]()

    def report(reason: str, agrees: bool = False, tour: Tour | None = None) -> Audit:
        seconds = context.deadline.seconds
        return Audit(agrees=agrees, tour=tour, reason=reason, tried=(*tried,), seconds=seconds)

    try:
        samples = Samples(bare, call, hint)
    except GaveUpError as error:
        return report(str(error))
    if not samples.tours:
        return report(f"the {problem.board} has no {'closed ' * problem.closed}tour to try")

    trials = [Trial(part, call) for part in _each_alone(problem, bare)]
    for trial in trials:
        tried.append(trial.tally)
        try:
            # A hard rule must leave time for the others.
            with context.deadline.at_most(
                context.deadline.remaining / (1 if trial is trials[-1] else 2)
            ):
                samples.put_to(trial)
                trial.close()
            doubt = trial.doubt()
        except GaveUpError:
            doubt = ", and ".join(filter(None, [trial.doubt(), "time ran out"]))
        except DifferenceError as difference:
            return report(f"{trial.tally.name}: {difference}", tour=difference.tour)
        doubts += [f"{trial.tally.name}: {doubt}"] if doubt else []
    if doubts:
        return report("; ".join(doubts))
    seen = "every tour" if samples.are_all else "a sample of the tours"
    return report(f"no difference on {seen} of the {problem.board}", agrees=True)


def _each_alone(problem: Problem, bare: Problem) -> Iterator[Problem]:
    """A problem for each rule, and one for the measure. With neither, the circuit is on trial."""
    yield from (bare.with_rules(rule) for rule in problem.rules)
    if isinstance(problem.goal, Objective):
        yield replace(problem, rules=())
    elif not problem.rules:
        yield bare
