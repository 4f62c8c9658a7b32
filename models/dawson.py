"""Dawson's figured tour of 1932: the square numbers form a closed chain of knight's moves

After G. P. Jelliss, "Figured Tours - Part 2", https://mayhematics.com/t/f2_Dawsonian.htm
Unlike a clue puzzle, the rule leaves it to the solver where the numbers stand.
Dawson worked on 8x8, which takes longer: add --size 8.
"""

from math import isqrt

from cp_knight import Board, Model, Problem


def squares_in_a_chain(model: Model) -> None:
    """Steps 1, 4, 9 and so on are each a move from the next, and the last from the first."""
    board = model.board
    numbers = [root * root for root in range(1, isqrt(len(board)) + 1)]
    for number, following in zip(numbers, numbers[1:] + numbers[:1], strict=True):
        model.cp.add_exactly_one(model.at(number, square) for square in board.squares)
        for square in board.squares:
            onward = [model.at(following, other) for other in board.neighbours(square)]
            model.cp.add_bool_or(onward).only_enforce_if(model.at(number, square))


problem = Problem(Board(6, 6), rules=[squares_in_a_chain])
expect = {"status": "found"}
