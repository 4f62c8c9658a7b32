"""Room for a measure's own variables, so that a range that was guessed too small loses no tour.

    total = model.cp.new_int_var(0, 3, "total")
    model.cp.add(total == sum(straight_bends))

The equality *defines* `total`, and a measure has to allow every tour. So the range is widened to
all that the sum can come to. That changes nothing on a tour that was in range, provided that the
tour fixes the sum. If the sum is over free choices, the range may be meant as a limit, and stays.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import ceil, floor, prod
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel

from cp_knight.or_tools.messages import LITERAL_FIELDS, add_copy, indices_in, numbers_in
from cp_knight.or_tools.parameters import BRIEF, QUIET
from cp_knight.or_tools.runner import attempt
from cp_knight.posting.bare_model import BareModel, Intervals
from cp_knight.posting.constraints import Constraint, Opaque, Sum, variable_of
from cp_knight.posting.posting import Posting
from cp_knight.values.context import Context

# The constraints of the form `target == f(expressions)`.
FUNCTIONS = ("lin_max", "int_prod", "int_div", "int_mod", "element")
EFFORT = 5.0

Finder = Callable[[Constraint, set[int], list[Intervals]], int | None]
"""Given an equality, its unknown variables and all domains: the variable that it defines."""


class _Definition(NamedTuple):
    variable: int
    constraint: Constraint


def widen_defined_variables(posting: Posting, context: Context) -> None:
    """Change their domains in the bare model, from which all copies are made."""
    model = posting.model
    variables = range(posting.first_variable, len(model.domains))
    own = set(filter(model.is_own, variables))
    if not own:
        return

    # The `inputs` are own variables that other constraints hold, and that no equality defines.
    inputs = set[int]()
    for constraint in posting.constraints:
        if not _is_an_equality(constraint):
            inputs.update(own.intersection(constraint.variables))
    inputs -= {definition.variable for definition in _definitions(posting, own)}
    defined = own - inputs

    wider = _wider_domains(posting, defined)
    if wider and inputs and not _are_fixed_by_the_tour(inputs, defined, posting, context):
        # The inputs are free choices, so widen only what does not depend on them.
        wider = _wider_domains(posting, own)

    before = {variable: model.domains[variable] for variable in wider}
    _set_domains(wider, model)
    if wider and model.cp.validate():
        _set_domains(before, model)  # Such as a divisor that could now be 0.


def _is_an_equality(constraint: Constraint) -> bool:
    if isinstance(constraint, Opaque):
        return constraint.kind in FUNCTIONS and not len(constraint.message.enforcement_literal)
    return constraint.is_an_equation


def _definitions(posting: Posting, unknown: set[int]) -> Iterator[_Definition]:
    """Each equality that fixes its unknown variables. They are then known to the others."""
    unknown = set(unknown)
    equalities = list(filter(_is_an_equality, posting.constraints))

    def one_pass(defined_by: Finder) -> list[_Definition]:
        found = []
        for constraint in equalities:
            open_ones = unknown.intersection(constraint.variables)
            variable = defined_by(constraint, open_ones, posting.model.domains)
            if variable is not None:
                unknown.difference_update(open_ones)
                found.append(_Definition(variable, constraint))
        return found

    while found := one_pass(_only_unknown) or one_pass(_quotient):
        yield from found


def _only_unknown(constraint: Constraint, open_ones: set[int], _: list[Intervals]) -> int | None:
    if len(open_ones) != 1:
        return None
    [variable] = open_ones
    if isinstance(constraint, Sum):
        return variable if constraint.terms[variable] else None
    target = _target_of(constraint)
    is_plain = numbers_in(target.vars) == (variable,) and numbers_in(target.coeffs) in ((1,), (-1,))
    return variable if is_plain else None


def _quotient(constraint: Constraint, open_ones: set[int], domains: list[Intervals]) -> int | None:
    """Such as `rounds` in `step == 3 * rounds + rest`, where `rest` has just three values."""
    if len(open_ones) < 2 or not isinstance(constraint, Sum):
        return None
    weights = {variable: abs(constraint.terms[variable]) for variable in open_ones}
    heaviest = max(weights, key=lambda variable: weights[variable])
    divisor = weights.pop(heaviest)
    least, most = _range_of(weights, 0, domains)
    return heaviest if most - least < divisor else None


def _target_of(constraint: Opaque) -> Any:
    function = getattr(constraint.message, constraint.kind)
    return function.linear_target if constraint.kind == "element" else function.target


def _wider_domains(posting: Posting, unknown: set[int]) -> dict[int, Intervals]:
    """The new domain of each defined variable whose definition can leave the old one."""
    domains = list(posting.model.domains)
    literals: set[int] | None = None
    wider: dict[int, Intervals] = {}
    for variable, constraint in _definitions(posting, unknown):
        if isinstance(constraint, Sum):
            least, most = _range_by_a_sum(variable, constraint, domains)
        else:
            target = _target_of(constraint)  # That of a minimum is the variable's negation.
            ends = _range_of_a_function(constraint, domains)
            least, most = sorted((end - target.offset) * target.coeffs[0] for end in ends)
        domain = domains[variable]
        widened = (min(least, domain[0]), max(most, domain[-1]))
        if widened == domain:
            continue
        if literals is None:
            literals = _literals_in(posting)
        if variable not in literals:
            domains[variable] = wider[variable] = widened
    return wider


def _literals_in(posting: Posting) -> set[int]:
    """The variables that have to stay Booleans."""
    written = posting.model.cp.proto.constraints
    places = {constraint.place for constraint in posting.constraints}
    return {variable_of(each) for at in places for each in indices_in(written[at], LITERAL_FIELDS)}


def _range_by_a_sum(variable: int, constraint: Sum, domains: list[Intervals]) -> tuple[int, int]:
    others = {other: -weight for other, weight in constraint.terms.items() if other != variable}
    ends = _range_of(others, constraint.domain[0], domains)
    quotients = [Fraction(end, constraint.terms[variable]) for end in ends]
    return ceil(min(quotients)), floor(max(quotients))


def _range_of_a_function(constraint: Opaque, domains: list[Intervals]) -> tuple[int, int]:
    """It may be wider than need be."""
    ranges = []
    for expression in getattr(constraint.message, constraint.kind).exprs:
        terms = dict(zip(numbers_in(expression.vars), numbers_in(expression.coeffs), strict=True))
        ranges.append(_range_of(terms, expression.offset, domains))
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


def _range_of(terms: dict[int, int], constant: int, domains: list[Intervals]) -> tuple[int, int]:
    least = most = constant
    for variable, weight in terms.items():
        ends = (weight * domains[variable][0], weight * domains[variable][-1])
        least += min(ends)
        most += max(ends)
    return least, most


def _are_fixed_by_the_tour(
    inputs: set[int], defined: set[int], posting: Posting, context: Context
) -> bool:
    """Post the measure twice on the same tour variables, and see if the two can differ."""
    model = posting.model
    cp = CpModel()

    def new_variable(index: int) -> int:
        cp.proto.variables.add().domain.extend(model.domains[index])
        return len(cp.proto.variables) - 1

    # The definitions are left out, as their narrow ranges could hide a choice.
    left_out = {definition.constraint.place for definition in _definitions(posting, defined)}
    places = sorted({constraint.place for constraint in posting.constraints} - left_out)
    shared = {index: new_variable(index) for index in range(len(model.domains))}
    twins = shared | {index: new_variable(index) for index in inputs}
    for copies in (shared, twins):
        intervals = dict[int, int]()
        for place in places:
            intervals[place] = add_copy(model.cp.proto.constraints[place], cp, copies, intervals)

    differences = []
    for index in sorted(inputs):
        one = cp.get_int_var_from_proto_index(shared[index])
        other = cp.get_int_var_from_proto_index(twins[index])
        differences.append(cp.new_bool_var(""))
        cp.add(one != other).only_enforce_if(differences[-1])
    cp.add_bool_or(differences)
    with context.without_parameters():
        solution, finished = attempt(cp, context, {**BRIEF, **QUIET}, EFFORT)
    return finished and solution is None


def _set_domains(domains: dict[int, Intervals], model: BareModel) -> None:
    for variable, domain in domains.items():
        model.domains[variable] = domain
        written = model.cp.proto.variables[variable].domain
        written.clear()
        written.extend(domain)
