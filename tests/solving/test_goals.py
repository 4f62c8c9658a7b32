import pickle
import re
import time
from dataclasses import replace
from itertools import cycle

import oracle
import pytest
from random_problems import by_tours, odd_board, random_problems, sample
from support import ENGINES, OwnMeasure

from cp_knight import (
    Board,
    First,
    InputError,
    Interrupted,
    Longest,
    Maximize,
    Minimize,
    Problem,
    build_model,
    count,
    solve,
)
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.best_tour.first_tours import first_tours
from cp_knight.engines.cp_sat.proving import Provers
from cp_knight.measures import Crossings, Turns
from cp_knight.or_tools.parameters import LEAN
from cp_knight.or_tools.runner import attempt
from cp_knight.rules import At, Avoid, Start, Uncrossed
from cp_knight.values.context import Context

OBJECTIVES = [Minimize(Turns()), Maximize(Turns()), Minimize(Crossings()), Maximize(Crossings())]


def assert_best(problem, workers):
    states, best = [], oracle.best(problem)
    result = solve(problem, workers=workers, progress=states.append)
    assert result.status == ("impossible" if best is None else "optimal"), problem
    assert result.objective == result.bound == best, problem
    for value, bound in re.findall(r"best (\d+), bound (\S+)", " ".join(set(states))):
        assert 0 <= min(int(value), int(bound)) <= best <= max(int(value), int(bound)), problem


@pytest.mark.parametrize("goal", OBJECTIVES, ids=repr)
def test_each_optimum_is_the_best_of_the_list(goal):
    def spread(problem):
        opposite = (Maximize if isinstance(goal, Minimize) else Minimize)(goal.measure)
        ends = {oracle.best(problem), oracle.best(replace(problem, goal=opposite))}
        return "no tour" if None in ends else "tours differ" if len(ends) == 2 else "all alike"

    problems = (
        replace(problem, goal=goal)
        for problem in random_problems(0)
        if goal.measure == Turns() or not problem.board.wrap
    )
    chosen = sample(problems, spread, {"tours differ": 4, "all alike": 1, "no tour": 1})
    for problem, workers in zip(chosen, cycle([1, 2])):
        assert_best(problem, workers)


def test_the_longest_path_is_the_longest_of_the_list():
    def reach(problem):
        moves = oracle.best(problem)
        skips = moves is not None and moves + (not problem.closed) < len(problem.board)
        return "no path" if moves is None else ("skips" if skips else "whole", problem.closed)

    problems = (replace(p, goal=Longest()) for p in random_problems(0, make_board=odd_board))
    wanted = {("skips", False): 10, ("skips", True): 6, ("whole", False): 2, "no path": 4}
    for problem, workers in zip(sample(problems, reach, wanted), cycle([1, 2])):
        assert_best(problem, workers)


@pytest.mark.parametrize("goal", OBJECTIVES, ids=repr)
@pytest.mark.parametrize(
    "problem",
    [
        Problem(Board(5, 6), closed=True),
        Problem(Board(4, 5), rules=[At(1, "a1")]),
    ],
)
def test_optima_on_knights_boards(problem, goal):
    assert_best(replace(problem, goal=goal), 2)


@pytest.mark.parametrize("engine", ENGINES)
def test_first_is_the_least_of_the_list(engine):
    for problem in sample(random_problems(0), by_tours, {"none": 3, "few": 3, "some": 15}):
        least = min(oracle.listings(problem), default=())
        result = solve(replace(problem, goal=First()), engine=engine)
        assert result.status == ("optimal" if least else "impossible")
        assert tuple(result.tour or ()) == least


@pytest.mark.parametrize("closed", [False, True])
def test_both_engines_find_the_same_first_tour_of_6x6(closed):
    one, other = (solve(Problem(Board(6), closed, goal=First()), engine=name) for name in ENGINES)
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
    problem = Problem(Board(24), closed=True, goal=Minimize(Turns()))
    turns = [
        Turns().value(answer.tour)
        for answer in first_tours(CompiledProblem(problem, Context()), problem.goal, Context())
    ]
    assert min(turns) < turns[0] / 2


HARD = Problem(Board(12), closed=True, goal=Minimize(Crossings()))


def test_the_time_limit_leaves_the_best_tour_and_no_claim(monkeypatch):
    clock = time.monotonic

    def let_an_hour_pass(state):
        if state.startswith("best"):
            monkeypatch.setattr(time, "monotonic", lambda: clock() + 3600)

    result = solve(HARD, time_limit=3000, progress=let_an_hour_pass)
    assert result.status == "found"
    assert result.objective == oracle.crossings(HARD.board, tuple(result.tour), True)
    assert result.bound is None or result.bound < result.objective
    assert "not proved optimal" in result.reason


def press_ctrl_c(state):
    if state.startswith("best"):
        raise KeyboardInterrupt


def test_an_interruption_carries_the_best_tour():
    with pytest.raises(Interrupted) as caught:
        solve(HARD, progress=press_ctrl_c)
    assert (caught.value.result.status, len(caught.value.result.tour)) == ("found", 144)
    assert pickle.loads(pickle.dumps(caught.value)).result == caught.value.result


@pytest.mark.parametrize(
    ("closed", "goal", "most"),
    [
        (False, Minimize(Turns()), 62),
        (False, Maximize(Turns()), 62),
        (True, Maximize(Turns()), 64),
        (True, Minimize(Crossings()), 64 * 63 // 2),
    ],
    ids=str,
)
def test_even_the_first_bound_is_within_the_possible(closed, goal, most):
    """Until its search has got going, CP-SAT's bound is that of the bare sum of the terms."""
    with pytest.raises(Interrupted) as caught:
        problem = Problem(Board(8), closed, goal=goal)
        solve(problem, progress=lambda state: "bound" in state and press_ctrl_c(state))
    assert 0 <= caught.value.result.bound <= most


def test_a_goal_that_cannot_be_served_is_refused():
    with pytest.raises(InputError, match="frontier engine cannot"):
        solve(HARD, engine="frontier")
    with pytest.raises(InputError, match="goal"):
        count(HARD)


def test_there_is_a_tour_before_the_model_with_its_objective_is_built():
    built = []
    measure = OwnMeasure(built.append, lambda tour: 0)
    with pytest.raises(Interrupted) as caught:
        solve(Problem(Board(30), closed=True, goal=Minimize(measure)), progress=press_ctrl_c)
    assert (len(caught.value.result.tour), built) == (900, [])


def test_the_provers_see_one_tour_of_each_shape():
    problem = Problem(Board(3, 4), goal=Minimize(Turns()))
    cp = Provers(CompiledProblem(problem, Context()), Context())._narrowed(most=12)
    cp.proto.clear_objective()
    arcs = range(len(build_model(problem).circuit.takes))
    shapes = 0
    while solution := attempt(cp, Context(), LEAN).solution:
        shapes += 1
        taken = [cp.get_bool_var_from_proto_index(arc) for arc in arcs if solution.values[arc]]
        cp.add_bool_or([~arc for arc in taken])
    assert shapes == count(problem.without_goal(), distinct=True) == 3
