"""`build_model` and `decode`, as someone who drives OR-Tools uses them."""

import oracle
import pytest
from ortools.sat.python.cp_model import INFEASIBLE, OPTIMAL, CpSolver
from random_problems import by_tours, random_problems, sample
from support import PRISM

from cp_knight import (
    Board,
    InputError,
    LimitError,
    Longest,
    Maximize,
    Minimize,
    Problem,
    build_model,
    check,
)
from cp_knight.measures import Crossings, Turns
from cp_knight.rules import Start


def solved(model, expected=OPTIMAL):
    solver = CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.cp_model_presolve = False
    # By default CP-SAT takes Ctrl-C over from the whole process.
    solver.parameters.catch_sigint_signal = False
    assert solver.solve(model.cp) == expected
    return solver


def test_a_constraint_added_after_the_build():
    model = build_model(problem := Problem(Board(6), closed=True))
    model.cp.add(model.edge("d4", "e6") == 1)
    model.cp.add(model.move("b3", "a1") == 1)
    tour = model.decode(solved(model))
    assert check(tour, problem)
    assert tour.closed
    assert tour.uses("d4", "e6")
    assert ("b3", "a1") in tour.moves()


@pytest.mark.parametrize("closed", [False, True], ids=["open", "closed"])
def test_steps_and_ends_asked_for_after_the_build(closed):
    model = build_model(Problem(PRISM, closed))
    model.cp.add(model.step("a1") == 4)
    model.cp.add(model.ends_at("c2") == 1)
    tour = model.decode(solver := solved(model))
    assert (tour[3], tour[-1]) == ("a1", "c2")
    assert [solver.value(model.step(square)) for square in tour] == [1, 2, 3, 4, 5, 6]
    assert solver.value(model.starts_at(tour[0]))


def test_variables_are_named_after_their_squares():
    model = build_model(Problem(Board(5)))
    assert model.move("a1", "b3").name == "a1->b3"
    assert model.step("a1").name == "step a1"
    for variable in (model.edge("b3", "a1"), model.starts_at("a1"), model.ends_at("a1")):
        assert "a1" in variable.name
    names = [variable.name for variable in model.cp.proto.variables if variable.name]
    assert len(set(names)) == len(names)
    near = oracle.neighbours(model.board)
    assert {f"{a}->{b}" for a in near for b in near[a]} <= set(names)


def test_the_model_has_the_oracles_tours_and_no_other():
    """Each tour found is cut off by a constraint, and the same model is solved again."""
    problems = sample(random_problems(2), by_tours, {"none": 15, "few": 15})
    for problem in problems:
        model, left = build_model(problem), oracle.listings(problem)
        rotates = any(map(oracle.reads_steps, problem.rules))
        while left:
            tour = model.decode(solved(model))
            left.remove(tuple(tour))
            start = [~model.starts_at(tour[0])] if rotates or not problem.closed else []
            model.cp.add_bool_or(start + [~model.move(*move) for move in tour.moves()])
        solved(model, INFEASIBLE)


@pytest.mark.parametrize(
    "goal", [Minimize(Turns()), Maximize(Turns()), Maximize(Crossings()), Longest()], ids=repr
)
def test_a_goal_is_the_models_objective(goal):
    board = Board(3, 4, ["b2"] if goal == Longest() else [])
    problem = Problem(board, rules=[Start("b1")], goal=goal)
    model = build_model(problem)
    solver = solved(model)
    assert goal.measure.value(model.decode(solver)) == oracle.best(problem)
    assert solver.objective_value == oracle.best(problem)


def test_an_objective_of_ones_own():
    model = build_model(Problem(Board(3, 4)))
    model.cp.maximize(model.step("b2"))
    latest = max(path.index("b2") for path in oracle.listings(Problem(Board(3, 4))))
    assert model.decode(solved(model))[latest] == "b2"


def test_decode_refuses_a_solver_without_a_solution_of_this_model():
    model, none = build_model(Problem(Board(5))), build_model(Problem(Board(4)))
    out_of_time = CpSolver()
    out_of_time.parameters.max_time_in_seconds = 0
    out_of_time.parameters.catch_sigint_signal = False
    out_of_time.solve(model.cp)
    of_another_model = solved(build_model(Problem(PRISM)))
    for solver in (CpSolver(), out_of_time, of_another_model, None, "solver"):
        with pytest.raises(InputError):
            model.decode(solver)
    with pytest.raises(InputError):
        none.decode(solved(none, INFEASIBLE))


def test_a_question_after_the_solve_does_not_lose_the_tour():
    model = build_model(Problem(PRISM, closed=True))
    tour = model.decode(solver := solved(model))
    model.edge("a1", "a2")
    assert model.decode(solver) == tour


def test_too_large_a_board_is_refused():
    with pytest.raises(LimitError):
        build_model(Problem(Board(200)))
