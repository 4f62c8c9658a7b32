"""Ordinary slips and ordinary rules, each of which could end in a wrong answer or a crash."""

import random
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import oracle
import pytest
from ortools.sat.python.cp_model import CpSolver
from support import PRISM, OnceRule, OwnRule

from cp_knight import (
    Board,
    Facts,
    InputError,
    Maximize,
    Minimize,
    Problem,
    RuleError,
    audit,
    build_model,
    census,
    check,
    compare,
    count,
    draw,
    estimate,
    make_puzzle,
    solve,
    starts,
    tours,
)
from cp_knight.rules import Begin, Require, Start

CLOSED_6X6 = Problem(Board(6), closed=True)


def uses_a_path_from_an_iterator():
    moves = pairwise(["c3", "e4", "f6", "d5"])
    return lambda model: model.cp.add(sum(model.edge(a, b) for a, b in moves) == 3)


def straights(model):
    board = model.board
    return [model.bend(*bend) for bend in board.bends() if board.angle(*bend) == 180]


def test_a_rule_may_use_up_an_iterator():
    assert solve(Problem(Board(8), rules=[uses_a_path_from_an_iterator()])).tour.uses("e4", "f6")
    assert all(compare(Problem(Board(8), rules=[uses_a_path_from_an_iterator()])))

    model = build_model(Problem(Board(8), rules=[uses_a_path_from_an_iterator()]))
    solver = CpSolver()
    solver.parameters.num_workers = 1
    solver.solve(model.cp)
    assert model.decode(solver).uses("e4", "f6")


def test_a_measure_may_use_up_an_iterator():
    board = Board(5)
    bends = (bend for bend in board.bends() if board.angle(*bend) == 180)
    goal = Maximize(lambda model: sum(model.bend(*bend) for bend in bends))
    result = solve(Problem(board, goal=goal))
    assert (result.status, result.objective) == ("optimal", 3)


@pytest.mark.parametrize(
    "ask",
    [
        solve,
        count,
        compare,
        audit,
        make_puzzle,
        lambda problem: list(starts(problem)),
        lambda problem: list(tours(problem, undirected=True)),
        lambda problem: solve(problem.with_rules(Start("a1"), Start("b1"))),
    ],
)
@pytest.mark.parametrize("closed", [False, True])
def test_a_rule_is_run_once_in_a_call(ask, closed):
    runs = []

    def constrain(model):
        runs.append(model)
        model.cp.add(model.edge("a1", "b1") + model.edge("b1", "c1") <= 1)

    def holds(path):
        return not {frozenset(("a1", "b1")), frozenset(("b1", "c1"))} <= oracle.edges(path, closed)

    ask(Problem(PRISM, closed, [OwnRule(constrain, holds)]))
    assert len(runs) == 1


def test_unseeded_weights_are_drawn_once_for_a_goal_and_a_requirement_together():
    chance, drawn = random.Random(1), []

    def cost(model):
        drawn.append({edge: chance.randint(1, 99) for edge in model.board.edges()})
        return sum(weight * model.edge(*edge) for edge, weight in drawn[-1].items())

    problem = Problem(Board(5, 6), True, [Require(cost, least=0)], Minimize(cost))
    result = solve(problem, workers=1)
    [weights] = drawn
    paths = oracle.listings(Problem(Board(5, 6), True))
    costs = [
        sum(weights[min(move), max(move)] for move in oracle.moves(path, True)) for path in paths
    ]
    assert (result.status, result.objective) == ("optimal", min(costs))


def test_a_users_own_solver_can_read_the_variables_that_a_rule_has_kept():
    kept = []

    def constrain(model):
        kept.append(model.cp.new_int_var(0, 99, "twice"))
        model.cp.add(kept[-1] == 2 * model.step("b2"))

    model, solver = build_model(Problem(PRISM, rules=[constrain])), CpSolver()
    solver.solve(model.cp)
    assert [solver.value(each) for each in kept] == [2 * model.decode(solver).step("b2")]


