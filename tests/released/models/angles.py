"""A rule and a measure on angles: never straight on, and the fewest angles over 90 degrees"""

from ortools.sat.python.cp_model import LinearExprT

from cp_knight import Board, Minimize, Model, Problem


def never_straight(model: Model) -> None:
    """The tour turns on every square."""
    for bend in model.board.bends():
        if model.board.angle(*bend) == 180:
            model.cp.add(model.bend(*bend) == 0)


def blunt(model: Model) -> LinearExprT:
    """The number of angles over 90 degrees."""
    board = model.board
    return sum(model.bend(*bend) for bend in board.bends() if board.angle(*bend) > 90)


problem = Problem(Board(6, 6), closed=True, rules=[never_straight], goal=Minimize(blunt))
expect = {"status": "optimal", "objective": 9}
