"""A user's rule: what it may do, and how it is named when it goes wrong."""

from dataclasses import replace

import oracle
import pytest
from support import ENGINES, PRISM, OwnRule, listings

from cp_knight import (
    Board,
    Facts,
    First,
    Longest,
    Minimize,
    Problem,
    RuleError,
    count,
    solve,
    tours,
)
from cp_knight.measures import Turns
from cp_knight.rules import At

LOOPS = Problem(PRISM, closed=True)


def hinting(*hints):
    def constrain(model):
        for variable, value in hints:
            model.cp.add_hint(variable(model), value)

    return OwnRule(constrain)


def an_edge(model):
    return model.edge("a1", "a2")


HINTS = {
    "one": [hinting((an_edge, 1))],
    "twice in a rule": [hinting((an_edge, 1), (an_edge, 1))],
    "in two rules that differ": [hinting((an_edge, 1)), hinting((an_edge, 0))],
    "negated": [hinting((an_edge, 1), (lambda model: ~an_edge(model), True))],
    "on a move": [hinting((lambda model: model.move("a1", "b1"), 1))],
    "on no move": [hinting(*[(lambda model: model.move("a1", "c3"), 1)] * 2)],
    "on its own variable": [hinting((lambda model: model.cp.new_int_var(0, 3, "own"), 9))],
}


@pytest.mark.parametrize("rules", HINTS.values(), ids=list(HINTS))
def test_a_hint_changes_no_answer(rules):
    problem = Problem(Board(4, 3, leaper=(0, 1)), True, rules)
    expected = oracle.listings(problem)
    assert listings(tours(problem, engine="cp-sat")) == expected
    assert tuple(solve(replace(problem, goal=First())).tour) == expected[0]
    for goal, workers in ((Minimize(Turns()), 1), (Minimize(Turns()), 2), (Longest(), 1)):
        best = replace(problem, goal=goal)
        result = solve(best, workers=workers)
        assert (result.status, result.objective) == ("optimal", oracle.best(best))


def test_a_hinted_model_file_can_be_optimized(cli, tmp_path):
    path = tmp_path / "hinted.py"
    path.write_text("""
from cp_knight import Board, Problem

class Hinted:
    def constrain(self, model):
        model.cp.add_hint(model.edge("a1", "b3"), 1)

    def violations(self, tour):
        return []

problem = Problem(Board(6), closed=True, rules=[Hinted()])
""")
    outcome = cli("--minimize turns", path)
    assert (outcome.code, outcome.err) == (0, "turns: 32, proved optimal\n")


def test_a_model_half_that_is_too_lax_is_named():
    with pytest.raises(RuleError, match=r"two halves of my rule disagree.*it is not kept"):
        solve(Problem(rules=[OwnRule(lambda model: None, lambda path: False)]))


def test_a_model_half_that_is_too_strict_is_named():
    with pytest.raises(RuleError, match="two halves of my rule disagree"):
        solve(Problem(rules=[OwnRule(lambda model: model.cp.add(False))]))


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    "rule", [OwnRule(lambda model: 1 / 0), OwnRule(lambda model: None, lambda path: 1 / 0)]
)
def test_a_rule_that_raises_is_named_with_the_place(rule, closed):
    with pytest.raises(RuleError, match=r"my rule raised ZeroDivisionError.*\.py, line"):
        solve(Problem(PRISM, closed, [rule]))


def test_an_invalid_model_is_not_reported_as_unknown():
    with pytest.raises(RuleError, match="invalid"):
        solve(Problem(rules=[OwnRule(lambda model: model.cp.new_int_var(1, 0, "empty"))]))


@pytest.mark.parametrize("weight", [1, 0.5])
def test_a_rule_cannot_spoil_a_count_with_an_objective(weight):
    rule = OwnRule(lambda model: model.cp.minimize(weight * an_edge(model)))
    with pytest.raises(RuleError, match="my rule sets an objective"):
        count(LOOPS.with_rules(rule), engine="cp-sat")


@pytest.mark.parametrize("engine", ENGINES)
def test_facts_that_hide_the_reading_of_steps_are_refused(engine):
    rule = OwnRule(At(2, "a1").constrain, lambda path: path[1] == "a1")
    rule.facts = lambda board: Facts()
    with pytest.raises(RuleError, match="reads_steps"):
        count(LOOPS.with_rules(rule), engine=engine)


@pytest.mark.parametrize("engine", ENGINES)
def test_facts_can_say_that_rotations_count(engine):
    rule = OwnRule(lambda model: None, reads_steps=True)
    rule.facts = lambda board: Facts(reads_steps=True)
    problem = LOOPS.with_rules(rule)
    assert listings(tours(problem, engine=engine)) == oracle.listings(problem)


@pytest.mark.parametrize("closed", [False, True])
def test_eulers_two_halves_written_on_steps(closed):
    lower = [file + rank for file in "abcdefgh" for rank in "1234"]
    rule = OwnRule(
        lambda model: [model.cp.add(model.step(square) <= 32) for square in lower],
        lambda path: set(path[:32]) == set(lower),
    )
    assert set(solve(Problem(Board(8), closed, [rule])).tour[:32]) == set(lower)


def test_many_free_variables_neither_repeat_tours_nor_stall_the_count():
    rule = OwnRule(lambda model: [model.cp.new_bool_var("") for _ in range(30)])
    assert count(Problem(Board(4, 5), rules=[rule])) == 164
