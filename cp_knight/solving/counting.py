"""`count` and `estimate`, and the choice between the frontier engine and listing."""

import logging
import math
from contextlib import closing
from hashlib import blake2b
from typing import Unpack

from cp_knight.engines import ENGINES
from cp_knight.solving.call import Limits
from cp_knight.solving.streams import (
    call_without_goal,
    check_listing_options,
    listings,
    tallied,
    tell_of_rotations,
)
from cp_knight.solving.symmetries import class_of, symmetries
from cp_knight.values.errors import GaveUpError, InputError, LimitError, expect
from cp_knight.values.estimate import Estimate
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tours

FRONTIER = "frontier"
# Up to this limit, listing is over in a moment on any board.
SMALL_LIMIT = 100
# Well above what listing achieves, so that no count within its reach is given up.
LISTED_IN_A_SECOND, LONGEST_LISTING_SECONDS = 20_000, 10_000
FRONTIER_SHARE_OF_TIME = 0.25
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
    return Counting(problem, engine, **limits).count(undirected, distinct, limit)


def estimate(
    problem: Problem, *, undirected: bool = False, engine: str = "auto", **limits: Unpack[Limits]
) -> Estimate:
    """About how many listings `tours` gives, with a 95% interval. `seed` picks the sample."""
    return Counting(problem, engine, **limits).estimate(undirected)


class Counting:
    """One count or estimate. Afterwards, `engine_name` says which engine worked on it."""

    def __init__(self, problem: Problem, engine: str, **limits: Unpack[Limits]) -> None:
        # The call's own engine is the one that lists.
        lister = "auto" if str(engine) == FRONTIER else engine
        self._call = call_without_goal(problem, lister, limits)
        self._compiled, self._budget = self._call.compiled, self._call.budget
        self._asked_for, self._on_frontier = engine, False
        self._refusal = ENGINES[FRONTIER].refusal("count", self._compiled)
        if engine == FRONTIER and self._refusal:
            raise self._refusal

    @property
    def engine_name(self) -> str:
        """The engine that had the last word."""
        return FRONTIER if self._on_frontier else self._call.engine_name

    def count(self, undirected: bool, distinct: bool, limit: int | None) -> int:
        """The count, or `limit` if that is less."""
        check_listing_options(undirected, limit)
        expect(distinct, bool, "distinct=True")
        maps = symmetries(self._compiled) if distinct else None
        limit = limit and int(limit)
        suits = not self._refusal and (limit is None or limit > SMALL_LIMIT)
        if self._asked_for == FRONTIER or (self._asked_for == "auto" and suits):
            found = self._by_frontier(undirected, maps, limit)
            if found is not None:
                return min(found, limit or found)
        return self._by_listing(undirected, maps, limit)

    def estimate(self, undirected: bool) -> Estimate:
        """The estimate, which only the frontier engine makes."""
        from cp_knight.engines import frontier  # noqa: PLC0415

        check_listing_options(undirected, None)
        if self._asked_for not in ("auto", FRONTIER):
            raise InputError(f"the {self._asked_for} engine cannot estimate: use {FRONTIER}")
        if self._refusal:
            raise type(self._refusal)(f"no estimate is possible, as {self._refusal}")
        self._take_frontier()
        if self._call.prove(self._compiled):
            return Estimate(0, 0, 0)
        return frontier.estimate(self._compiled, self._budget, undirected)

    def _take_frontier(self) -> None:
        self._on_frontier = True
        log.info("engine: %s", FRONTIER)
        tell_of_rotations(self._call)
        if self._budget.tuning.parameters or self._budget.tuning.log:
            log.warning("the %s engine has no use for CP-SAT's parameters or log", FRONTIER)

    def _by_frontier(
        self, undirected: bool, maps: list[Indices] | None, limit: int | None
    ) -> int | None:
        """None if the engine gave up, and 'auto' may still get there by listing."""
        from cp_knight.engines import frontier  # noqa: PLC0415

        compiled, budget = self._compiled, self._budget
        self._take_frontier()
        if self._call.prove(compiled):
            return 0
        roughly, at_least = frontier.survey(compiled, budget, undirected or bool(maps))
        if maps:
            at_least //= len(maps)  # A class has at most one tour for each symmetry.
        if limit and at_least >= limit:
            return limit
        reach = LISTED_IN_A_SECOND * min(budget.remaining, LONGEST_LISTING_SECONDS)
        may_list = self._asked_for == "auto"
        listable = may_list and roughly is not None and min(roughly, limit or math.inf) <= reach
        try:
            with budget.at_most(budget.remaining * (FRONTIER_SHARE_OF_TIME if listable else 1)):
                if maps:
                    return frontier.count_distinct(compiled, budget, maps)
                return frontier.count(compiled, budget, undirected)
        except GaveUpError as cause:
            budget.share = None
            if listable or (may_list and roughly is None and budget.remaining):
                log.info("the frontier engine gave up, so the tours are listed")
                return None
            # No sweep has seen a tour, so there may yet be none.
            if may_list and roughly == math.inf and not self._by_listing(undirected, None, 1):
                return 0
            self._on_frontier = True
            advice = "" if isinstance(cause, frontier.TooWideError) else "; try --estimate"
            error = GaveUpError(f"{cause}{advice}")
            error.found = at_least
            raise error from None

    def _by_listing(self, undirected: bool, maps: list[Indices] | None, limit: int | None) -> int:
        self._on_frontier = False
        tours = listings(self._call, undirected or bool(maps))
        tours = tallied(
            _one_of_each_class(tours, maps) if maps else tours, "tour", limit, self._call
        )
        try:
            with closing(tours):
                return sum(1 for _ in tours)
        except LimitError:
            most = ENGINES[self.engine_name].most_squares["list"]
            area = self._compiled.board.area
            if area <= most:
                raise
            raise LimitError(
                f"tours can be counted up to a limit of {most:,} squares, not {area:,}"
            ) from None


def _one_of_each_class(tours: Tours, maps: list[Indices]) -> Tours:
    seen = set[bytes]()
    with closing(tours):
        for tour in tours:
            if (digest := blake2b(class_of(tour, maps), digest_size=16).digest()) not in seen:
                seen.add(digest)
                yield tour
