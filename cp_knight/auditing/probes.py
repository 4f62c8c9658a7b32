"""Short searches for tours at the edge of a rule, where random tours seldom are.

Each is free to fail, and its tour is only a question for the rule's halves, never an answer.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import TypeVar

from ortools.sat.python.cp_model import BoundedLinearExpression, CpModel, IntVar, LinearExpr

from cp_knight.auditing.posted_sums import Edge, as_sum
from cp_knight.auditing.rule_model import RuleModel
from cp_knight.or_tools.parameters import BRIEF, SMALL_RELAXATION
from cp_knight.or_tools.runner import attempt
from cp_knight.values.facts import LAST_STEP, Facts
from cp_knight.values.tour import Tour

Aim = Callable[[CpModel], object]
"""A change to a copy of the model, after which its solutions are the tours that are wanted."""
Denial = BoundedLinearExpression | bool
Item = TypeVar("Item")
CONSTRAINTS_TO_INSIST_ON = 6
# For an aim that is insisted on. Each has twice the effort of the last.
TRIES = 4
CONSTRAINTS_IN_A_MIXTURE = 3
# The first try's effort, in CP-SAT's deterministic seconds.
LEAST_EFFORT = 0.01
SQUARES_PER_UNIT_OF_EFFORT = 8000


class Probes:
    """Takes aims in turn: each changes a copy of the model, whose solution is then the probe."""

    def __init__(self, rule_model: RuleModel, facts: Facts) -> None:
        self._rule_model = rule_model
        self._chance = rule_model.context.chance
        self._asked = rule_model.record.asked
        self._posted = rule_model.record.posted
        self._sums = {at: as_sum(rule_model.model.cp, at) for at in self._posted}
        self._denials = list(_denials(rule_model, facts))
        self._aims = self._aims_and_tries()

    def next(self, near: Tour) -> Tour | None:
        """A tour for the next aim: any, or failing that, one with stretches of a given tour."""
        model = self._rule_model.model
        context = self._rule_model.context
        cp = self._rule_model.copy()
        aim, tries = next(self._aims)
        aim(cp)
        effort = LEAST_EFFORT + len(model.board) / SQUARES_PER_UNIT_OF_EFFORT
        parameters = {**BRIEF, **SMALL_RELAXATION} if aim == self._optimize else BRIEF
        for doublings in range(tries):
            solution, finished = attempt(cp, context, parameters, effort * 2**doublings)
            if solution:
                return model.tour_in(solution.values)
            if finished:
                return None
        cp.add_bool_and(self._stretches(model.literals_of(near)))
        solution, _ = attempt(cp, context, parameters, effort)
        return model.tour_in(solution.values) if solution else None

    def _aims_and_tries(self) -> Iterator[tuple[Aim, int]]:
        """First those that are worth insisting on; then mixtures, for ever."""
        constraints = self._constraints_in_turn()
        denials = self._in_turn(self._denials)
        for aim in self._first_aims(constraints, denials):
            yield aim, TRIES
        while True:
            for aim in self._mixture(constraints, denials):
                yield aim, self._chance.randint(0, 1)

    def _first_aims(self, constraints: Iterator[int], denials: Iterator[Denial]) -> list[Aim]:
        """The rule as it is, each edge of a few constraints, and the opposite of a few facts."""
        aims: list[Aim] = [self._as_posted]
        few_constraints = dict.fromkeys(islice(constraints, CONSTRAINTS_TO_INSIST_ON))
        for edge in Edge:
            aims += [partial(self._strain, at=at, edge=edge) for at in few_constraints]
        for denial in islice(denials, min(len(self._denials), CONSTRAINTS_TO_INSIST_ON)):
            aims.append(partial(self._deny, denial=denial))
        return aims

    def _mixture(self, constraints: Iterator[int], denials: Iterator[Denial]) -> list[Aim]:
        """Some of each kind of aim that applies to this rule."""
        aims: list[Aim] = [self._as_posted]
        if self._denials:
            aims.append(partial(self._deny, denial=next(denials)))
        if self._posted:
            for at in islice(constraints, CONSTRAINTS_IN_A_MIXTURE):
                aims.append(partial(self._strain, at=at, edge=self._chance.choice(list(Edge))))
            aims.append(self._loosen)
        if self._asked:
            aims += [self._pin, self._push]
        if self._rule_model.model.cp.has_objective():
            aims += [self._optimize, self._optimize]
        return aims

    def _constraints_in_turn(self) -> Iterator[int]:
        """By shape, as the one that matters may stand among hundreds that define its variables."""
        by_shape = defaultdict[object, list[int]](list)
        for at, stated in self._sums.items():
            shape = stated.shape if stated else None
            by_shape[shape].append(at)
        groups = [self._in_turn(alike) for alike in by_shape.values()]
        return (next(group) for group in self._in_turn(groups))

    def _as_posted(self, cp: CpModel) -> None:
        """Any tour that `constrain` allows."""

    def _deny(self, cp: CpModel, denial: Denial) -> None:
        """A tour that `constrain` allows, and on which a fact is false."""
        cp.add(denial)

    def _strain(self, cp: CpModel, at: int, edge: Edge) -> None:
        """One constraint is at its edge or beyond, and the others hold."""
        constraint = cp.proto.constraints[at]
        if constraint.has_table():
            if edge != Edge.JUST_INSIDE:
                constraint.table.negated = not constraint.table.negated
            return
        self._drop(cp, [at])
        if stated := self._sums[at]:
            cp.add_bool_and(stated.conditions)
            cp.add_linear_expression_in_domain(stated.total, stated.totals_at(edge))

    def _loosen(self, cp: CpModel) -> None:
        """Every inequality gives way by one, as a slip inside a loop would need."""
        for at, stated in self._sums.items():
            if not stated or stated.conditions:
                continue
            is_inequality = stated.allowed.min() < stated.allowed.max()
            if is_inequality:
                self._drop(cp, [at])
                wider = stated.allowed.union_with(stated.totals_at(Edge.JUST_OUTSIDE))
                cp.add_linear_expression_in_domain(stated.total, wider)

    def _pin(self, cp: CpModel) -> None:
        """Fix a few variables that the rule asked for in a row, and so may treat together."""
        self._perhaps_drop_the_rule(cp)
        first = self._chance.randrange(len(self._asked))
        for variable in self._asked[first : first + self._chance.randint(1, 3)]:
            low = variable.domain.min()
            high = variable.domain.max()
            cp.add(variable == self._chance.choice([high, self._chance.randint(low, high)]))

    def _push(self, cp: CpModel) -> None:
        """Make some of the rule's variables as small or as large as can be."""
        self._perhaps_drop_the_rule(cp)
        some = self._chance.sample(self._asked, self._chance.randint(1, len(self._asked)))
        cp.minimize(self._chance.choice([1, -1]) * LinearExpr.sum(some))

    def _optimize(self, cp: CpModel) -> None:
        """The least or the most of the measure."""
        cp.minimize(self._chance.choice([1, -1]) * self._rule_model.measure)

    def _perhaps_drop_the_rule(self, cp: CpModel) -> None:
        """Half the time, so that the tour can be one that breaks it."""
        if self._chance.choice([False, True]):
            self._drop(cp, self._posted)

    def _drop(self, cp: CpModel, constraints: list[int]) -> None:
        """Blank out constraints, so that the others keep their indices."""
        for at in constraints:
            constraint = cp.proto.constraints[at]
            # An interval must stay, since other constraints refer to it.
            if not constraint.has_interval():
                blank = type(constraint)()
                constraint.copy_from(blank)

    def _stretches(self, literals: list[IntVar]) -> list[IntVar]:
        """A tour's moves, but for a few gaps of 20 to 50 moves in all."""
        free = set[int]()
        gaps = self._chance.randint(1, 4)
        for _ in range(gaps):
            start = self._chance.randrange(len(literals))
            length = self._chance.randint(20, 50) // gaps
            free.update(place % len(literals) for place in range(start, start + length))
        return [literal for place, literal in enumerate(literals) if place not in free]

    def _in_turn(self, items: Iterable[Item]) -> Iterator[Item]:
        """For ever, in a random order."""
        listed = list(items)
        return cycle(self._chance.sample(listed, len(listed)))


def _denials(rule_model: RuleModel, facts: Facts) -> Iterator[Denial]:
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
