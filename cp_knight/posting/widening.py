"""Room for a measure's own variables, so that a range that was guessed too small loses no tour.

    total = model.cp.new_int_var(0, 3, "total")
    model.cp.add(total == sum(straight_bends))

The equality *defines* `total`, and a measure has to allow every tour. So the range is widened to
all that the sum can come to. That changes nothing on a tour that was in range, provided that the
tour fixes the sum. If the sum is over free choices, the range may be meant as a limit, and stays.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel

from cp_knight.or_tools.messages import LITERAL_FIELDS, add_copy, indices_in, numbers_in
from cp_knight.or_tools.parameters import BRIEF, QUIET
from cp_knight.or_tools.runner import attempt
from cp_knight.posting.bare_model import BareModel, Intervals
from cp_knight.posting.constraints import Constraint, Opaque, Sum, variable_of
from cp_knight.posting.posting import Posting
from cp_knight.posting.ranges import range_by_a_sum, range_of, range_of_a_function
from cp_knight.values.context import Context

# The constraints of the form `target == f(expressions)`.
FUNCTIONS = ("lin_max", "int_prod", "int_div", "int_mod", "element")
EFFORT = 5.0  # In CP-SAT's deterministic time.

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
    is_now_invalid = bool(wider and model.cp.validate())
    if is_now_invalid:
        _set_domains(before, model)  # Such as a divisor that could now be 0.


def _is_an_equality(constraint: Constraint) -> bool:
    if isinstance(constraint, Opaque):
        return constraint.kind in FUNCTIONS and not len(constraint.message.enforcement_literal)
    return constraint.is_an_equation


def _definitions(posting: Posting, to_define: set[int]) -> Iterator[_Definition]:
    """Each equality that fixes its unknown variables. They are then known to the others.

    Any variable that is not `to_define` counts as known from the first.
    """
    unknown = set(to_define)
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

    while found := one_pass(_find_the_only_unknown) or one_pass(_find_a_quotient):
        yield from found


def _find_the_only_unknown(
    constraint: Constraint, open_ones: set[int], _: list[Intervals]
) -> int | None:
    """Such as `total` in `total == sum(bends)`, or the target of a maximum."""
    if len(open_ones) != 1:
        return None
    [variable] = open_ones
    if isinstance(constraint, Sum):
        return variable if constraint.terms[variable] else None
    arguments = getattr(constraint.message, constraint.kind).exprs
    if any(variable in numbers_in(argument.vars) for argument in arguments):
        return None  # x == max(x, y) only bounds it.
    target = _target_of(constraint)
    is_plain = numbers_in(target.vars) == (variable,) and numbers_in(target.coeffs) in ((1,), (-1,))
    return variable if is_plain else None


def _find_a_quotient(
    constraint: Constraint, open_ones: set[int], domains: list[Intervals]
) -> int | None:
    """Such as `rounds` in `step == 3 * rounds + rest`, where `rest` has just three values."""
    if len(open_ones) < 2 or not isinstance(constraint, Sum):
        return None
    weights = {variable: abs(constraint.terms[variable]) for variable in open_ones}
    heaviest = max(weights, key=lambda variable: weights[variable])
    divisor = weights.pop(heaviest)
    least, most = range_of(weights, 0, domains)
    return heaviest if most - least < divisor else None


def _target_of(constraint: Opaque) -> Any:
    function = getattr(constraint.message, constraint.kind)
    return function.linear_target if constraint.kind == "element" else function.target


def _wider_domains(posting: Posting, to_define: set[int]) -> dict[int, Intervals]:
    """The new domain of each defined variable whose definition can leave the old one."""
    domains = list(posting.model.domains)
    literals: set[int] | None = None
    wider: dict[int, Intervals] = {}
    for variable, constraint in _definitions(posting, to_define):
        if isinstance(constraint, Sum):
            least, most = range_by_a_sum(variable, constraint, domains)
        else:
            # The target is the variable times 1, or -1 for a minimum: so multiplying undoes it.
            target = _target_of(constraint)
            ends = range_of_a_function(constraint, domains)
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
