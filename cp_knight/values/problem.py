"""A problem: a board, open or closed, its rules, and perhaps a goal."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import AllFacts
from cp_knight.values.goals import Goal, Longest, Objective
from cp_knight.values.protocols import AnyMeasure, AnyRule, expect_a_rule
from cp_knight.values.record import Record, record_of_a_measure, record_of_a_rule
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
        self.records, self.measure_record  # noqa: B018

    @cached_property
    def records(self) -> list[Record]:
        """One for each rule, with what it has stated about itself."""
        return [record_of_a_rule(rule, self.board) for rule in self.rules]

    @cached_property
    def measure_record(self) -> Record | None:
        """The same for the goal's measure."""
        if self.measure is None:
            return None
        return record_of_a_measure(self.measure, self.board)

    @cached_property
    def facts(self) -> AllFacts:
        """What the rules have stated, together."""
        return AllFacts.together([record.facts for record in self.records])

    @property
    def measure(self) -> AnyMeasure | None:
        """The goal's measure, if it has one."""
        return self.goal.measure if isinstance(self.goal, Objective) else None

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
