"""One way to understand a block as a tour, how far to believe it, and what is known beforehand."""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property

import numpy as np

from cp_knight.checker.path_faults import legal_moves, path_fault
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, InvalidTourError
from cp_knight.values.squares import Indices, square_name
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

FEWEST_TO_GUESS = 6  # Fewer squares than these may be a move apart by chance.
ROOM_FOR_STRAYS = 99
NO_PATH = Tour(Board(1), ["a1"])


class NoTourError(InputError):
    """A text that is something else, such as a puzzle."""


class UnclearLayoutError(InputError):
    """Rows that may be one path or several. `doubts` finds the line of the `row`, and says so."""

    def __init__(self, row: str) -> None:
        super().__init__(f"{quoted(row)} may begin another path")
        self.row = row


class Standing(IntEnum):
    """How far a reading is to be believed, from the least to the most."""

    NOTHING = auto()  # A guess that the moves do not bear out.
    UNREADABLE = auto()  # The notation is obvious, but something in it makes no sense.
    LIKELY = auto()  # A guess by which most moves are good.
    OBVIOUS = auto()  # The notation is obvious, though most moves are bad.
    OBVIOUS_AND_LIKELY = auto()
    SURE = auto()  # Three moves in four are good.
    VALID = auto()  # A whole tour of its board.


@dataclass(frozen=True)
class Reading:
    """The path in a block, by one notation."""

    path: Tour = NO_PATH
    obvious: bool = False
    """Whether the look of the block shows the notation, however bad the moves are."""
    notes: tuple[str, ...] = ()
    """What was assumed."""
    error: InputError | InvalidTourError | None = None
    """Why the block is refused (an InputError), or is no sequence of the board's squares."""
    base: int | None = None
    """The number of the first row or square, if the path is written in such numbers."""

    @cached_property
    def standing(self) -> Standing:
        """How far the notation and the moves bear this reading out."""
        length = len(self.path)
        most_are_good = length >= FEWEST_TO_GUESS and self.good_moves > length / 2
        if (self.obvious or most_are_good) and self._is_a_whole_tour():
            return Standing.VALID
        if most_are_good and self.good_moves > length * 3 / 4:
            return Standing.SURE
        # A subclass, such as that for a puzzle, means that the text was understood.
        was_understood = type(self.error) is not InputError
        if self.obvious and was_understood:
            return Standing.OBVIOUS_AND_LIKELY if most_are_good else Standing.OBVIOUS
        if most_are_good:
            return Standing.LIKELY
        return Standing.UNREADABLE if self.obvious else Standing.NOTHING

    @cached_property
    def good_moves(self) -> int:
        """How many moves are legal, and leave a square that is not visited again."""
        path = self.path
        is_legal = legal_moves(path)[: len(path) - 1]
        is_last_visit = path.steps[path.indices[:-1]] == np.arange(1, len(path))
        return int(np.count_nonzero(is_legal & is_last_visit))

    @cached_property
    def faults(self) -> int:
        """How many moves are not good. An error, or a loop that does not close, is at least one."""
        bad_moves = len(self.path) - 1 - self.good_moves
        if bad_moves:
            return bad_moves
        is_no_loop = self.path.closed and path_fault(self.path, may_skip=True)
        return 1 if self.error or is_no_loop else 0

    def _is_a_whole_tour(self) -> bool:
        if self.error or self.good_moves < len(self.path) - 1:  # Quicker than finding the fault.
            return False
        return not path_fault(self.path, may_skip=False)

    def tour(self) -> Tour:
        """The path, if the block is a sequence of the board's squares."""
        if self.error:
            raise self.error
        return self.path


@dataclass(frozen=True)
class Known:
    """What the user has said. With no `board`, `piece` still has the moves and the wrap."""

    board: Board | None = None
    convention: str | None = None
    legend: str | None = None
    piece: Board = NO_PATH.board
    may_skip: bool = False
    notation: str | None = None
    """The format of ours that the text is in."""

    def rectangle(self, width: int, height: int) -> Board:
        """A board without holes, for the piece."""
        return replace(self.board or self.piece, width=width, height=height, holes=frozenset())

    def place(self, points: Indices, *notes: str, obvious: bool = False) -> Reading:
        """Points (file, rank) on the board, or else on the smallest that holds them."""
        closed = len(points) > 2 and np.array_equal(points[0], points[-1])
        if closed:
            points = points[:-1]
        files, ranks = points.T
        board = self.board or self.rectangle(files.max(initial=0) + 1, ranks.max(initial=0) + 1)
        is_off = (files < 0) | (files >= board.width) | (ranks < 0) | (ranks >= board.height)
        error = None
        if is_off.any():
            error = _off_the_board(points, int(is_off.argmax()), board)
            # On a board with some room for the strays, the other moves still count.
            files = files.clip(0, board.width + ROOM_FOR_STRAYS)
            ranks = ranks.clip(0, board.height + ROOM_FOR_STRAYS)
            board = replace(self.rectangle(files.max() + 1, ranks.max() + 1), wrap=None)
        return Reading(Tour(board, files * board.height + ranks, closed), obvious, notes, error)


def _off_the_board(points: Indices, place: int, board: Board) -> InvalidTourError:
    file, rank = points[place].tolist()
    if file < 0 or rank < 0:
        return InvalidTourError(f"step {place + 1} is off the {board}")
    return InvalidTourError(f"step {place + 1}, {square_name(file, rank)}, is off the {board}")
