"""Each rule's two halves, and its facts, held against each other."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import BUILT_IN_RULES, ENGINES, brute_force, listings, problems

from cp_knight import (
    Board,
    Facts,
    Problem,
    RuleError,
    check,
    count,
    read_tour,
    rules,
    solve,
    starts,
    tours,
)
from cp_knight.engines import load
from cp_knight.rules import At, Magic, Start
from cp_knight.values.budget import Budget


def test_every_built_in_rule_has_a_flag_and_so_is_tested_here():
    assert {setting.rule.__name__ for setting in BUILT_IN_RULES} == set(rules.__all__)


def assert_all_agree(problem):
    expected = brute_force(problem)
    for name in ENGINES:
        assert listings(load(name)[1].every(problem, Budget(), False)) == expected
        assert listings(tours(problem, engine=name)) == expected


@pytest.mark.parametrize("setting", BUILT_IN_RULES, ids=lambda setting: setting.key)
@settings(max_examples=25)
@given(data=st.data())
def test_one_rule(setting, data):
    assert_all_agree(data.draw(problems(first_rule=setting, most_rules=0)))


@settings(max_examples=120)
@given(problems(most_rules=3))
def test_combinations_of_rules(problem):
    assert_all_agree(problem)


@pytest.mark.parametrize("engine", ENGINES)
def test_magic_keeps_beverleys_tour_of_1848_and_drops_its_rivals(engine):
    """No board small enough for brute force has a magic tour."""
    beverley = read_tour("""
         1 30 47 52  5 28 43 54
        48 51  2 29 44 53  6 27
        31 46 49  4 25  8 55 42
        50  3 32 45 56 41 26  7
        33 62 15 20  9 24 39 58
        16 19 34 61 40 57 10 23
        63 14 17 36 21 12 59 38
        18 35 64 13 60 37 22 11
    """)
    clues = Problem(Board(8), rules=[At(step, beverley[step - 1]) for step in range(1, 46)])
    rivals, magic = list(tours(clues, engine=engine)), clues.with_rules(Magic())
    found = listings(tours(magic, engine=engine))
    assert found == listings(tour for tour in rivals if check(tour, magic))
    assert tuple(beverley) in found
    assert len(found) < len(rivals)


@settings(max_examples=40)
@given(problems())
def test_starts_and_directions(problem):
    expected = brute_force(problem)
    from_each = [s for s in problem.board.squares if brute_force(problem.with_rules(Start(s)))]
    undirected = [listings(tours(problem, undirected=True, engine=name)) for name in ENGINES]
    assert undirected[0] == undirected[1]
    assert len(expected) / 2 <= len(undirected[0]) <= len(expected)
    if not problem.closed:
        assert len(undirected[0]) == len({min(path, path[::-1]) for path in expected})
    assert list(starts(problem)) == from_each


class Rule:
    """A user's rule from two functions."""

    def __init__(self, constrain, is_kept):
        self.constrain, self.is_kept = constrain, is_kept

    def violations(self, tour):
        return [] if self.is_kept(tour) else ["it is not kept"]

    def __str__(self):
        return "my rule"


LOOPS = Problem(Board(5, 6), closed=True)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rule_on_moves_leaves_a_loop_one_listing_each_way(engine):
    rule = Rule(lambda m: m.cp.add(m.move("a1", "b3") == 1), lambda t: ("a1", "b3") in t.moves())
    assert count(LOOPS.with_rules(rule), engine=engine) == 8
    assert count(LOOPS.with_rules(rule), engine=engine, undirected=True) == 8


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rule_on_steps_may_rotate_a_loop(engine):
    rule = Rule(lambda m: m.cp.add(m.step("a1") >= 29), lambda t: t.step("a1") >= 29)
    assert count(LOOPS.with_rules(rule), engine=engine) == 2 * 16


def test_a_rules_own_variable_does_not_repeat_tours():
    rule = Rule(lambda model: model.cp.new_int_var(0, 3, "free"), lambda tour: True)
    assert count(LOOPS.with_rules(rule)) == 16


def test_a_model_half_that_is_too_lax_is_named():
    with pytest.raises(RuleError, match=r"two halves of my rule disagree.*it is not kept"):
        solve(Problem(rules=[Rule(lambda model: None, lambda tour: False)]))


def test_a_model_half_that_is_too_strict_is_named():
    with pytest.raises(RuleError, match="two halves of my rule disagree"):
        solve(Problem(rules=[Rule(lambda model: model.cp.add(False), lambda tour: True)]))


@pytest.mark.parametrize(
    "rule",
    [Rule(lambda model: 1 / 0, lambda tour: True), Rule(lambda model: None, lambda tour: 1 / 0)],
)
def test_a_rule_that_raises_is_named_with_the_place(rule):
    with pytest.raises(RuleError, match=r"my rule raised ZeroDivisionError.*test_built_in\.py, line"):
        solve(Problem(rules=[rule]))


def test_an_invalid_model_is_not_reported_as_unknown():
    rule = Rule(lambda model: model.cp.new_int_var(1, 0, "empty"), lambda tour: True)
    with pytest.raises(RuleError, match="invalid"):
        solve(Problem(rules=[rule]))


def test_a_rule_cannot_spoil_a_count_with_an_objective():
    rule = Rule(lambda model: model.cp.minimize(model.edge("a1", "b3")), lambda tour: True)
    with pytest.raises(RuleError, match="my rule sets an objective"):
        count(LOOPS.with_rules(rule))


def test_facts_that_hide_the_reading_of_steps_are_refused():
    rule = Rule(At(2, "a1").constrain, lambda tour: True)
    rule.facts = lambda board: Facts()
    with pytest.raises(RuleError, match="reads_steps"):
        solve(LOOPS.with_rules(rule))
