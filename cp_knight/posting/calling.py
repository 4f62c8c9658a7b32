"""Have a rule or measure post itself to a model, and refuse what turns out to be neither."""

from collections.abc import Iterator
from contextlib import contextmanager
from inspect import isgenerator
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    FlatFloatExpr,
    FlatIntExpr,
    IntVar,
    LinearExpr,
)

from cp_knight.posting.questions import Questions
from cp_knight.values.errors import RuleError, UnusableError, blaming, describe, whole_measure
from cp_knight.values.protocols import (
    constrain_of,
    expression_of,
    has_half,
    is_trusted,
    lacks_constrain,
    refusal_of_violations_alone,
)


class Expression(NamedTuple):
    """A measure in whole numbers: a weighted sum of variables, and a constant."""

    variables: list[IntVar]
    weights: list[int]
    constant: int

    @property
    def terms(self) -> LinearExpr:
        """The sum without the constant."""
        return LinearExpr.weighted_sum(self.variables, self.weights)


def post_rule(rule: object, model: Questions) -> None:
    """Post a rule, and name it if that goes wrong."""
    if lacks_constrain(rule):
        raise refusal_of_violations_alone(rule)
    constraints = model.cp.model_proto.constraints
    before = len(constraints)
    with _reading(rule, model), blaming(rule):
        returned = constrain_of(rule)(model)
    if not has_half(rule, "violations"):
        _refuse_what_was_not_posted(rule, returned, has_posted=len(constraints) > before)
    if model.cp.has_objective():
        # Enumeration would then stop at the optimum, and call that every tour.
        raise RuleError(f"{describe(rule)} sets an objective; that takes a measure")


def post_measure(measure: object, sign: int, model: Questions) -> Expression:
    """Make a measure the objective: the least of it if `sign` is 1, and else the most."""
    with _reading(measure, model):
        expression = expression_in(model, measure)
    if sign > 0:
        model.cp.minimize(expression.terms + expression.constant)
    else:
        model.cp.maximize(expression.terms + expression.constant)
    if "overflow in objective" in model.cp.validate():
        raise RuleError(f"{describe(measure)} can pass the solver's limit of 2**62")
    return expression


def expression_in(model: Any, measure: object) -> Expression:
    """What a measure makes of a model's variables."""
    with blaming(measure):
        returned = expression_of(measure)(model)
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


@contextmanager
def _reading(part: object, model: Questions) -> Iterator[None]:
    """Note who asks. A user's code may change a variable's domain, so watch those as well."""
    model.reads.reader = part
    model.lent = None if is_trusted(part) else {}
    yield
    _post_changed_domains(model)
    model.lent = None


def _post_changed_domains(model: Questions) -> None:
    """`with_domain` replaces a domain. But our variables are shared, so make it a constraint."""
    if model.lent is None:
        return
    for index, as_lent in model.lent.items():
        variable = model.cp.get_int_var_from_proto_index(index)
        wanted = variable.domain
        if wanted.flattened_intervals() != as_lent.flattened_intervals():
            model.cp.add_linear_expression_in_domain(variable.with_domain(as_lent), wanted)


def _refuse_what_was_not_posted(rule: object, returned: object, has_posted: bool) -> None:
    """With no second half to object, such a rule would allow every tour in silence."""
    advice = "a rule posts its constraints, as in model.cp.add(model.step('a1') <= 20)"
    if isgenerator(returned):
        raise UnusableError(f"{describe(rule)} is not a rule, as it is a generator; {advice}")

    items = returned if isinstance(returned, list | tuple) else [returned]
    if any(isinstance(item, BoundedLinearExpression) for item in items):
        raise UnusableError(f"{describe(rule)} returns a comparison without posting it; {advice}")
    if not has_posted and isinstance(returned, bool):
        raise UnusableError(f"{describe(rule)} returns {returned} and posts nothing; {advice}")
    # `with_domain` returns its variable too, but has posted by now.
    if not has_posted and any(isinstance(item, LinearExpr) for item in items):
        raise UnusableError(
            f"{describe(rule)} returns an expression and posts nothing, as a measure does;"
            f" {advice}, and Require(measure, most=20) makes a rule of a measure"
        )
