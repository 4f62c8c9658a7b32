"""The quick proofs: never wrong, and in words."""

import random
from collections import Counter
from dataclasses import replace
from itertools import chain, islice

import oracle
import pytest
from random_problems import odd_board, random_problems
from support import OnceRule

from cp_knight import Board, Longest, Problem, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.proofs import ON_A_FULL_TOUR, ON_ANY_PATH
from cp_knight.rules import At, Avoid, Before, End, Magic, Start, Symmetry, Use
from cp_knight.values.context import Context

CHESS = Board(8)


def four_wide(chance):
    whole = chance.choice([Board(3, 4), Board(4, 3), Board(4, 4), Board(3, 4, wrap="cylinder")])
    return replace(whole, holes=chance.sample(whole.squares, chance.choice([0, 2, 4])))


def with_clues(seed):
    """Rules drawn one by one seldom give two clues a few steps apart, or a circle of orders."""
    chance = random.Random(seed)
    for problem in random_problems(seed, most_rules=0):
        if len(problem.board) > 3:
            a, b, c = chance.sample(problem.board.squares, 3)
            step = chance.randint(1, len(problem.board) - 3)
            yield problem.with_rules(At(step, a), At(step + chance.randint(1, 3), b))
            yield problem.with_rules(Before(a, b), Before(b, c), Before(*chance.sample([a, c], 2)))


def with_one_way_moves(seed):
    """All the moves to a square or two are banned, or all those from them."""
    chance = random.Random(seed)
    for problem in random_problems(seed, most_rules=1):
        near = oracle.neighbours(problem.board)
        way = chance.choice([1, -1])
        squares = chance.choices(list(near), k=chance.randint(1, 2))
        bans = [(square, other)[::way] for square in squares for other in near[square]]
        yield problem.with_rules(banning(bans, problem.closed))


def banning(bans, closed):
    return OnceRule(
        lambda model: model.cp.add_bool_and([~model.move(*ban) for ban in bans]),
        lambda path: set(bans).isdisjoint(oracle.moves(path, closed)),
    )


def first_to_fire(proofs, problem):
    """Each proof may assume that those before it found nothing."""
    compiled = CompiledProblem(problem, Context())
    return next((proof for proof in proofs if proof(compiled, Context())), None)


def test_no_quick_proof_refutes_a_problem_with_a_tour():
    problems = chain(
        islice(random_problems(0, most_rules=3), 600),
        islice(random_problems(1, make_board=lambda chance: odd_board(chance, 3, 3)), 100),
        islice(random_problems(2, make_board=four_wide), 150),
        islice(with_clues(3), 300),
        islice(with_one_way_moves(4), 150),
    )
    fired = Counter()
    for problem in problems:
        proof = first_to_fire(ON_ANY_PATH + ON_A_FULL_TOUR, problem)
        fired[proof] += 1
        assert not (proof and oracle.listings(problem)), (proof.__name__, problem)
    assert [p.__name__ for p in ON_ANY_PATH + ON_A_FULL_TOUR if fired[p] < 3] == []
    assert fired[None] > 200


def test_nor_one_with_a_path_that_may_leave_squares_out():
    fired = Counter()
    for whole in islice(random_problems(4, most_rules=4, make_board=odd_board), 300):
        problem = replace(whole, goal=Longest())
        proof = first_to_fire(ON_ANY_PATH, problem)
        fired[proof] += 1
        assert not (proof and oracle.listings(problem)), (proof.__name__, problem)
    assert set(fired) == {None, *ON_ANY_PATH}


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
        (Problem(CHESS, True, [At(3, "a1"), At(63, "h8")]), "4 moves from step 63 to step 3"),
        (Problem(CHESS, rules=[Start("b3"), At(30, "a1")]), "they are steps 1 and 30"),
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
