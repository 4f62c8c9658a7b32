"""Posted constraints, read back from CP-SAT's proto. A variable is its index there.

A literal is a Boolean's index, or `~index` for its negation. Five kinds of constraint are sums:

    add(2 * x + 2 * y <= 3)     x + y   in [-inf, 1]     a common factor is divided out
    add_bool_or(x, ~y)          x - y   in [0, 1]        ~y is 1 - y, and the 1 moves to the right
    add_bool_and(x, y)          x in [1, 1], and y in [1, 1]
    add_at_most_one(x, y)       x + y   in [0, 1]
    add_exactly_one(x, y)       x + y   in [1, 1]
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ortools.sat.python.cp_model import INT_MAX, INT_MIN, Domain

from cp_knight.or_tools.messages import (
    INTERVAL_FIELDS,
    VARIABLE_FIELDS,
    indices_in,
    kind_of,
    numbers_in,
)


@dataclass(slots=True, eq=False)
class Sum:
    """If the `conditions` hold, the weighted sum of the `terms` lies in the `domain`."""

    place: int
    """Its index among the model's constraints."""
    terms: dict[int, int]
    """The weight of each variable."""
    domain: tuple[int, ...]
    """The least and the greatest value of each of its intervals."""
    conditions: tuple[int, ...] = ()
    is_clause: bool = False
    """A clause stays one when it is copied, so that it keeps out of the linear relaxation."""

    @property
    def variables(self) -> Collection[int]:
        """Those of the terms and the conditions."""
        if not self.conditions:
            return self.terms
        return self.terms.keys() | set(map(variable_of, self.conditions))

    @property
    def intervals(self) -> list[tuple[int, int]]:
        """The domain in pairs."""
        return list(zip(self.domain[::2], self.domain[1::2], strict=True))

    @property
    def is_an_equation(self) -> bool:
        """Whether the terms must come to one value, whatever else holds."""
        return len(set(self.domain)) == 1 and not self.conditions and not self.is_clause

    def total(self, values: Sequence[int]) -> int:
        """What the terms come to."""
        return sum(weight * values[variable] for variable, weight in self.terms.items())

    def shortfall(self, total: int, values: Sequence[int]) -> int:
        """By how much a total misses the domain, if the conditions hold."""
        if len(self.domain) == 2 and self.domain[0] <= total <= self.domain[1]:
            return 0
        if not all(is_true(literal, values) for literal in self.conditions):
            return 0
        gaps = (max(least - total, total - most, 0) for least, most in self.intervals)
        return min(gaps, default=1)

    def holds(self, values: Sequence[int]) -> bool:
        """Whether it misses nothing."""
        return self.shortfall(self.total(values), values) == 0


@dataclass(slots=True, eq=False)
class Opaque:
    """Any other constraint, such as a table or an automaton. Only CP-SAT knows what it means."""

    place: int
    message: Any
    intervals: dict[int, Any]
    """The message of each interval that it refers to, by the interval's index."""
    variables: Collection[int]

    @property
    def kind(self) -> str:
        """CP-SAT's name for it, such as 'table' or 'lin_max'."""
        return str(kind_of(self.message))


Constraint = Sum | Opaque


def variable_of(literal: int) -> int:
    """The variable, whether or not the literal negates it."""
    return max(literal, ~literal)


def is_true(literal: int, values: Sequence[int]) -> bool:
    """Whether a literal holds."""
    return values[literal] == 1 if literal >= 0 else values[~literal] == 0


def nearest_to_zero(domain: tuple[int, ...]) -> int:
    """A value of a variable's domain, and a modest one."""
    if any(least <= 0 <= most for least, most in zip(domain[::2], domain[1::2], strict=True)):
        return 0
    return min(domain, key=abs)


def read_back(constraints: Any, place: int) -> Iterator[Constraint]:
    """What the constraint at an index says, given those of its model's proto."""
    written = constraints[place]
    conditions = numbers_in(written.enforcement_literal)
    if written.has_linear():
        linear = written.linear
        terms = _merged(zip(numbers_in(linear.vars), numbers_in(linear.coeffs), strict=True))
        yield _in_lowest_terms(Sum(place, terms, numbers_in(linear.domain), conditions))
    elif written.has_bool_or():
        yield _clause(place, numbers_in(written.bool_or.literals), conditions)
    elif written.has_bool_and():
        for literal in numbers_in(written.bool_and.literals):
            yield _clause(place, [literal], conditions)
    elif written.has_at_most_one():
        yield _number_true(place, numbers_in(written.at_most_one.literals), 0, 1, conditions)
    elif written.has_exactly_one():
        yield _number_true(place, numbers_in(written.exactly_one.literals), 1, 1, conditions)
    elif kind_of(written):
        yield _opaque(constraints, place)


def _clause(place: int, literals: Iterable[int], conditions: tuple[int, ...]) -> Sum:
    alternatives = list(dict.fromkeys([*literals, *(~condition for condition in conditions)]))
    clause = _number_true(place, alternatives, 1, max(len(alternatives), 1), conditions=())
    clause.is_clause = True
    return clause


def _number_true(
    place: int, literals: Sequence[int], least: int, most: int, conditions: tuple[int, ...]
) -> Sum:
    """A negation is 1 less its variable, and those ones move to the domain."""
    terms = _merged((literal, 1) if literal >= 0 else (~literal, -1) for literal in literals)
    negations = sum(literal < 0 for literal in literals)
    return Sum(place, terms, (least - negations, most - negations), conditions)


def _merged(terms: Iterable[tuple[int, int]]) -> dict[int, int]:
    weights = dict[int, int]()
    for variable, weight in terms:
        weights[variable] = weights.get(variable, 0) + weight
    return weights


def _in_lowest_terms(constraint: Sum) -> Sum:
    """So that 2x <= 2y is as near to holding as x <= y is."""
    factor = math.gcd(*constraint.terms.values())
    if factor <= 1:
        return constraint
    intervals = []
    for least, most in constraint.intervals:
        # A bound that stands for "none" stays as it is. The others are rounded inwards.
        low = least if least == INT_MIN else -(-least // factor)
        high = most if most == INT_MAX else most // factor
        if low <= high:
            intervals.append([low, high])
    terms = {variable: weight // factor for variable, weight in constraint.terms.items()}
    domain = tuple(Domain.from_intervals(intervals).flattened_intervals())
    return Sum(constraint.place, terms, domain, constraint.conditions)


def _opaque(constraints: Any, place: int) -> Opaque:
    message = constraints[place]
    intervals = {at: constraints[at] for at in indices_in(message, INTERVAL_FIELDS)}
    variables = dict[int, None]()
    for part in (message, *intervals.values()):
        variables |= dict.fromkeys(map(variable_of, indices_in(part, VARIABLE_FIELDS)))
    return Opaque(place, message, intervals, variables)
