"""A tour: squares of a board, in the order of their visit."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import overload

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, expect, true_or_false
from cp_knight.values.squares import Indices
from cp_knight.values.words import quoted


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Tour(Sequence[str]):
    """A sequence of square names, stored as an array of indices. `check` says if it is valid.

    A closed tour does not repeat its first square.
    """

    board: Board
    indices: Indices
    closed: bool

    def __init__(
        self, board: Board, squares: Iterable[str] | Indices, closed: bool = False
    ) -> None:
        expect(board, Board, "Board(8, 8)")
        if isinstance(squares, str) or not isinstance(squares, Iterable):
            raise InputError(f"a tour is a list of squares; read_tour reads {quoted(squares)}")
        if isinstance(squares, np.ndarray) and squares.dtype.kind == "i":
            indices = squares.astype(np.int32)
        else:
            indices = np.array([board.index(square) for square in squares], dtype=np.int32)
        if not indices.size or indices.min() < 0 or indices.max() >= board.area:
            raise InputError(f"a tour needs at least one square, and all on the {board}")
        indices.flags.writeable = False
        vars(self).update(board=board, indices=indices, closed=true_or_false(closed, "closed"))

    def __len__(self) -> int:
        return len(self.indices)

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: int | slice) -> str | list[str]:
        if isinstance(place, slice):
            return [self.board.name(index) for index in self.indices[place].tolist()]
        return self.board.name(self.indices[place])

    def __iter__(self) -> Iterator[str]:
        return map(self.board.name, self.indices.data)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Tour)
            and (self.board, self.closed) == (other.board, other.closed)
            and np.array_equal(self.indices, other.indices)
        )

    def __hash__(self) -> int:
        return hash(self.indices.tobytes())

    def __str__(self) -> str:
        return " ".join(self)

    def __repr__(self) -> str:
        squares = " ".join(self if len(self) <= 8 else [*self[:4], "...", *self[-2:]])
        return f"<{'closed' if self.closed else 'open'} tour of the {self.board}: {squares}>"

    def _repr_svg_(self) -> str | None:
        from cp_knight.formats.svg import tour_picture  # noqa: PLC0415

        if self.board.area > tour_picture.MAX_PICTURE_SQUARES:
            return None
        return tour_picture.draw_solution(self, (), title=None, animate=False)

    @cached_property
    def steps(self) -> Indices:
        """For each index, the step at which it is visited, from 1; 0 if it never is."""
        steps = np.zeros(self.board.area, dtype=np.int32)
        steps[self.indices] = np.arange(1, len(self) + 1, dtype=np.int32)
        steps.flags.writeable = False
        return steps

    def step(self, square: str) -> int:
        """The step at which a square is visited, from 1; 0 if it never is."""
        return int(self.steps[self.board.index(square)])

    def moves(self) -> Iterator[tuple[str, str]]:
        """Each move as (from, to), the closing one included."""
        yield from pairwise(self)
        if self.closed:
            yield self[-1], self[0]

    def uses(self, a: str, b: str) -> bool:
        """Whether the tour moves between two squares, in either direction."""
        first, second = sorted((self.step(a), self.step(b)))
        closing = self.closed and (first, second) == (1, len(self))
        return first > 0 and (second - first == 1 or closing)

    def backwards(self) -> "Tour":
        """The same line, drawn from its other end."""
        return Tour(self.board, self.indices[::-1], self.closed)

    def rotated(self, places: int) -> "Tour":
        """The same loop, listed from so many squares later."""
        return Tour(self.board, np.roll(self.indices, -places), self.closed)

    def rotated_to(self, step: int, index: int) -> "Tour":
        """The same loop, listed so that the square with this index has this step."""
        return self.rotated(int(self.steps[index]) - step)

    @property
    def walk(self) -> Indices:
        """The indices with, if the tour is closed, the first once more: each pair is a move."""
        return np.concatenate([self.indices, self.indices[:1]]) if self.closed else self.indices


Tours = Generator[Tour, None, None]
"""A stream of tours. Closing it stops the work behind it."""
