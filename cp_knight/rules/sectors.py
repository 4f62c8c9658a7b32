"""A guess at a symmetric tour: it does one sector of the board in one go, and then its images.

A sector has one square of each set that the turn takes to one another. Its tour is an ordinary
open one, with ends chosen so that it joins up with its images.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice, product

import numpy as np

from cp_knight.rules.moves import Avoid, Use
from cp_knight.rules.visits import End, Start
from cp_knight.values.board import Board
from cp_knight.values.facts import LAST_STEP
from cp_knight.values.problem import Guess, Problem
from cp_knight.values.protocols import Rule
from cp_knight.values.squares import Indices, Mask
from cp_knight.values.tour import Tour

MOST_GUESSES = 40
MOST_MIDDLE_SQUARES = 400
# A hinge outside the sector can turn half the board into holes, and each of them has to be named.
MOST_SQUARES_FOR_ANY_HINGE = 40_000

Unfold = Callable[[Indices], Indices]
"""From a path through a sector to the tour of the whole board."""


@dataclass(frozen=True)
class SectorPlan:
    """Where the sector's path starts, if that matters, where it ends, and how the tour follows."""

    start: int | None
    end: int
    unfold: Unfold


def sector_tours(problem: Problem, quarters: int) -> Iterator[Guess]:
    """Problems on a sector, each with the way from its tour to one of the whole board."""
    turn = Turn(problem.board, quarters)
    plans = _closed_plans(turn) if problem.closed else _open_plans(problem, turn)
    for plan in islice(plans, MOST_GUESSES):
        sector = _sector_for(plan, turn)
        if sector is None:
            continue
        part = _as_board(sector, turn.board)
        rules: list[Rule] = [End(turn.board.name(plan.end))]
        if plan.start is not None:
            rules.append(Start(turn.board.name(plan.start)))
        rules += [Use(*move) for move in _images_within(part, sector, problem.facts.used, turn)]
        rules += [
            Avoid(*move) for move in _images_within(part, sector, problem.facts.avoided, turn)
        ]
        yield Problem(part, rules=rules), partial(_unfolded, turn.board, plan.unfold)


