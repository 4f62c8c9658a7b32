"""Aims: changes to a copy of a rule's model, after which its solutions are tours worth trying.

Say that a rule has posted step(a1) <= 20, and that its facts say a1 comes before h8.

    aim                    the copy says                  a tour of it would show
    strain, just inside    step(a1) == 20                 `violations` with a < for the <=
    strain, just outside   step(a1) == 21                 `constrain` with that slip
    strain, outside        step(a1) >= 21                 a constraint that says too much
    loosen                 step(a1) <= 21, and all alike  one slip in many constraints at once
    deny                   step(a1) >= step(h8)           that the fact is false
    pin, push              step(a1) == 37; or at its most a case that the rule has forgotten
"""

from collections.abc import Iterator
from enum import Enum, auto

from ortools.sat.python.cp_model import (
    INT_MAX,
    INT_MIN,
    BoundedLinearExpression,
    CpModel,
    Domain,
    LinearExpr,
)

from cp_knight.auditing.rule_model import RuleModel
from cp_knight.posting.constraints import Constraint, Opaque, Sum
from cp_knight.values.facts import LAST_STEP, Facts

Denial = BoundedLinearExpression | bool
MOST_VARIABLES_TO_PIN = 3


class Margin(Enum):
    """Where a tour's sum lies to the values that a constraint allows."""

    JUST_OUTSIDE = auto()
    OUTSIDE = auto()
    JUST_INSIDE = auto()


class Aims:
    """Each public method is an aim, and changes the copy that it is given."""

    def __init__(self, rule_model: RuleModel) -> None:
        self._rule_model = rule_model
        self._constraints = rule_model.constraints
        self._asked = rule_model.asked
        self._chance = rule_model.context.chance

    def as_posted(self, cp: CpModel) -> None:
        """Any tour that `constrain` allows."""

    def deny(self, cp: CpModel, denial: Denial) -> None:
        """A tour that `constrain` allows, and on which a fact is false."""
        cp.add(denial)

    def strain(self, cp: CpModel, constraint: Constraint, margin: Margin) -> None:
        """One constraint is at its edge or beyond, and the others hold."""
        if isinstance(constraint, Opaque) and constraint.kind == "table":
            if margin != Margin.JUST_INSIDE:
                table = cp.proto.constraints[constraint.place].table
                table.negated = not table.negated
            return

        _blank_out(constraint, cp)
        if isinstance(constraint, Opaque):
            return
        cp.proto.constraints.add().bool_and.literals.extend(constraint.conditions)
        _post(constraint, _totals_at(margin, _allowed(constraint, cp)), cp)
        # An `add_bool_and` is read back as several sums, which were blanked out together.
        for other in self._constraints:
            if isinstance(other, Sum) and other.place == constraint.place and other != constraint:
                _post(other, _allowed(other, cp), cp)

    def loosen(self, cp: CpModel) -> None:
        """Every inequality gives way by one."""
        for constraint in self._constraints:
            if isinstance(constraint, Opaque) or constraint.conditions:
                continue
            allowed = _allowed(constraint, cp)
            if allowed.min() < allowed.max():
                _blank_out(constraint, cp)
                _post(constraint, allowed.union_with(_totals_at(Margin.JUST_OUTSIDE, allowed)), cp)

    def pin(self, cp: CpModel) -> None:
        """Fix a few variables that the rule asked for in a row, and so may treat together."""
        self._perhaps_drop_the_rule(cp)
        first = self._chance.randrange(len(self._asked))
        number = self._chance.randint(1, MOST_VARIABLES_TO_PIN)
        for variable in self._asked[first : first + number]:
            low = variable.domain.min()
            high = variable.domain.max()
            cp.add(variable == self._chance.choice([high, self._chance.randint(low, high)]))

    def push(self, cp: CpModel) -> None:
        """Make some of the rule's variables as small or as large as can be."""
        self._perhaps_drop_the_rule(cp)
        some = self._chance.sample(self._asked, self._chance.randint(1, len(self._asked)))
        cp.minimize(self._chance.choice([1, -1]) * LinearExpr.sum(some))

    def optimize(self, cp: CpModel) -> None:
        """The least or the most of the measure."""
        cp.minimize(self._chance.choice([1, -1]) * self._rule_model.measure)

    def _perhaps_drop_the_rule(self, cp: CpModel) -> None:
        """Half the time, so that the tour can be one that breaks it."""
        if self._chance.choice([False, True]):
            for constraint in self._constraints:
                _blank_out(constraint, cp)


def denials(rule_model: RuleModel, facts: Facts) -> Iterator[Denial]:
    """The opposite of each fact."""
    model = rule_model.model
    for step, square in facts.pins:
        if step == 1:
            yield model.starts_at(square) == 0
        elif step == LAST_STEP:
            yield model.ends_at(square) == 0
        else:
            yield model.step(square) != step
    for move in facts.used:
        yield model.edge(*move) == 0
    for move in facts.avoided:
        yield model.edge(*move) == 1
    for earlier, later in facts.order:
        yield model.step(earlier) >= model.step(later)
    if facts.least is not None:
        yield rule_model.measure < facts.least
    if facts.most is not None:
        yield rule_model.measure > facts.most


def _allowed(constraint: Sum, cp: CpModel) -> Domain:
    """The sum's domain. A bound that its terms cannot pass is no edge, so it is taken off."""
    least = most = 0
    for variable, weight in constraint.terms.items():
        values = cp.get_int_var_from_proto_index(variable).domain
        least += min(weight * values.min(), weight * values.max())
        most += max(weight * values.min(), weight * values.max())
    allowed = Domain.from_flat_intervals(constraint.domain)
    if allowed.contains(least):
        allowed = allowed.union_with(Domain(INT_MIN, least))
    if allowed.contains(most):
        allowed = allowed.union_with(Domain(most, INT_MAX))
    return allowed


def _totals_at(margin: Margin, allowed: Domain) -> Domain:
    """The values of a sum that lie at this edge."""
    side = allowed if margin == Margin.JUST_INSIDE else allowed.complement()
    if margin == Margin.OUTSIDE:
        return side
    ends = side.flattened_intervals()
    return Domain.from_values([end for end in ends if INT_MIN < end < INT_MAX])


def _post(constraint: Sum, totals: Domain, cp: CpModel) -> None:
    """The sum's terms come to one of these totals."""
    variables = [cp.get_int_var_from_proto_index(variable) for variable in constraint.terms]
    total = LinearExpr.weighted_sum(variables, list(constraint.terms.values()))
    cp.add_linear_expression_in_domain(total, totals)


def _blank_out(constraint: Constraint, cp: CpModel) -> None:
    """A blank says nothing, and lets the other constraints keep their indices."""
    written = cp.proto.constraints[constraint.place]
    # An interval must stay, since other constraints refer to it.
    if not written.has_interval():
        written.copy_from(type(written)())
