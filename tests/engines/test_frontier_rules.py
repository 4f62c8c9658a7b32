"""The frontier under rules: against the oracle on random sums, and against known values."""

import json
from collections import Counter
from dataclasses import replace

import oracle
import pytest
from random_problems import PARTLY_SYMMETRIC
from random_sums import by_the_frontier, by_the_oracle, counter_for, random_case
from support import EXERCISES, SMALL_BOARDS, OnceRule, OwnMeasure, OwnRule

from cp_knight import Board, InputError, Problem, RuleError, count, estimate, load_model
from cp_knight.engines.frontier.plan import make_plan
from cp_knight.engines.frontier.sampling import Sampler
from cp_knight.engines.frontier.sweep import Capacity, TooManyStatesError, count_loops
from cp_knight.measures import Angles, Crossings, Moves, Turns
from cp_knight.rules import At, Begin, End, Require, Start, Symmetry, Uncrossed
from cp_knight.values.context import Context, Options

NEVER_STRAIGHT = load_model(EXERCISES / "never_straight.py").rules
CLOSED_6X6 = Problem(Board(6), closed=True)


def swept(problem, **options):
    return count(problem, engine="frontier", **options)


def plan_for(problem, nearness=0.25):
    [graph] = counter_for(problem, nearness=nearness).own_graphs
    return make_plan(graph, 1e6, Context())


@pytest.mark.parametrize(("first", "directed"), [(0, False), (90, True)])
def test_random_sums_with_prices_and_without(first, directed):
    answered = 0
    for seed in range(first, first + 30):
        case = random_case(seed, directed)
        expected = by_the_oracle(*case)
        assert by_the_frontier(*case, with_prices=False) == expected, seed
        assert by_the_frontier(*case, with_prices=True) == expected, seed
        answered += bool(expected)
    assert answered >= 10


@pytest.mark.parametrize(
    ("sides", "expected"), [((6, 6), 3180), ((3, 20), 2048), ((6, 7), 174728)], ids=str
)
def test_closed_tours_that_never_go_straight(sides, expected):
    problem = Problem(Board(*sides), True, NEVER_STRAIGHT)
    assert swept(problem, undirected=True) == expected


def test_the_same_rule_in_other_words():
    two_halves = load_model(EXERCISES / "no_straight.py").rules
    for rules in (two_halves, [Require(Angles("straight"), most=0)], [Require(Turns(), least=36)]):
        assert swept(replace(CLOSED_6X6, rules=rules), undirected=True) == 3180


@pytest.mark.parametrize(
    ("leaper", "side", "expected"),
    [
        # OEIS A212715 and A140518.
        ("knight", 3, 2),
        ("knight", 4, 138),
        ("knight", 5, 88920),
        ("king", 3, 235),
        ("king", 5, 447544629),
        ("king", 7, 10621309947362277575),
    ],
)
def test_paths_from_corner_to_corner(leaper, side, expected):
    board = Board(side, leaper=leaper)
    assert (
        swept(Problem(board, rules=[Start("a1"), End(board.squares[-1])], may_skip=True))
        == expected
    )


@pytest.mark.parametrize(("side", "expected"), [(3, 2), (4, 20), (5, 256), (6, 2086)])
def test_paths_of_so_many_moves_from_a_corner(side, expected):  # OEIS A272568
    rules = [Start("a1"), Require(Moves(), side, side)]
    assert swept(Problem(Board(side), rules=rules, may_skip=True)) == expected


def test_all_paths_and_loops_of_4x4():
    found = [swept(Problem(Board(4), closed, may_skip=True)) for closed in (False, True)]
    assert found == [29976, 444]


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    "rules",
    [
        [Start("a1"), End("a1")],
        [Start("a1"), End("a2")],
        [Begin("a1", "a2"), End("a2")],
        [Begin("a1", "a2", "b2"), End("a2")],
        [Begin("a1", "a2", "b2"), End("b2")],
        [End("a1"), End("b2")],
        [End("b2"), At(1, "a1"), At(2, "b1")],
    ],
    ids=lambda rules: " ".join(map(str, rules)),
)
def test_ends_that_meet_on_a_path_that_skips(rules, closed):
    problem = Problem(Board(3, 2, leaper="king"), closed, rules, may_skip=True)
    assert by_the_frontier(problem, None, False, False) == by_the_oracle(problem, None, False)


@pytest.mark.parametrize("turn", ["half-turn", "quarter-turn"])
@pytest.mark.parametrize("closed", [False, True])
def test_a_symmetry_on_every_small_board(turn, closed):
    boards = [*SMALL_BOARDS, *PARTLY_SYMMETRIC, Board(2, leaper="king"), Board(3, leaper="king")]
    for board in boards:
        if turn == "half-turn" or (board.width == board.height and board.wrap != "cylinder"):
            problem = Problem(board, closed, [Symmetry(turn)])
            expected = by_the_oracle(problem, None, False)
            assert by_the_frontier(problem, None, False, False) == expected, board


def test_a_symmetry_folds_the_board():
    for turn, nodes, expected in [("half-turn", 18, 78), ("quarter-turn", 9, 10)]:
        problem = CLOSED_6X6.with_rules(Symmetry(turn))
        assert counter_for(problem).own_graphs[0].size <= nodes
        assert swept(problem, undirected=True) == expected


