"""`count` and `estimate`. An engine counts without listing if it can, and else tours are listed."""

import logging
import math
from typing import Unpack

from cp_knight.engines.engine import Prospect, Survey, Task
from cp_knight.solving.distinct import one_of_each_class, symmetries
from cp_knight.solving.inquiry import Inquiry, Stream
from cp_knight.solving.keywords import Limits
from cp_knight.solving.listing import listings
from cp_knight.solving.rotations import tell_of_rotations
from cp_knight.values.errors import GaveUpError, expect, true_or_false
from cp_knight.values.problem import Problem
from cp_knight.values.result import Estimate, Outcome

# Up to this limit, listing is over in a moment on any board.
SMALL_LIMIT = 100
# Well above what listing achieves, so that no count within its reach is given up.
LISTED_IN_A_SECOND = 20_000
LONGEST_LISTING_SECONDS = 10_000
SHARE_OF_TIME_BEFORE_LISTING = 0.25
log = logging.getLogger(__name__)


def count(
    problem: Problem,
    *,
    undirected: bool = False,
    distinct: bool = False,
    limit: int | None = None,
    engine: str = "auto",
    **limits: Unpack[Limits],
) -> int:
    """How many listings `tours` gives. A count cut short raises GaveUpError instead.

    With `distinct`, tours that a symmetry or a reversal takes to one another count once.
    """
    return Counting(problem, undirected, distinct, limit, engine, limits).count()


def estimate(
    problem: Problem, *, undirected: bool = False, engine: str = "auto", **limits: Unpack[Limits]
) -> Estimate:
    """About how many listings `tours` gives, with a 95% interval. `seed` picks the sample."""
    return _estimate(Inquiry("estimate", problem, engine, limits), undirected)


def outcome_of_estimate(problem: Problem, undirected: bool, engine: str, limits: Limits) -> Outcome:
    """The same, with a status and a reason in place of GaveUpError."""
    inquiry = Inquiry("estimate", problem, engine, limits)
    try:
        found = _estimate(inquiry, undirected)
    except GaveUpError as error:
        return inquiry.cut_short(str(error))
    return inquiry.outcome(found.value if found.exact else None, found)


def _estimate(inquiry: Inquiry, undirected: bool) -> Estimate:
    undirected = true_or_false(undirected, "undirected")
    engine = inquiry.engine_for("estimate", inquiry.compiled)
    tell_of_rotations(inquiry.compiled, inquiry.context)
    if inquiry.is_refuted():
        return Estimate(0, 0, 0)
    return engine.estimate(inquiry.compiled, inquiry.context, undirected)


class Counting:
    """One count."""

    def __init__(
        self,
        problem: Problem,
        undirected: bool,
        distinct: bool,
        limit: int | None,
        engine: str,
        limits: Limits,
    ) -> None:
        expect(distinct, bool, "distinct=True")
        self._task: Task = "count distinct" if distinct else "count"
        self._inquiry = Inquiry(self._task, problem, engine, limits, limit)
        self._undirected = true_or_false(undirected, "undirected") or distinct
        self._symmetries = symmetries(self._inquiry.compiled) if distinct else None
        self._may_list = engine == "auto"

    def outcome(self) -> Outcome:
        """The count, with a status and a reason in place of GaveUpError."""
        try:
            number = self.count()
        except GaveUpError as error:
            return self._inquiry.cut_short(str(error))
        return self._inquiry.outcome(number)

    def count(self) -> int:
        """The count, or the limit if that is less."""
        inquiry = self._inquiry
        limit = inquiry.limit or math.inf
        if inquiry.engine.lists or (self._may_list and limit <= SMALL_LIMIT):
            return self._by_listing()

        engine = inquiry.engine_for(self._task, inquiry.compiled)
        tell_of_rotations(inquiry.compiled, inquiry.context)
        if inquiry.is_refuted():
            return 0
        survey = engine.survey(inquiry.compiled, inquiry.context, self._undirected)
        if inquiry.limit and self._certain(survey) >= inquiry.limit:
            return inquiry.limit
        try:
            number = self._without_listing(survey)
        except GaveUpError as cause:
            return self._after_giving_up(cause, survey)
        return min(number, inquiry.limit or number)

    def _certain(self, survey: Survey) -> int:
        """A number that the count is sure to reach."""
        if self._symmetries:
            # A class has at most one tour for each symmetry.
            return survey.at_least // len(self._symmetries)
        return survey.at_least

    def _is_listable(self, survey: Survey) -> bool:
        """Whether the tours seem few enough to list in the time that is left."""
        if not self._may_list or survey.prospect != Prospect.SAMPLED:
            return False
        seconds = min(self._inquiry.context.deadline.remaining, LONGEST_LISTING_SECONDS)
        return min(survey.roughly, self._inquiry.limit or math.inf) <= LISTED_IN_A_SECOND * seconds

    def _without_listing(self, survey: Survey) -> int:
        engine = self._inquiry.engine
        compiled, context = self._inquiry.compiled, self._inquiry.context
        share = SHARE_OF_TIME_BEFORE_LISTING if self._is_listable(survey) else 1
        with context.deadline.at_most(share * context.deadline.remaining):
            if self._symmetries:
                return engine.count_distinct(compiled, context, self._symmetries)
            return engine.count(compiled, context, self._undirected)

    def _after_giving_up(self, cause: GaveUpError, survey: Survey) -> int:
        """List the tours after all, if that has a chance. Otherwise the count gives up."""
        inquiry = self._inquiry
        counter = inquiry.engine
        if self._may_list and inquiry.context.deadline.remaining:
            if survey.prospect == Prospect.QUICK or self._is_listable(survey):
                log.info("the %s engine gave up, so the tours are listed", counter.name)
                return self._by_listing()
            if survey.prospect == Prospect.NONE_OR_VAST:
                answer = inquiry.find(inquiry.compiled)
                if answer.tour is None:
                    inquiry.proof = answer
                    return 0
        inquiry.engine = counter
        error = GaveUpError(str(cause))
        error.found = self._certain(survey)
        raise error from None

    def _by_listing(self) -> int:
        found = listings(self._inquiry, self._task, self._undirected)
        if self._symmetries:
            found = one_of_each_class(found, self._symmetries)
        return sum(1 for _ in Stream(found, "tour", self._inquiry))
