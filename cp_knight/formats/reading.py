"""One way to understand a block as a tour, and how well it fits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cp_knight.checker import legal_moves, path_fault
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, InvalidTourError
from cp_knight.values.squares import Indices, square_name
from cp_knight.values.tour import Tour

FEWEST_TO_GUESS = 6
NO_PATH = Tour(Board(1), ["a1"])


class NoTourError(InputError):
    """A text that is something else, such as a puzzle."""


@dataclass(frozen=True)
class Reading:
    """A path. It is `plain` if the notation is beyond doubt, however bad the moves are."""

    path: Tour = NO_PATH
    plain: bool = False
    notes: tuple[str, ...] = ()
    error: InputError | InvalidTourError | None = None

    @cached_property
    def valid(self) -> bool:
        """Whether this is a whole tour of its board."""
        all_good = self.good_moves == len(self.path) - 1  # Quicker than finding the fault.
        return all_good and not self.error and not path_fault(self.path, may_skip=False)

    @cached_property
    def good_moves(self) -> int:
        """How many moves are legal, and leave a square for good."""
        path = self.path
        last_visits = path.steps[path.indices[:-1]] == np.arange(1, len(path))
        return int(np.count_nonzero(legal_moves(path)[: len(path) - 1] & last_visits))

    @property
    def likely(self) -> bool:
        """Whether so many moves are good that chance is ruled out."""
        return FEWEST_TO_GUESS <= len(self.path) < 2 * self.good_moves

    @property
    def is_a_tour(self) -> bool:
        """Whether this counts as a tour, good or bad, where it is one block of several."""
        is_long = len(self.path) >= FEWEST_TO_GUESS or (len(self.path) > 3 and self.valid)
        return is_long and not isinstance(self.error, NoTourError)

    @property
    def sure(self) -> bool:
        """Whether nearly all the moves are good."""
        return self.likely and 4 * self.good_moves > 3 * len(self.path)

    def fit(self) -> tuple[bool, bool, bool]:
        """To compare readings: only a sure guess beats a plain notation that has been read."""
        return self.sure, self.plain and type(self.error) is not InputError, self.likely

    def tour(self) -> Tour:
        """The path, if the block is a sequence of the board's squares."""
        if self.error:
            raise self.error
        return self.path


@dataclass(frozen=True)
class Known:
    """What the user has said. With no `board`, `piece` still has the leaper and the wrap."""

    board: Board | None = None
    convention: str | None = None
    legend: str | None = None
    piece: Board = NO_PATH.board

    def place(self, points: Indices, *notes: str, plain: bool = False) -> Reading:
        """Points (file, rank) on the board, or else on the smallest that holds them."""
        closed = len(points) > 2 and bool((points[0] == points[-1]).all())
        files, ranks = points[: -1 if closed else None].T
        width, height = files.max(initial=0) + 1, ranks.max(initial=0) + 1
        board = self.board or replace(self.piece, width=width, height=height)
        off = (files >= board.width) | (ranks >= board.height) | (files < 0) | (ranks < 0)
        error = None
        for step in np.flatnonzero(off)[:1]:
            file, rank = int(files[step]), int(ranks[step])
            named = f", {square_name(file, rank)}," if min(file, rank) >= 0 else ""
            error = InvalidTourError(f"step {step + 1}{named} is off the {board}")
            # On a board with some room for the strays, the other moves still count.
            files, ranks = files.clip(0, board.width + 99), ranks.clip(0, board.height + 99)
            board = Board(files.max() + 1, ranks.max() + 1, leaper=board.leaper)
        return Reading(Tour(board, files * board.height + ranks, closed), plain, notes, error)
