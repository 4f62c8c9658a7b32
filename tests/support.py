"""What several test files share: paths, theorems, boards, and a rule as a user writes one."""

import random
import sys
from contextlib import contextmanager
from pathlib import Path

from hypothesis import strategies as st

from cp_knight import Board
from cp_knight.values.squares import square_name

ROOT = Path(__file__).parents[1]
INPUTS = ROOT / "tests" / "inputs"
EXERCISES = ROOT / "tests" / "exercises"
ENGINES = ["cp-sat", "warnsdorff"]
# The contest task's own example.
EXAMPLE = "a1 c2 d4 b5 a3 b1 d2 c4 a5 b3 c1 a2 b4 d5 c3 d1 b2 a4 c5 d3"


def listings(tours):
    return sorted(tuple(tour) for tour in tours)


class OnceRule:
    """A user's rule that is written once. All arguments but the first are for the oracle alone."""

    def __init__(self, constrain, holds=lambda path: True, reads_steps=False, pinned_steps=()):
        self.constrain, self.holds = constrain, holds
        self.reads_steps, self.pinned_steps = reads_steps, pinned_steps

    def __str__(self):
        return "my rule"


class OwnRule(OnceRule):
    """The same, with `holds` as its second half."""

    def violations(self, tour):
        return [] if self.holds(tuple(tour)) else ["it is not kept"]


class OwnMeasure:
    """A user's measure from two functions."""

    def __init__(self, expression, value):
        self.expression, self.value = expression, value

    def __str__(self):
        return "my measure"


@contextmanager
def tracing(trace):
    """Watch the Python that runs, to measure work in a way that no machine's speed changes."""
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def has_closed_tour(width, height):
    """Schwenk, 1991."""
    m, n = sorted((width, height))
    return not (m * n % 2 or m in (1, 2, 4) or (m, n) in [(3, 4), (3, 6), (3, 8)])


def has_open_tour(width, height):
    m, n = sorted((width, height))
    return n == 1 or not (m <= 2 or (m, n) in [(3, 3), (3, 5), (3, 6), (4, 4)])


def holed_board(side, share, seed):
    """Seeded holes, equally many of each colour, none within three squares of the edge."""
    chance, holes = random.Random(seed), (set(), set())
    wanted = round(side * side * share / 2)
    while min(map(len, holes)) < wanted:
        file, rank = chance.randrange(3, side - 3), chance.randrange(3, side - 3)
        if len(colour := holes[(file + rank) % 2]) < wanted:
            colour.add(square_name(file, rank))
    return Board(side, side, holes[0] | holes[1])


# Few enough paths for brute force, and yet with tours: the wazir (0,1) and wraps supply most.
SMALL_BOARDS = [
    Board(3, 4),
    Board(4, 3),
    Board(3, 3, ["b2"]),
    Board(4, 4, ["a1", "d4", "a4"]),
    Board(4, 4, ["a1", "a4", "d1", "d4"]),
    Board(2, 3, wrap="torus"),
    Board(2, 4, wrap="torus"),
    Board(3, 2, wrap="cylinder"),
    Board(5, 2, wrap="cylinder"),
    Board(3, 3, wrap="cylinder"),
    Board(3, 3, ["a1", "c3", "b2"], wrap="torus"),
    Board(2, 2, leaper=(0, 1)),
    Board(3, 3, leaper=(0, 1)),
    Board(3, 3, ["b2"], leaper=(0, 1)),
    Board(4, 3, leaper=(0, 1)),
    Board(3, 2, leaper=(1, 1), wrap="cylinder"),
    Board(5, 1, leaper=(1, 3), wrap="torus"),
]


# Six squares, with three loops. Its moves need not change colour, so any step may be anywhere.
PRISM = Board(3, 2, leaper=(0, 1), wrap="cylinder")


@st.composite
def odd_boards(draw, longest_side=4, most_squares=8):
    """Anything small, down to one square, with odd wraps and even leapers."""
    width, height = draw(st.integers(1, longest_side)), draw(st.integers(1, longest_side))
    squares = draw(st.permutations(Board(width, height).squares))
    kept = draw(st.integers(1, most_squares) | st.just(most_squares))
    leaper = draw(st.sampled_from([(1, 2), (1, 2), (0, 1), (1, 1), (0, 2), (1, 3), (2, 3)]))
    wrap = draw(st.sampled_from([None, "cylinder", "torus"]))
    return Board(width, height, squares[kept:], leaper, wrap)


def small_boards():
    return st.sampled_from(SMALL_BOARDS) | odd_boards()
