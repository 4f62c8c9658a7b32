"""Propagation by hand: a square with no move to spare takes them all; a full one takes no more."""

from collections import defaultdict, deque

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.words import counted


class ContradictionError(Exception):
    """The forced moves cannot all be made. The message says why."""


class Forcing:
    """The moves found to be forced so far, which form chains, and those found to be barred."""

    def __init__(self, compiled: CompiledProblem, ends: list[int]) -> None:
        self.compiled, self.ends = compiled, ends
        # While an end is free, any square that is not pinned may make do with one move.
        self.ends_known = compiled.closed or len(ends) == 2
        self.step_of = {square: step for step, square in compiled.pins}
        self.forced = defaultdict[int, list[int]](list)
        self.barred = defaultdict[int, set[int]](set)
        # The far tip and the length of a chain, by its tip. The two ends count as chained.
        self.chains = {ends[0]: (ends[1], 2), ends[1]: (ends[0], 2)} if len(ends) == 2 else {}
        self.pending = deque(np.flatnonzero(compiled.degrees == 2).tolist() + ends)

    def propagate(self, context: Context) -> None:
        """Draw every conclusion, or raise ContradictionError."""
        for a, b in self.compiled.used:
            self._force(a, b)
        visits = 0
        while self.pending:
            self._revise(self.pending.popleft())
            if (visits := visits + 1) % 4096 == 0:
                context.check()
        for pinned in self.step_of:
            for first in self.forced[pinned]:
                self._measure_chain(pinned, first)

    def _measure_chain(self, pinned: int, square: int) -> None:
        """Forced moves from one pinned square to the next must be as many as the steps between."""
        board, behind, moves = self.compiled.board, pinned, 1
        while square not in self.step_of and len(self.forced[square]) == 2:
            behind, square, moves = square, sum(self.forced[square]) - behind, moves + 1
        gap = abs(self.step_of.get(square, 0) - self.step_of[pinned])
        if square in self.step_of and moves not in (gap, self.compiled.closed * (len(board) - gap)):
            raise ContradictionError(
                f"{board.name(pinned)} is forced to be {counted(moves, 'move')} from"
                f" {board.name(square)}, but they are steps {self.step_of[pinned]} and"
                f" {self.step_of[square]}"
            )

    def _needs(self, square: int) -> int:
        return 1 if square in self.ends else 2

    def _revise(self, square: int) -> None:
        left = [
            other for other in self.compiled.neighbours(square) if other not in self.barred[square]
        ]
        if len(self.forced[square]) == self._needs(square):
            for other in left:
                self._bar(square, other)
        elif (self.ends_known or square in self.step_of) and len(left) == self._needs(square):
            for other in left:
                self._force(square, other)
        elif len(left) < (self._needs(square) if self.ends_known else 1):
            board = self.compiled.board
            raise ContradictionError(
                f"{board.name(square)} is left with {counted(len(left), 'move')}, too few: forced"
                f" moves rule out its way to {board.names(sorted(self.barred[square]))}"
            )

    def _bar(self, a: int, b: int) -> None:
        if b not in self.forced[a] and b not in self.barred[a] and b in self.compiled.neighbours(a):
            self.barred[a].add(b)
            self.barred[b].add(a)
            self.pending += (a, b)

    def _force(self, a: int, b: int) -> None:
        if b in self.forced[a]:
            return
        board = self.compiled.board
        for square, other in ((a, b), (b, a)):
            self.forced[square].append(other)
            if len(self.forced[square]) > self._needs(square):
                room = "as an end it has only one" if square in self.ends else "it has only two"
                raise ContradictionError(
                    f"{board.name(square)} is forced to have moves to"
                    f" {board.names(self.forced[square])}, but {room}"
                )
        self.pending += (a, b)
        (tip, length), (far_tip, far_length) = (
            self.chains.get(a, (a, 1)),
            self.chains.get(b, (b, 1)),
        )
        if tip != b:
            length += far_length
            self.chains[tip], self.chains[far_tip] = (far_tip, length), (tip, length)
            if length < len(board):
                self._bar(tip, far_tip)
        elif length < len(board) or not self.ends_known:
            raise ContradictionError(
                f"the forced moves through {board.name(a)} and {board.name(b)} finish a path of"
                f" {length} squares, "
                + (f"and the board has {len(board)}" if length < len(board) else "with no ends")
            )
