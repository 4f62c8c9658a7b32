import pickle

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLE, odd_boards

from cp_knight import (
    Board,
    GaveUpError,
    InputError,
    Interrupted,
    LimitError,
    Minimize,
    Problem,
    Tour,
    solve,
)
from cp_knight.measures import Crossings, Turns
from cp_knight.rules import At, Before, Start, Symmetry, Uncrossed, Use
from cp_knight.values.move_table import distances, move_table, neighbours_in
from cp_knight.values.squares import parse_square, square_name


@pytest.mark.parametrize(("name", "place"), [("a1", (0, 0)), ("z9", (25, 8)), ("aa10", (26, 9))])
def test_square_names(name, place):
    assert parse_square(name) == parse_square(name.upper()) == place
    assert square_name(*place) == name


@given(st.integers(0, 16_000_000), st.integers(0, 16_000_000))
def test_names_read_back(file, rank):
    assert parse_square(square_name(file, rank)) == (file, rank)


@given(odd_boards(longest_side=7, most_squares=45))
def test_the_move_table_and_the_named_neighbours_are_the_oracles(board):
    table, near = move_table(board), oracle.neighbours(board)
    assert list(board.squares) == list(near)
    for square in board.squares:
        in_table = map(board.name, neighbours_in(table, board.index(square)))
        assert sorted(in_table) == sorted(board.neighbours(square)) == near[square]


def test_distances():
    board = Board(8)
    from_a1 = distances(move_table(board), 0)
    assert [from_a1[board.index(square)] for square in ("a1", "b3", "b2", "h8")] == [0, 1, 4, 6]


def test_a_tour_is_a_sequence_of_names():
    tour = Tour(Board(4, 5), EXAMPLE.split())
    assert (tour[0], tour[-1], tour[1:3], len(tour)) == ("a1", "d3", ["c2", "d4"], 20)
    assert str(tour) == EXAMPLE
    assert tour.step("d4") == 3
    assert tour.uses("c2", "a1")
    assert not tour.uses("a1", "b3")
    assert pickle.loads(pickle.dumps(tour)) == tour


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Board(0), "width"),
        (lambda: Board(8, 2.5), "height"),
        (lambda: Board(8, holes="a1"), "list of squares"),
        (lambda: Board(8, holes=["i1"]), "off the 8x8"),
        (lambda: Board(1, holes=["a1"]), "no square"),
        (lambda: Board(8, leaper=(0, 0)), "cannot move"),
        (lambda: Board(8, wrap="tours"), "did you mean torus"),
        (lambda: Problem((8, 8)), "is a Board"),
        (lambda: Problem(rules=[Start]), r"parentheses are missing: a rule is Start\(\)"),
        (lambda: Problem(rules=["a1"]), "not a rule"),
        (lambda: Problem(rules=Start("a1")), "list of rules"),
        (lambda: Problem(goal="turns"), "not a goal"),
        (lambda: Minimize(Turns), r"parentheses are missing: a measure is Turns\(\)"),
        (lambda: Minimize("turns"), "not a measure"),
        (lambda: Problem(rules=[Start("j1")]), "--start j1: j1 is off"),
        (lambda: Problem(Board(5, holes=["a1"]), rules=[Start("a1")]), "hole"),
        (lambda: Problem(rules=[At(82, "a1")]), "81 steps"),
        (lambda: Problem(rules=[Use("a1", "a2")]), "not a knight's move"),
        (lambda: Problem(rules=[Before("a1", "A1")]), "different"),
        (lambda: Problem(Board(6, 8), rules=[Symmetry("quarter-turn")]), "onto itself"),
        (lambda: Problem(Board(6, wrap="torus"), rules=[Uncrossed()]), "flat board"),
        (lambda: Problem(Board(6, wrap="torus"), goal=Minimize(Crossings())), "flat board"),
        (lambda: solve(Board(8)), "not a Problem"),
        (lambda: solve(Problem(), engine="cpsat"), "did you mean cp-sat"),
        (lambda: solve(Problem(), time_limit=float("nan")), "time limit"),
        (lambda: solve(Problem(), workers=0), "workers"),
    ],
)
def test_nonsense_is_refused_in_words(make, words):
    with pytest.raises(InputError, match=words):
        make()


@pytest.mark.parametrize(
    "make",
    [
        lambda: Board(4001),
        lambda: Board(10**12),
        lambda: Board(99, leaper=(1, 32)),
        lambda: solve(Problem(Board(101), rules=[Uncrossed()])),
        lambda: solve(Problem(Board(501), goal=Minimize(Turns()))),
        lambda: solve(Problem(Board(1500)), engine="warnsdorff"),
    ],
)
def test_limits_are_refused_as_limits(make):
    with pytest.raises(LimitError, match="limit"):
        make()


def test_errors_that_carry_results_survive_pickling():
    """A process pool sends them back this way."""
    result = solve(Problem(Board(3, 4)))
    interrupted = pickle.loads(pickle.dumps(Interrupted(result)))
    assert (type(interrupted), interrupted.result) == (Interrupted, result)
    gave_up = GaveUpError("time ran out")
    gave_up.found = 3
    assert pickle.loads(pickle.dumps(gave_up)).found == 3
