import random
from collections import Counter
from itertools import pairwise

import pytest
from benchmarks.sweep import disagreement, problems_on
from support import OwnRule, holed_board

from cp_knight import Board, Problem, check, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import routes
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.shortcuts import cover_and_join
from cp_knight.proofs import refute
from cp_knight.rules import At, Avoid, End, Start, Symmetry, Use
from cp_knight.values.context import Context


def random_problem(chance):
    width, height = chance.randint(3, 9), chance.randint(4, 9)
    whole = Board(width, height)
    pairs = chance.randint(0, len(whole) // 8)
    colours = ([s for s in whole.squares if whole.dark[whole.index(s)] == c] for c in (0, 1))
    holes = [hole for colour in colours for hole in chance.sample(colour, pairs)]
    leaper = chance.choice([(1, 2)] * 5 + [(0, 1)])
    board = Board(width, height, holes, leaper, chance.choice([None] * 5 + ["cylinder", "torus"]))
    edges = list(board.edges())
    rules = [kind(chance.choice(board.squares)) for kind in (Start, End) if chance.random() < 0.3]
    rules += [kind(*chance.choice(edges)) for kind in (Use, Use, Avoid) if chance.random() < 0.3]
    return Problem(board, chance.random() < 0.5, rules)


def test_the_route_forced_onto_small_boards_agrees_with_the_complete_model():
    chance, outcomes = random.Random(0), Counter()
    while outcomes.total() < 60:
        problem = random_problem(chance)
        compiled = CompiledProblem(problem, Context())
        if refute(compiled, Context()):
            continue
        assert cover_and_join.can_keep(compiled)
        answer = cover_and_join.find(compiled, Context())
        complete = next(filter(None, whole_board.attempts(compiled, Context())))
        if answer:
            assert bool(answer.tour) == bool(complete.tour), problem
            assert not answer.tour or check(answer.tour, problem)
            outcomes[answer.route] += 1
        # Round an odd side the route drops most wrapping moves, which a small board misses.
        elif complete.tour and problem.board.two_coloured:
            outcomes["missed"] += 1
        else:
            outcomes["handed over"] += 1
    assert outcomes["cover-and-join"] > 30
    assert outcomes["flow"] > 1
    assert outcomes["missed"] < 3


@pytest.mark.parametrize(
    "problem",
    [
        Problem(Board(250), closed=True),
        Problem(Board(99, 103), rules=[Start("ba51")]),
        Problem(Board(120), rules=[Start("dp1"), End("a119")]),
        Problem(Board(120), rules=[End("b3")]),
        Problem(Board(120), True, [Start("e4"), End("f6")]),
        Problem(Board(120), True, [At(777, "m13")]),
        Problem(Board(120), True, [Start("e4"), At(2, "f6"), At(3, "e8")]),
        Problem(
            Board(120), rules=[Start("a1"), Use("a1", "b3"), Use("b3", "c5"), Avoid("j9", "k11")]
        ),
        Problem(Board(3, 2001), rules=[Start("a1")]),
        Problem(Board(1001, 4)),
        Problem(Board(85, holes=holed_board(85, 0.1, 1).holes)),
        Problem(holed_board(100, 0.15, 1), closed=True),
        Problem(Board(110, leaper=(1, 4)), closed=True),
        Problem(Board(51, 53, leaper=(2, 3))),
        Problem(Board(60, leaper=(3, 4)), closed=True),
        Problem(Board(105, wrap="torus"), closed=True),
        Problem(Board(3000, 4, wrap="torus"), closed=True),
        Problem(Board(3001, 2, wrap="cylinder"), closed=True),
    ],
    ids=lambda problem: " ".join(map(str, [problem.board, *problem.rules])),
)
def test_large_boards(problem):
    result = solve(problem)
    assert result.route == "cover-and-join"
    assert check(result.tour, problem)


def test_a_free_end_goes_where_a_loop_would_be_trapped():
    # Two squares with the same two neighbours and no other close a loop, unless one is an end.
    board = Board(120)
    kept = {"bi60": {"bk61", "bj62"}, "bl63": {"bk61", "bj62"}}
    rules = [Avoid(a, b) for a in kept for b in board.neighbours(a) if b not in kept[a]]
    assert solve(Problem(board, closed=True, rules=rules)).status == "impossible"
    assert solve(Problem(board, rules=[Start("a1"), *rules])).tour[-1] in {*kept, "bk61", "bj62"}


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (holed_board(24, 0.22, 310), "but their neighbours can take only"),
        (Board(60, 8, leaper=(1, 4)), "none leads from these 240 squares"),
    ],
    ids=["too few moves", "no way out"],
)
def test_the_flow_gives_a_reason(board, words):
    problem = Problem(board, closed=True)
    result = solve(problem)
    assert (result.status, result.route) == ("impossible", "flow")
    assert words in result.reason


def with_three_traps(side):
    """Each trap closes a loop unless it holds an end. The flow cannot see that two are too few."""
    board = Board(side)
    rules = []
    for corner in (1, 8, 15):
        doors = {board.square_at(corner + 2, corner + 1), board.square_at(corner + 1, corner + 2)}
        for trapped in (board.square_at(corner, corner), board.square_at(corner + 3, corner + 3)):
            rules += [Avoid(trapped, to) for to in board.neighbours(trapped) if to not in doors]
    return Problem(board, rules=rules)


def test_a_failed_route_hands_over_to_the_circuit():
    # Not through `solve`, which would go on to look for the rules that clash.
    answer = routes.find(CompiledProblem(with_three_traps(22), Context()), Context())
    assert (answer.route, answer.tour) == ("circuit", None)


def test_a_failed_route_proves_nothing_where_the_circuit_is_too_large():
    result = solve(with_three_traps(102))
    assert result.status == "unknown"
    assert "no shortcut found a tour" in result.reason


def test_a_rule_that_the_route_cannot_keep_is_not_left_to_it():
    symmetric = Problem(Board(21), rules=[Symmetry("half-turn")])
    assert not cover_and_join.can_keep(CompiledProblem(symmetric, Context()))
    one_way = OwnRule(
        lambda model: model.cp.add(model.move("e5", "f7") == 1),
        lambda path: ("e5", "f7") in pairwise(path),
    )
    problem = Problem(Board(21), rules=[one_way])
    assert ("e5", "f7") in solve(problem).tour.moves()


def test_a_sample_of_the_sweep():
    chance = random.Random(0)
    sizes = [(chance.randint(1, longest), chance.randint(1, 40)) for longest in (6, 40) * 2]
    for size in sizes:
        for problem in problems_on(*size):
            assert disagreement(problem, solve(problem)) is None
