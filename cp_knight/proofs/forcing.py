"""Propagation by hand: a square with no move to spare takes them all; a full one takes no more."""

from collections import defaultdict, deque
from dataclasses import dataclass

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.words import counted

REVISIONS_BETWEEN_CHECKS = 256


class ContradictionError(Exception):
    """The forced moves cannot all be made. The message says why."""


@dataclass(slots=True)
class Chain:
    """A run of forced moves, as seen from one of its two tips."""

    far_tip: int
    squares: int


class Forcing:
    """The moves found to be forced so far, which form chains, and those found to be barred."""

    def __init__(self, compiled: CompiledProblem, ends: list[int]) -> None:
        self._compiled = compiled
        self._board = compiled.board
        self._ends = ends
        # While an end is free, any square that is not pinned may make do with one move.
        self._ends_known = compiled.closed or len(ends) == 2
        self._step_of = {square: step for step, square in compiled.pins}
        self._forced = defaultdict[int, list[int]](list)
        self._barred = defaultdict[int, set[int]](set)
        self._chain_at_tip = dict[int, Chain]()
        if len(ends) == 2:
            # With its ends counted as joined, an open tour is a loop like a closed one.
            self._note_chain(ends[0], ends[1], squares=2)
        self._to_revise = deque(np.flatnonzero(compiled.degrees == 2).tolist() + ends)

    def propagate(self, context: Context) -> None:
        """Draw every conclusion, or raise ContradictionError."""
        for a, b in self._compiled.used:
            context.check()
            self._force(a, b)
        revisions = 0
        while self._to_revise:
            self._revise(self._to_revise.popleft())
            revisions += 1
            if revisions % REVISIONS_BETWEEN_CHECKS == 0:
                context.check()
        for pinned in self._step_of:
            for neighbour in self._forced[pinned]:
                self._measure_chain(pinned, neighbour)

    def _moves_needed(self, square: int) -> int:
        return 1 if square in self._ends else 2

    def _revise(self, square: int) -> None:
        """Compare the moves that a square has left with those that it needs."""
        barred = self._barred[square]
        left = [other for other in self._compiled.neighbours(square) if other not in barred]
        needed = self._moves_needed(square)
        need_is_certain = self._ends_known or square in self._step_of
        fewest = needed if self._ends_known else 1
        if len(self._forced[square]) == needed:
            for other in left:
                self._bar(square, other)
        elif need_is_certain and len(left) == needed:
            for other in left:
                self._force(square, other)
        elif len(left) < fewest:
            raise ContradictionError(
                f"{self._board.name(square)} is left with {counted(len(left), 'move')}, too few:"
                f" forced moves rule out its way to {self._board.names(sorted(barred))}"
            )

    def _bar(self, a: int, b: int) -> None:
        """Rule out the move between two squares, if there is one and it is still undecided."""
        is_decided = b in self._forced[a] or b in self._barred[a]
        if not is_decided and b in self._compiled.neighbours(a):
            self._barred[a].add(b)
            self._barred[b].add(a)
            self._to_revise += (a, b)

    def _force(self, a: int, b: int) -> None:
        """Make the move between two squares part of every tour."""
        if b in self._forced[a]:
            return
        for square, other in ((a, b), (b, a)):
            self._forced[square].append(other)
            if len(self._forced[square]) > self._moves_needed(square):
                room = "as an end it has only one" if square in self._ends else "it has only two"
                raise ContradictionError(
                    f"{self._board.name(square)} is forced to have moves to"
                    f" {self._board.names(self._forced[square])}, but {room}"
                )
        self._to_revise += (a, b)
        self._join_chains(a, b)

    def _join_chains(self, a: int, b: int) -> None:
        """A forced move joins two tips. No chain may close before it has every square."""
        from_a = self._chain_at_tip.get(a) or Chain(a, 1)
        from_b = self._chain_at_tip.get(b) or Chain(b, 1)
        if from_a.far_tip == b:
            self._close_chain(a, b, from_a.squares)
            return
        squares = from_a.squares + from_b.squares
        self._note_chain(from_a.far_tip, from_b.far_tip, squares)
        if squares < len(self._board):
            self._bar(from_a.far_tip, from_b.far_tip)

    def _note_chain(self, tip: int, other_tip: int, squares: int) -> None:
        self._chain_at_tip[tip] = Chain(other_tip, squares)
        self._chain_at_tip[other_tip] = Chain(tip, squares)

    def _close_chain(self, a: int, b: int, squares: int) -> None:
        """A loop is right only if it is the whole tour."""
        board = self._board
        finish = (
            f"the forced moves through {board.name(a)} and {board.name(b)} finish a path of"
            f" {squares} squares"
        )
        if squares < len(board):
            raise ContradictionError(f"{finish}, and the board has {len(board)}")
        if not self._ends_known:
            raise ContradictionError(f"{finish}, with no ends")

    def _measure_chain(self, pinned: int, neighbour: int) -> None:
        """Forced moves from one pinned square to the next must be as many as the steps between."""
        behind = pinned
        square = neighbour
        moves = 1
        while square not in self._step_of and len(self._forced[square]) == 2:
            one, other = self._forced[square]
            ahead = other if one == behind else one
            behind = square
            square = ahead
            moves += 1
        if square not in self._step_of:
            return
        gap = abs(self._step_of[square] - self._step_of[pinned])
        goes_the_other_way_round = self._compiled.closed and moves == len(self._board) - gap
        if moves != gap and not goes_the_other_way_round:
            raise ContradictionError(
                f"{self._board.name(pinned)} is forced to be {counted(moves, 'move')} from"
                f" {self._board.name(square)}, but they are steps {self._step_of[pinned]} and"
                f" {self._step_of[square]}"
            )
