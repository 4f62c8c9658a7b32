"""Angles: the squares at which the two moves of a tour meet at one kind of angle."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import Facts
from cp_knight.values.piece import angle_between
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, suggestion

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LinearExprT

KINDS = ("acute", "right", "obtuse", "straight")


@built_in
@dataclass(frozen=True)
class Angles:
    """The number of 'acute', 'right', 'obtuse' or 'straight' angles. An end has no angle."""

    kind: str

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in KINDS:
            raise InputError(f"{quoted(self.kind)} is no angle; {suggestion(self.kind, KINDS)}")

    def expression(self, model: Model) -> LinearExprT:
        return sum(model.bend(*bend) for bend in bends_of_kind(model.board, self.kind))

    def value(self, tour: Tour) -> int:
        _refuse_if_ambiguous(tour.board)
        x, y = _leaps_of(tour)
        # Each move against the one before; for the first, that is the last.
        x_before, y_before = np.roll(x, 1), np.roll(y, 1)
        onwards = x * x_before + y * y_before
        in_line = x * y_before == y * x_before
        is_of_kind = {
            "acute": onwards < 0,
            "right": onwards == 0,
            "obtuse": (onwards > 0) & ~in_line,
            "straight": (onwards > 0) & in_line,
        }[self.kind]
        return int(np.count_nonzero(is_of_kind if tour.closed else is_of_kind[1:]))

    def facts(self, board: Board) -> Facts:
        _refuse_if_ambiguous(board)
        return Facts(symmetric=True, least=0)

    def __str__(self) -> str:
        return self.kind


def bends_of_kind(board: Board, kind: str) -> Iterator[tuple[str, str, str]]:
    """Each once, with the lesser name first. Only the pairs of leaps of that kind are tried."""
    pairs = [
        (one, other)
        for one, other in permutations(board.leaps, 2)
        if _kind_of(angle_between(one, other)) == kind
    ]
    if not pairs:
        return
    for square in board.squares:
        file, rank = board.coordinates(square)
        reached = {(x, y): board.square_at(file + x, rank + y) for x, y in board.leaps}
        # On a small wrapped board leaps coincide, or land where they began.
        for a, c in dict.fromkeys((reached[one], reached[other]) for one, other in pairs):
            if a and c and a < c and square not in (a, c):
                yield a, square, c


def _kind_of(degrees: float) -> str:
    if degrees == 180:
        return "straight"
    if degrees == 90:
        return "right"
    return "acute" if degrees < 90 else "obtuse"


@lru_cache(maxsize=16)
def _refuse_if_ambiguous(board: Board) -> None:
    """On a narrow wrapped board, leaps in different directions can make the same move."""
    shifts = {board.wrapped(*leap) for leap in board.leaps}
    if len(shifts) == len(board.leaps):
        return
    for bend in board.bends():
        board.angle(*bend)  # Raises if the bend has two angles.


def _leaps_of(tour: Tour) -> tuple[Indices, Indices]:
    """The files and ranks that each move covers, as the piece leaps and not as the board wraps."""
    board = tour.board
    files, ranks = np.divmod(tour.walk, board.height)
    across, up = board.wrapped(np.diff(files), np.diff(ranks))
    x, y = np.zeros_like(across), np.zeros_like(up)
    for leap in board.leaps:
        shift = board.wrapped(*leap)
        is_that_leap = (across == shift[0]) & (up == shift[1])
        x[is_that_leap], y[is_that_leap] = leap
    return x, y
