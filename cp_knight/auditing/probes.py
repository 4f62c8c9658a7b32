"""Short searches for tours at the edge of a rule, where random tours seldom are.

Each is free to fail, and its tour is only a question for the rule's halves, never an answer.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from operator import methodcaller
from typing import TypeVar

from ortools.sat.python.cp_model import BoundedLinearExpression, CpModel, IntVar, LinearExpr

from cp_knight.auditing.alone import Alone
from cp_knight.auditing.sums import Edge, as_sum
from cp_knight.engines.cp_sat.parameters import BRIEF, SMALL_RELAXATION
from cp_knight.engines.cp_sat.runner import attempt
from cp_knight.values.facts import LAST_STEP, Facts
from cp_knight.values.tour import Tour

Aim = Callable[[CpModel], object]
Item = TypeVar("Item")
CONSTRAINTS_TO_INSIST_ON = 6
# For an aim that is insisted on. Each has twice the effort of the last.
TRIES = 4


class Probes:
    """Takes aims in turn: each changes a copy of the model, whose solution is then the probe."""

    def __init__(self, alone: Alone, facts: Facts) -> None:
        self._alone, self._chance = alone, alone.context.chance
        self._asked, self._posted = alone.record.asked, alone.record.posted
        self._sums = {at: as_sum(alone.model.cp, at) for at in self._posted}
        self._denials = list(_denials(alone, facts))
        self._aims = self._aims_and_tries()

    def next(self, near: Tour) -> Tour | None:
        """A tour for the next aim: any, or failing that, one with stretches of a given tour."""
        cp, model, context = self._alone.copy(), self._alone.model, self._alone.context
        aim, tries = next(self._aims)
        aim(cp)
        effort = 0.01 + len(model.board) / 8000
        parameters = {**BRIEF, **SMALL_RELAXATION} if aim == self._optimize else BRIEF
        for doublings in range(tries):
            solution, finished = attempt(cp, context, parameters, effort * 2**doublings)
            if solution or finished:
                break
        else:
            cp.add_bool_and(self._stretches(model.literals_of(near)))
            solution, _ = attempt(cp, context, parameters, effort)
        return model.tour_in(solution.values) if solution else None

    def _aims_and_tries(self) -> Iterator[tuple[Aim, int]]:
        """First those that are worth insisting on; then a mixture, for ever."""
        constraints = self._constraints_in_turn()
        denials = self._in_turn(methodcaller("add", denial) for denial in self._denials)
        first = dict.fromkeys(islice(constraints, CONSTRAINTS_TO_INSIST_ON))
        aims: list[Aim] = [self._as_posted]
        aims += [partial(self._strain, at=at, edge=edge) for edge in Edge for at in first]
        aims += islice(denials, min(len(self._denials), CONSTRAINTS_TO_INSIST_ON))
        yield from ((aim, TRIES) for aim in aims)
        while True:
            aims = [self._as_posted, *islice(denials, 1)]
            for at in islice(constraints, 3):
                aims.append(partial(self._strain, at=at, edge=self._chance.choice([*Edge])))
            aims += [self._loosen] if self._posted else []
            aims += [self._pin, self._push] if self._asked else []
            aims += [self._optimize] * 2 if self._alone.model.cp.has_objective() else []
            yield from ((aim, self._chance.randint(0, 1)) for aim in aims)

    def _constraints_in_turn(self) -> Iterator[int]:
        """By shape, as the one that matters may stand among hundreds that define its variables."""
        alike = defaultdict[object, list[int]](list)
        for at, stated in self._sums.items():
            alike[stated and stated.shape].append(at)
        return (next(group) for group in self._in_turn(map(self._in_turn, alike.values())))

    def _as_posted(self, cp: CpModel) -> None:
        """Any tour that `constrain` allows."""

    def _strain(self, cp: CpModel, at: int, edge: Edge) -> None:
        """One constraint is at its edge or beyond, and the others hold."""
        if cp.proto.constraints[at].has_table():
            cp.proto.constraints[at].table.negated ^= edge != Edge.JUST_INSIDE
            return
        self._drop(cp, [at])
        if stated := self._sums[at]:
            cp.add_bool_and(stated.conditions)
            cp.add_linear_expression_in_domain(stated.total, stated.totals_at(edge))

    def _loosen(self, cp: CpModel) -> None:
        """Every inequality gives way by one, as a slip inside a loop would need."""
        for at, stated in self._sums.items():
            if stated and not stated.conditions and stated.allowed.min() < stated.allowed.max():
                self._drop(cp, [at])
                wider = stated.allowed.union_with(stated.totals_at(Edge.JUST_OUTSIDE))
                cp.add_linear_expression_in_domain(stated.total, wider)

    def _pin(self, cp: CpModel) -> None:
        """Fix a few variables that the rule asked for in a row, and so may treat together."""
        self._drop(cp, self._chance.choice([[], self._posted]))
        first = self._chance.randrange(len(self._asked))
        for variable in self._asked[first : first + self._chance.randint(1, 3)]:
            low, high = variable.domain.min(), variable.domain.max()
            cp.add(variable == self._chance.choice([high, self._chance.randint(low, high)]))

    def _push(self, cp: CpModel) -> None:
        """Make some of the rule's variables as small or as large as can be."""
        self._drop(cp, self._chance.choice([[], self._posted]))
        some = self._chance.sample(self._asked, self._chance.randint(1, len(self._asked)))
        cp.minimize(self._chance.choice([1, -1]) * LinearExpr.sum(some))

    def _optimize(self, cp: CpModel) -> None:
        """The least or the most of the measure."""
        cp.minimize(self._chance.choice([1, -1]) * self._alone.measure)

    def _drop(self, cp: CpModel, constraints: list[int]) -> None:
        for at in constraints:
            # Other constraints refer to an interval by its index.
            if not cp.proto.constraints[at].has_interval():
                cp.proto.constraints[at].copy_from(type(cp.proto.constraints[at])())

    def _stretches(self, literals: list[IntVar]) -> list[IntVar]:
        """A tour's moves, but for a few gaps."""
        free = set[int]()
        for _ in range(gaps := self._chance.randint(1, 4)):
            start = self._chance.randrange(len(literals))
            free.update(range(start, start + self._chance.randint(20, 50) // gaps))
        free = {place % len(literals) for place in free}
        return [literal for place, literal in enumerate(literals) if place not in free]

    def _in_turn(self, items: Iterable[Item]) -> Iterator[Item]:
        """For ever, in a random order."""
        listed = list(items)
        return cycle(self._chance.sample(listed, len(listed)))


def _denials(alone: Alone, facts: Facts) -> Iterator[BoundedLinearExpression | bool]:
    """The opposite of each fact."""
    model = alone.model
    for step, square in facts.pins:
        if step in (1, LAST_STEP):
            yield (model.starts_at if step == 1 else model.ends_at)(square) == 0
        else:
            yield model.step(square) != step
    yield from (model.edge(*move) == 0 for move in facts.used)
    yield from (model.edge(*move) == 1 for move in facts.avoided)
    yield from (model.step(earlier) >= model.step(later) for earlier, later in facts.order)
    if facts.least is not None:
        yield alone.measure < facts.least
    if facts.most is not None:
        yield alone.measure > facts.most
