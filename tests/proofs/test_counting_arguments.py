"""The arguments on four lines, on forced chains and on magic sums, against exhaustive search."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import oracle
import pytest

from cp_knight import Board, Problem, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.proofs import refute
from cp_knight.proofs.colours import possible_ends
from cp_knight.proofs.four_lines import pin_on_wrong_line, side_of_four
from cp_knight.rules import At, End, Magic, Start
from cp_knight.values.context import Context


def test_four_lines_with_holes():
    chance = random.Random(0)
    fired = Counter()
    narrow = product([Board(4, 3), Board(4, 4)], [0, 1, 1, 2, 2, 2, 3, 3])
    for whole, holes in [*narrow, (Board(5, 4), 3), (Board(5, 4), 4)]:
        board = replace(whole, holes=chance.sample(whole.squares, holes))
        for closed in (False, True):
            paths = oracle.routes(board, closed, False, ())
            clues = {clue for path in paths for clue in enumerate(path, start=1)}
            ends = {(path[0], path[-1]) for path in paths}
            cases = [([], bool(paths))]
            for step, square in product(range(1, len(board) + 1), board.squares):
                cases.append(([At(step, square)], (step, square) in clues))
            for _ in range(30):
                a, b = chance.sample(board.squares, 2)
                cases.append(([Start(a), End(b)], (a, b) in ends))
            for rules, exists in cases:
                compiled = CompiledProblem(Problem(board, closed, rules), Context())
                for proof in (side_of_four, pin_on_wrong_line):
                    if proof(compiled, Context()):
                        assert not exists, (board, closed, rules)
                        fired[proof, bool(paths), len(board) % 2] += 1
                        break
            if not closed:
                assert all(possible_ends(board)[board.index(a)] for a, _ in ends)
    # Also on boards that have tours, and with an odd number of squares.
    assert min(fired[side_of_four, True, 1], fired[pin_on_wrong_line, True, 0]) > 3
    assert fired[side_of_four, False, 1] > 3


@pytest.mark.parametrize("board", [Board(4, 20, ["b1"]), Board(2001, 4, ["k2"])], ids=str)
def test_one_more_outer_square_than_inner(board):
    result = solve(Problem(board))
    assert (result.status, result.route) == ("impossible", "proof")
    assert "outer squares of one colour" in result.reason


def test_a_step_on_the_wrong_line():
    result = solve(Problem(Board(4, 60), rules=[At(101, "b9")]))
    assert "step 101 is on an outer one, not b9" in result.reason


@pytest.mark.parametrize("size", [(6, 6), (10, 10), (6, 14)])
def test_no_magic_tour_has_two_sides_of_4k_plus_2(size):
    result = solve(Problem(Board(*size), rules=[Magic()]))
    assert (result.status, result.route) == ("impossible", "proof")
    assert not Magic("ranks").facts(Board(*size)).no_open_tour


@pytest.mark.parametrize("wrap", [None, "torus"])
def test_that_argument_holds_for_any_piece_that_changes_colour(wrap):
    board = Board(6, 2, leaper=(0, 1), wrap=wrap)
    paths = oracle.routes(board, False, False, ())
    assert "odd numbers cannot sum" in Magic().facts(board).no_open_tour
    assert any(oracle.is_magic(board, path, "ranks") for path in paths)
    assert not any(oracle.is_magic(board, path, None) for path in paths)


@pytest.mark.parametrize("closed", [False, True])
def test_forced_chains_between_any_two_clues(closed):
    board = Board(4, 3, leaper=(0, 1))
    chance = random.Random(0)
    fired = 0
    paths = oracle.routes(board, closed, False, ())
    for _ in range(600):
        clues = list(
            zip(chance.sample(range(1, 13), 2), chance.sample(board.squares, 2), strict=True)
        )
        compiled = CompiledProblem(Problem(board, closed, [At(*clue) for clue in clues]), Context())
        if reason := refute(compiled, Context()):
            assert not any(all(path[step - 1] == at for step, at in clues) for path in paths), clues
            if "is forced to be" in reason:
                fired += 1
    assert fired > 10


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--size 4x5 --avoid b1-a3 --avoid b1-c3", "an inner one of four files"),
        ("--size 5x4 --avoid a2-c1 --avoid a2-c3", "an inner one of four ranks"),
        ("--size 5 --avoid b1-a3 --avoid b1-c3", "a tour alternates colours"),
        ("--size 8 --leaper 1,3", "keeps its colour: 32 squares cannot be reached from a1"),
        ("--size 6x3 --leaper 0,2 --holes a2,b1,b3,c2,d1,d3,e2,f1,f3", "falls apart"),
    ],
)
def test_a_reason_names_the_argument_that_applies(cli, flags, cause):
    assert cause in cli(f"{flags} --engine warnsdorff").err
