"""Crossings: the pairs of moves whose lines meet, other than on a square where both end.

So two moves cross if they cut each other, or if one passes over an end of the other, as it does
when they overlap. Only a piece with several leaps can pass over a square of its own tour.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LinearExprT

Point = tuple[int, int]
NamedEdge = tuple[str, str]

MOVES_IN_A_BATCH = 1024
# Enough for a piece with the most leaps: 80 directions, each against each.
MOST_PAIRS_REMEMBERED = 80 * 80


@built_in
@dataclass(frozen=True)
class Crossings:
    """The number of pairs of moves that cross."""

    def expression(self, model: Model) -> LinearExprT:
        crossings = []
        for one, other in crossing_edges(model.board, model.edge):
            a, b = model.edge(*one), model.edge(*other)
            both = model.cp.new_bool_var("{}-{} crosses {}-{}".format(*one, *other))
            model.cp.add_bool_and(a, b).only_enforce_if(both)
            model.cp.add_bool_or(~a, ~b, both)
            crossings.append(both)
        return sum(crossings)

    def value(self, tour: Tour) -> int:
        return sum(batch.count() for batch in crossing_moves(tour))

    def facts(self, board: Board) -> Facts:
        refuse_if_wrapped(board)
        return Facts(symmetric=True, least=0)

    def __str__(self) -> str:
        return "crossings"


def refuse_if_wrapped(board: Board) -> None:
    """A move round the back of a board has no one line."""
    if board.wrap:
        raise InputError(f"crossings need a flat board, and a {board.wrap} is not one")


def crossing_edges(
    board: Board, ask: Callable[[str, str], object] | None = None
) -> Iterator[tuple[NamedEdge, NamedEdge]]:
    """For the model: each pair of possible moves that cross, once.

    A model looks at the time only when it is asked something, and a million moves may go by
    without a crossing. So `ask` is called for each move.
    """

    def edges() -> Iterator[NamedEdge]:
        for edge in board.edges():
            if ask:
                ask(*edge)
            yield edge

    yield from _cutting_edges(edges(), board)
    if len(board.shapes) > 1:
        yield from _touching_edges(edges(), board)


def _cutting_edges(
    edges: Iterable[NamedEdge], board: Board
) -> Iterator[tuple[NamedEdge, NamedEdge]]:
    """The pairs where each has the other's ends on both sides."""

    def side(a: Point, b: Point, c: Point) -> int:
        """Positive if c is left of the line from a to b, and negative if it is right of it."""
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    # Two moves can only cross in a unit cell that both their bounding boxes cover.
    earlier_in_cell = defaultdict[Point, list[tuple[NamedEdge, Point, Point]]](list)
    for edge in edges:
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


def _touching_edges(
    edges: Iterable[NamedEdge], board: Board
) -> Iterator[tuple[NamedEdge, NamedEdge]]:
    """The pairs where one passes over an end of the other."""
    seen = set[tuple[NamedEdge, NamedEdge]]()
    for edge in edges:
        for square in _passed_over(edge, board):
            for neighbour in board.neighbours(square):
                other = (min(square, neighbour), max(square, neighbour))
                pair = (min(edge, other), max(edge, other))
                if pair not in seen:
                    seen.add(pair)
                    yield pair


def _passed_over(edge: NamedEdge, board: Board) -> list[str]:
    """The squares whose centres lie on a move, between its ends."""
    (file, rank), (to_file, to_rank) = map(board.coordinates, edge)
    strides = math.gcd(to_file - file, to_rank - rank)
    across = (to_file - file) // strides
    up = (to_rank - rank) // strides
    between = (board.square_at(file + k * across, rank + k * up) for k in range(1, strides))
    return [square for square in between if square]


@dataclass(frozen=True)
class Batch:
    """Crossings between moves along two leaps. A move is known by the step from which it is made.

    For every `run`, the move `steps[i]` crosses those in `others[begins[run, i] : ends[run, i]]`.
    """

    steps: Indices
    others: Indices
    begins: Indices
    ends: Indices

    def count(self) -> int:
        """How many crossings there are."""
        return int((self.ends - self.begins).sum())

    def an_early_pair(self) -> tuple[int, int]:
        """Two moves that cross, the earlier first. The batch must have some."""
        runs, columns = np.nonzero(self.begins < self.ends)
        pairs = np.sort([self.steps[columns], self.others[self.begins[runs, columns]]], axis=0)
        earlier, later = pairs[:, pairs[0].argmin()].tolist()
        return earlier, later


