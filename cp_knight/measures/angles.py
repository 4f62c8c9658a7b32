"""Angles: the squares at which the two moves of a tour meet at one kind of angle."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Model, trusted
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, suggestion

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LinearExprT

KINDS = ("acute", "right", "obtuse", "straight")


@trusted
@dataclass(frozen=True)
class Angles:
    """The number of 'acute', 'right', 'obtuse' or 'straight' angles. An end has no angle."""

    kind: str

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in KINDS:
            raise InputError(f"{quoted(self.kind)} is no angle; {suggestion(self.kind, KINDS)}")

    def expression(self, model: Model) -> LinearExprT:
        board = model.board
        bends = [bend for bend in board.bends() if _kind_of(board.angle(*bend)) == self.kind]
        return sum(model.bend(*bend) for bend in bends)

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
