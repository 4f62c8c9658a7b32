"""One way to understand a block as a tour, and what is known beforehand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cp_knight.checker.path_faults import legal_moves, path_fault
from cp_knight.formats.reading.parts import Part
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, InvalidTourError
from cp_knight.values.squares import Indices, square_name
from cp_knight.values.tour import Tour

FEWEST_TO_GUESS = 6  # Fewer squares than these may be a move apart by chance.
ROOM_FOR_STRAYS = 99
NO_PATH = Tour(Board(1), ["a1"])


class NoTourError(InputError):
    """A text that is something else, such as a puzzle."""


class Form(Enum):
    """What stands for a square."""

    NAMES = auto()
    PAIRS = auto()
    NUMBERS = auto()
    GRID = auto()


@dataclass(frozen=True)
class Reading:
    """The path in a block, by one notation. Its look may speak for it, and so may its moves."""

    path: Tour = NO_PATH
    obvious: bool = False
    """Whether the look of the block shows the notation, however bad the moves are."""
    notes: tuple[str, ...] = ()
    """What was assumed."""
    error: InputError | InvalidTourError | None = None
    """Why the block is refused (an InputError), or is no sequence of the board's squares."""
    form: Form = Form.NAMES

    @property
    def most_moves_are_good(self) -> bool:
        """Whether the moves bear the notation out."""
        return len(self.path) >= FEWEST_TO_GUESS and self.good_moves > len(self.path) / 2

    @property
    def is_understood(self) -> bool:
        """Whether this is a path, good or bad, and no refusal or wild guess."""
        return (self.obvious or self.most_moves_are_good) and not isinstance(self.error, InputError)

    @cached_property
    def is_a_whole_tour(self) -> bool:
        """Whether this is a valid tour of its board."""
        if not self.is_understood or self.faults:  # Quicker than finding the fault.
            return False
        return not path_fault(self.path, may_skip=False)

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

    def tour(self) -> Tour:
        """The path, if the block is a sequence of the board's squares."""
        if self.error:
            raise self.error
        return self.path


Readings = Iterator[Reading]


class Block(NamedTuple):
    """A part of a text, with its best reading."""

    part: Part
    reading: Reading

    @property
    def is_a_tour(self) -> bool:
        """Whether this is long enough to count as a tour, good or bad, among other blocks."""
        if isinstance(self.reading.error, NoTourError):
            return False
        return len(self.reading.path) >= FEWEST_TO_GUESS or self.is_a_whole_tour

    @property
    def is_a_whole_tour(self) -> bool:
        """Whether it is valid, and too long to be so by chance, as a lone a1 is."""
        return len(self.reading.path) > 3 and self.reading.is_a_whole_tour

    def with_note(self, note: str) -> "Block":
        """The same, with one more thing to tell the user."""
        return Block(self.part, replace(self.reading, notes=(note, *self.reading.notes)))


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

    def accepts(self, reading: Reading) -> bool:
        """Whether a reading is a whole tour, or a good path where squares may be left out."""
        if self.may_skip:
            return reading.is_understood and not reading.faults
        return reading.is_a_whole_tour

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
