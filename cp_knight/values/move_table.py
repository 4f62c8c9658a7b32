"""A board's moves as one array, for work on all squares at once."""

from collections.abc import Iterable, Iterator

import numpy as np

from cp_knight.values.board import NOWHERE, Board
from cp_knight.values.squares import Indices


def move_table(board: Board, avoided: Iterable[tuple[str, str]] = ()) -> Indices:
    """`table[leap, square]` is the square where that leap lands, or NOWHERE."""
    cells = np.arange(board.area, dtype=np.int32)
    cells[~board.present] = NOWHERE
    grid = cells.reshape(board.width, board.height)
    table = np.full((len(board.leaps), board.area), NOWHERE, dtype=np.int32)
    files_wrap, ranks_wrap = board.wraps
    seen = {(0, 0)}
    for row, (x, y) in zip(table, board.leaps, strict=True):
        # On a small wrapped board leaps coincide, or land where they began.
        shift = board.wrapped(x, y)
        if shift in seen:
            continue
        seen.add(shift)
        landing = row.reshape(grid.shape)
        landing[:] = np.roll(grid, (-x, -y), axis=(0, 1))
        if not files_wrap:
            landing[_leaving(x, board.width), :] = NOWHERE
        if not ranks_wrap:
            landing[:, _leaving(y, board.height)] = NOWHERE
    table[:, np.flatnonzero(~board.present)] = NOWHERE
    for move in avoided:
        a, b = map(board.index, move)
        table[table[:, a] == b, a] = NOWHERE
        table[table[:, b] == a, b] = NOWHERE
    return table


def _leaving(leap: int, side: int) -> slice:
    """The lines from which a leap goes over the edge."""
    return slice(max(side - leap, 0), side) if leap > 0 else slice(0, -leap)


def neighbours_in(table: Indices, square: int) -> list[int]:
    """The squares one move from a square."""
    return [other for other in table[:, square].tolist() if other != NOWHERE]


def rings(table: Indices, centre: int) -> Iterator[Indices]:
    """The squares at 0, 1, 2... moves from `centre`, until none is left in reach."""
    before = np.array([NOWHERE])
    ring = np.array([centre])
    while ring.size:
        yield ring
        # A move from a ring lands in it or in one beside it, so older rings can be forgotten.
        known = np.concatenate([before, ring, [NOWHERE]])
        reached = np.sort(table[:, ring], axis=None)
        is_no_repeat = np.diff(reached, prepend=NOWHERE) != 0
        before = ring
        ring = np.setdiff1d(reached[is_no_repeat], np.unique(known), assume_unique=True)


def distances(table: Indices, centre: int) -> Indices:
    """The fewest moves from `centre` to each square; the board's area where there is no way."""
    found = np.full(table.shape[1], table.shape[1])
    for distance, ring in enumerate(rings(table, centre)):
        found[ring] = distance
    return found


def parts(table: Indices, squares: Iterable[int]) -> Iterator[list[int]]:
    """The squares, in groups between which there is no move."""
    seen = set[int]()
    for square in squares:
        if square not in seen:
            part: list[int] = np.concatenate(list(rings(table, square))).tolist()
            seen.update(part)
            yield part
