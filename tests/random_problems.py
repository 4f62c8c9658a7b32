"""Seeded problems that the oracle can list, with boards on which each rule has work to do."""

import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import oracle
from support import SMALL_BOARDS

from cp_knight import Board, InputError, Problem
from cp_knight.measures import Turns
from cp_knight.rules import (
    At,
    Avoid,
    Before,
    Begin,
    End,
    Magic,
    Require,
    Start,
    Symmetry,
    Uncrossed,
    Use,
)

LEAPERS = [(1, 2), (1, 2), (0, 1), (1, 1), (0, 2), (1, 3), (2, 3)]
# With parallel leaps, with both kinds of colour, and with only one kind.
PIECES = ["king", "king", "0,1+0,2", "0,1+1,2", "1,1+1,2", "0,2+1,1", "1,1+2,2+0,1", "0,3+0,2+0,1"]
WRAPS = [None, "cylinder", "torus"]


def odd_board(chance, longest_side=4, most_squares=8):
    """Anything small, down to one square, with odd wraps and even leapers."""
    whole = Board(chance.randint(1, longest_side), chance.randint(1, longest_side))
    kept = chance.choice([most_squares, chance.randint(1, most_squares)])
    holes = chance.sample(whole.squares, max(len(whole) - kept, 0))
    return Board(whole.width, whole.height, holes, chance.choice(LEAPERS), chance.choice(WRAPS))


def board_for_several_leaps(chance):
    """Such a piece has many more tours, so it gets fewer squares."""
    return replace(odd_board(chance, most_squares=6), leaper=chance.choice(PIECES))


def small_board(chance):
    if chance.random() < 0.2:
        return board_for_several_leaps(chance)
    return chance.choice(SMALL_BOARDS) if chance.random() < 0.6 else odd_board(chance)


def a_square(chance, board):
    return chance.choice(board.squares)


def a_move(chance, board):
    square = a_square(chance, board)
    return square, chance.choice(oracle.neighbours(board)[square] or [square])


def a_beginning(chance, board):
    """A walk, which may come back to a square."""
    squares = [a_square(chance, board)]
    for _ in range(chance.randint(0, 3)):
        squares.append(chance.choice(oracle.neighbours(board)[squares[-1]] or squares))
    return squares


RULE_MAKERS = {
    At: lambda chance, board: At(chance.randint(1, len(board)), a_square(chance, board)),
    Avoid: lambda chance, board: Avoid(*a_move(chance, board)),
    Before: lambda chance, board: Before(a_square(chance, board), a_square(chance, board)),
    Begin: lambda chance, board: Begin(*a_beginning(chance, board)),
    End: lambda chance, board: End(a_square(chance, board)),
    Magic: lambda chance, board: Magic(chance.choice([None, "ranks", "files"])),
    Require: lambda chance, board: Require(Turns(), most=chance.randint(0, len(board))),
    Start: lambda chance, board: Start(a_square(chance, board)),
    Symmetry: lambda chance, board: Symmetry(chance.choice(["half-turn", "quarter-turn"])),
    Uncrossed: lambda chance, board: Uncrossed(),
    Use: lambda chance, board: Use(*a_move(chance, board)),
}


def with_random_rule(chance, problem, kind=None):
    """A rule that has no meaning on the board is left out."""
    make = RULE_MAKERS[kind or chance.choice(list(RULE_MAKERS))]
    try:
        return problem.with_rules(make(chance, problem.board))
    except InputError:
        return problem


def bare_problem(chance, board=None):
    return Problem(board or small_board(chance), closed=chance.random() < 0.5)


def random_problems(seed, most_rules=2, make_board=small_board):
    """An endless stream."""
    chance = random.Random(seed)
    while True:
        problem = bare_problem(chance, make_board(chance))
        for _ in range(chance.randint(0, most_rules)):
            problem = with_random_rule(chance, problem)
        yield problem


def sample(problems, kind_of, wanted, most_draws=5000):
    """The first problems of each wanted kind, so that no time goes on those that show little."""
    missing, chosen = Counter(wanted), {}
    for problem in islice(problems, most_draws):
        if problem not in chosen and missing[kind := kind_of(problem)] > 0:
            missing[kind] -= 1
            chosen[problem] = kind
            if not missing.total():
                return list(chosen)
    raise AssertionError(f"the random problems lack these kinds: {+missing}")


def by_tours(problem):
    """A kind for `sample`."""
    number = len(oracle.listings(problem))
    return "none" if not number else "few" if number <= 2 else "some" if number <= 60 else "many"


def only(width, height, squares):
    return Board(width, height, set(Board(width, height).squares) - set(squares.split()))


