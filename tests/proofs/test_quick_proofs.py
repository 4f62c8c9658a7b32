from dataclasses import replace

import pytest
from hypothesis import given, settings
from support import brute_force, odd_boards, problems

from cp_knight import Board, GaveUpError, Problem, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import cp_sat
from cp_knight.proofs import refute
from cp_knight.rules import At, Avoid, Before, End, Magic, Start, Symmetry, Uncrossed, Use
from cp_knight.values.budget import Budget

CHESS = Board(8)


@settings(max_examples=400)
@given(problems(most_rules=3) | problems(odd_boards(3, most_squares=3)))
def test_no_quick_proof_refutes_a_problem_with_a_tour(problem):
    assert not (refute(CompiledProblem(problem), Budget()) and brute_force(problem))


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (
            Problem(closed=True),
            "closed tour alternates colours, and the board has 41 of one and 40",
        ),
        (Problem(Board(8, holes=["a1", "h8"])), "32 of one and 30 of the other"),
        (Problem(rules=[End("b1")]), "step 81 must be on a dark square, the colour of a1"),
        (Problem(Board(2, 1), closed=True), "three squares"),
        (Problem(Board(3)), "no move leads to b2"),
        (Problem(Board(2, 9)), "only two ends"),
        (Problem(Board(8, leaper=(1, 3))), "keeps its colour"),
        (Problem(Board(12, 6, [f"{f}{r}" for f in "fg" for r in range(1, 7)])), "falls apart"),
        (Problem(Board(4, 5000), closed=True), "two outer files"),
        (Problem(Board(5000, 4), rules=[Start("c2")]), "two outer ranks"),
        (Problem(CHESS, rules=[At(3, "a1"), At(3, "c3")]), "cannot be on both"),
        (Problem(CHESS, rules=[At(3, "a1"), At(5, "a1")]), "both step 3 and step 5"),
        (Problem(CHESS, rules=[At(3, "a1"), At(4, "a2")]), "no knight's move"),
        (Problem(CHESS, rules=[Start("a1"), At(5, "h8")]), "too few to get from a1 to h8"),
        (Problem(CHESS, rules=[Use("d4", "e6"), Avoid("e6", "d4")]), "forbidden"),
        (Problem(CHESS, rules=[Before("a1", "b1"), Before("b1", "a1")]), "circle"),
        (Problem(CHESS, rules=[Start("a1"), Before("b1", "a1")]), "before the start"),
        (Problem(CHESS, rules=[At(10, "a1"), Avoid("a1", "b3")]), "but it is step 10"),
        (Problem(CHESS, True, [Use("b3", "d4"), Use("b3", "c5")]), "it has only two"),
        (Problem(CHESS, True, [Use("b3", "d4"), Use("c2", "d4")]), "forced"),
        (Problem(CHESS, True, [Symmetry("quarter-turn")]), "16 steps along the loop"),
        (Problem(CHESS, rules=[Symmetry("half-turn")]), "swap the two ends"),
        (Problem(rules=[Magic()]), "odd steps fill one colour"),
    ],
)
def test_quick_proofs_answer_in_words(problem, words):
    result = solve(problem)
    assert (result.status, result.route) == ("impossible", "proof")
    assert words in result.reason


def test_a_rule_that_plays_no_part_is_left_out():
    rules = [Start("a1"), At(2, "c3"), Use("d4", "e6")]
    result = solve(Problem(CHESS, rules=rules))
    assert result.clash == tuple(rules[:2])
    assert result.reason.startswith("--start a1 and --at 2=c3 cannot hold together")
    assert "d4" not in result.reason


def test_closed_is_named_only_if_it_plays_a_part():
    assert "--closed and --avoid" in solve(Problem(CHESS, True, [Avoid("a1", "b3")])).reason
    assert "--closed" not in solve(Problem(CHESS, True, [Uncrossed()])).reason


def test_a_board_without_tours_blames_no_rule():
    result = solve(Problem(Board(4), rules=[Use("a1", "b3")]))
    assert result.clash == ()
    assert "whatever the rules" in result.reason


@settings(max_examples=150)
@given(problems(most_rules=4))
def test_a_clash_is_impossible_and_the_solvers_is_minimal(problem):
    result = solve(problem)
    assert bool(result.tour) == bool(brute_force(problem))
    if result.status == "impossible":
        clash = result.clash
        assert not brute_force(replace(problem, rules=clash))
        for place in range(len(clash) if result.route != "proof" else 0):
            assert brute_force(replace(problem, rules=clash[:place] + clash[place + 1 :]))


def test_the_solver_shrinks_what_the_proofs_cannot_see():
    rules = [Use("a1", "b3"), At(9, "c3"), Avoid("d4", "b5"), Symmetry("half-turn")]
    result = solve(Problem(Board(5), rules=rules))
    assert (result.route, result.clash) == ("circuit", (At(9, "c3"), Symmetry("half-turn")))


def test_a_set_that_time_left_unshrunk_says_so(monkeypatch):
    problem, find = Problem(CHESS, rules=[Start("a1"), Uncrossed()]), cp_sat.find

    def only_the_first(asked, budget):
        if asked != problem:
            raise GaveUpError
        return find(asked, budget)

    monkeypatch.setattr(cp_sat, "find", only_the_first)
    result = solve(problem)
    assert (result.status, result.clash) == ("impossible", problem.rules)
    assert "may not be minimal" in result.reason
