import random
from dataclasses import replace
from itertools import cycle, islice

import oracle
import pytest
from random_weights import (
    Weights,
    assert_bounds_hold,
    assert_solved,
    covers_of,
    random_weights,
    weighted_problems,
)
from support import holed_board

from cp_knight import Board, Maximize, Minimize, Problem, check, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.best_tour.cheap_tours import cheap_tours
from cp_knight.engines.shortcuts.cover_and_join import network
from cp_knight.engines.shortcuts.cover_and_join.cheapest import cheapest_covers
from cp_knight.rules import At, Avoid, End, Start, Use
from cp_knight.values.context import Context, Deadline


def weighted(problem, kind="edge", goal=Minimize):
    weights = random_weights(random.Random(1), problem.board, [kind], 1, 99)
    return replace(problem, goal=goal(Weights(weights)))


def test_no_cover_costs_more_than_the_best_tour():
    exact = sum(map(assert_bounds_hold, islice(weighted_problems(0), 80)))
    assert exact > 30


def test_each_optimum_is_the_best_of_the_list():
    for problem, workers in zip(islice(weighted_problems(0), 8), cycle([1, 2])):
        assert_solved(problem, workers)


@pytest.mark.parametrize(
    ("problem", "kind", "goal", "gap"),
    [
        (Problem(holed_board(14, 0.03, 0), True), "edge", Maximize, 0.02),
        (Problem(Board(13)), "edge", Minimize, 0.04),
        (Problem(Board(13), True, may_skip=True), "edge", Maximize, 0.06),
        (
            Problem(Board(12), rules=[Start("c3"), End("f7"), Use("a2", "c1")]),
            "edge",
            Minimize,
            0.04,
        ),
        (Problem(Board(11, wrap="torus"), True), "edge", Minimize, 0.15),
        (Problem(Board(21), rules=[Start("a1"), At(201, "e5")]), "edge", Minimize, 0.08),
        (Problem(Board(12), rules=[Use("c3", "e4"), Avoid("d4", "e6")]), "move", Minimize, 0.4),
    ],
)
def test_joined_loops_keep_the_rules_and_cost_little_more_than_the_bound(problem, kind, goal, gap):
    """Any tour would be about twice as dear."""
    problem, context = weighted(problem, kind, goal), Context()
    cheapest = max(covers_of(problem), key=lambda cover: cover.bound)
    [answer] = cheap_tours(CompiledProblem(problem, context), cheapest, context)
    assert check(answer.tour, problem.without_goal()).valid
    score = goal.sign * problem.measure.of(tuple(answer.tour), problem.closed)
    assert 0 <= score - cheapest.bound <= gap * abs(cheapest.bound)


def test_a_loop_for_prizes_leaves_out_the_squares_that_cost():
    board, context = Board(16), Context()
    prizes = Weights(random_weights(random.Random(1), board, ["visits"], -5, 4))
    problem = Problem(board, closed=True, goal=Maximize(prizes), may_skip=True)
    [cheapest] = covers_of(problem)
    [answer] = cheap_tours(CompiledProblem(problem, context), cheapest, context)
    assert 0.7 * -cheapest.bound < prizes.of(tuple(answer.tour), True) <= -cheapest.bound


def test_a_wind_and_a_total_leave_the_bound_as_it_is():
    calm = weighted(Problem(Board(8), closed=True))
    windy = {}
    for (_, edge), weight in calm.measure.weights.items():
        for a, b in (edge, edge[::-1]):
            windy["move", (a, b)] = weight + 20 * (oracle.place(b)[0] - oracle.place(a)[0])
    problem = replace(calm, goal=Minimize(Weights(windy, through_a_total=True)))
    assert max(cheapest.bound for cheapest in covers_of(problem)) == covers_of(calm)[0].bound


def test_a_variable_that_cancels_out_of_an_equation_is_no_total():
    def measure(model):
        either = model.cp.new_bool_var("")
        model.cp.add_exactly_one(either, ~either)
        return 3 * model.edge("a1", "b3") + model.edge("b3", "c5")

    assert solve(Problem(Board(5), goal=Minimize(measure)), workers=1).objective == 0


def test_weights_too_large_for_the_flow_are_left_to_the_provers():
    board = Board(3, 4)
    weights = random_weights(random.Random(1), board, ["edge"], 2**56, 2**57)
    problem = Problem(board, goal=Minimize(Weights(weights)))
    assert not covers_of(problem)
    assert_solved(problem, workers=1)


def test_a_flow_that_could_not_end_in_time_is_not_begun(monkeypatch):
    problem = weighted(Problem(Board(6), closed=True))
    [cheapest] = covers_of(problem)
    monkeypatch.setattr(network, "ARCS_IN_A_SECOND", 0.01)
    context = Context(deadline=Deadline(1000))
    assert not list(cheapest_covers(CompiledProblem(problem, context), cheapest.costs, context))


def test_the_cuts_prove_an_optimum_above_the_cheapest_cover():
    problem = weighted(Problem(Board(10), closed=True))
    result = solve(problem, workers=1)
    assert result.status == "optimal"
    assert result.objective == problem.measure.of(tuple(result.tour), True)
    assert result.objective > covers_of(problem)[0].bound
