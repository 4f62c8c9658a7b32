"""A problem: a board, open or closed, its rules, and perhaps a goal."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, blaming, describe, whole_number
from cp_knight.values.facts import LAST_STEP, Facts
from cp_knight.values.goals import Goal, Longest, Objective
from cp_knight.values.protocols import AnyMeasure, AnyRule, expect_a_rule, is_trusted
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted


@dataclass(frozen=True)
class Problem:
    """Everything that decides which tours are right. The default is the contest: open 9x9."""

    board: Board = field(default_factory=lambda: Board(9))
    closed: bool = False
    rules: Sequence[AnyRule] = ()
    goal: Goal | None = None
    may_skip: bool = False
    """Whether squares may be left out. The goal `Longest` implies it."""

    def __post_init__(self) -> None:
        if not isinstance(self.board, Board):
            raise InputError(f"a problem's board is a Board, not {quoted(self.board)}")
        for name, switch in (("closed", self.closed), ("may_skip", self.may_skip)):
            if not isinstance(switch, bool):
                raise InputError(f"{name} is True or False, not {quoted(switch)}")
        if not isinstance(self.goal, Goal | None):
            raise InputError(f"{quoted(self.goal)} is not a goal, such as Minimize(Turns())")
        if isinstance(self.rules, str) or not isinstance(self.rules, Iterable):
            raise InputError(f"rules is a list of rules, not {quoted(self.rules)}")
        object.__setattr__(self, "rules", tuple(self.rules))
        for rule in self.rules:
            expect_a_rule(rule)
        # Stating its facts is where a rule refuses a board on which it has no meaning.
        self.facts  # noqa: B018

    @cached_property
    def facts_by_part(self) -> list[tuple[object, Facts | None]]:
        """Each rule and measure, with what it has stated about itself, if anything."""
        measures = [] if self.measure is None else [self.measure]
        return [(part, facts_of(part, self.board)) for part in (*self.rules, *measures)]

    @cached_property
    def facts(self) -> Facts:
        """All of that together."""
        return Facts.together([facts or Facts() for _, facts in self.facts_by_part])

    @cached_property
    def untrusted(self) -> list[object]:
        """The rules and the measure that are the user's own."""
        return [part for part, _ in self.facts_by_part if not is_trusted(part)]

    @property
    def measure(self) -> AnyMeasure | None:
        """The goal's measure, if it has one."""
        return self.goal.measure if isinstance(self.goal, Objective) else None

    @property
    def measure_facts(self) -> Facts:
        """What the goal's measure has stated about itself."""
        if isinstance(self.goal, Objective):
            return self.facts_by_part[-1][1] or Facts()
        return Facts()

    @property
    def skips_squares(self) -> bool:
        """Whether a tour may leave squares out."""
        return self.may_skip or isinstance(self.goal, Longest)

    def without_goal(self) -> Self:
        """The problem with the same tours, of which any will do."""
        return replace(self, goal=None, may_skip=self.skips_squares)

    def with_rules(self, *rules: AnyRule) -> Self:
        """The same problem with more rules."""
        return replace(self, rules=[*self.rules, *rules])


Guess = Problem | tuple[Problem, Callable[[Tour], Iterable[str] | Indices]]
"""An easier problem; and, if it is on another board, the way from its tour to the real one's."""


def facts_of(part: Any, board: Board) -> Facts | None:
    """What a rule or measure states about itself on a board, checked."""
    if not hasattr(part, "facts"):
        return None
    try:
        with blaming(part, may_refuse=True):
            facts = part.facts(board)
            if not isinstance(facts, Facts):
                raise TypeError(f"facts returns a Facts, not {quoted(facts)}")
            # A rule may have given generators, which could be read only once.
            pins, order = list(facts.pins), list(facts.order)
            facts = replace(
                facts,
                pins=pins,
                used=list(facts.used),
                avoided=list(facts.avoided),
                order=order,
                reads_steps=bool(facts.reads_steps or pins or order),
            )
            for step, square in facts.pins:
                board.index(square)
                if step != LAST_STEP and whole_number(step, 1, "a step") > len(board):
                    raise InputError(f"the {board} has no more than {len(board)} steps")
            for a, b in (*facts.used, *facts.avoided, *facts.order):
                if board.index(a) == board.index(b):
                    raise InputError("name two different squares")
    except InputError as error:
        raise InputError(f"{describe(part)}: {error}") from None
    return facts
