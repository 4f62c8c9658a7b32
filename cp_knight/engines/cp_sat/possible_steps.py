"""The squares on which each step could be, given the clues."""

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.squares import Mask


def possible_steps(compiled: CompiledProblem, context: Context) -> Mask:
    """`[step, square]`: whether a walk could get there from the clues on both sides.

    Steps count from 1, so row 0 is all false.
    """
    board = compiled.board
    # One more column, which stays false, is where the table's NOWHERE points.
    possible = np.zeros((len(board) + 1, board.area + 1), dtype=bool)
    has_no_clue = board.present.copy()
    has_no_clue[[square for _, square in compiled.pins]] = False
    possible[1:, :-1] = has_no_clue
    for step, square in compiled.pins:
        possible[step, :] = False
        possible[step, square] = True

    for known, following in _passes(compiled):
        context.deadline.check()
        possible[following, :-1] &= possible[known][compiled.table].any(axis=0)
    return possible[:, :-1]


def _passes(compiled: CompiledProblem) -> list[tuple[int, int]]:
    """Pairs of steps in a row, where the one limits the other: once forwards, and once back."""
    if not compiled.pins:
        return []
    last = len(compiled.board)
    first_clue = min(compiled.square_at_step)
    last_clue = max(compiled.square_at_step)
    forwards = [(step, step + 1) for step in range(first_clue, last)]
    backwards = [(step, step - 1) for step in range(last_clue, 1, -1)]
    if compiled.closed and not compiled.skips_squares:
        forwards += [(last, 1), *((step, step + 1) for step in range(1, first_clue))]
        backwards += [(1, last), *((step, step - 1) for step in range(last, last_clue, -1))]
    return forwards + backwards
