"""Guesses may find a tour, and never say that there is none."""

from itertools import islice, product

import oracle
import pytest
from support import OwnRule

from cp_knight import Board, Problem, RuleError, check, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import routes
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.shortcuts import guesses
from cp_knight.proofs import refute
from cp_knight.rules import At, Avoid, Before, End, Magic, Start, Symmetry, Use
from cp_knight.values.context import Context

HALF, QUARTER = Symmetry("half-turn"), Symmetry("quarter-turn")


def is_right(tour, problem):
    kept = (oracle.keeps(rule, tour.board, tuple(tour), tour.closed) for rule in problem.rules)
    return check(tour) and tour.closed == problem.closed and all(kept)


def test_sectors_forced_onto_small_boards_agree_with_the_complete_model():
    boards = [
        Board(*size) for size in [(5, 5), (5, 6), (6, 6), (7, 7), (3, 10), (6, 9), (8, 8), (7, 8)]
    ]
    problems = [Problem(board, closed, [HALF]) for board, closed in product(boards, [False, True])]
    problems += [Problem(board, True, [QUARTER]) for board in (Board(10), Board(11, holes=["f6"]))]
    found = 0
    for problem in problems:
        compiled = CompiledProblem(problem, context := Context())
        if refute(compiled, context):
            continue
        route = next(guesses.routes(compiled, context, lambda easy: routes.tries(easy, Context())))
        if answer := next(filter(None, islice(route, 50)), None):
            assert is_right(answer.tour, compiled.problem)
            assert next(filter(None, whole_board.attempts(compiled, context))).tour
            found += 1
    assert found >= 6


@pytest.mark.parametrize(
    "problem",
    [
        Problem(Board(104), True, [HALF, Start("e4")]),
        Problem(Board(102), True, [QUARTER, At(77, "m13")]),
        Problem(Board(101, 102), True, [HALF, Before("h8", "a1")]),
        Problem(Board(101, 100), True, [HALF, Use("cv3", "ct4"), Avoid("j9", "k11")]),
        Problem(Board(103), False, [HALF, End("c5")]),
        Problem(Board(104, 101), False, [HALF]),
        Problem(Board(101, 103, wrap="cylinder"), True, [HALF]),
        Problem(Board(3, 3402), True, [HALF]),
        Problem(
            Board(102, holes=["e5", "e98", "ct5", "ct98", "g7", "g96", "cr7", "cr96"]),
            True,
            [QUARTER],
        ),
    ],
    ids=lambda problem: " ".join(map(str, [problem.board, *problem.rules])),
)
def test_symmetric_tours_past_the_limit_of_one_circuit(problem):
    result = solve(problem)
    assert result.route == "guess"
    assert is_right(result.tour, problem)


@pytest.mark.parametrize("rule", [Magic(), Magic("files")], ids=str)
def test_magic_tours_of_the_empty_chessboard(rule):
    assert is_right(solve(problem := Problem(Board(8), rules=[rule])).tour, problem)


def with_guesses(offer):
    rule = OwnRule(
        lambda model: model.cp.add(model.edge("k11", "m12") == 1),
        lambda path: abs(path.index("k11") - path.index("m12")) == 1,
    )
    rule.guesses = offer
    return rule


def test_a_users_guess_reaches_a_large_board_and_a_wrong_one_is_passed_over():
    board = Board(120)
    wrong, impossible = [Avoid("k11", "m12")], [Start("a1"), End("c1")]
    offered = [Problem(board, rules=rules) for rules in (impossible, wrong, [Use("k11", "m12")])]
    result = solve(Problem(board, rules=[with_guesses(lambda problem: offered)]))
    assert (result.route, result.tour.uses("k11", "m12")) == ("guess", True)
    result = solve(Problem(board, rules=[with_guesses(lambda problem: offered[:2])]))
    assert (result.route, result.tour.uses("k11", "m12")) == ("windows", True)


def test_a_guess_that_is_no_problem_names_its_rule():
    with pytest.raises(RuleError, match=r"my rule raised.*not a Problem"):
        solve(Problem(Board(120), rules=[with_guesses(lambda problem: [Use("k11", "m12")])]))


def test_a_hint_is_followed_on_any_board():
    beginning = ["e4", "f6", "h7", "j8"]
    for side in (12, 120):
        tour = solve(Problem(Board(side), closed=True), hint=beginning).tour
        assert tour[:4] == beginning
        assert solve(Problem(Board(side), closed=True), hint=tour, seed=1).tour == tour
