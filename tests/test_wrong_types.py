"""A wrong type is the caller's mistake, and is said to be so in words."""

import numpy as np
import pytest
from support import EXAMPLE

import cp_knight
from cp_knight import Board, InputError, Problem, Tour

BOARD = Board(4, 5)
TOUR = Tour(BOARD, EXAMPLE.split())
# Each call's right arguments. One at a time is replaced by each wrong value.
CALLS = {
    "check": {"tour": TOUR, "problem": Problem(BOARD)},
    "write_tour": {"tour": TOUR, "format": "grid", "convention": "row"},
    "load_model": {"model": "contest"},
    "build_model": {"problem": Problem(BOARD)},
    "solve": {"problem": Problem(BOARD)},
    "count": {"problem": Problem(Board(3, 4))},
    "Tour": {"board": BOARD, "squares": EXAMPLE.split(), "closed": False},
    "Problem": {"board": BOARD, "closed": False, "rules": [], "goal": None},
    "Board": {"width": 4, "height": 5, "holes": [], "leaper": (1, 2), "wrap": None},
}
WRONG = [2.5, b"a1", [None], {"a": 1}, object(), Board, 0.0]


@pytest.mark.parametrize(
    ("name", "argument"), [(name, argument) for name in CALLS for argument in CALLS[name]]
)
def test_each_argument(name, argument):
    call = getattr(cp_knight, name)
    assert call(**CALLS[name])
    for wrong in WRONG:
        with pytest.raises(InputError):
            call(**CALLS[name] | {argument: wrong})


def test_a_board_is_no_problem_and_a_list_no_tour():
    with pytest.raises(InputError, match="Problem"):
        cp_knight.check(TOUR, BOARD)
    with pytest.raises(InputError, match="Tour"):
        cp_knight.write_tour(EXAMPLE.split())


SMALL = Problem(Board(3, 4))
LENIENT_BOOLEANS = {
    "Tour": lambda value: Tour(BOARD, EXAMPLE.split(), closed=value),
    "draw": lambda value: cp_knight.draw(TOUR, animate=value),
    "count": lambda value: cp_knight.count(SMALL, undirected=value),
    "estimate": lambda value: cp_knight.estimate(SMALL, undirected=value),
    "tours": lambda value: set(cp_knight.tours(SMALL, undirected=value, engine="warnsdorff")),
}
BOOLEANS = LENIENT_BOOLEANS | {
    "Problem": lambda value: Problem(BOARD, closed=value),
    "distinct": lambda value: cp_knight.count(SMALL, distinct=value),
}


@pytest.mark.parametrize("name", BOOLEANS)
def test_a_word_is_no_boolean(name):
    with pytest.raises(InputError, match="'no'"):
        BOOLEANS[name]("no")


@pytest.mark.parametrize("name", LENIENT_BOOLEANS)
def test_what_stands_for_a_boolean(name):
    call = LENIENT_BOOLEANS[name]
    assert call(0) == call(None) == call(np.False_) == call(False)
    assert call(1) == call(np.True_) == call(True) != call(False)
