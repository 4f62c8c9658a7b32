"""A rule in a user's words does what the built-in one does."""

import pytest
from ortools.sat.python.cp_model import Domain
from random_spellings import EQUAL, FALSE, TRUE, hold_against_the_oracle, random_problem
from support import ROOT, OnceRule, OwnMeasure, OwnRule

from cp_knight import Board, Problem, RuleError, count, load_model, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.rules import At, Before, Require, Start, Use
from cp_knight.values.context import Context

EXERCISES = ROOT / "tests" / "exercises"


def record_of(constrain, **keywords):
    [record] = CompiledProblem(Problem(Board(8), rules=[constrain], **keywords), Context()).rules
    return record


def facts_of(constrain, **keywords):
    return record_of(constrain, **keywords).facts


def test_random_spellings_agree_with_the_oracle():
    tallies = [hold_against_the_oracle(random_problem(seed)) for seed in range(30)]
    assert min(map(sum, zip(*tallies, strict=True))) >= 5


@pytest.mark.parametrize("spelling", TRUE)
def test_each_spelling_of_true(spelling):
    def constrain(model):
        for literal in (model.starts_at("a1"), model.at(9, "c3"), model.edge("d4", "e6")):
            spelling(model.cp, literal)
        spelling(model.cp, model.ends_at("h1"))

    facts = facts_of(constrain)
    assert sorted(facts.pins) == [(-1, "h1"), (1, "a1"), (9, "c3")]
    assert (facts.used, facts.complete) == ([("d4", "e6")], True)


@pytest.mark.parametrize("spelling", FALSE)
def test_each_spelling_of_false(spelling):
    def constrain(model):
        for literal in (model.edge("a1", "b3"), model.move("d4", "e6"), model.move("e6", "d4")):
            spelling(model.cp, literal)

    facts = facts_of(constrain)
    assert (facts.avoided, facts.complete) == ([("a1", "b3"), ("d4", "e6")], True)


@pytest.mark.parametrize("spelling", EQUAL)
def test_each_spelling_of_a_clue(spelling):
    def constrain(model):
        spelling(model.cp, model.step("c3"), 9)

    facts = facts_of(constrain)
    assert (facts.pins, facts.complete) == ([(9, "c3")], True)


def test_a_sum_at_its_extreme_fixes_every_term():
    def constrain(model):
        model.cp.add(model.edge("a1", "b3") + model.edge("c3", "d5") + model.edge("a1", "a2") == 0)
        model.cp.add(model.move("e4", "f6") + model.move("f6", "e4") == 1)
        model.cp.add(model.bend("a8", "b6", "c4") + model.starts_at("h1") >= 2)

    facts = facts_of(constrain)
    assert (len(facts.avoided), len(facts.used), facts.pins) == (2, 3, [(1, "h1")])
    assert facts.complete


def test_a_rule_may_be_partly_facts():
    def constrain(model):
        model.cp.add(model.starts_at("a1") == 1)
        model.cp.add(model.edge("c3", "d5") + model.edge("d5", "e7") <= 1)
        model.cp.add(model.move("b3", "c5") == 0)

    record = record_of(constrain)
    assert (record.facts.pins, record.facts.one_way) == ([(1, "a1")], [("b3", "c5")])
    assert (record.rest, record.facts.complete) == ([1, 2], False)


def test_a_square_that_may_be_left_out_is_in_no_order():
    def a1_first(model):
        model.cp.add(model.step("a1") < model.step("h8"))

    def both_visited(model):
        a1_first(model)
        model.step("a1").with_domain(Domain(1, 99))

    assert facts_of(a1_first).order == [("a1", "h8")]
    assert facts_of(a1_first, may_skip=True).order == []
    facts = facts_of(both_visited, may_skip=True)
    assert (facts.order, facts.complete) == ([("a1", "h8")], True)


@pytest.mark.parametrize(
    ("board", "closed", "built_in", "constrain"),
    [
        (Board(101), False, Start("b1"), lambda m: m.cp.add(m.starts_at("b1") == 1)),
        (Board(9), False, Start("c3"), lambda m: m.cp.add(m.step("c3") == 1)),
        (Board(502), True, Use("c3", "d5"), lambda m: m.cp.add_bool_and(m.edge("c3", "d5"))),
        (Board(40), False, At(801, "m13"), lambda m: m.cp.add(m.step("m13") == 801)),
        (Board(40), False, Before("t9", "a1"), lambda m: m.cp.add(m.step("t9") < m.step("a1"))),
    ],
)
def test_the_answer_and_the_route_are_those_of_the_built_in_rule(
    board, closed, built_in, constrain
):
    ours, theirs = (solve(Problem(board, closed, [rule])) for rule in (built_in, constrain))
    assert (theirs.status, theirs.route) == (ours.status, ours.route)


def test_a_reason_names_the_rule_and_gives_the_argument():
    boxes = load_model(EXERCISES / "boxes.py")
    result = solve(Problem(Board(24), True, boxes.rules))
    assert result.route == "proof"
    assert "changes_box" in result.reason
    assert "a2 has only one move" in result.reason


def test_the_frontier_counts_under_a_users_start(cli):
    outcome = cli("count -v --size 6 --set rule=corner_start", EXERCISES / "like_built_ins.py")
    assert outcome.out == "524486\n"
    assert "engine: frontier" in outcome.err


def test_a_square_with_no_way_out_is_a_quick_proof():
    def stays_in_a1(model):
        model.cp.add(model.move("a1", "b3") + model.move("a1", "c2") == 0)

    result = solve(Problem(Board(30), True, [stays_in_a1]))
    assert (result.route, "every move from a1 is banned" in result.reason) == ("proof", True)
    assert solve(Problem(Board(6), rules=[stays_in_a1])).tour[-1] == "a1"
    assert solve(Problem(Board(30), rules=[stays_in_a1, At(900, "b1")])).route == "proof"


def test_a_directed_move_is_kept_past_the_limit_of_windows():
    rule = OnceRule(lambda model: model.cp.add(model.move("d5", "c3") == 1))
    tour = solve(Problem(Board(502), True, [rule])).tour
    assert (tour.step("c3") - tour.step("d5")) % len(tour) == 1


def test_a_quick_proof_does_not_hide_that_two_halves_differ():
    rule = OwnRule(lambda model: model.cp.add(model.starts_at("b1") == 1))
    with pytest.raises(RuleError, match="two halves of my rule disagree"):
        solve(Problem(Board(5), rules=[rule]))


def test_the_search_knows_a_rule_of_two_halves_by_the_second_alone():
    slip = OwnRule(
        lambda model: model.cp.add(model.starts_at("a2") == 1), lambda path: path[0] == "a1"
    )
    assert count(Problem(Board(3, 4), rules=[slip]), engine="warnsdorff") == 2


@pytest.mark.parametrize("side", [100, 102])
def test_a_requirement_on_edges_gives_a_loop_no_start_on_a_board_of_any_size(side):
    measure = OwnMeasure(lambda model: model.edge("c3", "d5"), lambda tour: tour.uses("c3", "d5"))
    problem = Problem(Board(side), True, [Require(measure, least=1)])
    assert not CompiledProblem(problem, Context()).rotates


def test_a_loop_is_reversed_about_a_clue_in_a_users_words():
    def clue(model):
        model.cp.add(model.step("c3") == 7)

    loops = Problem(Board(5, 6), closed=True)
    for rule in (clue, At(7, "c3")):
        assert count(loops.with_rules(rule)) == 16
        assert count(loops.with_rules(rule), undirected=True) == 8
