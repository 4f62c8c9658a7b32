"""Rules that no user states: shortcuts and listings add them to the problems that they derive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cp_knight.rules.moves import Avoid, Use
from cp_knight.rules.visits import At, Before, End
from cp_knight.values.board import Board
from cp_knight.values.facts import LAST_STEP, Facts
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyRule, Model, is_tailored, trusted
from cp_knight.values.tour import Tour


@trusted
@dataclass(frozen=True)
class UseAll:
    """The tour makes all these moves. For thousands of them, that is cheaper than a rule each."""

    moves: Sequence[tuple[str, str]]

    def constrain(self, model: Model) -> None:
        model.cp.add_bool_and(model.edge(a, b) for a, b in self.moves)

    def violations(self, tour: Tour) -> Iterator[str]:
        for a, b in self.moves:
            yield from Use(a, b).violations(tour)

    def facts(self, board: Board) -> Facts:
        return Facts(used=self.moves, complete=True)


@trusted
@dataclass(frozen=True)
class OtherThan:
    """Any listing but this one."""

    known: Tour

    def constrain(self, model: Model) -> None:
        same = [model.starts_at(self.known[0]), model.ends_at(self.known[-1])]
        same += [model.move(a, b) for a, b in pairwise(self.known)]
        model.cp.add_bool_or([~literal for literal in same])

    def violations(self, tour: Tour) -> Iterator[str]:
        if tour == self.known:
            yield "the tour is known already"

    def facts(self, board: Board) -> Facts:
        return Facts(reads_steps=True)


def as_built_in_rules(problem: Problem) -> list[AnyRule]:
    """The rules that the shortcuts know, and in place of any other, what its facts say."""
    rules = list[AnyRule]()
    for rule, (_, facts) in zip(problem.rules, problem.facts_by_part, strict=False):
        if is_tailored(rule):
            rules.append(rule)
        elif facts:
            rules += [End(at) if step == LAST_STEP else At(step, at) for step, at in facts.pins]
            rules += [Use(a, b) for a, b in facts.used]
            rules += [Avoid(a, b) for a, b in facts.avoided if b in problem.board.neighbours(a)]
            rules += [Before(earlier, later) for earlier, later in facts.order]
    return rules
