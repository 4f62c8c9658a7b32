"""What all searches of a problem share: its moves, its rules' facts, and the ends to try."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.move_table import distances, neighbours_in
from cp_knight.values.squares import Indices


class Ends(NamedTuple):
    """Where a search starts, and where it has to end, if that is settled."""

    start: int
    end: int | None


class Neighbours(dict[int, list[int]]):
    """Each square's neighbours, worked out when first asked for."""

    def __init__(self, table: Indices) -> None:
        self.table = table

    def __missing__(self, square: int) -> list[int]:
        found = neighbours_in(self.table, square)
        self[square] = found
        return found


class SearchSpace:
    """A problem, prepared for searching. A pin is a (step, square) pair, in order of step."""

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self.compiled = compiled
        self.context = context
        self.board = compiled.board
        self.length = len(compiled.board)
        self.neighbours = Neighbours(compiled.table)
        self.pins = compiled.pins
        self._step_of = {square: step for step, square in self.pins}
        self._distance_to: dict[int, Indices] = {}

        self.partners = defaultdict[int, set[int]](set)
        """For some squares, those to which a rule demands a move."""
        for a, b in compiled.used:
            self.partners[a].add(b)
            self.partners[b].add(a)

        self.earlier_than = defaultdict[int, list[int]](list)
        """For some squares, those that have to be visited first."""
        for earlier, later in compiled.order:
            self.earlier_than[later].append(earlier)

    def all_ends(self) -> Iterator[Ends]:
        """Ends whose searches together meet every listing once; corners first."""
        starts = np.flatnonzero(self.board.present)
        if self.compiled.closed and not self.compiled.rotates:
            # Every loop passes through the least square, and is listed from there.
            starts = starts[:1]
        fewest_moves_first = np.argsort(self.compiled.degrees[starts], kind="stable")
        return self.ends_from(starts[fewest_moves_first])

    def ends_from(self, squares: Indices) -> Iterator[Ends]:
        """Each square that can start a tour, with its end if one is given or the tour closes."""
        pinned_ends = [square for step, square in self.pins if step == self.length]
        for start in self._possible_starts(squares):
            if self.compiled.closed:
                yield from self._ends_of_loops(start, pinned_ends)
            elif pinned_ends:
                yield Ends(start, pinned_ends[0])
            else:
                yield Ends(start, None)

    def suits_pins(self, square: int, step: int) -> bool:
        """Whether the square can be that step, with the next pinned square still in reach."""
        if square in self._step_of:
            return self._step_of[square] == step
        next_pin = bisect_left(self.pins, (step, 0))
        if next_pin == len(self.pins):
            return True
        next_step, target = self.pins[next_pin]
        return next_step > step and self._distance(square, target) <= next_step - step

    def may_end(self, start: int, square: int) -> bool:
        """Whether a path from `start` can end on the square, going by colour and the last pin."""
        if self.board.two_coloured:
            same_colour = self.board.dark[start] == self.board.dark[square]
            last_step_is_odd = self.length % 2 == 1
            if same_colour != last_step_is_odd:
                return False
        if not self.pins:
            return True
        if square in self._step_of:
            return False
        step, pinned = self.pins[-1]
        return self._distance(square, pinned) <= self.length - step

    def _ends_of_loops(self, start: int, pinned_ends: list[int]) -> Iterator[Ends]:
        """A loop ends one move from its start."""
        if self.length < 3:
            return
        for end in self.neighbours[start]:
            if all(end == pinned for pinned in pinned_ends):
                yield Ends(start, end)

    def _possible_starts(self, squares: Indices) -> Iterator[int]:
        """The squares that the colours and the pins allow as step 1."""
        starts = squares[self.board.present[squares]]
        if self.board.two_coloured:
            starts = self._of_the_odd_steps_colour(starts)
        if self.pins:
            step, pinned = self.pins[0]
            if step == 1:
                starts = starts[starts == pinned]
        for start in map(int, starts):
            if self.suits_pins(start, 1):
                yield start

    def _of_the_odd_steps_colour(self, squares: Indices) -> Indices:
        """Odd steps share a colour, and they are half of all steps, rounded up."""
        dark = self.board.dark
        dark_squares = np.count_nonzero(dark & self.board.present)
        of_that_colour = np.where(dark[squares], dark_squares, self.length - dark_squares)
        kept: Indices = squares[of_that_colour == (self.length + 1) // 2]
        if self.pins:
            step, pinned = self.pins[0]
            like_the_pin = dark[kept] == dark[pinned]
            kept = kept[like_the_pin] if step % 2 == 1 else kept[~like_the_pin]
        return kept

    def _distance(self, square: int, target: int) -> int:
        if target not in self._distance_to:
            self.context.check()
            self._distance_to[target] = distances(self.compiled.table, target)
        return int(self._distance_to[target][square])
