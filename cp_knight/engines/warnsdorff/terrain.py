"""What stays the same throughout a search: the moves, and the rules' facts as look-up tables."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.move_table import distances, neighbours_in
from cp_knight.values.squares import Indices


class Neighbours(dict[int, list[int]]):
    """Each square's neighbours, worked out when first asked for."""

    def __init__(self, table: Indices) -> None:
        self.table = table

    def __missing__(self, square: int) -> list[int]:
        self[square] = found = neighbours_in(self.table, square)
        return found


class Terrain:
    """A problem, prepared for searching."""

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self.compiled, self.board, self.context = compiled, compiled.board, context
        self.length, self.pins, self.degrees = len(self.board), compiled.pins, compiled.degrees
        self.neighbours = Neighbours(compiled.table)
        self.step_of = {square: step for step, square in self.pins}
        self._distance_to: dict[int, Indices] = {}
        self.partners = defaultdict[int, set[int]](set)
        for a, b in compiled.used:
            self.partners[a].add(b)
            self.partners[b].add(a)
        self.earlier_than = defaultdict[int, list[int]](list)
        for earlier, later in compiled.order:
            self.earlier_than[later].append(earlier)

    def pairs_of_ends(self, starts: Indices | None = None) -> Iterator[tuple[int, int | None]]:
        """Each start, with its end if one is given or the tour must close; corners first."""
        board, compiled = self.board, self.compiled
        if starts is None:
            starts = np.flatnonzero(board.present)
            starts = starts[:1] if compiled.closed and not compiled.rotates else starts
            starts = starts[np.argsort(self.degrees[starts], kind="stable")]
        starts = starts[board.present[starts]]
        if board.two_coloured:
            # Odd steps share a colour, and they are half of all steps, rounded up.
            dark = np.count_nonzero(board.dark & board.present)
            alike = np.where(board.dark[starts], dark, self.length - dark)
            starts = starts[alike == (self.length + 1) // 2]
            for step, square in self.pins[:1]:
                starts = starts[(board.dark[starts] == board.dark[square]) == step % 2]
        given = [square for step, square in self.pins if step == self.length]
        for step, square in self.pins[:1]:
            starts = starts[starts == square] if step == 1 else starts
        for start in map(int, starts):
            if not self.suits_pins(start, 1):
                continue
            if not compiled.closed:
                yield start, given[0] if given else None
            elif self.length >= 3:
                yield from ((start, end) for end in self.neighbours[start] if given in ([], [end]))

    def suits_pins(self, square: int, step: int) -> bool:
        """Whether the square can be that step, with the next pinned square still in reach."""
        if square in self.step_of:
            return self.step_of[square] == step
        if (place := bisect_left(self.pins, (step, 0))) == len(self.pins):
            return True
        next_step, target = self.pins[place]
        return next_step > step and self._distance(square, target) <= next_step - step

    def may_end(self, start: int, square: int) -> bool:
        """Whether a path from `start` can end on the square, going by colour and the last pin."""
        board = self.board
        if board.two_coloured and (board.dark[start] == board.dark[square]) != self.length % 2:
            return False
        return square not in self.step_of and all(
            self._distance(square, pinned) <= self.length - step for step, pinned in self.pins[-1:]
        )

    def _distance(self, square: int, target: int) -> int:
        if target not in self._distance_to:
            self.context.check()
            self._distance_to[target] = distances(self.compiled.table, target)
        return int(self._distance_to[target][square])