class Turn:
    """A turn of the board by one quarter or by two."""

    def __init__(self, board: Board, quarters: int) -> None:
        self.board = board
        self.is_half = quarters == 2
        self.images = np.array([board.turned(k) for k in range(0, 4, quarters)])
        """`images[k, square]` is where k turns take a square."""
        self.image = self.images[1]
        self.centre = np.flatnonzero(board.present & (self.image == self.images[0]))
        """The square that stays where it is, if there is one."""
        self.beside_centre = [near for at in self.centre.tolist() for near in self.neighbours(at)]
        self.sector: Mask = self._corner_or_half() & board.present
        """The sector from which each guess sets out."""

    def _corner_or_half(self) -> Mask:
        board = self.board
        files, ranks = np.indices((board.width, board.height), dtype=np.int32, sparse=True)
        if not self.is_half:
            corner: Mask = (files < (board.width + 1) // 2) & (ranks < board.height // 2)
            return corner.ravel()
        # The cut goes across the longer side; but a loop through the centre needs the seam.
        needs_seam = board.wrap and self.centre.size
        if board.width >= board.height and not needs_seam:
            left_half: Mask = files * board.height + ranks < board.area // 2
            return left_half.ravel()
        lower_half: Mask = ranks * board.width + files < board.area // 2
        return lower_half.ravel()

    def hinges(self) -> list[int]:
        """The squares that are a move from their own image under a half turn.

        There a path can pass to its own image.
        """
        board = self.board
        found = set[int]()
        for x, y in board.leaps:
            for file, rank in product(_mirrored_by(x, board.width), _mirrored_by(y, board.height)):
                square = file * board.height + rank
                if board.present[square] and self.image[square] in self.neighbours(square):
                    found.add(square)
        if board.area > MOST_SQUARES_FOR_ANY_HINGE and board.wrap:
            found = {square for square in found if self.sector[square]}
        return sorted(found)

    def neighbours(self, square: int) -> list[int]:
        """The squares one move away."""
        return [*map(self.board.index, self.board.neighbours(self.board.name(square)))]

    def round_the_board(self, path: Indices) -> Indices:
        """The path, and each of its images in turn."""
        return self.images[:, path].ravel()

    def there_and_back(self, path: Indices) -> Indices:
        """The path, the centre if there is one, and the path's image backwards."""
        return np.concatenate([path, self.centre, self.image[path[::-1]]])


def _mirrored_by(leap: int, side: int) -> list[int]:
    """The lines that a leap takes to their mirror images, if the side wraps round.

    From line + leap = side - 1 - line, give or take a whole side.
    """
    twice_the_line = (side - 1 - leap) % side
    return [twice // 2 for twice in (twice_the_line, twice_the_line + side) if twice % 2 == 0]


def _open_plans(problem: Problem, turn: Turn) -> Iterator[SectorPlan]:
    """An open tour goes to its middle, and then retraces its image."""
    start = _given_start(problem, turn)
    for end in turn.beside_centre or turn.hinges():
        yield SectorPlan(start, end, turn.there_and_back)


def _given_start(problem: Problem, turn: Turn) -> int | None:
    """The image in the sector of an end that the problem gives. The other end is its image."""
    given = [square for step, square in problem.facts.pins if step in (1, LAST_STEP)]
    if not given:
        return None
    images: list[int] = turn.images[:, turn.board.index(given[0])].tolist()
    return next((square for square in images if turn.sector[square]), None)


def _closed_plans(turn: Turn) -> Iterator[SectorPlan]:
    """A loop passes to its image at two places and retraces it, or else goes round the board."""
    if turn.is_half:
        hinges = turn.hinges()
        pairs: Iterable[tuple[int, int]] = combinations(hinges, 2)
        if turn.beside_centre:
            pairs = product(hinges, turn.beside_centre)
        for start, end in pairs:
            yield SectorPlan(start, end, turn.there_and_back)
    if turn.beside_centre:
        return  # A loop round the board has no place for the centre.
    for start in _middle_squares(turn.board):
        if not turn.sector[start]:
            continue
        for end in turn.neighbours(turn.image[start]):
            if turn.sector[end]:
                yield SectorPlan(start, end, turn.round_the_board)


def _middle_squares(board: Board) -> list[int]:
    """From the centre outwards: there a square is near its images."""
    files, ranks = np.meshgrid(_middle(board.width), _middle(board.height), indexing="ij")
    squares = (files * board.height + ranks).ravel()
    squares = squares[board.present[squares]]
    files, ranks = np.divmod(squares, board.height)
    off_centre = np.hypot(2 * files + 1 - board.width, 2 * ranks + 1 - board.height)
    middle: list[int] = squares[
        np.argsort(off_centre, kind="stable")[:MOST_MIDDLE_SQUARES]
    ].tolist()
    return middle


def _middle(side: int) -> Indices:
    """The lines on which the middle squares can be, however thin the board is."""
    first = max(side // 2 - MOST_MIDDLE_SQUARES, 0)
    return np.arange(first, side - first)


def _sector_for(plan: SectorPlan, turn: Turn) -> Mask | None:
    """A sector with the plan's ends in it; None if they are one square, or images of one."""
    sector = turn.sector.copy()
    ends = [plan.end] if plan.start is None else [plan.start, plan.end]
    for end in ends:
        _swap_in(end, sector, turn)
    if plan.start == plan.end or not sector[ends].all():
        return None
    if turn.board.two_coloured:
        _balance_colours(sector, ends, turn)
    return sector


def _swap_in(square: int, sector: Mask, turn: Turn) -> None:
    """Put a square in the sector, in place of its image."""
    sector[turn.images[:, square]] = False
    sector[square] = True


def _balance_colours(sector: Mask, ends: list[int], turn: Turn) -> None:
    """Swap squares in from the border until the colours suit a path between the ends.

    That can be done where the turn changes colours, so that a square and its image differ.
    """
    dark = turn.board.dark
    too_many_dark = int(np.count_nonzero(sector & dark) - np.count_nonzero(sector & ~dark))
    if np.count_nonzero(sector) % 2 == 1:
        # Such a path has one more square of the colour on which it ends.
        too_many_dark -= 1 if dark[ends[-1]] else -1
    for square in _border(sector, turn.board):
        if too_many_dark == 0:
            return
        images = turn.images[:, square]
        for replaced in images[sector[images]].tolist():
            if replaced in ends or dark[replaced] == dark[square]:
                continue
            if too_many_dark > 0 and dark[replaced]:
                _swap_in(square, sector, turn)
                too_many_dark -= 2
            elif too_many_dark < 0 and not dark[replaced]:
                _swap_in(square, sector, turn)
                too_many_dark += 2


def _border(sector: Mask, board: Board) -> list[int]:
    """The squares just right of the sector or above it, listed from a quarter before the last."""
    grid = sector.reshape(board.width, board.height)
    border = np.flatnonzero((np.roll(grid, 1, axis=0) | np.roll(grid, 1, axis=1)) & ~grid)
    squares: list[int] = np.roll(border, len(border) // 4).tolist()
    return squares


def _images_within(
    part: Board, sector: Mask, moves: Iterable[tuple[str, str]], turn: Turn
) -> Iterator[tuple[str, str]]:
    """Those images of the moves that are moves of the sector's own board."""
    board = turn.board
    for one, other in moves:
        for a, b in turn.images[:, [board.index(one), board.index(other)]].tolist():
            if sector[a] and sector[b] and board.name(b) in part.neighbours(board.name(a)):
                yield board.name(a), board.name(b)


def _as_board(sector: Mask, board: Board) -> Board:
    """The least rectangle from a1 that holds the sector, so that squares keep their names."""
    grid = sector.reshape(board.width, board.height)
    width = int(np.flatnonzero(grid.any(axis=1))[-1]) + 1
    height = int(np.flatnonzero(grid.any(axis=0))[-1]) + 1
    holes = [board.name(x * board.height + y) for x, y in np.argwhere(~grid[:width, :height])]
    wrap = "cylinder" if board.wrap and width == board.width else None
    return Board(width, height, holes, board.leaper, wrap)


def _unfolded(board: Board, unfold: Unfold, tour: Tour) -> Indices:
    """The whole board's tour from the sector's, whose squares have other indices."""
    files, ranks = np.divmod(tour.indices, tour.board.height)
    return unfold(files * board.height + ranks)
