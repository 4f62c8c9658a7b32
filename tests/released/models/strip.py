from cp_knight import Board, Problem


def problem(length, closed=False):
    return Problem(Board(3, length), closed)
