"""The board: which squares exist, and which moves join them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import TypeVar

import numpy as np

from cp_knight.values.errors import InputError, LimitError, whole_number
from cp_knight.values.piece import (
    KNIGHT,
    Piece,
    Shape,
    angle_between,
    changes_colour,
    piece_name,
    shapes_of,
)
from cp_knight.values.squares import Indices, Mask, parse_square, square_name, tidy_name
from cp_knight.values.words import LONGEST_LIST, counted, listed, quoted, suggestion

WRAPS = ("cylinder", "torus")
MAX_SQUARES = 16_000_000
# The table of moves may grow as large as a knight's on the largest board.
MAX_MOVES = 8 * MAX_SQUARES
MOST_NAMES_REMEMBERED = 500_000
NOWHERE = -1
Coordinate = TypeVar("Coordinate", int, float, Indices)


@dataclass(frozen=True, init=False)
class Board:
    """A rectangle of `width` files and `height` ranks, less its holes, with the piece on it.

    People name squares; arrays use the index `file * height + rank`, which sorts as names do.
    """

    width: int
    height: int
    holes: frozenset[str]
    leaper: Shape | tuple[Shape, ...]
    """One leap, such as (1, 2); or several, such as ((0, 1), (1, 1))."""
    wrap: str | None

    def __init__(
        self,
        width: int,
        height: int | None = None,
        holes: Iterable[str] = (),
        leaper: Piece = KNIGHT,
        wrap: str | None = None,
    ) -> None:
        if isinstance(holes, str) or not isinstance(holes, Iterable):
            raise InputError(f"holes must be a list of squares, not {quoted(holes)}")
        if not isinstance(wrap, str | None) or wrap not in (None, *WRAPS):
            raise InputError(f"{quoted(wrap)} is not a wrap; {suggestion(wrap, WRAPS)}")
        shapes = shapes_of(leaper)
        vars(self).update(
            width=whole_number(width, 1, "a board's width"),
            height=whole_number(width if height is None else height, 1, "a board's height"),
            holes=frozenset(map(tidy_name, holes)),
            leaper=shapes[0] if len(shapes) == 1 else shapes,
            wrap=wrap,
        )
        if self.area > MAX_SQUARES:
            raise LimitError(f"a {self.size} board is past the limit of {MAX_SQUARES:,} squares")
        if self.area * len(self.leaps) > MAX_MOVES:
            raise LimitError(
                f"a {self.size} board is past the limit of {MAX_MOVES // len(self.leaps):,} squares"
                f" for a piece with {len(self.leaps)} moves"
            )
        if not self.present.any():
            raise InputError("the holes leave no square on the board")

    @property
    def area(self) -> int:
        """The number of squares and holes together: one more than the highest index."""
        return self.width * self.height

    @property
    def size(self) -> str:
        """Files x ranks, as `--size` takes it."""
        return f"{self.width}x{self.height}"

    @cached_property
    def present(self) -> Mask:
        """For each index, whether it is a square and not a hole."""
        present = np.ones(self.area, dtype=bool)
        present[[self._index_of_cell(hole) for hole in self.holes]] = False
        present.flags.writeable = False
        return present

    @cached_property
    def squares(self) -> tuple[str, ...]:
        """The name of every square, by file and then rank."""
        return tuple(map(self.name, np.flatnonzero(self.present).tolist()))

    def __len__(self) -> int:
        return self.area - len(self.holes)

    def name(self, index: int) -> str:
        """The name of the square at an index."""
        return square_name(*divmod(int(index), self.height))

    def names(self, indices: Indices | list[int]) -> str:
        """A few squares in words: 'a1, b3 and 7 more'."""
        shown = [self.name(index) for index in indices[:LONGEST_LIST]]
        left_out = len(indices) - len(shown)
        return listed([*shown, f"{left_out} more"] if left_out else shown)

    def index(self, square: str) -> int:
        """The index of a named square, which must be on the board."""
        if isinstance(square, str) and square in self._known_names:
            return self._known_names[square]
        index = self._index_of_cell(square)
        if not self.present[index]:
            raise InputError(f"{square} is a hole")
        if len(self._known_names) < MOST_NAMES_REMEMBERED:
            self._known_names[square] = index
        return index

    @cached_property
    def _known_names(self) -> dict[str, int]:
        """A rule asks for each square many times, and reading a name is slow."""
        return {}

    def _index_of_cell(self, name: str) -> int:
        file, rank = parse_square(name)
        if file >= self.width or rank >= self.height:
            raise InputError(f"{name} is off the {self.size} board")
        return file * self.height + rank

    def coordinates(self, square: str) -> tuple[int, int]:
        """A square's (file, rank), counted from 0."""
        return divmod(self.index(square), self.height)

    @property
    def wraps(self) -> tuple[bool, bool]:
        """Whether the outer files are joined, and whether the outer ranks are."""
        return self.wrap is not None, self.wrap == "torus"

    def wrapped(self, file: Coordinate, rank: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Coordinates, or differences of them, taken round the sides that are joined."""
        if self.wrap:
            file = file % self.width
        if self.wrap == "torus":
            rank = rank % self.height
        return file, rank

    def square_at(self, file: int, rank: int) -> str | None:
        """The square at these coordinates, wrapped if the board is; None if there is none."""
        file, rank = self.wrapped(file, rank)
        inside = 0 <= file < self.width and 0 <= rank < self.height
        if inside and self.present[file * self.height + rank]:
            return square_name(file, rank)
        return None

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """The piece's leaps as (short side, long side), whether it has one or several."""
        return shapes_of(self.leaper)

    @cached_property
    def leaps(self) -> tuple[tuple[int, int], ...]:
        """The piece's moves as (files, ranks), sorted, so the second half reverses the first."""
        shapes = [*self.shapes, *((long, short) for short, long in self.shapes)]
        return tuple(sorted({(x * i, y * j) for x, y in shapes for i in (1, -1) for j in (1, -1)}))

    def neighbours(self, square: str) -> list[str]:
        """The squares one move from a square."""
        file, rank = self.coordinates(square)
        reached = (self.square_at(file + x, rank + y) for x, y in self.leaps)
        # On a small wrapped board leaps coincide, or land where they began.
        here = square_name(file, rank)
        return [other for other in dict.fromkeys(reached) if other and other != here]

    def edges(self) -> Iterator[tuple[str, str]]:
        """Each pair of squares a move apart, once."""
        for square in self.squares:
            for other in self.neighbours(square):
                if square < other:
                    yield square, other

    def bends(self) -> Iterator[tuple[str, str, str]]:
        """Each way through a square, once: (a, b, c), where a and c are neighbours of b."""
        for square in self.squares:
            for a, c in combinations(self.neighbours(square), 2):
                yield a, square, c

    def angle(self, a: str, b: str, c: str) -> float:
        """The angle at b in degrees, up to 180, which is straight on. A right one is exactly 90."""
        file, rank = self.coordinates(b)
        a_file, a_rank = self.coordinates(a)
        c_file, c_rank = self.coordinates(c)
        one = (a_file - file, a_rank - rank)
        other = (c_file - file, c_rank - rank)
        if (0, 0) in (one, other):
            raise InputError(f"an angle at {b} needs two other squares")
        if not self.wrap:
            return angle_between(one, other)

        leaps = product(self._leaps_that_make(one), self._leaps_that_make(other))
        angles = sorted({angle_between(*pair) for pair in leaps})
        if not angles:
            raise InputError(f"on a {self.wrap}, an angle at {b} needs two of its neighbours")
        if len(angles) > 1:
            raise InputError(
                f"the angle {a}-{b}-{c} is ambiguous on the {self}: several leaps make the same"
                f" move, so it could be {listed(map(round, angles), 'or')} degrees"
            )
        return angles[0]

    def _leaps_that_make(self, shift: tuple[int, int]) -> list[tuple[int, int]]:
        return [leap for leap in self.leaps if self.wrapped(*leap) == self.wrapped(*shift)]

    @property
    def two_coloured(self) -> bool:
        """Whether every move changes colour. Wrapping round an odd side spoils that."""
        if self.wrap and self.width % 2 == 1:
            return False
        if self.wrap == "torus" and self.height % 2 == 1:
            return False
        return all(map(changes_colour, self.shapes))

    @cached_property
    def dark(self) -> Mask:
        """For each index, whether it has the colour of a1."""
        odd_files, odd_ranks = np.arange(self.width) % 2 == 1, np.arange(self.height) % 2 == 1
        dark: Mask = np.equal.outer(odd_files, odd_ranks).ravel()
        return dark

    def turned(self, quarters: int) -> Indices:
        """Where each index goes when the board is turned. An odd number needs a square board."""
        return np.rot90(self._cells(), quarters).ravel()

    def symmetries(self) -> list[Indices]:
        """Where each index goes under each flip or turn that takes the board onto itself.

        The first is the identity.
        """
        cells = self._cells()
        images = [cells, cells[::-1], cells[:, ::-1], cells[::-1, ::-1]]
        if self.width == self.height and self.wrap != "cylinder":
            images += [image.T for image in images]
        maps = [image.ravel() for image in images]
        return [image for image in maps if np.array_equal(self.present[image], self.present)]

    def _cells(self) -> Indices:
        return np.arange(self.area, dtype=np.int32).reshape(self.width, self.height)

    @property
    def piece(self) -> str:
        """'knight', 'king', or a name such as '(1,4)-leaper'."""
        return piece_name(self.shapes)

    def __str__(self) -> str:
        holes = f" with {counted(len(self.holes), 'hole')}" if self.holes else ""
        piece = "" if self.leaper == KNIGHT else f" for a {self.piece}"
        return f"{self.size} {self.wrap or 'board'}{holes}{piece}"
