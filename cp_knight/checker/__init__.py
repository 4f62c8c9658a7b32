"""What is wrong with this tour for this problem?

path_faults  faults of the path itself: a square twice or never, or a move that is none
rules        the rules that it breaks, and the value of a measure on it
"""

from dataclasses import dataclass

from cp_knight.checker.path_faults import path_fault
from cp_knight.checker.rules import broken_rule, keeps_rules
from cp_knight.measures import Crossings, Turns
from cp_knight.values.context import Context
from cp_knight.values.errors import EngineError, RuleError, describe, expect
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """A tour's first fault, or else its figures. True if the tour is valid."""

    fault: str | None = None
    turns: int | None = None
    crossings: int | None = None
    """None on a wrapped board."""

    @property
    def valid(self) -> bool:
        """Whether no fault was found."""
        return self.fault is None

    def __bool__(self) -> bool:
        return self.valid


def check(tour: Tour, problem: Problem | None = None) -> Verdict:
    """Judge a tour against a problem; by default, as a tour of its own board without rules.

    Where the problem is open, a closed tour passes if it does without its closing move.
    """
    expect(tour, Tour, "Tour(board, squares) or read_tour(text)")
    if problem is None:
        problem = Problem(tour.board, tour.closed)
    expect(problem, Problem, "Problem(Board(8, 8))")
    return verdict_on(tour, problem, Context())


def verdict_on(tour: Tour, problem: Problem, context: Context) -> Verdict:
    """The same, for a caller with many tours: their context remembers what the rules post."""
    if tour.board != problem.board:
        return Verdict(fault=f"the tour is on the {tour.board}, not the {problem.board}")
    tour = Tour(tour.board, tour.indices, tour.closed or problem.closed)
    as_asked = Tour(tour.board, tour.indices, problem.closed)
    if fault := path_fault(tour, problem.skips_squares):
        return Verdict(fault=fault)
    if broken := broken_rule(as_asked, problem, context):
        return Verdict(fault=str(broken))
    crossings = None if tour.board.wrap else Crossings().value(tour)
    return Verdict(turns=Turns().value(tour), crossings=crossings)


def is_valid(tour: Tour, problem: Problem, context: Context) -> bool:
    """The bare answer of `check`, without the figures."""
    return not path_fault(tour, problem.skips_squares) and keeps_rules(tour, problem, context)


def verify(tour: Tour, problem: Problem, context: Context, maker: str) -> Tour:
    """Pass on a tour that we have made, or raise if it is not valid."""
    if fault := path_fault(tour, problem.skips_squares):
        raise EngineError(f"{maker} made a wrong tour: {fault}")
    broken = broken_rule(tour, problem, context)
    if broken is None:
        return tour
    if any(record.part is broken.rule and record.has_second_half for record in problem.records):
        raise RuleError(
            f"the two halves of {describe(broken.rule)} disagree: constrain allows a tour of"
            f" which violations says: {broken.how}"
        )
    raise RuleError(f"{maker} made a tour on which {broken}; if that rule has facts, audit them")