def a_total(model):
    total = model.cp.new_int_var(0, 3, "total")
    model.cp.add(total == sum(straights(model)))
    return total


def a_total_of_own_booleans(model):
    copies = []
    for bend in straights(model):
        copies.append(model.cp.new_bool_var(""))
        model.cp.add_implication(bend, copies[-1])
        model.cp.add_implication(copies[-1], bend)
    total = model.cp.new_int_var(0, 3, "total")
    model.cp.add(sum(copies) - total == 0)
    return total


def a_chain(model):
    last = model.cp.new_int_var(0, 1, "last")
    model.cp.add_max_equality(last, [a_total(model), 0])
    least = model.cp.new_int_var(0, 2, "least")
    model.cp.add_min_equality(least, [last, 9])
    return least


@pytest.mark.parametrize("measure", [a_total, a_total_of_own_booleans, a_chain])
def test_a_range_that_is_too_small_loses_no_tour(measure):
    result = solve(Problem(Board(6), True, goal=Maximize(measure)))
    assert (result.status, result.objective) == ("optimal", 4)
    assert count(CLOSED_6X6.with_rules(Require(measure, least=4)), undirected=True) == 18


@pytest.mark.parametrize("rest", [0, 1, 2])
def test_a_quotient_whose_range_is_too_small_loses_no_tour(rest):
    def remainder(model):
        rounds, left = model.cp.new_int_var(0, 2, ""), model.cp.new_int_var(0, 2, "")
        model.cp.add(model.step("a1") == 3 * rounds + left)
        return left

    plain = Problem(Board(3, 4), may_skip=True)
    steps = [path.index("a1") + 1 if "a1" in path else 0 for path in oracle.listings(plain)]
    expected = sum(step % 3 == rest for step in steps)
    assert count(plain.with_rules(Require(remainder, rest, rest))) == expected


def test_a_maximum_that_only_bounds_its_target_leaves_it_its_range():
    def measure(model):
        free = model.cp.new_int_var(0, 3, "")
        model.cp.add_max_equality(free, [free, 9 * model.edge("a1", "b1")])
        return free

    assert solve(Problem(PRISM, goal=Maximize(measure)), workers=1).objective == 3


def test_a_range_that_limits_free_choices_stays():
    def at_most_three_prizes(model):
        taken = [model.cp.new_bool_var("") for _ in model.board.squares]
        for square, is_taken in zip(model.board.squares, taken, strict=True):
            model.cp.add(model.step(square) <= 5).only_enforce_if(is_taken)
        total = model.cp.new_int_var(0, 3, "total")
        model.cp.add(total == sum(taken))
        return total

    assert solve(Problem(PRISM, goal=Maximize(at_most_three_prizes))).objective == 3


def test_a_result_without_a_tour_is_false():
    assert not solve(Problem(Board(3)))
    assert not solve(Problem(Board(8)), time_limit=0)
    assert solve(Problem(Board(1)))


def test_a_field_is_not_taken_for_a_method():
    @dataclass
    class Prize:
        value: int
        facts: str = "none"
        allows: int = 1
        guesses: int = 2
        violations: int = 3

        def expression(self, model):
            return self.value * model.step("c3")

        def constrain(self, model):
            model.cp.add(model.step("a1") >= self.value)

    assert solve(Problem(Board(5), goal=Minimize(Prize(3)))).objective == 3
    assert all(compare(Problem(Board(5), rules=[Prize(3)])))
    assert min(census(Problem(Board(5), rules=[Start("c3")]), Prize(3))) == 3


def test_a_step_past_the_end_is_on_no_square():
    rule = OnceRule(lambda model: model.cp.add(model.at(len(model.board) + 1, "a1") == 0))
    assert solve(CLOSED_6X6.with_rules(rule))
    for engine in ("auto", "cp-sat", "warnsdorff"):
        assert count(Problem(PRISM, True, [rule]), engine=engine) == 6 * count(Problem(PRISM, True))


