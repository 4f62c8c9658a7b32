from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ENGINES, brute_force, problems

from cp_knight import (
    Board,
    First,
    InputError,
    Interrupted,
    Longest,
    Maximize,
    Minimize,
    Problem,
    RuleError,
    Tour,
    count,
    solve,
    tours,
)
from cp_knight.engines.cp_sat.optimize.first_tours import first_tours
from cp_knight.measures import Crossings, Turns
from cp_knight.rules import Avoid, Start, Uncrossed
from cp_knight.values.budget import Budget

OBJECTIVES = [Minimize(Turns()), Maximize(Turns()), Minimize(Crossings()), Maximize(Crossings())]


def assert_best_of(listed, problem, workers):
    result, goal = solve(problem, workers=workers), problem.goal
    values = [goal.measure.value(Tour(problem.board, path, problem.closed)) for path in listed]
    best = (min if isinstance(goal, Minimize) else max)(values, default=None)
    assert result.status == ("optimal" if listed else "impossible")
    assert result.objective == result.bound == best


@settings(max_examples=80)
@given(problems(), st.sampled_from(OBJECTIVES), st.sampled_from([1, 2]))
def test_each_optimum_is_the_best_of_the_list(problem, goal, workers):
    if problem.board.wrap:
        goal = type(goal)(Turns())
    assert_best_of(brute_force(problem), replace(problem, goal=goal), workers)


@settings(max_examples=60)
@given(problems(), st.sampled_from([1, 2]))
def test_the_longest_path_is_the_longest_of_the_list(problem, workers):
    problem = replace(problem, goal=Longest())
    assert_best_of(brute_force(problem), problem, workers)


@pytest.mark.parametrize("goal", OBJECTIVES, ids=repr)
@pytest.mark.parametrize(
    "problem",
    [
        Problem(Board(4, 5)),
        Problem(Board(5, 6), closed=True),
        Problem(Board(5), rules=[Start("b2")]),
    ],
)
def test_optima_on_knights_boards(problem, goal):
    assert_best_of(list(tours(problem, engine="warnsdorff")), replace(problem, goal=goal), 2)


@settings(max_examples=60)
@given(problems(), st.sampled_from(ENGINES))
def test_first_is_the_least_of_the_list(problem, engine):
    least = min(
        brute_force(problem), key=lambda path: [*map(problem.board.index, path)], default=()
    )
    result = solve(replace(problem, goal=First()), engine=engine)
    assert (result.status, tuple(result.tour or ())) == (
        "optimal" if least else "impossible",
        least,
    )


@pytest.mark.parametrize("closed", [False, True])
def test_both_engines_find_the_same_first_tour_of_the_chessboard(closed):
    one, other = (solve(Problem(Board(8), closed, goal=First()), engine=name) for name in ENGINES)
    assert one.status == other.status == "optimal"
    assert one.tour == other.tour


@pytest.mark.parametrize(("side", "moves"), [(3, 2), (4, 5)])
def test_longest_uncrossed_paths(side, moves):
    """OEIS A003192."""
    result = solve(Problem(Board(side), rules=[Uncrossed()], goal=Longest()))
    assert (result.status, result.objective, len(result.tour)) == ("optimal", moves, moves + 1)


def test_the_longest_path_on_a_board_that_falls_apart_is_proved():
    result = solve(Problem(Board(8, 8, leaper=(1, 3)), goal=Longest()), workers=1)
    assert (result.status, result.objective) == ("optimal", 31)


def test_a_square_that_a_rule_names_is_visited():
    assert solve(Problem(Board(3), rules=[Start("b2")], goal=Longest())).tour[:] == ["b2"]
    problem = Problem(Board(3), rules=[Start("b2"), Avoid("a1", "b3")], goal=Longest())
    assert solve(problem).status == "impossible"


def test_a_combed_first_tour_has_few_turns():
    problem = Problem(Board(30), closed=True, goal=Minimize(Turns()))
    turns = [Turns().value(answer.tour) for answer in first_tours(problem, Budget())]
    assert min(turns) < turns[0] / 2


class StepOfA1:
    def expression(self, model):
        return model.step("a1")

    def value(self, tour):
        return tour.step("a1")


def test_a_users_measure_works_like_a_built_in_one():
    result = solve(Problem(Board(5, 6), closed=True, goal=Maximize(StepOfA1())))
    assert (result.status, result.objective, result.tour[-1]) == ("optimal", 30, "a1")


def test_a_measure_whose_halves_disagree_is_named():
    class OffByOne(StepOfA1):
        def value(self, tour):
            return tour.step("a1") - 1

    with pytest.raises(RuleError, match="two halves of OffByOne disagree"):
        solve(Problem(Board(5), goal=Maximize(OffByOne())))


HARD = Problem(Board(12), closed=True, goal=Minimize(Crossings()))


def test_the_time_limit_leaves_the_best_tour_and_no_claim():
    result = solve(HARD, time_limit=2)
    assert result.status == "found"
    assert result.objective == Crossings().value(result.tour)
    assert result.bound is None or result.bound < result.objective
    assert "not proved optimal" in result.reason


def test_an_interruption_carries_the_best_tour():
    def press_ctrl_c(state):
        if state.startswith("best"):
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        solve(HARD, progress=press_ctrl_c)
    assert (caught.value.result.status, len(caught.value.result.tour)) == ("found", 144)


def test_a_goal_that_cannot_be_served_is_refused():
    with pytest.raises(InputError, match="warnsdorff engine cannot"):
        solve(HARD, engine="warnsdorff")
    with pytest.raises(InputError, match="goal"):
        count(HARD)
