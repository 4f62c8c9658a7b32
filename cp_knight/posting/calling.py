"""Run a rule or measure on a model, and refuse what turns out to be neither.

What a measure returns becomes an `Expression`, which may be made the model's objective.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import isgenerator, signature
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    CpModel,
    FlatFloatExpr,
    FlatIntExpr,
    IntVar,
    LinearExpr,
)

from cp_knight.or_tools.messages import numbers_in
from cp_knight.posting.questions import Questions
from cp_knight.values.errors import RuleError, UnusableError, blaming, describe, whole_measure
from cp_knight.values.protocols import constrain_of, expression_of
from cp_knight.values.record import Record
from cp_knight.values.tour import Tour

HOW_TO_POST = "a rule posts its constraints, as in model.cp.add(model.step('a1') <= 20)"


class Expression(NamedTuple):
    """A measure in whole numbers: a weighted sum of variables, and a constant."""

    variables: list[IntVar]
    weights: list[int]
    constant: int

    @property
    def terms(self) -> LinearExpr:
        """The sum without the constant."""
        return LinearExpr.weighted_sum(self.variables, self.weights)


def run_rule(record: Record, model: Questions) -> None:
    """Have a rule post itself, and name it if that goes wrong."""
    rule = record.part
    constraints = model.cp.proto.constraints
    before = len(constraints)
    with _with_safeguards(record, model):
        returned = _called(constrain_of(rule), rule, model)
    if not record.has_second_half:
        _refuse_what_was_not_posted(rule, returned, has_posted=len(constraints) > before)
    if model.cp.has_objective():
        # Enumeration would then stop at the optimum, and call that every tour.
        raise RuleError(f"{record} sets an objective; that takes a measure")


def run_measure(record: Record, model: Questions) -> Expression:
    """The same for a measure."""
    with _with_safeguards(record, model):
        return expression_in(model, record.part)


def expression_in(model: Any, measure: object) -> Expression:
    """What a measure makes of a model's variables."""
    returned = _called(expression_of(measure), measure, model)
    if returned is None:
        raise UnusableError(
            f"{describe(measure)} is not a measure, as it returns nothing; a measure returns an"
            " expression, such as model.step('a1')"
        )
    if isinstance(returned, BoundedLinearExpression):
        raise UnusableError(
            f"{describe(measure)} is not a measure, as it returns a comparison; a measure returns"
            " an expression, and a rule posts a comparison with model.cp.add(...)"
        )
    if not isinstance(returned, LinearExpr):
        return Expression([], [], whole_measure(returned, measure, "expression has"))
    flat = FlatIntExpr(returned) if returned.is_integer() else FlatFloatExpr(returned)
    weights = [whole_measure(weight, measure, "expression has") for weight in flat.coeffs]
    constant = whole_measure(flat.offset, measure, "expression has")
    return Expression(list(flat.vars), weights, constant)


def set_objective(cp: CpModel, expression: Expression, sign: int, measure: object) -> None:
    """Seek the least of a measure's expression if `sign` is 1, and else the most."""
    if sign > 0:
        cp.minimize(expression.terms + expression.constant)
    else:
        cp.maximize(expression.terms + expression.constant)
    if "overflow in objective" in cp.validate():
        raise RuleError(f"{describe(measure)} can pass the solver's limit of 2**62")


def _called(function: Callable[[Any], object], part: object, model: object) -> object:
    try:
        with blaming(part):
            return function(model)
    except RuleError as error:
        if not _took_it_for_a_tour(function, model, error.__cause__):
            raise
        raise UnusableError(
            f"{describe(part)} is a function of a tour, but a rule or measure is a function of the"
            " model, which has variables such as model.step('a1') and no squares in order yet"
        ) from None


def _took_it_for_a_tour(
    function: Callable[[Any], object], model: object, error: BaseException | None
) -> bool:
    """Whether it has failed by doing to the model what one does to a tour."""
    if isinstance(error, AttributeError) and error.obj is model:
        # tour.moves()
        return hasattr(Tour, str(error.name)) or error.name in Tour.__annotations__
    if isinstance(error, TypeError) and f"'{type(model).__name__}'" in str(error):
        # tour[0], len(tour) or `for square in tour`, but not model("a1")
        return "callable" not in str(error)
    # `if tour.step("a1") < 9`: OR-Tools will not say whether a comparison is true.
    compared_variables = isinstance(error, NotImplementedError)
    return compared_variables and "tour" in signature(function).parameters


@contextmanager
def _with_safeguards(record: Record, model: Questions) -> Iterator[None]:
    """Put right two things that a user's code may do, and that a built-in one's does not."""
    if record.is_ours:
        yield
        return
    first_place = len(model.cp.proto.constraints)
    with model.guarding_domains():
        yield
    _unnegate_reservoirs(model.cp, first_place)


def _unnegate_reservoirs(cp: CpModel, first_place: int) -> None:
    """OR-Tools aborts the process on a reservoir with a negated literal, so give that a Boolean."""
    constraints = cp.proto.constraints
    for place in range(first_place, len(constraints)):
        if not constraints[place].has_reservoir():
            continue
        literals = constraints[place].reservoir.active_literals
        for number, literal in enumerate(numbers_in(literals)):
            if literal < 0:
                opposite = cp.new_bool_var("")
                cp.add(opposite + cp.get_int_var_from_proto_index(~literal) == 1)
                literals[number] = opposite.index


def _refuse_what_was_not_posted(rule: object, returned: object, has_posted: bool) -> None:
    """With no second half to object, such a rule would allow every tour in silence."""
    name = describe(rule)
    if isgenerator(returned):
        raise UnusableError(f"{name} is not a rule, as it is a generator; {HOW_TO_POST}")

    items = returned if isinstance(returned, list | tuple) else [returned]
    if any(isinstance(item, BoundedLinearExpression) for item in items):
        raise UnusableError(f"{name} returns a comparison without posting it; {HOW_TO_POST}")
    if not has_posted and isinstance(returned, bool):
        raise UnusableError(f"{name} returns {returned} and posts nothing; {HOW_TO_POST}")
    # `with_domain` returns its variable too, but has posted by now.
    if not has_posted and any(isinstance(item, LinearExpr) for item in items):
        raise UnusableError(
            f"{name} returns an expression and posts nothing, as a measure does;"
            f" {HOW_TO_POST}, and Require(measure, most=20) makes a rule of a measure"
        )
