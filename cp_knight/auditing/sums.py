"""A posted constraint read back as "if these hold, this sum is in that domain"."""

from dataclasses import dataclass
from enum import Enum, auto

from ortools.sat.python.cp_model import INT_MAX, INT_MIN, CpModel, Domain, LinearExpr, LiteralT


class Edge(Enum):
    """Where a tour stands to a constraint."""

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
        """The values of the sum there."""
        side = self.allowed if edge == Edge.JUST_INSIDE else self.allowed.complement()
        if edge == Edge.OUTSIDE:
            return side
        ends = side.flattened_intervals()
        return Domain.from_values([end for end in ends if INT_MIN < end < INT_MAX])


def as_sum(cp: CpModel, at: int) -> Sum | None:
    """The constraint at an index, unless it is a table, an automaton or the like."""

    def literal(index: int) -> LiteralT:
        variable = cp.get_bool_var_from_proto_index(max(index, ~index))
        return variable if index >= 0 else ~variable

    posted = cp.proto.constraints[at]
    conditions = [literal(index) for index in posted.enforcement_literal]
    if posted.has_linear():
        terms = [cp.get_int_var_from_proto_index(index) for index in posted.linear.vars]
        total = LinearExpr.weighted_sum(terms, list(posted.linear.coeffs))
        allowed = Domain.from_flat_intervals(list(posted.linear.domain))
        return Sum(conditions, total, len(terms), allowed)
    for kind in ("bool_or", "bool_and", "at_most_one", "exactly_one"):
        if getattr(posted, f"has_{kind}")():
            literals = [literal(index) for index in getattr(posted, kind).literals]
            least = {"bool_and": len(literals), "at_most_one": INT_MIN}.get(kind, 1)
            allowed = Domain(least, INT_MAX if kind.startswith("bool") else 1)
            return Sum(conditions, LinearExpr.sum(literals), len(literals), allowed)
    return None
