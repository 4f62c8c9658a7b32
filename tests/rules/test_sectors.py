"""The hinges of a half turn are worked out, and not looked for on every square."""

from hypothesis import given, settings
from support import odd_boards

from cp_knight import Board, Problem
from cp_knight.rules import Symmetry
from cp_knight.rules.sectors import Turn


@settings(max_examples=40)
@given(odd_boards(longest_side=7, most_squares=49))
def test_the_hinges_are_the_squares_a_move_from_their_image(board):
    def is_a_hinge(square):
        file, rank = board.coordinates(square)
        image = board.square_at(board.width - 1 - file, board.height - 1 - rank)
        return image in board.neighbours(square)

    assert [*map(board.name, Turn(board, 2).hinges())] == [*filter(is_a_hinge, board.squares)]


def test_no_guess_at_a_large_torus_turns_half_of_it_into_holes():
    problem = Problem(Board(300, 301, wrap="torus"), closed=True)
    holes = [len(easier.board.holes) for easier, _ in Symmetry("half-turn").guesses(problem)]
    assert holes
    assert max(holes) < 1000
