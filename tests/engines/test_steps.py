"""The two encodings of steps against the oracle, `model.at`, and puzzles."""

import random

import oracle
import pytest
from benchmarks.puzzles import planted
from ortools.sat.python.cp_model import CpSolver
from random_rules import KINDS, random_rule
from support import ROOT, OwnRule

from cp_knight import (
    Board,
    Problem,
    RuleError,
    audit,
    build_model,
    check,
    count,
    load_model,
    read_board,
    solve,
    tours,
)
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat import model as building
from cp_knight.engines.cp_sat.listing import ENUMERATE
from cp_knight.engines.cp_sat.step_booleans import StepBooleans, number_worth_making
from cp_knight.engines.cp_sat.step_numbers import StepNumbers
from cp_knight.engines.shortcuts import more_clues
from cp_knight.or_tools.runner import Run
from cp_knight.rules import At, Before
from cp_knight.values.context import Context

EXERCISES = ROOT / "tests" / "exercises"
BOARDS = [
    Board(3, 4),
    Board(2, 3, leaper="king"),
    Board(3, 3, ["a1"], leaper="wazir"),
    Board(2, 3, wrap="torus"),
    Board(3, 3, ["b2"]),
    Board(1),
]
each_encoding = pytest.mark.parametrize("encoding", [StepNumbers, StepBooleans])
open_and_closed = pytest.mark.parametrize("closed", [False, True], ids=["open", "closed"])
whole_and_skipping = pytest.mark.parametrize("may_skip", [False, True], ids=["whole", "may skip"])


def solutions(model):
    with Run(model.cp, Context(), ENUMERATE) as run:
        return [solution.values for solution in run.solutions()]


def random_clues(chance, board):
    steps = chance.sample(range(1, len(board) + 1), min(chance.randint(1, 2), len(board)))
    return [At(step, chance.choice(board.squares)) for step in steps]


@whole_and_skipping
@open_and_closed
@each_encoding
def test_each_encoding_has_one_solution_for_each_of_the_oracles_tours(encoding, closed, may_skip):
    chance, total = random.Random(f"{closed} {may_skip}"), 0
    for board in BOARDS * 3:
        rules = random_clues(chance, board)
        if len(board) > 1 and chance.random() < 0.4:
            rules.append(Before(*chance.sample(board.squares, 2)))
        problem = Problem(board, closed, rules, may_skip=may_skip)
        model = building.build_model(CompiledProblem(problem, Context()), Context(), encoding)
        found = [tuple(model.tour_in(values)) for values in solutions(model)]
        assert sorted(found) == oracle.listings(problem), problem
        total += len(found)
    assert total > 10


@whole_and_skipping
@open_and_closed
@each_encoding
def test_at_agrees_with_step_and_with_the_tour(encoding, closed, may_skip):
    board = Board(2, 3, leaper="wazir")
    problem = Problem(board, closed, may_skip=may_skip)
    model = building.build_model(CompiledProblem(problem, Context()), Context(), encoding)
    at = {(step, s): model.at(step, s) for step in range(-1, 9) for s in board.squares}
    steps = {square: model.step(square) for square in board.squares}
    found = solutions(model)
    assert len(found) == len(oracle.routes(board, closed, may_skip, ()))
    for values in found:
        tour = model.tour_in(values)
        assert {pair for pair, is_there in at.items() if values[is_there.index]} == set(
            enumerate(tour, start=1)
        )
        assert all(values[steps[square].index] == tour.step(square) for square in board.squares)


def test_random_rules_have_the_same_tours_as_booleans():
    chance, total = random.Random(1), 0
    for kind in KINDS:
        bare = Problem(Board(2, 3, leaper="king"), closed=chance.random() < 0.5)
        problem = bare.with_rules(At(3, "a1"), random_rule(chance, bare, kind))
        model = building.build_model(CompiledProblem(problem, Context()), Context(), StepBooleans)
        found = {tuple(model.tour_in(values)) for values in solutions(model)}
        assert sorted(found) == oracle.listings(problem), kind
        total += len(found)
    assert total > 50


def test_the_odd_steps_share_a_colour_without_a_search():
    model = building.build_model(
        CompiledProblem(Problem(Board(8)), Context()), Context(), StepBooleans
    )
    model.cp.add_bool_and(model.at(11, "d4"), model.at(51, "d5"))
    solver = CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.cp_model_presolve = False
    assert solver.solve(model.cp).name == "INFEASIBLE"
    assert solver.num_branches == 0


def test_a_rule_that_is_said_by_step():
    rules = load_model(EXERCISES / "primes.py").rules
    problem = Problem(Board(6), rules=rules)
    assert check(solve(problem).tour, problem)
    assert "step 2 at a1" in str(build_model(problem).cp.proto)


def test_the_audit_finds_a_slip_in_a_step():
    late = OwnRule(lambda model: model.cp.add(model.at(3, "c3") == 0), lambda path: path[4] != "c3")
    assert not audit(Problem(Board(5), rules=[late])).agrees


def test_at_with_its_arguments_swapped_says_so():
    swapped = OwnRule(lambda model: model.at("a1", 3))
    with pytest.raises(RuleError, match="a step and then a square"):
        solve(Problem(Board(5), rules=[swapped]))


def test_few_clues_on_a_large_board_get_no_booleans():
    for side in (24, 100):
        problem = Problem(Board(side), rules=[At(100, "c3"), At(301, "m12")])
        assert number_worth_making(CompiledProblem(problem, Context()), Context()) is None


def test_a_puzzle_with_many_clues():
    problem = read_board((EXERCISES / "clues-12.txt").read_text("utf-8"))
    assert check(solve(problem).tour, problem)


@pytest.mark.parametrize(
    ("piece", "closed", "share"),
    [("knight", False, 0.1), ("king", True, 0.1)],
)
def test_guessed_clues_lead_to_a_tour(piece, closed, share):
    problem = planted(14, piece, closed, share)
    assert more_clues.is_a_puzzle(CompiledProblem(problem, Context()))
    answer = next(filter(None, more_clues.tries(CompiledProblem(problem, Context()), Context())))
    assert answer.route == "more clues"
    assert check(answer.tour, problem)


@pytest.mark.parametrize("engine", ["cp-sat", "warnsdorff"])
def test_a_puzzles_second_tour_is_neither_lost_nor_repeated(engine):
    chance, counts, bare = random.Random(2), set(), Problem(Board(4, 5))
    for _ in range(12):
        path = chance.choice(oracle.listings(bare))
        steps = chance.sample(range(1, 21), chance.randint(1, 9))
        problem = bare.with_rules(*(At(step, path[step - 1]) for step in steps))
        expected = oracle.listings(problem)
        assert sorted(map(tuple, tours(problem, engine=engine))) == expected
        assert count(problem, limit=2, engine=engine) == min(len(expected), 2)
        counts.add(min(len(expected), 3))
    assert {1, 3} <= counts


def test_a_large_puzzle_is_listed_as_the_search_lists_it():
    problem = planted(9, "king", False, 0.55)
    by_the_model = list(tours(problem))
    assert len(by_the_model) == len(set(by_the_model)) > 2
    assert set(by_the_model) == set(tours(problem, engine="warnsdorff"))
