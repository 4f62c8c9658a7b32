"""The model against the search, and both against what is published."""

from itertools import combinations_with_replacement

import oracle
import pytest
from support import ENGINES, has_closed_tour, has_open_tour, listings

from cp_knight import Board, EngineError, Problem, Tour, check, compare, count, solve, starts, tours
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES as TABLE
from cp_knight.engines import warnsdorff
from cp_knight.engines.cp_sat.step_numbers import StepNumbers
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.engines.engine import Answer
from cp_knight.or_tools.parameters import LEAN
from cp_knight.or_tools.runner import attempt
from cp_knight.rules import End, Start, Symmetry
from cp_knight.values.context import Context


def exists(problem):
    answers = {solve(problem, engine=engine).status for engine in ENGINES}
    assert answers in ({"found"}, {"impossible"})
    return answers == {"found"}


@pytest.mark.parametrize(
    ("width", "height"), [*combinations_with_replacement(range(1, 7), 2), (4, 3), (5, 4)]
)
def test_the_engines_agree_with_each_other_and_the_theorems(width, height):
    board = Board(width, height)
    assert exists(Problem(board, closed=True)) == has_closed_tour(width, height)
    good = [square for square in board.squares if exists(Problem(board, rules=[Start(square)]))]
    assert bool(good) == exists(Problem(board)) == has_open_tour(width, height)
    for engine in ENGINES:
        assert list(starts(Problem(board), engine=engine)) == good


@pytest.mark.parametrize(
    ("size", "published"), [((6, 6), 36), ((5, 6), 30), ((4, 6), 12), ((5, 5), 13)]
)
def test_published_numbers_of_starts(size, published):
    assert len(list(starts(Problem(Board(*size))))) == published


@pytest.mark.parametrize(("width", "height"), list(combinations_with_replacement(range(1, 6), 2)))
def test_the_bare_model_agrees_with_the_bare_search(width, height):
    """Without the quick proofs, which would hide most of the impossible cases from both."""
    board = Board(width, height)
    cases = [Problem(board, rules=[Start(square)]) for square in board.squares]
    for problem in [Problem(board, closed=True), *cases]:
        model = TourModel(compiled := CompiledProblem(problem, Context()), Context(), StepNumbers)
        for rule in problem.rules:
            rule.constrain(model)
        solution, finished = attempt(model.cp, Context(), LEAN)
        assert finished
        assert bool(solution) == bool(warnsdorff.find(compiled, Context()).tour)


@pytest.mark.parametrize("engine", ENGINES)
def test_every_start_of_the_contest(engine):
    for index, square in enumerate(Board(9).squares):
        result = solve(Problem(rules=[Start(square)]), engine=engine)
        if index % 2:
            assert result.status == "impossible"
            assert "must be on a dark square" in result.reason
        else:
            assert result.tour[0] == square
            assert check(result.tour)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("closed", [False, True])
def test_both_ends_are_honoured(engine, closed):
    tour = solve(Problem(Board(8), closed, [Start("e4"), End("f6")]), engine=engine).tour
    assert (tour[0], tour[-1], tour.closed) == ("e4", "f6", closed)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("size", [9, 30])
def test_a_seed_repeats_and_another_differs(engine, size):
    found = [solve(Problem(Board(size)), engine=engine, seed=seed).tour for seed in (1, 1, 2, 3)]
    assert found[0] == found[1]
    assert len(set(found)) == 3


def test_the_search_is_deeper_than_pythons_stack():
    assert len(solve(Problem(Board(60), closed=True), engine="warnsdorff").tour) == 3600


def test_the_contest_runs_the_circuit_model():
    result = solve(Problem())
    assert (result.engine, result.route, len(result.tour)) == ("cp-sat", "circuit", 81)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("problem", "undirected", "expected"),
    [
        (Problem(Board(1)), False, 1),  # OEIS A165134
        (Problem(Board(4)), False, 0),
        (Problem(Board(5)), False, 1728),
        (Problem(Board(5), rules=[Start("c1")]), False, 56),
        (Problem(Board(5), rules=[Start("b2")]), False, 56),
        (Problem(Board(5), rules=[Start("b1")]), False, 0),
        (Problem(Board(3, 4)), False, 16),  # OEIS A118067
        (Problem(Board(3, 6)), False, 0),
        (Problem(Board(3, 7)), False, 104),
        (Problem(Board(4, 3)), True, 8),  # OEIS A079137
        (Problem(Board(4, 5)), True, 82),
        (Problem(Board(3, 10), closed=True), True, 16),  # OEIS A070030
        (Problem(Board(3, 12), closed=True), True, 176),
        (Problem(Board(5, 6), closed=True), True, 8),  # OEIS A175855
        (Problem(Board(5, 6), closed=True), False, 16),
        (Problem(Board(5, 6), True, [Start("c3")]), True, 8),
        (Problem(Board(5, 6), True, [End("c3")]), True, 8),
        (Problem(Board(2, 3, wrap="torus"), closed=True), False, 32),
    ],
)
def test_published_counts(engine, problem, undirected, expected):
    assert count(problem, undirected=undirected, engine=engine) == expected


@pytest.mark.parametrize(("turn", "expected"), [("quarter-turn", 10), ("half-turn", 78)])
def test_symmetric_closed_tours_of_6x6(turn, expected):
    """Jelliss's 5 fourfold and 17 twofold classes."""
    found = listings(tours(Problem(Board(6), True, [Symmetry(turn)]), undirected=True))
    assert len(set(found)) == len(found) == expected
    assert all(oracle.is_symmetric(Board(6), path, True, turn) for path in found)


@pytest.mark.parametrize("name", ENGINES)
def test_a_wrong_tour_never_leaves_the_library(name, monkeypatch):
    wrong = Answer("", Tour(Board(9), Board(9).squares))
    monkeypatch.setattr(TABLE[name], "find", lambda *_: wrong)
    with pytest.raises(EngineError, match="wrong tour"):
        solve(Problem(), engine=name)


def test_compare_notices_a_disagreement(monkeypatch):
    monkeypatch.setattr(warnsdorff, "find", lambda *_: Answer("search"))
    with pytest.raises(EngineError, match="disagree"):
        compare(Problem())
