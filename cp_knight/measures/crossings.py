"""Crossings: the pairs of moves whose lines cut each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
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
    """For the model: each pair of possible moves where each has the other's ends on both sides."""

    def side(a: Point, b: Point, c: Point) -> int:
        """Positive if c is left of the line from a to b, and negative if it is right of it."""
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    # Two moves can only cross in a unit cell that both their bounding boxes cover.
    earlier_in_cell = defaultdict[Point, list[tuple[Edge, Point, Point]]](list)
    for edge in board.edges():
        a, b = map(board.coordinates, edge)
        files = range(min(a[0], b[0]), max(a[0], b[0]))
        ranks = range(min(a[1], b[1]), max(a[1], b[1]))
        cells = list(product(files, ranks))
        nearby = dict.fromkeys(near for cell in cells for near in earlier_in_cell[cell])
        for other, c, d in nearby:
            if side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0:
                yield other, edge
        for cell in cells:
            earlier_in_cell[cell].append((edge, a, b))


def crossing_moves(tour: Tour) -> Iterator[tuple[Indices, Indices]]:
    """For a finished tour: batches of crossing moves, as the steps from which the two are made.

    Two directions cross only where the left ends of the moves lie at one of a few offsets. So for
    each pair of directions, the moves of one are put on a grid, and those of the other look there.
    """
    board = tour.board
    # A margin round the grid lets us look at any offset without leaving the array.
    margin = 2 * board.leaper[1]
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

    for one, other in combinations(rightwards, 2):
        step_from = np.zeros(grid_width * grid_height, dtype=np.int32)
        step_from[left_ends[steps_along[other] - 1]] = steps_along[other]
        steps = steps_along[one]
        origins = left_ends[steps - 1]
        for x, y in _crossing_offsets(one, other):
            if abs(x) < board.width and abs(y) < board.height:
                met = step_from[origins + (x * grid_height + y)]
                if met.any():
                    yield steps[met > 0], met[met > 0]


@cache
def _crossing_offsets(one: Point, other: Point) -> list[Point]:
    """Where a move `other` can begin so as to cross the move `one` made from the origin.

    Those are the points s * one - t * other with s and t strictly between 0 and 1.
    """
    area = one[0] * other[1] - one[1] * other[0]
    reach = max(map(abs, one)) + max(map(abs, other))
    offsets = []
    for x, y in product(range(-reach, reach + 1), repeat=2):
        s = (x * other[1] - y * other[0]) / area
        t = (x * one[1] - y * one[0]) / area
        if 0 < s < 1 and 0 < t < 1:
            offsets.append((x, y))
    return offsets
