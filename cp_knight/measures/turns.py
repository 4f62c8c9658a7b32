"""Turns: the squares at which a tour changes direction."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Model, trusted
from cp_knight.values.tour import Tour

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar, LinearExprT


@trusted
@dataclass(frozen=True)
class Turns:
    """The number of squares where the direction changes. An open tour's ends are not turns."""

    def expression(self, model: Model) -> LinearExprT:
        cp, squares = model.cp, model.board.squares
        passed_through = sum(model.visits(square) for square in squares)
        if not model.closed:
            # All but the two ends, which are one square if the tour has no more.
            visited, passed_through = (
                passed_through,
                cp.new_int_var(0, max(len(squares) - 2, 0), "passed through"),
            )
            cp.add_max_equality(passed_through, [visited - 2, 0])
        return passed_through - sum(way for square in squares for way in _straight(square, model))

    def value(self, tour: Tour) -> int:
        board = tour.board
        files, ranks = np.divmod(tour.walk, board.height)
        across, up = board.wrapped(np.diff(files), np.diff(ranks))
        changes = (across != np.roll(across, 1)) | (up != np.roll(up, 1))
        return int(np.count_nonzero(changes if tour.closed else changes[1:]))

    def facts(self, board: Board) -> Facts:
        return Facts(symmetric=True, least=0)

    def __str__(self) -> str:
        return "turns"


def _straight(square: str, model: Model) -> list[IntVar]:
    """A Boolean for each line along which the tour could go straight through the square."""
    board, cp = model.board, model.cp
    file, rank = board.coordinates(square)
    lines = {}
    for x, y in board.leaps:
        a, b = board.square_at(file + x, rank + y), board.square_at(file - x, rank - y)
        if a and b and a < b and (a, b) not in lines:
            lines[a, b] = along = cp.new_bool_var(f"straight {a}-{square}-{b}")
            # Inequalities, not clauses, so that they go into the linear relaxation.
            cp.add(along <= model.edge(square, a))
            cp.add(along <= model.edge(square, b))
            cp.add_bool_or(along, ~model.edge(square, a), ~model.edge(square, b))
    # Implied, but it makes the relaxation exact at this square: a move rules out the other lines.
    for neighbour in board.neighbours(square):
        if others := [along for line, along in lines.items() if neighbour not in line]:
            cp.add(model.edge(square, neighbour) + sum(others) <= 1)
    return list(lines.values())
