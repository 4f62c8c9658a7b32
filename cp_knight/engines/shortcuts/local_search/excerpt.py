"""The posted constraints that touch a few free variables, copied into a small model.

Every other variable is a constant there. A constraint that holds must go on holding. One that is
broken gets *slack*: variables that make up for what it misses, and that the solver can minimize.

There are thousands of constraints to copy each second, so they are written straight to the proto.
"""

from collections.abc import Iterable, Sequence

from ortools.sat.python.cp_model import INT_MAX, INT_MIN, CpModel

from cp_knight.engines.shortcuts.local_search.assignment import Assignment
from cp_knight.or_tools.messages import add_copy
from cp_knight.posting.constraints import Constraint, Opaque, Sum, is_true, variable_of
from cp_knight.values.squares import Indices


class Excerpt:
    """`local` has, for each free variable, the index of the one that stands for it in `cp`."""

    def __init__(self, assignment: Assignment, cp: CpModel) -> None:
        self.assignment = assignment
        self.local: dict[int, int] = {}
        self.slacks: dict[int, int] = {}
        """Each with the urgency of its constraint."""
        self.shortfall = 0
        """What the slacks have to make up for as things are, weighted likewise."""
        self._index = assignment.index
        self._cp = cp
        self._variables = cp.proto.variables
        self._constraints = cp.proto.constraints
        self._constants: dict[int, int] = {}
        self._slacks_of: dict[Opaque, list[int]] = {}

    def free(self, variable: int) -> int:
        """Let a posted variable change. Returns the local one."""
        self.local[variable] = self._new_variable(self._index.domains[variable])
        return self.local[variable]

    def touched(self) -> list[Constraint]:
        """The constraints on the free variables."""
        constraints_on = self._index.constraints_on
        return list(dict.fromkeys(each for free in self.local for each in constraints_on[free]))

    def copy(self, constraints: Iterable[Constraint], *, may_break: bool = False) -> None:
        """Post these. If `may_break`, those of users' rules that hold get slack as well."""
        broken, urgencies = self.assignment.broken, self.assignment.urgencies
        for constraint in constraints:
            self.shortfall += broken.get(constraint, 0) * urgencies.get(constraint, 1)
            is_negotiable = may_break and constraint in self._index.negotiable
            if isinstance(constraint, Sum):
                self._copy_sum(constraint, with_slack=constraint in broken or is_negotiable)
            else:
                # Its slack takes many variables, so that waits until something has become urgent.
                is_negotiable = is_negotiable and bool(urgencies)
                self._copy_opaque(constraint, with_slack=constraint in broken or is_negotiable)

    def objective(self) -> dict[int, int]:
        """The weight of each local variable in the cost."""
        weights = self._index.objective
        return {local: weights[free] for free, local in self.local.items() if free in weights}

    def cost(self) -> int:
        """The free variables' part of the cost, as things are."""
        weights, values = self._index.objective, self.assignment.values
        return sum(weights[free] * values[free] for free in self.local if free in weights)

    def apply(self, solution: Indices) -> None:
        """Carry a solution of the small model over to the assignment."""
        found = solution.tolist()
        self.assignment.change(
            {free: found[local] for free, local in self.local.items()},
            {each: sum(found[at] for at in slacks) for each, slacks in self._slacks_of.items()},
        )

    def _copy_sum(self, constraint: Sum, with_slack: bool) -> None:
        local, values, domains = self.local, self.assignment.values, self._index.domains
        conditions = []
        for literal in constraint.conditions:
            if variable_of(literal) in local:
                conditions.append(local[literal] if literal >= 0 else ~local[~literal])
            elif not is_true(literal, values):
                return

        # The free terms stay, and the others come to a constant.
        terms = constraint.terms
        variables, weights = [], []
        constant = self.assignment.totals[constraint]
        least = most = 0
        for variable in terms if len(terms) < len(local) else local:
            if variable in local and (weight := terms.get(variable)):
                variables.append(local[variable])
                weights.append(weight)
                constant -= weight * values[variable]
                low, high = weight * domains[variable][0], weight * domains[variable][-1]
                least += min(low, high)
                most += max(low, high)
        domain = [_shifted(end, constant) for end in constraint.domain]
        if len(domain) == 2 and domain[0] <= least and most <= domain[1]:
            return  # It holds whatever they do.

        if constraint.is_clause:
            terms_left = zip(variables, weights, strict=True)
            literals = [variable if weight > 0 else ~variable for variable, weight in terms_left]
            if with_slack:
                literals.append(self._new_slack(1, constraint))
            self.add_clause(literals)
            return
        if with_slack:
            for weight, room in _room_for_slack(least, most, domain):
                variables.append(self._new_slack(room, constraint))
                weights.append(weight)
        self.add_linear(variables, weights, domain, conditions)

    def add_clause(self, literals: list[int]) -> None:
        """`add_bool_or` on local indices."""
        self._constraints.add().bool_or.literals.extend(literals)

    def add_linear(
        self,
        variables: list[int],
        weights: list[int],
        domain: list[int],
        conditions: Sequence[int] = (),
    ) -> None:
        """A linear constraint on local indices."""
        copy = self._constraints.add()
        linear = copy.linear
        linear.vars.extend(variables)
        linear.coeffs.extend(weights)
        linear.domain.extend(domain)
        if conditions:
            copy.enforcement_literal.extend(conditions)

    def _copy_opaque(self, constraint: Opaque, with_slack: bool) -> None:
        """With slack, it is posted on stand-ins. Each that differs from its variable costs 1."""
        local = {variable: self._local_or_constant(variable) for variable in constraint.variables}
        self._slacks_of[constraint] = []
        if with_slack:
            for variable, real in local.items():
                local[variable] = self._new_variable(self._index.domains[variable])
                differs = self._new_slack(1, constraint)
                self.add_linear([local[variable], real], [1, -1], [0, 0], conditions=[~differs])
                self._slacks_of[constraint].append(differs)

        intervals = {
            place: add_copy(interval, self._cp, local, intervals={})
            for place, interval in constraint.intervals.items()
        }
        add_copy(constraint.message, self._cp, local, intervals)

    def _local_or_constant(self, variable: int) -> int:
        if variable in self.local:
            return self.local[variable]
        value = self.assignment.values[variable]
        if value not in self._constants:
            self._constants[value] = self._new_variable((value, value))
        return self._constants[value]

    def _new_slack(self, most: int, constraint: Constraint) -> int:
        slack = self._new_variable((0, most))
        self.slacks[slack] = self.assignment.urgencies.get(constraint, 1)
        return slack

    def _new_variable(self, domain: Sequence[int]) -> int:
        self._variables.add().domain.extend(domain)
        return len(self._variables) - 1


def _room_for_slack(least: int, most: int, domain: list[int]) -> list[tuple[int, int]]:
    """The sign and the greatest value of each slack that a sum from `least` to `most` may need."""
    if not domain:
        return []
    widest_gap = max(
        (domain[at + 1] - domain[at] for at in range(1, len(domain) - 1, 2)), default=0
    )
    rooms = [(1, max(domain[0] - least, widest_gap)), (-1, max(most - domain[-1], widest_gap))]
    return [(sign, room) for sign, room in rooms if room > 0]


def _shifted(bound: int, constant: int) -> int:
    """A bound with a constant taken off. One that stands for "none" must not pass 64 bits."""
    if bound in (INT_MIN, INT_MAX):
        return bound
    return min(max(bound - constant, INT_MIN), INT_MAX)
