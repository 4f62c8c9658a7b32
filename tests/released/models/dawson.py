"""Dawson's figured tour of 1932: the square numbers form a closed chain of knight's moves

After G. P. Jelliss, "Figured Tours - Part 2", https://mayhematics.com/t/f2_Dawsonian.htm
Unlike a clue puzzle, the rule leaves it to the solver where the numbers stand.
Dawson worked on 8x8, which takes longer: add --size 8.
"""

from collections.abc import Iterator
from math import isqrt

from cp_knight import Board, Model, Problem, Tour


class SquaresInAChain:
    """Steps 1, 4, 9 and so on are each a move from the next, and the last from the first."""

    def constrain(self, model: Model) -> None:
        board, cp = model.board, model.cp
        holds = {}
        for number, _ in links(board):
            for square in board.squares:
                holds[square, number] = here = cp.new_bool_var(f"{number} on {square}")
                cp.add(model.step(square) == number).only_enforce_if(here)
                cp.add(model.step(square) != number).only_enforce_if(~here)
            cp.add_exactly_one(holds[square, number] for square in board.squares)
        for number, following in links(board):
            for square in board.squares:
                onward = [holds[other, following] for other in board.neighbours(square)]
                cp.add_bool_or(onward).only_enforce_if(holds[square, number])

    def violations(self, tour: Tour) -> Iterator[str]:
        for number, following in links(tour.board):
            if max(number, following) > len(tour):
                yield f"the tour ends at step {len(tour)}"
            elif tour[following - 1] not in tour.board.neighbours(tour[number - 1]):
                yield f"steps {number} and {following} are not a move apart"


def links(board: Board) -> list[tuple[int, int]]:
    """Each square number with the next in the chain."""
    numbers = [root * root for root in range(1, isqrt(len(board)) + 1)]
    return list(zip(numbers, numbers[1:] + numbers[:1], strict=True))


problem = Problem(Board(6, 6), rules=[SquaresInAChain()])
expect = {"status": "found"}
