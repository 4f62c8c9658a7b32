"""The audit of a count that sees no tour, and so has no checker to catch a user's slip."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from cp_knight.auditing.samples import Samples
from cp_knight.auditing.trial import DifferenceError, Trial
from cp_knight.solving.call import Call
from cp_knight.values.context import Context, Options
from cp_knight.values.errors import RuleError
from cp_knight.values.problem import Problem

# For each rule, in CP-SAT's deterministic time. A whole audit on 12x12 takes about a fifth of it.
EFFORT = 2.0


class _OutOfEffortError(Exception):
    """Unlike the time limit, this ends only the audit."""


class _WithinEffort(Context):
    """It goes by effort and not by the clock, so that what it finds is the same on any machine."""

    def check(self) -> None:
        super().check()
        if self.statistics.deterministic_time > EFFORT:
            raise _OutOfEffortError


def refuse_slips(singles: Iterable[Problem], counting: Context) -> None:
    """Raise RuleError if the audit finds a difference in any of these problems of one part."""
    for single in singles:
        call = Call("find", single, "cp-sat")
        # The count's own random numbers stay as they are, whatever the audit draws.
        options = Options(seed=counting.options.seed)
        call.context = _WithinEffort(options, counting.deadline, counting.progress)
        call.context.postings = counting.postings
        trial = Trial(single, call)
        try:
            with suppress(_OutOfEffortError):
                samples = Samples(replace(single.without_goal(), rules=()), call, hint=None)
                if samples.tours:
                    samples.put_to(trial)
        except DifferenceError as difference:
            raise RuleError(
                f"the two halves of {trial.tally.name} disagree: {difference}; the tour is"
                f" {difference.tour!r}, and cp-knight audit shows such a tour in full"
            ) from None
