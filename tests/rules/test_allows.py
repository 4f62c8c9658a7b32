"""A rule's `allows`: what the search shows it, what it gains, and how the audit holds it."""

import runpy
import time
from dataclasses import replace
from itertools import count as numbers

import numpy as np
import oracle
import pytest
from random_problems import PARTLY_CROSSED
from support import PRISM, ROOT, OwnRule, listings

from cp_knight import Board, Problem, RuleError, Tour, audit, check, load_model, solve, tours
from cp_knight.rules import At, End, Uncrossed

EXERCISES = ROOT / "tests" / "exercises"


def with_allows(allows, rule=None):
    rule = rule or OwnRule(lambda model: None)
    rule.allows = allows
    return rule


def never_from(a, b):
    """It tells a tour from its reverse, but not from its rotations."""
    rule = OwnRule(lambda model: model.cp.add(model.move(a, b) == 0))
    rule.violations = lambda tour: [f"{a}-{b}" for move in tour.moves() if move == (a, b)]
    return with_allows(lambda beginning: beginning[-2:] != [a, b], rule)


def third_on_file_b():
    """It tells rotations apart too."""

    def constrain(model):
        on_b = [model.cp.new_bool_var("") for _ in range(2)]
        model.cp.add_exactly_one(on_b)
        for square, is_third in zip(("b1", "b2"), on_b, strict=True):
            model.cp.add(model.step(square) == 3).only_enforce_if(is_third)

    rule = OwnRule(constrain, lambda path: path[2:3] in [("b1",), ("b2",)], reads_steps=True)
    return with_allows(lambda beginning: len(beginning) != 3 or beginning[2][0] == "b", rule)


def search(problem, **keywords):
    return solve(problem, engine="warnsdorff", **keywords)


@pytest.mark.parametrize("may_skip", [False, True])
@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("others", [[], [End("a2")], [At(2, "c1")]], ids=str)
@pytest.mark.parametrize("rule", [never_from("a1", "b1"), third_on_file_b()], ids=["move", "step"])
def test_pruning_loses_no_tour(rule, others, closed, may_skip):
    problem = Problem(PRISM, closed, [rule, *others], may_skip=may_skip)
    by_model = listings(tours(problem, engine="cp-sat"))
    assert by_model
    assert listings(tours(problem, engine="warnsdorff")) == by_model


@pytest.mark.parametrize("closed", [False, True])
def test_it_is_shown_open_paths_whose_earlier_steps_it_has_allowed(closed):
    shown = []

    def allows(beginning):
        shown.append((beginning, list(beginning)))
        return len(beginning) != 5

    board = Board(3, 3, wrap="torus")
    rule = with_allows(allows, OwnRule(lambda model: None, lambda path: False))
    assert search(Problem(board, closed, [At(1, "a1"), rule])).status == "impossible"
    allowed = {()}
    for beginning, squares in shown:
        assert beginning == Tour(board, squares)
        assert tuple(squares[:-1]) in allowed
        if len(squares) != 5:
            allowed.add(tuple(squares))
    assert allowed <= {(), *oracle.routes(board, False, True, ())}
    assert len(allowed) > 20


@pytest.mark.parametrize("seed", range(3))
def test_the_left_half_first(seed):
    problem = runpy.run_path(EXERCISES / "left_first.py")["problem"]()
    assert check(search(problem, seed=seed).tour, problem)


def test_a_loop_that_does_the_left_half_first():
    problem = replace(runpy.run_path(EXERCISES / "left_first.py")["problem"](10, 5), closed=True)
    assert check(search(problem).tour, problem)


@pytest.mark.parametrize("seed", range(5))
def test_a_turn_on_every_square_of_20x20(seed):
    problem = load_model(EXERCISES / "no_straight_pruned.py")
    assert check(search(problem, seed=seed).tour, problem)