def crossing_moves(tour: Tour) -> Iterator[Batch]:
    """For a finished tour: each pair of moves that cross, in one batch or another.

    Moves along two given leaps cross only where their left ends lie at certain offsets, which fill
    a parallelogram. So the moves along one leap are sorted by the places of their left ends. Those
    in one file of the parallelogram are then a run of that list, and two look-ups find the run.
    """
    board = tour.board
    # A margin above each file keeps an offset from reaching into the next.
    margin = min(2 * max(long for _, long in board.shapes), board.height)
    grid_height = board.height + margin
    files, ranks = np.divmod(tour.walk, board.height)
    places = files * grid_height + ranks
    left_ends = np.minimum(places[:-1], places[1:])

    across = np.diff(files)
    up = np.diff(ranks)
    moves_along = {}
    for x, y in board.leaps[len(board.leaps) // 2 :]:
        forwards = (across == x) & (up == y)
        backwards = (across == -x) & (up == -y)
        moves = np.flatnonzero(forwards | backwards)
        if moves.size:
            moves_along[x, y] = moves[np.argsort(left_ends[moves])]

    # The moves along the rarer of two leaps do the looking up.
    rarest_first = sorted(moves_along, key=lambda leap: len(moves_along[leap]))
    for number, other in enumerate(rarest_first, start=1):
        others = moves_along[other] + 1
        moves_before = np.zeros(board.width * grid_height + 1, dtype=np.int32)
        moves_before[left_ends[moves_along[other]] + 1] = 1
        np.cumsum(moves_before, out=moves_before)
        for one in rarest_first[:number]:
            runs = _runs_of_offsets(one, other, board.height, grid_height)
            for first in range(0, len(moves_along[one]), MOVES_IN_A_BATCH):
                moves = moves_along[one][first : first + MOVES_IN_A_BATCH]
                begins, ends = moves_before.take(np.add.outer(runs, left_ends[moves]), mode="clip")
                yield Batch(moves + 1, others, begins, ends)


@lru_cache(maxsize=MOST_PAIRS_REMEMBERED)
def _runs_of_offsets(one: Point, other: Point, height: int, grid_height: int) -> Indices:
    """The offsets as differences of places. The first row begins each run, the second ends it."""
    x, y = _crossing_offsets(one, other)
    offsets = np.sort((x * grid_height + y)[np.abs(y) < height])
    begins_a_run = np.diff(offsets, prepend=-np.inf) > 1
    ends_a_run = np.diff(offsets, append=np.inf) > 1
    return np.array([offsets[begins_a_run], offsets[ends_a_run] + 1])


def _crossing_offsets(one: Point, other: Point) -> tuple[Indices, Indices]:
    """Each (x, y) where a move `other` can begin so as to cross the move `one` from the origin.

    Those are the points s * one - t * other with s and t from 0 to 1, but not both at an end.
    """
    area = one[0] * other[1] - one[1] * other[0]
    if area == 0:
        return _overlapping_offsets(one, other)
    reach = abs(one[1]) + abs(other[1])
    x, y = np.mgrid[-other[0] : one[0] + 1, -reach : reach + 1]
    s = (x * other[1] - y * other[0]) / area
    t = (x * one[1] - y * one[0]) / area
    meet = (s >= 0) & (s <= 1) & (t >= 0) & (t <= 1)
    at_an_end_of_both = ((s == 0) | (s == 1)) & ((t == 0) | (t == 1))
    cross = meet & ~at_an_end_of_both
    return x[cross], y[cross]


def _overlapping_offsets(one: Point, other: Point) -> tuple[Indices, Indices]:
    """The same for parallel moves. Lengths are in strides, from square to square on their line."""
    length = math.gcd(*one)
    other_length = math.gcd(*other)
    # Of two like moves only the left one looks for the other, so that they count once.
    first = 1 if one == other else 1 - other_length
    strides = np.arange(first, length)
    return one[0] // length * strides, one[1] // length * strides