def test_the_symmetric_tours_of_the_chessboard():
    problem = Problem(Board(8), True, [Symmetry("half-turn")])
    assert swept(problem, distinct=True) == 608233  # McKay, 1997


def test_a_users_own_mirror_folds_the_board_too():
    def mirror(square):
        return "dcba"["abcd".index(square[0])] + square[1]

    def constrain(model):
        for a, b in model.board.edges():
            model.cp.add(model.edge(a, b) == model.edge(mirror(a), mirror(b)))

    def holds(path):
        return oracle.edges(path, True) == oracle.edges(tuple(map(mirror, path)), True)

    problem = Problem(Board(4, leaper="wazir"), True, [OnceRule(constrain, holds)])
    assert max(graph.size for graph in counter_for(problem).own_graphs) <= 9
    assert swept(problem) == len(oracle.listings(problem)) > 0


@pytest.mark.parametrize(
    ("least", "most", "expected"), [(16, 16, 2), (15, None, 34), (None, 4, 402)]
)
def test_prices_leave_far_fewer_states(least, most, expected):
    problem = CLOSED_6X6.with_rules(Require(Angles("right"), least, most))
    few = Capacity(most_states=1200)
    assert count_loops(plan_for(problem), Context(), few) == Counter({0: expected})
    with pytest.raises(TooManyStatesError):
        count_loops(plan_for(problem, nearness=-1), Context(), few)


def test_an_extreme_of_the_chessboard_by_a_users_measure(cli):
    flags = "--undirected --require blunt=47 --format json"
    result = json.loads(cli(f"count {flags}", EXERCISES / "blunt.py").out)
    assert (result["count"], result["engine"]) == (464, "frontier")


def test_piles_keep_the_notes_with_their_states():
    plan = plan_for(replace(CLOSED_6X6, rules=NEVER_STRAIGHT))
    assert count_loops(plan, Context(), Capacity(states_in_a_pile=200)).total() == 3180


@pytest.mark.parametrize(
    ("problem", "loops"),
    [
        (replace(CLOSED_6X6, rules=NEVER_STRAIGHT), 3180),
        (Problem(Board(5), rules=[Start("a1"), End("e5")], may_skip=True), 88920),
        (Problem(Board(4), True, may_skip=True), 222),
    ],
    ids=["a rule", "paths", "loops"],
)
def test_samples_are_right_on_average(problem, loops):
    sampler = Sampler(plan_for(problem), Context(Options(seed=1)))
    runs = [sampler.one_run(min(loops // 20, 40)) for _ in range(30)]
    assert len(set(runs)) > 10
    assert sum(runs) / len(runs) == pytest.approx(loops, rel=0.2)


def test_an_estimate_adds_up_the_parts_of_a_problem():
    symmetric = CLOSED_6X6.with_rules(Symmetry("half-turn"))
    assert str(estimate(symmetric, undirected=True)) == "exactly 78"
    assert str(estimate(Problem(Board(4), may_skip=True))) == "exactly 29976"


def own_variable(model):
    model.cp.add(model.edge("a1", "b3") <= model.cp.new_bool_var(""))


def a_table(model):
    model.cp.add(model.edge("a1", "b3") <= 1)
    model.cp.add_allowed_assignments([model.edge("a1", "b3")], [[0], [1]])


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (own_variable, "own_variable, whose constraint 1 has a variable of its own"),
        (a_table, "a_table, whose constraint 2 is of the kind table"),
        (lambda model: model.cp.add(model.step("a1") != 6), "has step(a1)"),
        (Require(Crossings(), least=0), "--require crossings=0.., whose constraint 1"),
    ],
)
def test_anything_else_is_listed_and_the_log_says_why(rule, words, caplog):
    problem = Problem(Board(3, 4), rules=[rule])
    with caplog.at_level("INFO", "cp_knight"):
        assert count(problem) == 16
    assert words in caplog.text
    with pytest.raises(InputError, match="cannot keep") as caught:
        estimate(problem)
    assert words in str(caught.value)


def test_uncrossed_paths_are_counted_either_way():
    problem = Problem(Board(4), rules=[Uncrossed()], may_skip=True)
    assert count(problem) == swept(problem) == count(problem, engine="warnsdorff")


@pytest.mark.parametrize("ask", [count, estimate])
def test_halves_that_differ_give_no_number(ask):
    def holds(path):
        return {"c3", "e4"} not in oracle.edges(path, True)

    def posting(*moves):
        return OwnRule(lambda m: m.cp.add_bool_and([~m.edge(*move) for move in moves]), holds)

    with pytest.raises(RuleError, match="my rule disagree: constrain allows"):
        ask(CLOSED_6X6.with_rules(posting()))
    with pytest.raises(RuleError, match="my rule disagree: constrain refuses"):
        ask(CLOSED_6X6.with_rules(posting(("c3", "e4"), ("a3", "b5"))))
    one_out = OwnMeasure(lambda model: model.edge("c3", "e4"), lambda tour: 0)
    with pytest.raises(RuleError, match="my measure disagree"):
        ask(CLOSED_6X6.with_rules(Require(one_out, most=5)))
