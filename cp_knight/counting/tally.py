"""One count: by an engine that does not list if it can, and otherwise by listing.

Under `auto` that engine is first asked to be thrifty, and to stop where listing should be cheaper.
But some tours are hard to find. If listing takes far longer than it should, the engine goes on.
"""

import logging
import math
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace

from cp_knight.auditing import audit_a_count
from cp_knight.checker import is_valid
from cp_knight.checker.rules import value_of
from cp_knight.counting.distinct import images_of, one_of_each_class, refuse_if_unclear
from cp_knight.engines import choose
from cp_knight.engines.engine import CountQuery, HandOverError, Task, TooCostlyError
from cp_knight.solving.every_tour.inquiry import Inquiry, Stream
from cp_knight.solving.every_tour.listing import listings, reverse_of
from cp_knight.solving.keywords import Keywords
from cp_knight.values.errors import GaveUpError, InputError, describe, expect, true_or_false
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyMeasure
from cp_knight.values.result import Outcome
from cp_knight.values.tour import Tour

# Up to this limit, listing is over in a moment on any board.
SMALL_LIMIT = 100
# Several times what listing takes where tours are easy to find.
SECONDS_TO_BEGIN_LISTING = 5
SECONDS_FOR_A_LISTED_SQUARE = 1e-4
MOST_SHARE_OF_TIME_FOR_A_TRY = 0.75
log = logging.getLogger(__name__)


class TourCount:
    """One count. With a measure to go `by` it is a census; without, every tour has the value 0."""

    def __init__(
        self,
        problem: Problem,
        undirected: bool,
        distinct: bool,
        limit: int | None,
        engine: str,
        keywords: Keywords,
        by: AnyMeasure | None = None,
    ) -> None:
        expect(distinct, bool, "distinct=True")
        if by is not None and isinstance(problem, Problem):
            # A census is how one sees where a goal's optimum lies among all the tours.
            problem = problem.without_goal()
        self._task: Task = "count distinct" if distinct else "count"
        self._inquiry = inquiry = Inquiry(self._task, problem, engine, keywords, limit)
        undirected = true_or_false(undirected, "undirected") or distinct
        self._query = CountQuery(undirected, distinct, inquiry.limit, may_list=engine == "auto")
        inquiry.census = by

    def outcome(self) -> Outcome:
        """The count, with a status and a reason in place of GaveUpError."""
        try:
            tally = self.tally()
        except GaveUpError as error:
            return self._inquiry.cut_short(str(error))
        return replace(self._inquiry.outcome(tally.total()), census=dict(sorted(tally.items())))

    def tally(self) -> Counter[int]:
        """The number of tours with each value; or the limit, if that is less."""
        inquiry, query = self._inquiry, self._query
        compiled, context = inquiry.compiled, inquiry.context
        if query.distinct:
            refuse_if_unclear(compiled)
        if query.may_list and (query.limit or math.inf) <= SMALL_LIMIT:
            return self._by_listing()
        if choose(self._task, compiled, context, inquiry.asked).lists:
            return self._by_listing()

        try:
            return self._by_the_engine(replace(query, is_thrifty=query.may_list))
        except TooCostlyError as error:
            tours = error.tours
        tally = self._try_listing(tours)
        return self._by_the_engine(query) if tally is None else tally

    def _by_the_engine(self, query: CountQuery) -> Counter[int]:
        """Listing stands by, in case the engine hands the count over."""
        inquiry = self._inquiry
        compiled, context = inquiry.compiled, inquiry.context
        engine = inquiry.engine_for(self._task, compiled)
        inquiry.settle_rotations()
        if inquiry.is_refuted():
            audit_a_count(compiled, context)
            return Counter()
        try:
            tally = engine.count(compiled, context, query)
        except HandOverError as cause:
            log.info("the %s engine gave up (%s), so the tours are listed", engine.name, cause)
            return self._by_listing()
        except GaveUpError as error:
            if query.may_list and not error.found and self._has_no_tour():
                return Counter()
            inquiry.engine = engine  # Another may have looked for a tour.
            raise
        # Only now, since a count that ends in listing has each tour checked.
        audit_a_count(compiled, context)
        if query.limit and tally.total() > query.limit:
            return Counter({0: query.limit})
        return tally

    def _has_no_tour(self) -> bool:
        """Where any tour would mean too many to list, there may still be none."""
        inquiry = self._inquiry
        with suppress(GaveUpError):
            inquiry.context.check()
            answer = inquiry.find(inquiry.compiled)
            if answer.tour is None:
                inquiry.proof = answer
                return True
        return False

    def _try_listing(self, tours: int) -> Counter[int] | None:
        """None if it takes far longer than so many tours should."""
        log.info("the tours are listed, as that should be cheaper")
        deadline = self._inquiry.context.deadline
        squares = tours * len(self._inquiry.compiled.board)
        seconds = SECONDS_TO_BEGIN_LISTING + SECONDS_FOR_A_LISTED_SQUARE * squares
        seconds = min(seconds, MOST_SHARE_OF_TIME_FOR_A_TRY * deadline.remaining)
        with suppress(GaveUpError), deadline.at_most(seconds):
            return self._by_listing()
        log.info("the tours are hard to list, so they are counted after all")
        return None

    def _by_listing(self) -> Counter[int]:
        found = listings(self._inquiry, self._task, self._query.undirected)
        if self._query.distinct:
            found = one_of_each_class(found, self._inquiry.compiled.board)
        with closing(Stream(found, "tour", self._inquiry).items()) as tours:
            return Counter(map(self._value_of, tours))

    def _value_of(self, tour: Tour) -> int:
        """Its value in the census, which all the tours that it stands for have to share."""
        compiled, context = self._inquiry.compiled, self._inquiry.context
        measure, problem = compiled.census, compiled.problem
        if measure is None:
            return 0
        value = value_of(measure, tour, problem, context)
        for kinship, relative in self._taken_as_one_with(tour):
            if not is_valid(relative, problem, context):
                continue
            other = value_of(measure, relative, problem, context)
            if other != value:
                raise InputError(
                    f"{describe(measure)} is {value} on one tour and {other} on its {kinship}, so"
                    " a census by it cannot take the two as one"
                )
        return value

    def _taken_as_one_with(self, tour: Tour) -> list[tuple[str, Tour]]:
        """Each with a word for what it is to the tour. They need not keep the rules."""
        compiled = self._inquiry.compiled
        relatives = []
        if self._query.undirected:
            relatives.append(("reverse", reverse_of(tour, compiled)))
        if self._query.distinct:
            for image in images_of(tour):
                relatives += [("image", image), ("image", reverse_of(image, compiled))]
        return relatives
