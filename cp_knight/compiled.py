"""A problem as proofs and engines read it: its moves, and what its rules fix, by index."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from cp_knight.values.board import NOWHERE
from cp_knight.values.facts import LAST_STEP
from cp_knight.values.move_table import move_table, neighbours_in
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Rule, is_built_in
from cp_knight.values.squares import Indices


class CompiledProblem:
    """Made once for a problem. `observe` finds which rules without facts read steps or ends."""

    def __init__(
        self, problem: Problem, observe: "Callable[[CompiledProblem], list[object]] | None" = None
    ) -> None:
        self.problem, self._observe = problem, observe
        self.board = board = problem.board
        self.closed, self.skips_squares = problem.closed, problem.skips_squares
        self.facts = facts = problem.facts
        self.pins = sorted(
            {
                (len(board) if step == LAST_STEP else step, board.index(square))
                for step, square in facts.pins
                # A tour that may skip squares has no known last step.
                if step != LAST_STEP or not self.skips_squares
            }
        )
        self.square_at_step = dict(self.pins)
        self.start = self.square_at_step.get(1)
        self.end = self.square_at_step.get(len(board))
        self.order = [(board.index(earlier), board.index(later)) for earlier, later in facts.order]

    @cached_property
    def step_readers(self) -> list[object]:
        """The rules to which it matters where the listing of a closed tour begins."""
        parts = self.problem.facts_by_part
        if self.facts.reads_steps:
            return [part for part, facts in parts if facts and facts.reads_steps]
        silent = [part for part, facts in parts if facts is None]
        if self._observe and (silent or not all(map(is_built_in, self.unstated))):
            return self._observe(self)
        return silent

    @property
    def rotates(self) -> bool:
        """Whether the tour is closed and each of its rotations is a listing of its own."""
        return self.closed and bool(self.step_readers)

    @cached_property
    def unstated(self) -> list[Rule]:
        """The rules that say more than their facts."""
        stated = zip(self.problem.rules, self.problem.facts_by_part, strict=False)
        return [rule for rule, (_, facts) in stated if not (facts and facts.complete)]

    @property
    def ends(self) -> list[int]:
        """The given ends of an open tour."""
        return [] if self.closed else [end for end in (self.start, self.end) if end is not None]

    @property
    def free_ends(self) -> int:
        """How many ends are still to be chosen."""
        return 0 if self.closed else 2 - len(self.ends)

    @cached_property
    def used(self) -> list[tuple[int, int]]:
        """The moves that a rule demands, by name or by pinning two steps in a row."""
        moves = [(self.board.index(a), self.board.index(b)) for a, b in self.facts.used]
        for step, square in self.pins:
            following = 1 if self.closed and step == len(self.board) else step + 1
            if following in self.square_at_step:
                moves.append((square, self.square_at_step[following]))
        return sorted({(min(move), max(move)) for move in moves})

    @cached_property
    def table(self) -> Indices:
        """The move table, without avoided moves."""
        return move_table(self.board, self.facts.avoided)

    @cached_property
    def degrees(self) -> Indices:
        """How many moves each square has."""
        degrees = np.zeros(self.board.area, dtype=np.int8)
        for landings in self.table:
            degrees += landings != NOWHERE
        return degrees

    def neighbours(self, square: int) -> list[int]:
        """The squares one allowed move away."""
        return neighbours_in(self.table, square)
