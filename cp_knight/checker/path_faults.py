"""What is wrong with a path, whatever the rules? This has its own move arithmetic."""

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.squares import Indices, Mask
from cp_knight.values.tour import Tour


def path_fault(tour: Tour, may_skip: bool) -> str | None:
    """The first fault of the path itself, whatever the rules."""
    board = tour.board
    visited = np.zeros(board.area, dtype=bool)
    visited[tour.indices] = True
    unvisited = None if may_skip else _unvisited(board, visited)
    is_legal = legal_moves(tour)

    # Faults on the way, each with the place in the tour at which it shows.
    faults: list[tuple[int, str]] = []
    if np.count_nonzero(visited) < len(tour):
        first, again = _first_repeat(tour.indices)
        repeat = f"{tour[again]} comes at steps {first + 1} and {again + 1}"
        if unvisited:
            repeat += f", and {unvisited}"
        faults.append((again, repeat))
    if board.holes:
        place = _first_false(board.present[tour.indices])
        if place is not None:
            faults.append((place, f"step {place + 1}, {tour[place]}, is a hole"))
    place = _first_false(is_legal[: len(tour) - 1])
    if place is not None:
        move = f"{tour[place]} to {tour[place + 1]}, from step {place + 1} to {place + 2}"
        faults.append((place + 1, f"{move}, is no {board.piece}'s move"))
    if faults:
        _, earliest = min(faults, key=lambda fault: fault[0])
        return earliest

    if unvisited:
        return unvisited
    if tour.closed and len(tour) < 3:
        return "a closed tour needs at least three squares"
    if tour.closed and not is_legal[-1]:
        return (
            f"the tour does not close: {tour[-1]} to {tour[0]}, from step {len(tour)}"
            f" back to 1, is no {board.piece}'s move"
        )
    return None


def _unvisited(board: Board, visited: Mask) -> str | None:
    """The squares that are left out, in words."""
    missing = np.flatnonzero(board.present & ~visited)
    if not missing.size:
        return None
    return f"{board.names(missing)} {'is' if len(missing) == 1 else 'are'} never visited"


def _first_false(flags: Mask) -> int | None:
    return None if flags.all() else int(np.argmin(flags))


def _first_repeat(indices: Indices) -> tuple[int, int]:
    """The two places of the square that is the first to come again."""
    is_first = np.zeros(len(indices), dtype=bool)
    is_first[np.unique(indices, return_index=True)[1]] = True
    again = int(np.argmin(is_first))
    return int(np.argmax(indices == indices[again])), again


def legal_moves(tour: Tour) -> Mask:
    """For each move of a tour, whether the piece can make it."""
    board = tour.board
    files, ranks = np.divmod(tour.walk, board.height)
    across = np.abs(files[1:] - files[:-1])
    up = np.abs(ranks[1:] - ranks[:-1])
    legal = np.zeros(len(across), dtype=bool)
    for shape in board.shapes:
        for x, y in (shape, shape[::-1]):
            right_across = _spans(across, x, board.width, wrapped=board.wrap is not None)
            right_up = _spans(up, y, board.height, wrapped=board.wrap == "torus")
            legal |= right_across & right_up
    return legal


def _spans(gaps: Indices, leap: int, side: int, *, wrapped: bool) -> Mask:
    """Whether a leap covers each gap between lines. On a wrapped side it may go round the back."""
    if wrapped:
        return np.equal(gaps, leap % side) | np.equal(gaps, -leap % side)
    return np.equal(gaps, leap)
