"""Each built-in rule's two halves, and its facts, held against the oracle."""

import oracle
import pytest
from random_problems import (
    RULE_MAKERS,
    by_tours,
    effect_of_last_rule,
    problems_for,
    random_problems,
    sample,
)
from support import ENGINES, listings

from cp_knight import Tour, check, rules, tours
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES as TABLE
from cp_knight.rules import Before, Magic, Symmetry
from cp_knight.values.context import Context

SPLITS = {"splits open tours": 2, "splits closed tours": 2}


def test_every_built_in_rule_is_tested_here():
    assert {kind.__name__ for kind in RULE_MAKERS} == set(rules.__all__)


def assert_all_agree(problem):
    expected = oracle.listings(problem)
    for engine in ENGINES:
        assert listings(tours(problem, engine=engine)) == expected, (engine, problem)
        if not expected:
            # A quick proof may have answered for the engine.
            bare = TABLE[engine].every(CompiledProblem(problem, Context()), Context(), False)
            assert not list(bare), (engine, problem)


def assert_the_checker_agrees(problem):
    board = problem.board
    closed = problem.closed
    rivals = oracle.routes(board, closed, False, oracle.clued_opening(problem.rules))
    for path in [*oracle.listings(problem)[:5], *rivals[:: len(rivals) // 10 + 1]]:
        right = all(oracle.keeps(rule, board, path, closed) for rule in problem.rules)
        assert check(Tour(board, path, closed), problem).valid == right, (path, problem)


@pytest.mark.parametrize("kind", RULE_MAKERS, ids=lambda kind: kind.__name__)
def test_a_rule_keeps_some_tours_and_drops_others(kind):
    """`sample` fails unless the rule really splits the tours of that many problems."""
    # Of a tour and its reverse, an order keeps one.
    wanted = SPLITS | {"drops all": 0 if kind is Before else 2}
    for problem in sample(problems_for(kind, 0), effect_of_last_rule, wanted):
        assert_all_agree(problem)
        assert_the_checker_agrees(problem)


@pytest.mark.parametrize(
    "rule",
    [Symmetry("half-turn"), Symmetry("quarter-turn"), Magic(), Magic("ranks"), Magic("files")],
    ids=str,
)
def test_so_does_each_form_of_a_rule(rule):
    # No open tour survives a quarter turn.
    opened = "drops all" if rule == Symmetry("quarter-turn") else "splits open tours"
    wanted = {opened: 2, "splits closed tours": 2}
    for problem in sample(problems_for(type(rule), 1, rule), effect_of_last_rule, wanted):
        assert_all_agree(problem)
        assert_the_checker_agrees(problem)


def test_combinations_of_rules():
    problems = (problem for problem in random_problems(0, most_rules=4) if len(problem.rules) > 1)
    for problem in sample(problems, by_tours, {"none": 8, "few": 10, "some": 10}):
        assert_all_agree(problem)
