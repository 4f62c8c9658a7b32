"""`count`, `census` and `estimate`.

tally      one exact count, by an engine that does not list or else by listing
distinct   which of the listed tours are images of one another
"""

from typing import Unpack

from cp_knight.auditing import audit_a_count
from cp_knight.counting.tally import TourCount
from cp_knight.solving.every_tour.inquiry import Inquiry
from cp_knight.solving.keywords import Keywords
from cp_knight.values.errors import GaveUpError, true_or_false
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyMeasure, expect_a_measure
from cp_knight.values.result import Estimate, Outcome


def count(
    problem: Problem,
    *,
    undirected: bool = False,
    distinct: bool = False,
    limit: int | None = None,
    engine: str = "auto",
    **keywords: Unpack[Keywords],
) -> int:
    """How many listings `tours` gives. A count cut short raises GaveUpError instead.

    With `distinct`, tours that a symmetry or a reversal takes to one another count once.
    """
    return TourCount(problem, undirected, distinct, limit, engine, keywords).tally().total()


def census(
    problem: Problem,
    measure: AnyMeasure,
    undirected: bool = False,
    *,
    engine: str = "auto",
    **keywords: Unpack[Keywords],
) -> dict[int, int]:
    """How many of those listings have each value of a measure: by rising value, without zeros.

    The problem's goal, if it has one, plays no part.
    """
    expect_a_measure(measure)
    tours = TourCount(problem, undirected, False, None, engine, keywords, measure)
    return dict(sorted(tours.tally().items()))


def estimate(
    problem: Problem,
    *,
    undirected: bool = False,
    engine: str = "auto",
    **keywords: Unpack[Keywords],
) -> Estimate:
    """About how many listings `tours` gives, with a 95% interval. `seed` picks the sample."""
    return _estimate(Inquiry("estimate", problem, engine, keywords), undirected)


def outcome_of_estimate(
    problem: Problem, undirected: bool, engine: str, keywords: Keywords
) -> Outcome:
    """The same, with a status and a reason in place of GaveUpError."""
    inquiry = Inquiry("estimate", problem, engine, keywords)
    try:
        found = _estimate(inquiry, undirected)
    except GaveUpError as error:
        return inquiry.cut_short(str(error))
    return inquiry.outcome(found.value if found.exact else None, found)


def _estimate(inquiry: Inquiry, undirected: bool) -> Estimate:
    undirected = true_or_false(undirected, "undirected")
    engine = inquiry.engine_for("estimate", inquiry.compiled)
    inquiry.settle_rotations()
    audit_a_count(inquiry.compiled, inquiry.context)
    if inquiry.is_refuted():
        return Estimate(0, 0, 0)
    return engine.estimate(inquiry.compiled, inquiry.context, undirected)
