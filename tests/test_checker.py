import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLE, odd_boards

from cp_knight import Board, Longest, Problem, Tour, check
from cp_knight.rules import At, Avoid, Before, End, Magic, Start, Symmetry, Uncrossed, Use

BOARD, SQUARES = Board(4, 5), EXAMPLE.split()


def test_the_tasks_example_is_valid():
    assert check(Tour(BOARD, SQUARES))


@pytest.mark.parametrize(
    ("squares", "fault"),
    [
        (SQUARES[:-1], "d3 is never visited"),
        (SQUARES[1:], "a1 is never visited"),
        ([*SQUARES[:-1], "b4"], "b4 comes at steps 13 and 20, and d3 is never visited"),
        ([*SQUARES, "c1"], "c1 comes at steps 11 and 21"),
        (["c2", "a1", *SQUARES[2:]], "a1 to d4, from step 2 to 3, is no knight's move"),
        (SQUARES[:7] + SQUARES[8:], "d2 to a5, from step 7 to 8, is no knight's move"),
    ],
)
def test_each_kind_of_damage_is_named(squares, fault):
    assert check(Tour(BOARD, squares)).fault == fault


def test_the_tour_must_fit_the_problem():
    tour = Tour(BOARD, SQUARES)
    assert "does not close" in check(tour, Problem(BOARD, closed=True)).fault
    assert "not the 5x4 board" in check(tour, Problem(Board(5, 4))).fault
    assert check(Tour(Board(4, 5, ["d4"]), tour.indices)).fault == "step 3, d4, is a hole"
    assert check(Tour(BOARD, SQUARES[:5]), Problem(BOARD, goal=Longest()))
    there_and_back = Tour(BOARD, SQUARES[:2], closed=True)
    assert "three squares" in check(there_and_back, Problem(BOARD, True, goal=Longest())).fault


@pytest.mark.parametrize(
    ("kept", "broken"),
    [
        (Start("a1"), Start("d3")),
        (End("d3"), End("a1")),
        (At(3, "d4"), At(4, "d4")),
        (Use("c2", "a1"), Use("a1", "b3")),
        (Avoid("a1", "b3"), Avoid("c2", "a1")),
        (Before("c2", "b5"), Before("b5", "c2")),
        (Start("a1"), Magic()),
        (Start("a1"), Uncrossed()),
        (Start("a1"), Symmetry("half-turn")),
    ],
)
def test_a_broken_rule_is_named(kept, broken):
    tour = Tour(BOARD, SQUARES)
    assert check(tour, Problem(BOARD, rules=[kept]))
    assert check(tour, Problem(BOARD, rules=[kept, broken])).fault.startswith(f"{broken} is broken")


@given(odd_boards(longest_side=6, most_squares=36), st.data())
def test_the_checkers_arithmetic_agrees_with_the_oracles(board, data):
    a, b = (data.draw(st.sampled_from(board.squares)) for _ in range(2))
    verdict = check(Tour(board, [a, b]), Problem(board, goal=Longest()))
    assert verdict.valid == (b in oracle.neighbours(board)[a])
