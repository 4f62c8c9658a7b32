"""A problem as a graph: its moves, and what its rules' facts fix."""

from functools import cached_property

import numpy as np

from cp_knight.values.board import NOWHERE
from cp_knight.values.facts import LAST_STEP
from cp_knight.values.move_table import move_table, neighbours_in
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices


class CompiledProblem:
    """The facts of a problem, with squares as indices."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.board = board = problem.board
        self.closed, self.facts = problem.closed, problem.facts
        self.pins = sorted(
            {
                (len(board) if step == LAST_STEP else step, board.index(square))
                for step, square in problem.facts.pins
                # A tour that may skip squares has no known last step.
                if step != LAST_STEP or not problem.skips_squares
            }
        )
        self.square_at_step = dict(self.pins)
        self.start = self.square_at_step.get(1)
        self.end = self.square_at_step.get(len(board))

    @property
    def rotates(self) -> bool:
        """Whether the tour is closed and each of its rotations is a listing of its own."""
        return self.problem.rotates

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
        moves = [(self.board.index(a), self.board.index(b)) for a, b in self.problem.facts.used]
        for step, square in self.pins:
            following = 1 if self.closed and step == len(self.board) else step + 1
            if following in self.square_at_step:
                moves.append((square, self.square_at_step[following]))
        return sorted({(min(move), max(move)) for move in moves})

    @cached_property
    def table(self) -> Indices:
        """The move table, without avoided moves."""
        return move_table(self.board, self.problem.facts.avoided)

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
