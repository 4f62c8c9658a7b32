"""A user's measure: whole numbers of any spelling and size, and a plain refusal of the rest."""

import numpy as np
import oracle
import pytest
from ortools.sat.python.cp_model import LinearExpr
from support import PRISM, OwnMeasure, OwnRule

from cp_knight import Board, Facts, Maximize, Minimize, Problem, RuleError, Tour, solve
from cp_knight.rules import Uncrossed

MOVES = [("a1", "a2"), ("b1", "b2"), ("a1", "b1"), ("b2", "c2"), ("c1", "c2")]


def plain_sum(moves, weights):
    return sum(weight * move for move, weight in zip(moves, weights, strict=True))


def weighing(weights, offset=0, add_up=plain_sum):
    def expression(model):
        return add_up([model.move(*move) for move in MOVES], weights) + offset

    def value(tour):
        made = oracle.moves(tuple(tour), tour.closed)
        return sum(w for move, w in zip(MOVES, weights, strict=True) if move in made) + offset

    return OwnMeasure(expression, value)


HUGE = 2**53
MEASURES = {
    "integers": weighing([3, -2, 5, 1, -4], 7),
    "whole floats": weighing([3.0, -2.0, 5.0, 1.0, -4.0]),
    "a whole float offset": weighing([3, -2, 5, 1, -4], 7.0),
    "NumPy integers": weighing(np.array([3, -2, 5, 1, -4]), add_up=np.dot),
    "NumPy floats": weighing(np.array([3.0, -2, 5, 1, -4]), add_up=LinearExpr.weighted_sum),
    "huge weights": weighing([HUGE + 1, HUGE + 3, -HUGE - 1, 1, -1]),
    "huge weights with a common factor": weighing([k * (HUGE + 1) for k in (3, -2, 5, 1, -4)]),
    "a huge offset": weighing([3, -2, 5, 1, -4], 8 * HUGE + 1),
    "a constant": OwnMeasure(lambda model: 7, lambda tour: 7),
    "a whole float constant": OwnMeasure(lambda model: 7.0, lambda tour: 7.0),
    "a negated Boolean": OwnMeasure(
        lambda model: ~model.edge("a1", "a2"), lambda tour: not tour.uses("a1", "a2")
    ),
}


@pytest.mark.parametrize("measure", MEASURES.values(), ids=list(MEASURES))
@pytest.mark.parametrize(("closed", "workers"), [(False, 1), (True, 2)])
def test_the_optimum_is_exact(measure, closed, workers):
    values = [
        int(measure.value(Tour(PRISM, path, closed)))
        for path in oracle.listings(Problem(PRISM, closed))
    ]
    for goal, best in ((Minimize, min(values)), (Maximize, max(values))):
        result = solve(Problem(PRISM, closed, goal=goal(measure)), workers=workers)
        assert (result.status, result.objective, result.bound) == ("optimal", best, best)
        assert type(result.objective) is type(result.bound) is int


@pytest.mark.parametrize(
    "measure",
    [
        weighing([0.5, 1, 1, 1, 1]),
        weighing([1, 1, 1, 1, 1], 0.25),
        weighing([1 + 1e-9, 1, 1, 1, 1]),
        weighing([float("nan"), 1, 1, 1, 1]),
        weighing([float("inf"), 1, 1, 1, 1]),
        OwnMeasure(lambda model: 0.5, lambda tour: 0.5),
    ],
    ids=["weight", "offset", "nearly whole", "nan", "infinity", "constant"],
)
def test_a_fraction_is_refused_for_what_it_is(measure):
    with pytest.raises(RuleError, match="whole number") as caught:
        solve(Problem(PRISM, goal=Minimize(measure)))
    assert "my measure" in str(caught.value)


@pytest.mark.parametrize("weight", [2**62, 2**70])
def test_a_measure_past_the_solvers_integers_is_named(weight):
    with pytest.raises(RuleError, match="my measure") as caught:
        solve(Problem(PRISM, goal=Minimize(weighing([weight + 1, weight, weight, 1, 1]))))
    assert "two halves" not in str(caught.value)


def test_a_measure_on_steps_may_rotate_a_loop():
    measure = OwnMeasure(lambda model: model.step("a1"), lambda tour: tour.step("a1"))
    result = solve(Problem(Board(5, 6), closed=True, goal=Maximize(measure)))
    assert (result.status, result.objective, result.tour[-1]) == ("optimal", 30, "a1")


def test_a_measure_whose_halves_disagree_is_named():
    measure = OwnMeasure(lambda model: model.step("a1"), lambda tour: tour.step("a1") - 1)
    with pytest.raises(RuleError, match="two halves of my measure disagree"):
        solve(Problem(Board(5), goal=Maximize(measure)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("goal", "sign"), [(Minimize, -1), (Maximize, 1)])
def test_a_rules_bounds_are_not_the_measures(goal, sign, seed):
    lateness = OwnMeasure(
        lambda model: sign * (model.step("a1") - 1), lambda tour: sign * (tour.step("a1") - 1)
    )
    bounded = OwnRule(lambda model: None)
    bounded.facts = lambda board: Facts(least=0, most=0)
    problem = Problem(Board(4, leaper=(0, 1)), rules=[Uncrossed(), bounded], goal=goal(lateness))
    result = solve(problem, workers=1, seed=seed)
    assert (result.status, result.objective, result.bound) == ("optimal", sign * 15, sign * 15)
