"""Which steps each square can be, given the numbered clues. This makes puzzles quick."""

import numpy as np
from ortools.sat.python.cp_model import Domain

from cp_knight.compiled import CompiledProblem
from cp_knight.values.budget import Budget
from cp_knight.values.move_table import distances
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Mask

# A domain of every other step is a long list; on a large board it costs more than it saves.
MOST_SQUARES_FOR_PARITY = 1000


def possible_steps(problem: Problem, budget: Budget) -> Mask:
    """`[square, step - 1]`: whether the step is far enough from every clue, and fits in parity."""
    board, compiled = problem.board, CompiledProblem(problem)
    steps = np.arange(1, len(board) + 1)
    possible = np.ones((board.area, len(board)), dtype=bool)
    for step, square in compiled.pins:
        budget.check()
        distance = distances(compiled.table, square)[:, None]
        gaps = np.abs(steps - step)
        if board.two_coloured and len(board) <= MOST_SQUARES_FOR_PARITY:
            possible &= gaps % 2 == distance % 2
        possible &= (np.minimum(gaps, len(board) - gaps) if problem.closed else gaps) >= distance
        possible[square] &= gaps == 0
    return possible


def as_domain(possible: Mask, may_skip: bool) -> Domain:
    """One square's steps for CP-SAT, with 0 for being left out."""
    runs = np.flatnonzero(np.diff(possible, prepend=False, append=False)).reshape(-1, 2)
    intervals = [[low + 1, high] for low, high in runs.tolist()]
    # An empty domain would make the model invalid, where a lone 0 makes it infeasible.
    return Domain.from_intervals([*intervals, [0, 0]] if may_skip or not intervals else intervals)
