"""The least and the most that a sum or a function can come to, from its variables' domains."""

from fractions import Fraction
from itertools import product
from math import ceil, floor, prod

from cp_knight.or_tools.messages import numbers_in
from cp_knight.posting.bare_model import Intervals
from cp_knight.posting.constraints import Opaque, Sum


def range_of(terms: dict[int, int], constant: int, domains: list[Intervals]) -> tuple[int, int]:
    """Of a weighted sum and a constant."""
    least = most = constant
    for variable, weight in terms.items():
        ends = (weight * domains[variable][0], weight * domains[variable][-1])
        least += min(ends)
        most += max(ends)
    return least, most


def range_by_a_sum(variable: int, constraint: Sum, domains: list[Intervals]) -> tuple[int, int]:
    """Of one variable of an equation, whatever its own domain."""
    others = {other: -weight for other, weight in constraint.terms.items() if other != variable}
    ends = range_of(others, constraint.domain[0], domains)
    quotients = [Fraction(end, constraint.terms[variable]) for end in ends]
    return ceil(min(quotients)), floor(max(quotients))


def range_of_a_function(constraint: Opaque, domains: list[Intervals]) -> tuple[int, int]:
    """Of a maximum, an element, a product, a quotient or a remainder. It may be too wide."""
    ranges = []
    for expression in getattr(constraint.message, constraint.kind).exprs:
        terms = dict(zip(numbers_in(expression.vars), numbers_in(expression.coeffs), strict=True))
        ranges.append(range_of(terms, expression.offset, domains))
    if constraint.kind == "lin_max":
        return max(least for least, _ in ranges), max(most for _, most in ranges)
    if constraint.kind == "element":
        return min(least for least, _ in ranges), max(most for _, most in ranges)
    if constraint.kind == "int_prod":
        least = most = 1
        for factor in ranges:
            products = [prod(pair) for pair in product((least, most), factor)]
            least, most = min(products), max(products)
        return least, most
    # A quotient or a remainder is no further from 0 than what is divided.
    furthest = max(map(abs, ranges[0]))
    is_never_negative = all(least >= 0 for least, _ in ranges)
    return (0 if is_never_negative else -furthest), furthest
