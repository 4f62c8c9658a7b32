"""A posted constraint read back as "if these hold, this sum is in that domain"."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from ortools.sat.python.cp_model import INT_MAX, INT_MIN, CpModel, Domain, LinearExpr, LiteralT


class Edge(Enum):
    """Where a tour's sum lies to the values that a constraint allows."""

    JUST_OUTSIDE = auto()
    OUTSIDE = auto()
    JUST_INSIDE = auto()


@dataclass(frozen=True)
class Sum:
    """A linear constraint, or one on Booleans as the number of them that are true."""

    conditions: list[LiteralT]
    total: LinearExpr
    terms: int
    allowed: Domain

    @property
    def shape(self) -> tuple[int, int, str]:
        """The same for constraints that are alike but for their variables."""
        return len(self.conditions), self.terms, str(self.allowed)

    def totals_at(self, edge: Edge) -> Domain:
        """The values of the sum that lie at this edge."""
        side = self.allowed if edge == Edge.JUST_INSIDE else self.allowed.complement()
        if edge == Edge.OUTSIDE:
            return side
        ends = side.flattened_intervals()
        return Domain.from_values([end for end in ends if INT_MIN < end < INT_MAX])


def as_sum(cp: CpModel, at: int) -> Sum | None:
    """The constraint at an index, unless it is a table, an automaton or the like."""
    posted = cp.proto.constraints[at]
    conditions = _literals(cp, posted.enforcement_literal)
    if posted.has_linear():
        terms = [cp.get_int_var_from_proto_index(index) for index in posted.linear.vars]
        total = LinearExpr.weighted_sum(terms, list(posted.linear.coeffs))
        allowed = Domain.from_flat_intervals(list(posted.linear.domain))
        return Sum(conditions, total, len(terms), allowed)

    if posted.has_bool_or():
        literals = _literals(cp, posted.bool_or.literals)
        allowed = Domain(1, INT_MAX)
    elif posted.has_bool_and():
        literals = _literals(cp, posted.bool_and.literals)
        allowed = Domain(len(literals), INT_MAX)
    elif posted.has_at_most_one():
        literals = _literals(cp, posted.at_most_one.literals)
        allowed = Domain(INT_MIN, 1)
    elif posted.has_exactly_one():
        literals = _literals(cp, posted.exactly_one.literals)
        allowed = Domain(1, 1)
    else:
        return None
    return Sum(conditions, LinearExpr.sum(literals), len(literals), allowed)


def _literals(cp: CpModel, indices: Iterable[int]) -> list[LiteralT]:
    """CP-SAT writes the negation of the variable at index i as ~i, which is negative."""
    literals = list[LiteralT]()
    for index in indices:
        if index >= 0:
            literals.append(cp.get_bool_var_from_proto_index(index))
        else:
            literals.append(~cp.get_bool_var_from_proto_index(~index))
    return literals
