"""Turns: the squares at which a tour changes direction.

Length does not matter: (0,1) and then (0,2) is no turn. On a wrapped board, where several leaps may
make the same move, there is no turn if two that point the same way can make the two moves.
"""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cp_knight.measures.angles import bends_of_kind
from cp_knight.values.board import Board
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.tour import Tour

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LinearExprT

Leap = tuple[int, int]


@built_in
@dataclass(frozen=True)
class Turns:
    """The number of squares where the direction changes. An open tour's ends are not turns."""

    def expression(self, model: Model) -> LinearExprT:
        board = model.board
        if model.skips_squares and not model.closed:
            # A path of one square has one end, not two, so the squares do not tell the bends.
            straight = set(bends_of_kind(board, "straight"))
            bends = ((min(a, c), b, max(a, c)) for a, b, c in board.bends())
            return sum(model.bend(*bend) for bend in bends if bend not in straight)
        passed_through: LinearExprT
        if model.skips_squares:
            passed_through = sum(model.visits(square) for square in board.squares)
        else:
            passed_through = len(board) if model.closed else max(len(board) - 2, 0)
        return passed_through - sum(model.bend(*bend) for bend in bends_of_kind(board, "straight"))

    def value(self, tour: Tour) -> int:
        board = tour.board
        files, ranks = np.divmod(tour.walk, board.height)
        across, up = board.wrapped(np.diff(files), np.diff(ranks))
        # Each move against the one before; for the first, that is the last.
        changes = (across != np.roll(across, 1)) | (up != np.roll(up, 1))
        for leaps in _parallel_leaps(board):
            goes_that_way = np.zeros_like(changes)
            for x, y in leaps:
                goes_that_way |= (across == x) & (up == y)
            changes &= ~(goes_that_way & np.roll(goes_that_way, 1))
        return int(np.count_nonzero(changes if tour.closed else changes[1:]))

    def facts(self, board: Board) -> Facts:
        return Facts(symmetric=True, least=0)

    def __str__(self) -> str:
        return "turns"


def _parallel_leaps(board: Board) -> list[list[Leap]]:
    """For a finished tour: the leaps, wrapped, of each direction that has several."""
    by_direction = defaultdict(list)
    for x, y in board.leaps:
        factor = math.gcd(x, y)
        by_direction[x // factor, y // factor].append(board.wrapped(x, y))
    return [leaps for leaps in by_direction.values() if len(leaps) > 1]