def test_a_reservoir_may_have_a_negated_literal():
    def one_load(model):
        times = [model.step("a1"), model.step("c2")]
        active = [~model.starts_at("a1"), True]
        model.cp.add_reservoir_constraint_with_active(times, [1, -1], active, 0, 1)

    rule = OnceRule(one_load, lambda path: 0 < path.index("a1") < path.index("c2"))
    assert count(Problem(PRISM, rules=[rule])) == len(oracle.listings(Problem(PRISM, rules=[rule])))


@pytest.mark.parametrize(
    "function",
    [
        lambda tour: tour[0] == "a1",
        lambda path: len(path) > 3,
        lambda path: "a1" in path,
        lambda path: all(a != b for a, b in path.moves()),
        lambda path: [square for square in path].index("a1"),  # noqa: C416
        lambda tour: max(tour.step("a1"), tour.step("b1")),
    ],
)
def test_a_function_of_a_tour_is_told_so(function):
    for problem in (Problem(PRISM, rules=[function]), Problem(PRISM, goal=Minimize(function))):
        with pytest.raises(InputError, match="is a function of a tour, but a rule or measure is"):
            solve(problem)
        with pytest.raises(InputError, match="is a function of a tour"):
            compare(problem)


def test_violations_that_answer_yes_or_no_are_told_what_to_yield():
    class Answers:
        def constrain(self, model):
            model.cp.add(model.step("a1") >= 1)

        def violations(self, tour):
            return False

    with pytest.raises(RuleError, match="a sentence for each fault, not False"):
        solve(Problem(PRISM, rules=[Answers()]))


def test_a_partial_rule_has_its_functions_caption():
    def late(model, square):
        """Come to that square late."""
        model.cp.add(model.step(square) >= 4)

    picture = draw(Problem(PRISM, rules=[Start("a1"), partial(late, square="b2")]))
    assert "Come to that square late" in picture


def test_a_puzzle_that_has_one_tour_gets_no_more_clues():
    puzzle = Problem(Board(5), rules=[Begin(*solve(Problem(Board(5))).tour[:22])])
    assert count(puzzle) == 1
    assert make_puzzle(puzzle) == puzzle
    assert len(make_puzzle(puzzle, clues=24).rules) == 3


def test_a_tour_that_breaks_only_the_second_of_two_knots_is_invalid():
    tour = solve(Problem(PRISM)).tour

    def two_tables(model):
        model.cp.add_allowed_assignments([model.step(tour[0])], [(1,)])
        model.cp.add_forbidden_assignments([model.step(tour[1])], [(2,)])

    assert f"where {tour[1]} is step 2" in check(tour, Problem(PRISM, rules=[two_tables])).fault


def never_straight_but_for(left_out):
    lines = [bend for bend in Board(6).bends() if Board(6).angle(*bend) == 180]

    def constrain(model):
        for a, b, c in lines:
            if {a, b, c} != left_out:
                model.cp.add(model.edge(a, b) + model.edge(b, c) <= 1)

    def holds(path):
        bends = oracle.bends(path, closed=True)
        return not any(line in bends or line[::-1] in bends for line in lines)

    return OwnRule(constrain, holds)


@pytest.mark.parametrize("ask", [count, estimate])
@pytest.mark.parametrize("left_out", [{"a6", "b4", "c2"}, {"a1", "b3", "c5"}])
def test_a_count_that_no_checker_sees_misses_no_slip(ask, left_out):
    with pytest.raises(RuleError, match="two halves of my rule disagree: constrain allows"):
        ask(CLOSED_6X6.with_rules(never_straight_but_for(left_out)))


def test_a_false_fact_stops_such_a_count_too():
    rule = OnceRule(lambda model: model.cp.add(model.edge("a1", "b3") <= 1))
    rule.facts = lambda board: Facts(used=[("c3", "d5")])
    with pytest.raises(RuleError, match="its facts say used"):
        count(CLOSED_6X6.with_rules(rule))
