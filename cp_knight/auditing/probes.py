"""Short searches for tours at the edge of a rule, where random tours seldom are.

Each probe takes the next of the `aims`. It is free to fail, and its tour is only a question for
the rule's halves, never an answer. The aims come in two phases:

1. Once, with several tries each: the rule as it is, each edge of a few constraints, and the
   opposite of a few facts.
2. Then for ever, with one try or none: a mixture of all the kinds of aim.

When its tries have failed, a probe holds on to most of a known tour, which makes it easy.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple, TypeVar

from ortools.sat.python.cp_model import CpModel, IntVar

from cp_knight.auditing.aims import Aims, Margin, denials
from cp_knight.auditing.rule_model import RuleModel
from cp_knight.or_tools.parameters import BRIEF, SMALL_RELAXATION
from cp_knight.or_tools.runner import attempt
from cp_knight.posting.constraints import Constraint, Opaque
from cp_knight.values.facts import Facts
from cp_knight.values.tour import Tour

Aim = Callable[[CpModel], None]
Item = TypeVar("Item")

CONSTRAINTS_AT_FIRST = 6
FACTS_AT_FIRST = 6
TRIES_AT_FIRST = 4
CONSTRAINTS_IN_A_MIXTURE = 3
# The first try's effort, in CP-SAT's deterministic seconds. Each later one has twice the last's.
LEAST_EFFORT = 0.01
SQUARES_PER_UNIT_OF_EFFORT = 8000
# What a probe frees of a known tour: so many moves in all, in a few gaps.
FEWEST_FREE_MOVES = 20
MOST_FREE_MOVES = 50
MOST_GAPS = 4


class Probe(NamedTuple):
    """An aim, and how often to try it on the whole board."""

    aim: Aim
    tries: int


class Probes:
    """An endless series of them, for one rule."""

    def __init__(self, rule_model: RuleModel, facts: Facts) -> None:
        self._rule_model = rule_model
        self._chance = rule_model.context.chance
        self._aims = Aims(rule_model)
        self._denials = list(denials(rule_model, facts))
        self._denials_in_turn = self._in_turn(self._denials)
        self._constraints_in_turn = self._by_shape(rule_model.constraints)
        self._waiting = deque(Probe(aim, TRIES_AT_FIRST) for aim in self._first_aims())

    def next(self, near: Tour) -> Tour | None:
        """A tour for the next aim: any, or failing that, one with stretches of a given tour."""
        if not self._waiting:
            self._waiting += [Probe(aim, self._chance.choice([0, 1])) for aim in self._mixture()]
        aim, tries = self._waiting.popleft()
        model = self._rule_model.model
        context = self._rule_model.context
        cp = self._rule_model.copy()
        aim(cp)

        effort = LEAST_EFFORT + len(model.board) / SQUARES_PER_UNIT_OF_EFFORT
        parameters = {**BRIEF, **SMALL_RELAXATION} if aim == self._aims.optimize else BRIEF
        for doublings in range(tries):
            solution, finished = attempt(cp, context, parameters, effort * 2**doublings)
            if solution:
                return model.tour_in(solution.values)
            if finished:
                return None

        cp.add_bool_and(self._with_gaps(model.literals_of(near)))
        solution, _ = attempt(cp, context, parameters, effort)
        return model.tour_in(solution.values) if solution else None

    def _first_aims(self) -> list[Aim]:
        aims: list[Aim] = [self._aims.as_posted]
        constraints = dict.fromkeys(islice(self._constraints_in_turn, CONSTRAINTS_AT_FIRST))
        for margin in Margin:
            for constraint in constraints:
                aims.append(partial(self._aims.strain, constraint=constraint, margin=margin))
        for denial in islice(self._denials_in_turn, min(len(self._denials), FACTS_AT_FIRST)):
            aims.append(partial(self._aims.deny, denial=denial))
        return aims

    def _mixture(self) -> list[Aim]:
        """Some of each kind of aim that applies to this rule."""
        aims: list[Aim] = [self._aims.as_posted]
        if self._denials:
            aims.append(partial(self._aims.deny, denial=next(self._denials_in_turn)))
        if self._rule_model.constraints:
            for constraint in islice(self._constraints_in_turn, CONSTRAINTS_IN_A_MIXTURE):
                margin = self._chance.choice(list(Margin))
                aims.append(partial(self._aims.strain, constraint=constraint, margin=margin))
            aims.append(self._aims.loosen)
        if self._rule_model.asked:
            aims += [self._aims.pin, self._aims.push]
        if self._rule_model.has_a_measure:
            aims += [self._aims.optimize, self._aims.optimize]
        return aims

    def _by_shape(self, constraints: list[Constraint]) -> Iterator[Constraint]:
        """One of each shape in turn: the one that matters may be among hundreds of definitions."""
        alike = defaultdict[object, list[Constraint]](list)
        for constraint in constraints:
            alike[_shape_of(constraint)].append(constraint)
        groups = [self._in_turn(group) for group in alike.values()]
        return map(next, self._in_turn(groups))

    def _in_turn(self, items: Iterable[Item]) -> Iterator[Item]:
        """For ever, in a random order."""
        listed = list(items)
        return cycle(self._chance.sample(listed, len(listed)))

    def _with_gaps(self, moves: list[IntVar]) -> list[IntVar]:
        """A tour's moves, but for a few runs of them."""
        free = set[int]()
        gaps = self._chance.randint(1, MOST_GAPS)
        for _ in range(gaps):
            start = self._chance.randrange(len(moves))
            length = self._chance.randint(FEWEST_FREE_MOVES, MOST_FREE_MOVES) // gaps
            free.update(place % len(moves) for place in range(start, start + length))
        return [move for place, move in enumerate(moves) if place not in free]


def _shape_of(constraint: Constraint) -> object:
    """The same for constraints that are alike but for their variables."""
    if isinstance(constraint, Opaque):
        return constraint.kind
    return len(constraint.conditions), len(constraint.terms), constraint.domain
