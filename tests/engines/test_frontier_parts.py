"""Corners of the frontier that random problems seldom reach."""

from collections import Counter

import oracle
import pytest
from random_sums import by_the_frontier, counter_for
from support import EXERCISES, PRISM, OnceRule, OwnMeasure

from cp_knight import Board, InputError, Problem, RuleError, census, count, estimate, load_model
from cp_knight.rules import Begin, End, Require, Start, Symmetry, Use


def test_a_required_move_whose_images_close_a_short_loop_leaves_no_symmetric_tour():
    symmetric = Problem(Board(6), True, [Symmetry("quarter-turn")])
    assert by_the_frontier(symmetric, None, True, False) == Counter({0: 10})
    # Turning e4-c5 gives the loop e4 c5 b3 d2.
    assert by_the_frontier(symmetric.with_rules(Use("e4", "c5")), None, True, False).total() == 0


def test_the_halves_of_a_census_measure_are_compared():
    one_out = OwnMeasure(lambda model: model.edge("a1", "a2"), lambda tour: 0)
    with pytest.raises(RuleError, match="my measure disagree"):
        census(Problem(PRISM), one_out, engine="frontier")


def test_a_constraint_in_the_way_is_numbered_within_its_own_rule():
    def first(model):
        model.cp.add(model.edge("a1", "a2") == 1)

    def second(model):
        model.cp.add(model.edge("b1", "b2") == 1)
        model.cp.add_allowed_assignments([model.edge("c1", "c2")], [[0], [1]])

    with pytest.raises(InputError, match="second, whose constraint 2 is of the kind table"):
        estimate(Problem(PRISM, rules=[first, second]))


def test_one_banned_way_matters_at_a_square_that_may_be_left_out():
    def no_bend(model):
        model.cp.add(model.bend("a2", "c3", "b1") == 0)

    assert count(Problem(Board(4), True, [no_bend], may_skip=True), engine="frontier") == 352


@pytest.mark.parametrize("weight", [2**32, 2**57], ids=["past 32 bits", "past a float"])
def test_large_weights_stay_exact(weight):
    problem = Problem(Board(4, 3, leaper="wazir"))
    files = [(a, b) for a, b in problem.board.edges() if a[0] == b[0]]

    def score(model):
        return weight * sum(model.edge(*move) for move in files) + model.edge("a1", "b1")

    def score_of(path):
        edges = oracle.edges(path, closed=False)
        return weight * sum({*move} in edges for move in files) + ({"a1", "b1"} in edges)

    scores = Counter(map(score_of, oracle.listings(problem)))
    assert census(problem, score, engine="frontier") == scores
    least = 6 * weight + 1
    high = problem.with_rules(Require(score, least=least))
    expected = sum(number for value, number in scores.items() if value >= least)
    assert count(high, engine="frontier") == estimate(high).value == expected > 0


@pytest.mark.parametrize(("name", "listings"), [("whirling.py", 1120), ("one_way.py", 163438)])
def test_one_way_moves(name, listings):
    assert count(load_model(EXERCISES / name), engine="frontier") == listings


def banning(a, b, closed):
    return OnceRule(
        lambda model: model.cp.add(model.move(a, b) == 0),
        lambda path: (a, b) not in oracle.moves(path, closed),
    )


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    "rules",
    [[], [Start("a1")], [End("a1")], [Begin("a1", "b1")], [Start("a1"), End("b1")]],
    ids=lambda rules: " ".join(map(str, rules)),
)
def test_given_steps_say_which_way_a_tour_runs(rules, closed):
    problem = Problem(PRISM, closed, [*rules, banning("b2", "c2", closed)])
    paths = oracle.listings(problem)
    assert estimate(problem).value == len(paths) > 0
    assert estimate(problem, undirected=True).value == len(set(oracle.undirected(problem, paths)))


def test_moves_there_and_back_of_one_weight_need_no_direction():
    def either_way(model):
        model.cp.add(model.move("a1", "a2") + model.move("a2", "a1") == 1)

    counter = counter_for(Problem(PRISM, rules=[either_way]))
    assert not counter.translation.is_directed
    assert counter.count(False).total() == count(Problem(PRISM, rules=[Use("a1", "a2")]))
