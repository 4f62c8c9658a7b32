"""`count`, `census` and `estimate`.

tally      one exact count, by an engine that does not list or else by listing
distinct   which of the listed tours are images of one another
"""

from typing import Unpack

from cp_knight.auditing import audit_a_count
from cp_knight.counting.tally import TourCount
from cp_knight.solving.inquiry import Inquiry
from cp_knight.solving.keywords import Limits
from cp_knight.solving.rotations import tell_of_rotations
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
    **limits: Unpack[Limits],
) -> int:
    """How many listings `tours` gives. A count cut short raises GaveUpError instead.

    With `distinct`, tours that a symmetry or a reversal takes to one another count once.
    """
    return TourCount(problem, undirected, distinct, limit, engine, limits).tally().total()


def census(
    problem: Problem,
    measure: AnyMeasure,
    undirected: bool = False,
    *,
    engine: str = "auto",
    **limits: Unpack[Limits],
) -> dict[int, int]:
    """How many of those listings have each value of a measure: by rising value, without zeros.

    The problem's goal, if it has one, plays no part.
    """
    expect_a_measure(measure)
    tours = TourCount(problem, undirected, False, None, engine, limits, measure)
    return dict(sorted(tours.tally().items()))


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
    audit_a_count(inquiry.compiled, inquiry.context)
    if inquiry.is_refuted():
        return Estimate(0, 0, 0)
    return engine.estimate(inquiry.compiled, inquiry.context, undirected)
