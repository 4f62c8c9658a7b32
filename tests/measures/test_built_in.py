import oracle
import pytest

from cp_knight import Board, Problem, solve
from cp_knight.measures import Crossings, Turns
from cp_knight.measures.crossings import crossing_edges


@pytest.mark.parametrize(
    "board",
    [Board(3, 10), Board(10, 3), Board(8), Board(10, leaper=(1, 4)), Board(10, leaper=(2, 3))],
)
@pytest.mark.parametrize("closed", [False, True])
def test_turns_and_crossings_match_plain_geometry(board, closed):
    tour = solve(Problem(board, closed)).tour
    crossings = oracle.crossings(board, tuple(tour), closed)
    assert Crossings().value(tour) == crossings
    in_model = [pair for pair in crossing_edges(board) if all(tour.uses(*edge) for edge in pair)]
    assert len(in_model) == crossings
    assert Turns().value(tour) == oracle.turns(board, tuple(tour), closed)
