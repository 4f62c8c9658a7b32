"""Crossings: the pairs of moves whose lines meet, other than on a square where both end.

So two moves cross if they cut each other, or if one passes over an end of the other, as it does
when they overlap. Only a piece with several leaps can pass over a square of its own tour.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product
from typing import TYPE_CHECKING

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Model, trusted
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LinearExprT

Point = tuple[int, int]
Edge = tuple[str, str]


@trusted
@dataclass(frozen=True)
class Crossings:
    """The number of pairs of moves that cross."""

    def expression(self, model: Model) -> LinearExprT:
        crossings = []
        for one, other in crossing_edges(model.board):
            a, b = model.edge(*one), model.edge(*other)
            both = model.cp.new_bool_var("{}-{} crosses {}-{}".format(*one, *other))
            model.cp.add_bool_and(a, b).only_enforce_if(both)
            model.cp.add_bool_or(~a, ~b, both)
            crossings.append(both)
        return sum(crossings)

    def value(self, tour: Tour) -> int:
        return sum(len(steps) for steps, _ in crossing_moves(tour))

    def facts(self, board: Board) -> Facts:
        refuse_if_wrapped(board)
        return Facts(symmetric=True, least=0)

    def __str__(self) -> str:
        return "crossings"


def refuse_if_wrapped(board: Board) -> None:
    """A move round the back of a board has no one line."""
    if board.wrap:
        raise InputError(f"crossings need a flat board, and a {board.wrap} is not one")


def crossing_edges(board: Board) -> Iterator[tuple[Edge, Edge]]:
    """For the model: each pair of possible moves that cross, once."""
    yield from _cutting_edges(board)
    if len(board.shapes) > 1:
        yield from _touching_edges(board)


def _cutting_edges(board: Board) -> Iterator[tuple[Edge, Edge]]:
    """The pairs where each has the other's ends on both sides."""

    def side(a: Point, b: Point, c: Point) -> int:
        """Positive if c is left of the line from a to b, and negative if it is right of it."""
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    # Two moves can only cross in a unit cell that both their bounding boxes cover.
    earlier_in_cell = defaultdict[Point, list[tuple[Edge, Point, Point]]](list)
    for edge in board.edges():
        a, b = map(board.coordinates, edge)
        cells = list(product(_cells_between(a[0], b[0]), _cells_between(a[1], b[1])))
        nearby = dict.fromkeys(near for cell in cells for near in earlier_in_cell[cell])
        for other, c, d in nearby:
            if side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0:
                yield other, edge
        for cell in cells:
            earlier_in_cell[cell].append((edge, a, b))


def _cells_between(line: int, other_line: int) -> range:
    """A move along a file or a rank has the cells to its right, or above it."""
    low, high = sorted((line, other_line))
    return range(low, max(high, low + 1))


def _touching_edges(board: Board) -> Iterator[tuple[Edge, Edge]]:
    """The pairs where one passes over an end of the other."""
    seen = set[tuple[Edge, Edge]]()
    for edge in board.edges():
        for square in _passed_over(edge, board):
            for neighbour in board.neighbours(square):
                other = (min(square, neighbour), max(square, neighbour))
                pair = (min(edge, other), max(edge, other))
                if pair not in seen:
                    seen.add(pair)
                    yield pair


def _passed_over(edge: Edge, board: Board) -> list[str]:
    """The squares whose centres lie on a move, between its ends."""
    (file, rank), (to_file, to_rank) = map(board.coordinates, edge)
    strides = math.gcd(to_file - file, to_rank - rank)
    across = (to_file - file) // strides
    up = (to_rank - rank) // strides
    between = (board.square_at(file + k * across, rank + k * up) for k in range(1, strides))
    return [square for square in between if square]


def crossing_moves(tour: Tour) -> Iterator[tuple[Indices, Indices]]:
    """For a finished tour: batches of crossing moves, as the steps from which the two are made.

    Two leaps cross only where the left ends of the moves lie at one of a few offsets. So for
    each pair of leaps, the moves of one are put on a grid, and those of the other look there.
    """
    board = tour.board
    # A margin round the grid lets us look at any offset without leaving the array.
    margin = 2 * max(long for _, long in board.shapes)
    grid_width = board.width + min(margin, board.width)
    grid_height = board.height + min(margin, board.height)
    files, ranks = np.divmod(tour.walk, board.height)
    places = files * grid_height + ranks
    left_ends = np.minimum(places[:-1], places[1:])

    across = np.diff(files)
    up = np.diff(ranks)
    rightwards = board.leaps[len(board.leaps) // 2 :]
    steps_along = {}
    for x, y in rightwards:
        forwards = (across == x) & (up == y)
        backwards = (across == -x) & (up == -y)
        steps_along[x, y] = np.flatnonzero(forwards | backwards) + 1

    taken = [leap for leap in rightwards if steps_along[leap].size]
    for one, other in combinations_with_replacement(taken, 2):
        offsets = _crossing_offsets(one, other)
        if not offsets:
            continue
        step_from = np.zeros(grid_width * grid_height, dtype=np.int32)
        step_from[left_ends[steps_along[other] - 1]] = steps_along[other]
        steps = steps_along[one]
        origins = left_ends[steps - 1]
        for x, y in offsets:
            if abs(x) < board.width and abs(y) < board.height:
                met = step_from[origins + (x * grid_height + y)]
                if met.any():
                    yield steps[met > 0], met[met > 0]


@cache
def _crossing_offsets(one: Point, other: Point) -> list[Point]:
    """Where a move `other` can begin so as to cross the move `one` made from the origin.

    Those are the points s * one - t * other with s and t from 0 to 1, but not both at an end.
    """
    area = one[0] * other[1] - one[1] * other[0]
    if area == 0:
        return _overlapping_offsets(one, other)
    reach = max(map(abs, one)) + max(map(abs, other))
    offsets = []
    for x, y in product(range(-reach, reach + 1), repeat=2):
        s = (x * other[1] - y * other[0]) / area
        t = (x * one[1] - y * one[0]) / area
        meet = 0 <= s <= 1 and 0 <= t <= 1
        at_an_end_of_both = s in (0, 1) and t in (0, 1)
        if meet and not at_an_end_of_both:
            offsets.append((x, y))
    return offsets


def _overlapping_offsets(one: Point, other: Point) -> list[Point]:
    """The same for parallel moves. Lengths are in strides, from square to square on their line."""
    length = math.gcd(*one)
    other_length = math.gcd(*other)
    # Of two like moves only the left one looks for the other, so that they count once.
    first = 1 if one == other else 1 - other_length
    return [(one[0] // length * k, one[1] // length * k) for k in range(first, length)]
