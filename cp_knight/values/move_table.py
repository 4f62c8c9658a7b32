"""A board's moves as one array, for work on all squares at once."""

from collections.abc import Iterable, Iterator

import numpy as np

from cp_knight.values.board import NOWHERE, Board
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices, Mask


def move_table(board: Board, avoided: Iterable[tuple[str, str]] = ()) -> Indices:
    """`table[leap, square]` is the square where that leap lands, or NOWHERE."""
    cells = np.arange(board.area, dtype=np.int32)
    cells[~board.present] = NOWHERE
    grid = cells.reshape(board.width, board.height)
    table = np.empty((len(board.leaps), board.area), dtype=np.int32)
    files_wrap, ranks_wrap = board.wraps
    seen = {(0, 0)}
    for row, (x, y) in zip(table, board.leaps, strict=True):
        # On a small wrapped board leaps coincide, or land where they began.
        shift = board.wrapped(x, y)
        if shift in seen:
            row[:] = NOWHERE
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


def rings(table: Indices, centre: int, context: Context | None = None) -> Iterator[Indices]:
    """The squares at 0, 1, 2... moves from `centre`, until none is left in reach.

    A long, thin board has millions of rings, so each walk here keeps to the context's deadline.
    """
    return _unseen_rings(table, centre, _nothing_seen(table), context)


def distances(table: Indices, centre: int, context: Context | None = None) -> Indices:
    """The fewest moves from `centre` to each square; the board's area where there is no way."""
    found = np.full(table.shape[1], table.shape[1], dtype=np.int32)
    for distance, ring in enumerate(rings(table, centre, context)):
        found[ring] = distance
    return found


def parts(
    table: Indices, squares: Iterable[int], context: Context | None = None
) -> Iterator[Indices]:
    """The squares, in groups between which there is no move."""
    seen = _nothing_seen(table)
    for square in squares:
        if not seen[square]:
            yield np.concatenate(list(_unseen_rings(table, square, seen, context)))


def _nothing_seen(table: Indices) -> Mask:
    """The entry after the last square's is the one that NOWHERE indexes, so no walk goes there."""
    seen = np.zeros(table.shape[1] + 1, dtype=bool)
    seen[NOWHERE] = True
    return seen


def _unseen_rings(
    table: Indices, centre: int, seen: Mask, context: Context | None
) -> Iterator[Indices]:
    """A breadth-first search, which marks each square as `seen`."""
    ring = np.array([centre])
    while ring.size:
        if context:
            context.check()
        seen[ring] = True
        yield ring
        reached = table.take(ring, axis=1)
        # Sorting finds the repeats several times as fast as `np.unique` does.
        reached = np.sort(reached[~seen.take(reached)])
        is_new = np.ones(len(reached), dtype=bool)
        is_new[1:] = reached[1:] != reached[:-1]
        ring = reached[is_new]