@pytest.mark.parametrize(
    ("answer", "words"),
    [(None, "not None; is a return missing"), ([], r"not \[\]"), ("no", "not 'no'"), (0, "not 0")],
)
def test_an_answer_that_is_no_boolean_proves_nothing(answer, words):
    problem = Problem(Board(3, 4), rules=[with_allows(lambda beginning: answer)])
    with pytest.raises(RuleError, match=f"my rule: allows must return True or False, {words}"):
        search(problem)
    assert "allows must return True or False" in audit(problem).reason


def test_numpys_booleans_will_do():
    assert search(Problem(Board(5), rules=[with_allows(lambda beginning: np.True_)])).tour


def test_an_error_is_blamed_on_the_rule():
    problem = Problem(Board(3, 4), rules=[with_allows(lambda beginning: beginning[-2] != "")])
    with pytest.raises(RuleError, match=r"my rule raised IndexError.*test_allows.py, line"):
        search(problem)
    assert "at step 1 of this tour, my rule raised IndexError" in audit(problem).reason


def test_refusing_every_good_tour_is_an_error_and_no_proof():
    problem = Problem(Board(5), rules=[with_allows(lambda beginning: len(beginning) < 3)])
    with pytest.raises(RuleError, match="allows and facts leave no tour"):
        search(problem)


def test_a_slow_rule_is_held_to_the_time_limit(monkeypatch):
    calls, clock = numbers(), time.monotonic

    def allows(beginning):
        if next(calls) == 20:
            monkeypatch.setattr(time, "monotonic", lambda: clock() + 3600)
        return True

    assert search(Problem(Board(30), rules=[with_allows(allows)])).status == "unknown"
    assert next(calls) < 100


@pytest.mark.parametrize("board", [Board(3, 4), Board(8)], ids=str)
def test_the_audit_names_the_tour_and_the_step(board):
    too_strict = with_allows(lambda beginning: len(beginning) != 7 or beginning[-1][0] != "a")
    report = audit(Problem(board, rules=[too_strict]), time_limit=None)
    assert report.tour[6][0] == "a"
    assert f"allows refuses this tour at step 7, {report.tour[6]}, but" in report.reason


def test_the_audit_turns_a_loop_as_the_search_may():
    from_a1_alone = with_allows(lambda beginning: beginning[0] == "a1")
    assert "at step 1" in audit(Problem(PRISM, True, [from_a1_alone])).reason


@pytest.mark.parametrize("closed", [False, True])
def test_the_audit_passes_one_that_is_right_or_too_lenient(closed):
    lenient = with_allows(lambda beginning: True, third_on_file_b())
    assert audit(Problem(PRISM, closed, [never_from("a1", "b1"), third_on_file_b(), lenient]))


@pytest.mark.parametrize(
    "board", [*PARTLY_CROSSED, Board(3, 4), Board(3, 3, leaper=(1, 1))], ids=str
)
def test_uncrossed_refuses_the_very_step_that_crosses(board):
    rule = Uncrossed()
    for path in oracle.routes(board, False, True, ()):
        if oracle.keeps(rule, board, path[:-1], False):
            assert rule.allows(Tour(board, path)) == oracle.keeps(rule, board, path, False)


@pytest.mark.parametrize(
    ("squares", "allowed"),
    [
        ("a1 c1 b1 b2", False),
        ("a1 a3 a2 b2", False),
        ("a1 c1 c2 b2 b1", False),
        ("b1 b2 a2 a1 c1", False),
        ("a1 c1 b1", False),
        ("b1 c1 a1", False),
        ("a1 b1 d1", True),
        ("d1 c1 a1", True),
        ("a1 b1 b2 d2 d1 c1", True),
        ("a1 b1 b2 c2 c1", True),
    ],
)
def test_uncrossed_where_moves_touch_or_are_in_line(squares, allowed):
    assert Uncrossed().allows(Tour(Board(4, leaper="0,1+0,2"), squares.split())) == allowed