# Each has the squares of an uncrossed path or loop, and crossed tours of them too.
PARTLY_CROSSED = [
    only(4, 4, "a3 b1 b3 c4 d2 d4"),
    only(4, 4, "a2 b2 b4 c3 d1 d3"),
    only(5, 4, "a2 b2 b4 c1 c2 d1 d3 e3"),
    only(5, 4, "a2 b4 c1 c2 d3 d4 e1 e2"),
    only(5, 6, "b4 c2 a1 b3 a5 c6 d4 e2 c1 d3"),
    only(6, 6, "a3 b1 c3 d1 e3 f5 d6 e4 d2 c4"),
    only(7, 6, "e3 d5 c3 b5 d6 e4 f6 g4 f2 d1"),
    only(6, 6, "f1 d2 e4 c5 b3 d4 c2 a3 b5 d6 f5 e3"),
    only(7, 6, "f4 e6 g5 f3 e1 c2 b4 d3 c5 a4 b6 d5"),
]
# A quarter turn tells tours apart only where there are several loops.
PARTLY_SYMMETRIC = [
    Board(4, 4, ["a1", "a4", "d1", "d4"], leaper=(0, 1), wrap="torus"),
    Board(4, 4, ["b2", "b3", "c2", "c3"], leaper=(0, 1), wrap="torus"),
    Board(3, 3, ["b2"], leaper=(0, 1), wrap="torus"),
    Board(3, 3, ["b2"], wrap="torus"),
    Board(3, 4),
    Board(3, 3, leaper=(0, 1)),
    Board(4, 3, leaper=(0, 1)),
    Board(2, 3, wrap="torus"),
]
# Magic tours are too rare to meet by chance, so their problems are clues taken from these.
MAGIC_TOURS = [
    (
        Problem(Board(6, 4, wrap="cylinder")),
        "f1 a3 b1 d2 c4 e3 a4 f2 e4 c3 d1 b2 d3 b4 c2 e1 a2 f4 e2 c1 b3 d4 f3 a1",
    ),
    (
        Problem(Board(4, 6, leaper=(3, 4), wrap="torus")),
        "a1 b3 c5 c2 b4 c6 b2 a6 d4 d1 a5 d3 d6 a4 d2 d5 a3 b1 c3 b5 c1 c4 b6 a2",
    ),
    (
        Problem(Board(8), closed=True),
        "d4 c2 a1 b3 c1 a2 b4 d3 c5 a6 b8 d7 f6 e8 g7 h5 g3 h1 f2 e4 d6 b5 a7 c8 e7 g8 h6 f5 h4 g2"
        " e1 f3 e5 f7 h8 g6 f8 h7 g5 e6 f4 h3 g1 e2 c3 d1 b2 a4 b6 a8 c7 d5 e3 g4 h2 f1 d2 b1 a3"
        " c4 a5 b7 d8 c6",
    ),
]


def clued_from_a_magic_tour(chance):
    problem, squares = chance.choice(MAGIC_TOURS)
    # Backwards, it is magic too.
    path = squares.split()[:: chance.choice([1, -1])]
    clues = enumerate(path[: -chance.randint(7, 13)], start=1)
    return problem.with_rules(*(At(step, square) for step, square in clues))


def problems_for(kind, seed, rule=None):
    """An endless stream of problems whose last rule is of this kind; or is this very rule."""
    chance = random.Random(seed)
    suited = {Symmetry: PARTLY_SYMMETRIC, Uncrossed: PARTLY_CROSSED}.get(kind)
    while True:
        if rule == Magic():
            problem = clued_from_a_magic_tour(chance)
        else:
            use_suited = suited and chance.random() < 0.7
            problem = bare_problem(chance, chance.choice(suited) if use_suited else None)
        ruled = with_random_rule(chance, problem, kind)
        if ruled != problem and rule in (None, ruled.rules[-1]):
            yield ruled


def effect_of_last_rule(problem):
    """A kind for `sample`."""
    board, closed, (*others, rule) = problem.board, problem.closed, problem.rules
    rivals = oracle.listings(replace(problem, rules=others))
    if closed and oracle.reads_steps(rule) and not others:
        rivals = oracle.routes(board, closed, False, ())
    if not 0 < len(rivals) <= 200:
        return "unsuited"
    kept = sum(oracle.keeps(rule, board, path, closed) for path in rivals)
    if kept > 48:
        return "unsuited"
    if kept in (0, len(rivals)):
        return "keeps all" if kept else "drops all"
    return f"splits {'closed' if closed else 'open'} tours"
