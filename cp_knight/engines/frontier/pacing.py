"""How long to go on with a count that may be out of reach, when listing could take over.

A survey comes first: two sweeps of only a few states. One proves that there are at least so many
tours, which may be all that a limit asks. The other tells roughly how many. If they seem few enough
to list, the exact count gets only a share of the time. With a limit it also has a `Budget`.
"""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import CountQuery, HandOverError
from cp_knight.engines.frontier.burnside import count_classes, largest_class
from cp_knight.engines.frontier.counter import LoopCounter
from cp_knight.engines.frontier.graph import TooWideError
from cp_knight.engines.frontier.plan import make_plan
from cp_knight.engines.frontier.reduction import ReducedGraph
from cp_knight.engines.frontier.sampling import Sampler
from cp_knight.engines.frontier.translation import Translation
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError

STATES_IN_A_SURVEY = 500
# A survey takes about as long as to list so many tours.
COST_OF_A_SURVEY = 100
# To list the last tours, and show that there are no more, is so many times harder than the first.
COST_OF_FINDING_ALL = 10
# Free moves beyond two for each square. A plain 15x15 board has about so many.
MANY_SPARE_MOVES = 300
# Well above what listing achieves, so that no count within its reach is given up.
LISTED_IN_A_SECOND = 20_000
LONGEST_LISTING_SECONDS = 10_000
SHARE_OF_TIME = 0.25
SHARE_OF_TIME_NEAR_AN_EXTREME = 0.8


@dataclass(frozen=True)
class _Survey:
    roughly: float = 0
    """About how many tours listing would have to go through."""
    at_least: int = 0
    """A number that the count is sure to reach."""
    share_of_time: float = SHARE_OF_TIME
    """What the exact count gets, if the tours seem few enough to list."""


class PacedCount:
    """One exact count. If it gives up, the error has the number of tours that it is sure of."""

    def __init__(self, compiled: CompiledProblem, context: Context, query: CountQuery) -> None:
        self._compiled = compiled
        self._context = context
        self._query = query
        self._seconds_at_first = context.deadline.remaining
        self._counter = LoopCounter(Translation(compiled, context), context, query.is_thrifty)
        self._survey = _Survey()

    def run(self) -> Counter[int]:
        """The number of tours with each value of the census."""
        could_be_estimated = False
        try:
            return self._count()
        except MemoryError:
            reason = "the memory ran out"
        except GaveUpError as cause:
            reason = str(cause)
            is_too_wide = isinstance(cause, TooWideError)
            could_be_estimated = not is_too_wide and self._compiled.census is None
        # Out here the exception is gone, and with it the states.
        if self._is_listable():
            raise HandOverError(reason)
        error = GaveUpError(f"{reason}; try --estimate" if could_be_estimated else reason)
        error.found = self._survey.at_least
        raise error

    def _count(self) -> Counter[int]:
        query, deadline = self._query, self._context.deadline
        # Under rules, even a survey can take the time that listing may need.
        may_take_long = query.may_list and not self._compiled.facts.complete
        with deadline.at_most(self._seconds_for(SHARE_OF_TIME if may_take_long else 1)):
            self._survey = self._take_a_survey()
        if query.limit and self._survey.at_least >= query.limit:
            return Counter({0: query.limit})

        if query.limit:
            self._allow_for_listing_up_to(query.limit)
        share = self._survey.share_of_time if self._is_listable() else 1
        with deadline.at_most(self._seconds_for(share)):
            if query.distinct:
                return count_classes(self._counter, self._context)
            return self._counter.count(query.undirected)

    def _allow_for_listing_up_to(self, limit: int) -> None:
        budget = self._counter.budget
        seems_to_fall_short = 0 < self._survey.roughly < limit
        budget.allow_for(limit * COST_OF_FINDING_ALL if seems_to_fall_short else limit)
        budget.spend(COST_OF_A_SURVEY)

    def _take_a_survey(self) -> _Survey:
        graphs = self._counter.own_graphs
        try:
            plans = [make_plan(graph, 0, self._context) for graph in graphs]
        except TooWideError:
            return self._survey_that_saw_no_tour(graphs)
        if all(plan.is_quick for plan in plans):
            return _Survey(share_of_time=1)

        likely_loops = certain_loops = 0
        for plan in plans:
            sampler = Sampler(plan, self._context)
            lower_bound = sampler.lower_bound(STATES_IN_A_SURVEY)
            sampled = round(sampler.one_run(STATES_IN_A_SURVEY))
            if sampled:
                likely_loops += sampled
                certain_loops += max(lower_bound, 1)  # The sample has met one.
            else:
                likely_loops += lower_bound
                certain_loops += lower_bound

        listings_per_loop = self._counter.listings_per_loop(self._query.undirected)
        roughly = int(likely_loops * listings_per_loop)
        if self._query.distinct:
            at_least = math.ceil(Fraction(certain_loops, largest_class(self._counter.translation)))
        else:
            at_least = math.ceil(certain_loops * listings_per_loop)
        # Tours with nearly the most or the least of a measure are hard to list, however few.
        is_near_an_extreme = any(graph.has_prices for graph in graphs)
        if is_near_an_extreme and not self._query.limit:
            return _Survey(roughly, at_least, SHARE_OF_TIME_NEAR_AN_EXTREME)
        if not likely_loops:
            return self._survey_that_saw_no_tour(graphs)
        return _Survey(roughly, at_least)

    def _survey_that_saw_no_tour(self, graphs: list[ReducedGraph]) -> _Survey:
        """It can have missed only a few tours, unless the board is roomy and has no hard rule."""
        compiled = self._compiled
        spare_moves = sum(len(graph.edges) - 2 * graph.size for graph in graphs)
        if spare_moves <= MANY_SPARE_MOVES or not compiled.facts.complete or compiled.skips_squares:
            return _Survey()
        return _Survey(roughly=math.inf)

    def _is_listable(self) -> bool:
        """Whether the tours seem few enough to list in the time that is left."""
        seconds = min(self._context.deadline.remaining, LONGEST_LISTING_SECONDS)
        if not self._query.may_list or not seconds:
            return False
        tours = min(self._survey.roughly, self._query.limit or math.inf)
        return tours <= LISTED_IN_A_SECOND * seconds

    def _seconds_for(self, share: float) -> float:
        """What is left of a share of the time that there was at first."""
        remaining = self._context.deadline.remaining
        if remaining == math.inf:
            return math.inf
        return remaining - (1 - share) * self._seconds_at_first
