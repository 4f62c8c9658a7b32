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
    from ortools.sat.python.cp_model import IntVar, LinearExpr, LinearExprT


@trusted
@dataclass(frozen=True)
class Turns:
    """The number of squares where the direction changes. An open tour's ends are not turns."""

    def expression(self, model: Model) -> LinearExprT:
        passed_through = _squares_passed_through(model)
        straight = [line for square in model.board.squares for line in _straight(square, model)]
        return passed_through - sum(straight)

    def value(self, tour: Tour) -> int:
        board = tour.board
        files, ranks = np.divmod(tour.walk, board.height)
        across, up = board.wrapped(np.diff(files), np.diff(ranks))
        # Each move against the one before; for the first, that is the last.
        changes = (across != np.roll(across, 1)) | (up != np.roll(up, 1))
        return int(np.count_nonzero(changes if tour.closed else changes[1:]))

    def facts(self, board: Board) -> Facts:
        return Facts(symmetric=True, least=0)

    def __str__(self) -> str:
        return "turns"


def _squares_passed_through(model: Model) -> LinearExpr | int:
    """All that are visited but for the two ends, which are one square if the tour has no more."""
    squares = model.board.squares
    visited = sum(model.visits(square) for square in squares)
    if model.closed:
        return visited
    passed_through = model.cp.new_int_var(0, max(len(squares) - 2, 0), "passed through")
    model.cp.add_max_equality(passed_through, [visited - 2, 0])
    return passed_through


def _straight(square: str, model: Model) -> list[IntVar]:
    """A Boolean for each line along which the tour could go straight through the square."""
    board = model.board
    cp = model.cp
    file, rank = board.coordinates(square)
    lines = {}
    for x, y in board.leaps:
        a = board.square_at(file + x, rank + y)
        b = board.square_at(file - x, rank - y)
        if a and b and a < b and (a, b) not in lines:
            along = cp.new_bool_var(f"straight {a}-{square}-{b}")
            lines[a, b] = along
            # Inequalities, not clauses, so that they go into the linear relaxation.
            cp.add(along <= model.edge(square, a))
            cp.add(along <= model.edge(square, b))
            cp.add_bool_or(along, ~model.edge(square, a), ~model.edge(square, b))
    # Implied, but it makes the relaxation exact at this square: a move rules out the other lines.
    for neighbour in board.neighbours(square):
        if others := [along for line, along in lines.items() if neighbour not in line]:
            cp.add(model.edge(square, neighbour) + sum(others) <= 1)
    return list(lines.values())
