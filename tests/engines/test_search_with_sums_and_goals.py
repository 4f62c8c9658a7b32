"""The search under rules that are written once, and under goals."""

import random
from dataclasses import replace

import oracle
import pytest
from random_problems import small_board
from random_sums import random_case
from support import PRISM, ROOT, OnceRule, OwnMeasure, OwnRule, listings

from cp_knight import (
    Board,
    EngineError,
    Maximize,
    Minimize,
    Problem,
    compare,
    count,
    load_model,
    solve,
    tours,
)
from cp_knight.engines import ENGINES
from cp_knight.measures import Angles, Crossings, Moves, Turns
from cp_knight.rules import Begin, Require, Start

EXERCISES = ROOT / "tests" / "exercises"
SEARCH = {"engine": "warnsdorff"}


def test_random_sums_and_their_optima_agree_with_the_oracle():
    optimized = 0
    for seed in range(40):
        problem, measure, _ = random_case(seed)
        right = oracle.listings(problem)
        if len(right) > 2000:
            continue
        assert listings(tours(problem, **SEARCH)) == right, seed
        if measure and right:
            result = solve(replace(problem, goal=Maximize(measure)), **SEARCH)
            assert (result.status, result.objective) == ("optimal", max(map(measure.of, right)))
            optimized += 1
    assert optimized >= 5


def test_built_in_goals_and_requirements_agree_with_the_oracle():
    chance = random.Random(1)
    with_a_tour = 0
    for _ in range(40):
        board = small_board(chance)
        plain = [Turns(), Moves()]
        measure = chance.choice(plain if board.wrap else [*plain, Crossings(), Angles("acute")])
        may_skip = len(board) <= 8 and chance.random() < 0.4
        problem = Problem(board, chance.random() < 0.4, may_skip=may_skip)
        with_a_goal = replace(problem, goal=chance.choice([Minimize, Maximize])(measure))
        best = oracle.best(with_a_goal)
        result = solve(with_a_goal, **SEARCH)
        assert (result.objective, result.bound) == (best, best)
        if best is not None:
            required = problem.with_rules(Require(measure, most=best))
            assert listings(tours(required, **SEARCH)) == oracle.listings(required)
            with_a_tour += 1
    assert with_a_tour >= 20


def test_a_requirement_turns_the_search_back():
    rules = [Begin("m13", "n15"), Require(Moves(), 5, 5)]
    problem = Problem(Board(25), rules=rules, may_skip=True)
    assert count(problem, **SEARCH) == 2323


@pytest.mark.parametrize("closed", [False, True])
def test_a_posted_rule_needs_no_allows(closed):
    rules = load_model(EXERCISES / "never_straight.py").rules
    result = solve(Problem(Board(20), closed, rules), **SEARCH)
    assert Angles("straight").value(result.tour) == 0


def test_a_deadline_that_has_passed_turns_the_search_back():
    def too_soon(model):
        model.cp.add(model.step("h8") <= 5)

    result = solve(Problem(Board(8), rules=[Start("a1"), too_soon]), **SEARCH)
    assert (result.status, result.route) == ("impossible", "search")


def test_what_a_rule_of_two_halves_posts_turns_nothing_back():
    def constrain(model):
        model.cp.add(model.step("a1") <= 2)

    everything = count(Problem(PRISM))
    assert count(Problem(PRISM, rules=[OwnRule(constrain)]), **SEARCH) == everything
    assert count(Problem(PRISM, rules=[OnceRule(constrain)]), **SEARCH) < everything


def test_a_goal_that_reads_steps_sees_every_rotation():
    goal = Maximize(lambda model: model.step("a1"))
    assert solve(Problem(PRISM, True, goal=goal), **SEARCH).objective == 6


def test_cut_short_it_gives_its_best_unproved():
    result = solve(Problem(Board(8), goal=Minimize(Turns())), time_limit=1, **SEARCH)
    assert (result.status, result.bound) == ("found", None)
    assert result.objective == Turns().value(result.tour)
    assert result.reason.startswith("not proved optimal")


def test_compare_holds_an_optimum_against_the_search(monkeypatch):
    problem = Problem(Board(4, 5), goal=Minimize(OwnMeasure(Turns().expression, Turns().value)))
    fewest = oracle.best(replace(problem, goal=Minimize(Turns())))
    assert [(run.status, run.objective) for run in compare(problem)] == [("optimal", fewest)] * 2

    def only_the_worst(compiled, context):
        worst = replace(compiled.problem, goal=Maximize(Turns()))
        *_, last = improve(type(compiled)(worst, context), context)
        yield last

    improve = ENGINES["warnsdorff"].improve
    monkeypatch.setattr(ENGINES["warnsdorff"], "improve", only_the_worst)
    with pytest.raises(
        EngineError, match=f"cp-sat says optimal with {fewest}, warnsdorff says optimal"
    ):
        compare(problem)
