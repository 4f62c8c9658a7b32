"""Steering, forced onto small boards and held against the complete model; then on large ones."""

import random
from collections import Counter
from itertools import islice

import oracle
import pytest
from support import OwnRule, holed_board

from cp_knight import Board, Problem, RuleError, Tour, check, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import routes
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.shortcuts import steering
from cp_knight.engines.shortcuts.steering.changes import Changes
from cp_knight.proofs import refute
from cp_knight.rules import At, Avoid, Before, Begin, End, Start, Use
from cp_knight.values.context import Context


def keeps(problem, tour):
    return all(oracle.keeps(rule, tour.board, tuple(tour), tour.closed) for rule in problem.rules)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    "board", [Board(10), Board(7, 6, wrap="torus"), holed_board(11, 0, 0)], ids=str
)
def test_every_change_gives_a_tour_with_the_marks_where_it_said(board, closed):
    closed = closed and (len(board) % 2 == 0)
    problem = Problem(board, closed, [Use("c3", "d5"), Avoid("e4", "f6")])
    tour = solve(problem).tour
    marks = [board.index("b4"), board.index("f2")]
    changes = Changes(tour.indices, CompiledProblem(problem, Context()), marks, Context())
    assert min(len(changes.reversals), len(changes.splices)) > 5
    for change in range(len(changes)):
        changed = Tour(board, changes.made(change), closed)
        assert check(changed, problem)
        assert [changes.places_of(at)[change] + 1 for at in marks] == changed.steps[marks].tolist()


def random_problem(chance):
    board = Board(chance.randint(5, 8), chance.randint(6, 8))
    a, b, c = chance.sample(board.squares, 3)
    step = chance.randint(2, len(board) - 1)
    rules = chance.choice(
        [
            [At(step, a)],
            [Start(a), At(step, b)],
            [Before(a, b), Before(b, c)],
            [End(a), Before(b, c)],
        ]
    )
    return Problem(board, chance.random() < 0.5, rules)


def test_forced_onto_small_boards_it_agrees_with_the_complete_model():
    chance, outcomes = random.Random(0), Counter()
    while outcomes.total() < 15:
        problem = random_problem(chance)
        compiled = CompiledProblem(problem, Context())
        context = Context()
        if refute(compiled, context) or not steering.can_steer(compiled):
            continue
        tries = steering.tries(compiled, context, lambda easy: routes.tries(easy, Context()))
        answer = next(filter(None, islice(tries, 30)), None)
        complete = next(filter(None, whole_board.attempts(compiled, context)))
        if answer:
            assert complete.tour, problem
            assert check(answer.tour) and keeps(problem, answer.tour)
            outcomes["found"] += 1
        else:
            outcomes["not found"] += 1
    assert outcomes["found"] >= 12


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    "rules",
    [
        [Start("a1"), At(6001, "ax50")],
        [Start("a1"), At(61, "ax50")],
        [Start("e5"), Before("cv100", "d7")],
        [Begin("c3", "d5", "e7"), At(5000, "m14"), At(5001, "n16"), End("b1")],
        [At(7, "m13"), At(4001, "bz8"), At(10380, "j41"), Use("h8", "j9"), Avoid("k9", "m10")],
    ],
    ids=lambda rules: " ".join(map(str, rules)),
)
def test_boards_past_the_limit_of_one_circuit(rules, closed):
    problem = Problem(Board(102), closed, rules)
    result = solve(problem)
    assert result.route == "steering"
    assert check(result.tour) and keeps(problem, result.tour)


def test_no_shortcut_goes_past_a_rules_constrain():
    forgetful = OwnRule(lambda model: model.cp.add(model.starts_at("m13") == 1))
    assert solve(Problem(Board(21), rules=[forgetful])).tour[0] == "m13"
    with pytest.raises(RuleError, match="disagree"):
        solve(Problem(Board(21), rules=[OwnRule(lambda model: model.cp.add(False))]))
