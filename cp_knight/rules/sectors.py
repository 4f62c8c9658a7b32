"""A guess at a symmetric tour: it does one sector of the board in one go, and then its images.

A sector has one square of each set that the turn takes to one another. Its tour is an ordinary
open one, with ends chosen so that it joins up with its images.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, islice, product

import numpy as np

from cp_knight.rules.moves import Avoid, Use
from cp_knight.rules.steps import End, Start
from cp_knight.values.board import Board
from cp_knight.values.facts import LAST_STEP
from cp_knight.values.move_table import move_table
from cp_knight.values.problem import Guess, Problem
from cp_knight.values.protocols import Rule
from cp_knight.values.squares import Indices, Mask
from cp_knight.values.tour import Tour

MOST_GUESSES = 40


def sector_tours(problem: Problem, quarters: int) -> Iterator[Guess]:
    """Problems on a sector, each with the way from its tour to one of the whole board."""
    turn = Turn(problem.board, quarters)
    for start, end, unfold in islice(_ends(problem, turn), MOST_GUESSES):
        if (sector := _balanced_sector(turn, start, end)) is None:
            continue
        part = _as_board(sector, turn.board)
        rules: list[Rule] = [End(turn.board.name(end))]
        rules += [] if start is None else [Start(turn.board.name(start))]
        for rule, moves in ((Use, problem.facts.used), (Avoid, problem.facts.avoided)):
            for move in moves:
                for a, b in turn.images[:, [*map(turn.board.index, move)]].tolist():
                    names = turn.board.name(a), turn.board.name(b)
                    if sector[a] and sector[b] and names[1] in part.neighbours(names[0]):
                        rules.append(rule(*names))
        yield Problem(part, rules=rules), partial(_unfolded, turn.board, unfold)


class Turn:
    """`images[k, square]` is where k turns take a square."""

    def __init__(self, board: Board, quarters: int) -> None:
        self.board = board
        cells = np.arange(board.area, dtype=np.int32).reshape(board.width, board.height)
        self.images = np.array([np.rot90(cells, k).ravel() for k in range(0, 4, quarters)])
        self.centre = np.flatnonzero(board.present & (self.images[1] == self.images[0]))
        files, ranks = np.divmod(self.images[0], board.height)
        if quarters == 1:
            sector = (files < (board.width + 1) // 2) & (ranks < board.height // 2)
        else:
            # The cut goes across the longer side; but a loop through the centre needs the seam.
            upright = board.width >= board.height and not (board.wrap and self.centre.size)
            order = self.images[0] if upright else ranks * board.width + files
            sector = order < board.area // 2
        self.sector: Mask = sector & board.present

    def neighbours(self, square: int) -> list[int]:
        """The squares one move away."""
        return [*map(self.board.index, self.board.neighbours(self.board.name(square)))]

    def round_the_board(self, path: Indices) -> Indices:
        """The path, and each of its images in turn."""
        return self.images[:, path].ravel()

    def there_and_back(self, path: Indices) -> Indices:
        """The path, the centre if there is one, and the path's image backwards."""
        return np.concatenate([path, self.centre, self.images[1, path[::-1]]])


def _ends(
    problem: Problem, turn: Turn
) -> Iterator[tuple[int | None, int, Callable[[Indices], Indices]]]:
    """A start and an end for the sector's path, and how the whole tour follows from it."""
    board, image = turn.board, turn.images[1]
    files, ranks = np.divmod(np.flatnonzero(board.present), board.height)
    off_centre = np.hypot(2 * files + 1 - board.width, 2 * ranks + 1 - board.height)
    middle = np.flatnonzero(board.present)[np.argsort(off_centre, kind="stable")[:400]].tolist()
    # Where a path can pass to its own image: by one move, or by way of the centre.
    hinges = np.flatnonzero((move_table(board) == image).any(axis=0)).tolist()
    by_centre = [near for centre in turn.centre.tolist() for near in turn.neighbours(centre)]
    if not problem.closed:
        given = [board.index(at) for step, at in problem.facts.pins if step in (1, LAST_STEP)]
        starts = [at for at in turn.images[:, given[:1]].ravel().tolist() if turn.sector[at]]
        yield from (
            (next(iter(starts), None), end, turn.there_and_back) for end in by_centre or hinges
        )
        return
    if len(turn.images) == 2:
        pairs = product(hinges, by_centre) if by_centre else combinations(hinges, 2)
        yield from ((start, end, turn.there_and_back) for start, end in pairs)
    for start in filter(turn.sector.__getitem__, [] if by_centre else middle):
        for end in filter(turn.sector.__getitem__, turn.neighbours(image[start])):
            yield start, end, turn.round_the_board


def _balanced_sector(turn: Turn, start: int | None, end: int) -> Mask | None:
    """A sector with these ends, and with the colours that a path between them needs."""
    board, sector, dark = turn.board, turn.sector.copy(), turn.board.dark
    ends = [end] if start is None else [start, end]

    def take(square: int) -> None:
        sector[turn.images[:, square]] = False
        sector[square] = True

    for square in ends:
        take(square)
    if not sector[ends].all() or start == end:
        return None
    # A turn that changes colours lets a square at the border stand in for one of the other colour.
    wanted = np.count_nonzero(sector) % 2 * (1 if dark[end] else -1)
    grid = sector.reshape(board.width, board.height)
    border = np.flatnonzero((np.roll(grid, 1, 0) | np.roll(grid, 1, 1)) & ~grid)
    surplus = 2 * np.count_nonzero(sector & dark) - np.count_nonzero(sector) - wanted
    for square in np.roll(border, len(border) // 4).tolist() if board.two_coloured else ():
        twins = turn.images[:, square]
        for replaced in twins[sector[twins]].tolist() if surplus else ():
            if replaced not in ends and dark[replaced] == (surplus > 0) != dark[square]:
                take(square)
                surplus -= 2 if surplus > 0 else -2
    return sector


def _as_board(sector: Mask, board: Board) -> Board:
    """The least rectangle from a1 that holds the sector, so that squares keep their names."""
    grid = sector.reshape(board.width, board.height)
    width, height = (int(np.flatnonzero(grid.any(axis=axis))[-1]) + 1 for axis in (1, 0))
    holes = [board.name(x * board.height + y) for x, y in np.argwhere(~grid[:width, :height])]
    wrap = "cylinder" if board.wrap and width == board.width else None
    return Board(width, height, holes, board.leaper, wrap)


def _unfolded(board: Board, unfold: Callable[[Indices], Indices], tour: Tour) -> Indices:
    files, ranks = np.divmod(tour.indices, tour.board.height)
    return unfold(files * board.height + ranks)
