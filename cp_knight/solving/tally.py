"""One count: by an engine that does not list if it can, and otherwise by listing.

A survey tells whether listing has a chance. If it has, the other engine gets a share of the time.
"""

import logging
import math
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace

from cp_knight.checker import is_valid
from cp_knight.checker.rules import value_of
from cp_knight.engines import choose
from cp_knight.engines.engine import Prospect, Survey, Task
from cp_knight.solving.distinct import one_of_each_class, refuse_if_unclear, symmetries
from cp_knight.solving.inquiry import Inquiry, Stream
from cp_knight.solving.keywords import Limits
from cp_knight.solving.listing import listings, reverse_of
from cp_knight.solving.rotations import tell_of_rotations
from cp_knight.values.errors import GaveUpError, InputError, describe, expect, true_or_false
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyMeasure
from cp_knight.values.result import Outcome
from cp_knight.values.tour import Tour

# Up to this limit, listing is over in a moment on any board.
SMALL_LIMIT = 100
# Well above what listing achieves, so that no count within its reach is given up.
LISTED_IN_A_SECOND = 20_000
LONGEST_LISTING_SECONDS = 10_000
SHARE_OF_TIME_BEFORE_LISTING = 0.25
SHARE_OF_TIME_NEAR_AN_EXTREME = 0.8
log = logging.getLogger(__name__)


class Counting:
    """One count. With a measure to go `by` it is a census; without, every tour has the value 0."""

    def __init__(
        self,
        problem: Problem,
        undirected: bool,
        distinct: bool,
        limit: int | None,
        engine: str,
        limits: Limits,
        by: AnyMeasure | None = None,
    ) -> None:
        expect(distinct, bool, "distinct=True")
        self._task: Task = "count distinct" if distinct else "count"
        self._inquiry = inquiry = Inquiry(self._task, problem, engine, limits, limit)
        self._undirected = true_or_false(undirected, "undirected") or distinct
        self._distinct = distinct
        self._seconds_at_first = math.inf
        """The time that was left when the survey began, of which the engine gets a share."""
        self._may_list = engine == "auto"
        if by is not None:
            inquiry.compiled = inquiry.compile(problem, census=by)

    def outcome(self) -> Outcome:
        """The count, with a status and a reason in place of GaveUpError."""
        try:
            tally = self.tally()
        except GaveUpError as error:
            return self._inquiry.cut_short(str(error))
        return replace(self._inquiry.outcome(tally.total()), census=dict(sorted(tally.items())))

    def tally(self) -> Counter[int]:
        """The number of tours with each value; or the limit, if that is less."""
        inquiry = self._inquiry
        compiled, context = inquiry.compiled, inquiry.context
        if self._distinct:
            refuse_if_unclear(compiled, context)
        limit = inquiry.limit or math.inf
        if self._may_list and limit <= SMALL_LIMIT:
            return self._by_listing()
        if choose(self._task, compiled, context, inquiry.asked).lists:
            return self._by_listing()
        return self._by_the_engine()

    def _by_the_engine(self) -> Counter[int]:
        """Listing stands by, in case the engine gives up."""
        inquiry = self._inquiry
        compiled, context = inquiry.compiled, inquiry.context
        engine = inquiry.engine_for(self._task, compiled)
        tell_of_rotations(compiled, context)
        if inquiry.is_refuted():
            return Counter()
        survey = self._survey()
        if survey is None:
            log.info(
                "a first look took the %s engine too long, so the tours are listed", engine.name
            )
            return self._by_listing()
        if inquiry.limit and self._certain(survey) >= inquiry.limit:
            return Counter({0: inquiry.limit})
        try:
            tally = self._without_listing(survey)
        except GaveUpError as cause:
            return self._after_giving_up(cause, survey)
        if inquiry.limit and tally.total() > inquiry.limit:
            return Counter({0: inquiry.limit})
        return tally

    def _survey(self) -> Survey | None:
        """None if, under rules, it would take the time that listing may need."""
        inquiry = self._inquiry
        compiled, context = inquiry.compiled, inquiry.context
        self._seconds_at_first = context.deadline.remaining
        if not self._may_list or compiled.facts.complete:
            return inquiry.engine.survey(compiled, context, self._undirected)
        deadline = context.deadline
        with (
            suppress(GaveUpError),
            deadline.at_most(self._seconds_for(SHARE_OF_TIME_BEFORE_LISTING)),
        ):
            return inquiry.engine.survey(compiled, context, self._undirected)
        return None

    def _seconds_for(self, share: float) -> float:
        """What is left of a share of the time that there was when the survey began."""
        remaining = self._inquiry.context.deadline.remaining
        if remaining == math.inf:
            return math.inf
        return remaining - (1 - share) * self._seconds_at_first

    def _certain(self, survey: Survey) -> int:
        """A number that the count is sure to reach."""
        if self._distinct:
            # A class has at most one tour for each symmetry.
            return survey.at_least // len(symmetries(self._inquiry.compiled))
        return survey.at_least

    def _is_listable(self, survey: Survey) -> bool:
        """Whether the tours seem few enough to list in the time that is left."""
        if not self._may_list or survey.prospect in (Prospect.QUICK, Prospect.NONE_OR_VAST):
            return False
        seconds = min(self._inquiry.context.deadline.remaining, LONGEST_LISTING_SECONDS)
        return min(survey.roughly, self._inquiry.limit or math.inf) <= LISTED_IN_A_SECOND * seconds

    def _share_before_listing(self, survey: Survey) -> float:
        """How much of the time the engine that does not list may take."""
        if not self._is_listable(survey):
            return 1
        if survey.prospect == Prospect.NEAR_AN_EXTREME and not self._inquiry.limit:
            return SHARE_OF_TIME_NEAR_AN_EXTREME
        return SHARE_OF_TIME_BEFORE_LISTING

    def _without_listing(self, survey: Survey) -> Counter[int]:
        engine = self._inquiry.engine
        compiled, context = self._inquiry.compiled, self._inquiry.context
        with context.deadline.at_most(self._seconds_for(self._share_before_listing(survey))):
            if self._distinct:
                return engine.count_distinct(compiled, context, symmetries(compiled))
            return engine.count(compiled, context, self._undirected)

    def _after_giving_up(self, cause: GaveUpError, survey: Survey) -> Counter[int]:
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
                    return Counter()
        inquiry.engine = counter
        error = GaveUpError(str(cause))
        error.found = self._certain(survey)
        raise error from None

    def _by_listing(self) -> Counter[int]:
        found = listings(self._inquiry, self._task, self._undirected)
        if self._distinct:
            found = one_of_each_class(found, self._inquiry.compiled)
        with closing(Stream(found, "tour", self._inquiry).items()) as tours:
            return Counter(map(self._value_of, tours))

    def _value_of(self, tour: Tour) -> int:
        compiled, context = self._inquiry.compiled, self._inquiry.context
        measure, problem = compiled.census, compiled.problem
        if measure is None:
            return 0
        value = value_of(measure, tour, problem, context)
        if self._undirected:
            reverse = reverse_of(tour, compiled)
            other = value_of(measure, reverse, problem, context)
            if other != value and is_valid(reverse, problem, context):
                raise InputError(
                    f"{describe(measure)} is {value} on one tour and {other} on its reverse, so a"
                    " census by it cannot take the two as one"
                )
        return value
