"""The native drawing of a board: `.` a square, `#` a hole, a number a step."""

import numpy as np

from cp_knight.values.problem import Problem


def write_board(problem: Problem) -> str:
    """The native drawing of a problem's board and numbered clues."""
    board = problem.board
    cells = np.where(board.present, ".", "#").astype(object)
    for step, square in problem.facts.pins:
        cells[board.index(square)] = str(step if step > 0 else len(board))
    width = max(map(len, cells))
    rows = cells.reshape(board.width, board.height).T[::-1]
    return "\n".join(" ".join(cell.rjust(width) for cell in row) for row in rows)
