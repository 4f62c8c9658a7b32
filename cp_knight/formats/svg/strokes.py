"""The lines that a tour's moves make on a flat picture, in squares from the centre of a1."""

import math
from itertools import pairwise

from cp_knight.values.board import Board
from cp_knight.values.tour import Tour

Point = tuple[float, float]
Stroke = tuple[Point, Point]


def strokes_by_move(tour: Tour) -> list[list[Stroke]]:
    """One stroke for each move; or several, if it leaves by one edge and returns by the other."""
    board = tour.board
    points = [divmod(index, board.height) for index in tour.walk.tolist()]
    return [_strokes(a, b, board) for a, b in pairwise(points)]


def _strokes(a: Point, b: Point, board: Board) -> list[Stroke]:
    if not board.wrap or (b[0] - a[0], b[1] - a[1]) in board.leaps:
        return [(a, b)]
    # Several leaps may join the same two squares, and the shortest is drawn.
    for x, y in sorted(board.leaps, key=lambda leap: leap[0] ** 2 + leap[1] ** 2):
        if board.wrapped(a[0] + x, a[1] + y) == b:
            cuts = {0.0, 1.0}
            cuts.update(_edges_passed(a[0], x, board.width))
            cuts.update(_edges_passed(a[1], y, board.height))
            return [_folded(a, (x, y), part, board) for part in pairwise(sorted(cuts))]
    return [(a, b)]


def _edges_passed(begin: float, leap: int, side: int) -> list[float]:
    """How far along a leap it is, from 0 to 1, at each edge that it passes."""
    low, high = sorted((begin + 0.5, begin + 0.5 + leap))
    edges = range(math.ceil(low / side), math.ceil(high / side))
    return [(edge * side - 0.5 - begin) / leap for edge in edges]


def _folded(a: Point, leap: Point, part: tuple[float, float], board: Board) -> Stroke:
    """A part of a leap that passes no edge, shifted back onto the board."""
    middle = sum(part) / 2
    boards_across = (a[0] + leap[0] * middle + 0.5) // board.width
    boards_up = (a[1] + leap[1] * middle + 0.5) // board.height
    x = a[0] - boards_across * board.width
    y = a[1] - boards_up * board.height
    begin, end = ((x + leap[0] * share, y + leap[1] * share) for share in part)
    return begin, end
