"""Tours whose step numbers form a magic square."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cp_knight.rules.magic_guesses import HalfATourApart, Quartes
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import Facts
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.squares import Mask, file_name
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, suggestion

LINES = ("ranks", "files")


@built_in
@dataclass(frozen=True)
class Magic:
    """The step numbers have one sum in every rank, and one in every file; or just in `lines`."""

    lines: str | None = None

    def constrain(self, model: Model) -> None:
        board = model.board
        files = [[board.square_at(x, y) for y in range(board.height)] for x in range(board.width)]
        kinds = [self.lines] if self.lines else LINES
        for kind in kinds:
            lines = files if kind == "files" else zip(*files, strict=True)
            sums = [sum(model.step(square) for square in line if square) for line in lines]
            for one, other in pairwise(sums):
                model.cp.add(one == other)
            # Implied, but it tells the solver the sum itself.
            if not model.skips_squares:
                for total in sums:
                    model.cp.add(len(sums) * total == len(board) * (len(board) + 1) // 2)

    def violations(self, tour: Tour) -> Iterator[str]:
        grid = tour.steps.reshape(tour.board.width, tour.board.height)
        if self.lines != "files":
            sums = grid.sum(axis=0, dtype=np.int64)
            for rank in np.flatnonzero(sums != sums[0]).tolist():
                yield f"rank {rank + 1} sums to {sums[rank]}, but rank 1 to {sums[0]}"
        if self.lines != "ranks":
            sums = grid.sum(axis=1, dtype=np.int64)
            for file in np.flatnonzero(sums != sums[0]).tolist():
                yield f"file {file_name(file)} sums to {sums[file]}, but file a to {sums[0]}"

    def facts(self, board: Board) -> Facts:
        if self.lines not in (None, *LINES):
            raise InputError(f"{quoted(self.lines)} are no lines; {suggestion(self.lines, LINES)}")
        if self.lines:
            reason = _no_equal_sums(board, self.lines)
            return Facts(reads_steps=True, no_open_tour=reason, no_closed_tour=reason)
        reason = (
            _no_equal_sums(board, "ranks")
            or _no_equal_sums(board, "files")
            or _no_equal_halves(board)
        )
        return Facts(reads_steps=True, symmetric=True, no_open_tour=reason, no_closed_tour=reason)

    def guesses(self, problem: Problem) -> Iterator[Problem]:
        """The structure of the first magic tours to be found, in the 1840s and 1850s."""
        board = problem.board
        is_plain = board == Board(board.width, board.height)
        if is_plain and board.width % 4 == 0 and board.height % 4 == 0:
            regular = problem.with_rules(Quartes())
            yield replace(regular.with_rules(HalfATourApart()), closed=True)
            yield regular

    def __str__(self) -> str:
        return f"--semi-magic {self.lines}" if self.lines else "--magic"


def _no_equal_sums(board: Board, lines: str) -> str | None:
    """The total must divide evenly, and each line needs the right parity of odd steps."""
    number = board.height if lines == "ranks" else board.width
    total = len(board) * (len(board) + 1) // 2
    share, rest = divmod(total, number)
    if rest:
        return f"the steps add up to {total}, which {number} {lines} cannot share equally"
    if not board.two_coloured:
        return None
    along_a_line = 0 if lines == "ranks" else 1

    def can_have_the_odd_steps(colour: Mask) -> bool:
        grid = (board.present & colour).reshape(board.width, board.height)
        return bool(np.all(grid.sum(axis=along_a_line) % 2 == share % 2))

    if not can_have_the_odd_steps(board.dark) and not can_have_the_odd_steps(~board.dark):
        return (
            f"all {lines} would sum to {share}, but the odd steps fill one colour, which makes"
            f" some of those sums {'even' if share % 2 else 'odd'}"
        )
    return None


def _no_equal_halves(board: Board) -> str | None:
    """Jelliss's theorem on boards whose sides are both of the form 4k+2."""
    sides_fit = board.width % 4 == 2 and board.height % 4 == 2
    if sides_fit and board.two_coloured and not board.holes:
        quarter = len(board) // 4
        return (
            "every other rank would sum to the same as every other file, so the odd steps, which"
            f" fill one colour, would split evenly between odd and even ranks; but {quarter} odd"
            f" numbers cannot sum to {2 * quarter**2}"
        )
    return None
