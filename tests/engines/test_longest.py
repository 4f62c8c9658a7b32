"""Long paths from covers, and their bound, against exhaustive search and on large boards."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import oracle
import pytest
from random_problems import random_problems

from cp_knight import Board, Longest, Problem, check, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts.cover_and_join.longest import long_paths, most_moves
from cp_knight.rules import At, End, Start, Symmetry, Use
from cp_knight.values.context import Context


def test_the_bound_and_the_paths_against_exhaustive_search():
    seen = Counter()
    for whole in islice(random_problems(12, most_rules=2), 200):
        problem = replace(whole, goal=Longest())
        if (best := oracle.best(problem)) is None:
            continue
        bound = most_moves(CompiledProblem(problem, Context()), Context())
        assert bound >= best, problem
        seen["tight, and short of all squares"] += bound == best < len(problem.board) - 1
        for path in long_paths(CompiledProblem(problem, Context()), Context()):
            assert check(path, replace(problem, rules=())), problem
            seen["longest"] += bool(check(path, problem)) and len(path.walk) - 1 == best
    assert min(seen.values()) > 10


@pytest.mark.parametrize(
    ("board", "closed", "rules", "moves"),
    [
        (Board(100), False, [], 9999),
        (Board(99), True, [], 9800),
        (Board(121), True, [Start("e4"), At(500, "m7")], 121**2 - 1),
        (Board(4, 100), True, [], 398),
        (Board(4, 100), False, [Start("b7")], 398),
        (Board(99), False, [Start("a1"), End("b1")], 9799),
        (Board(40, holes=["e5", "g7", "m13"]), True, [], 1594),
        (Board(40), True, [Symmetry("half-turn")], 1600),
        (Board(2, 100), False, [], 49),
        # The rules fix the length.
        (Board(7), True, [Start("d4"), At(12, "e6"), End("e6")], 12),
        (Board(7), True, [Start("d4"), At(12, "e6"), Use("d4", "e6")], 12),
        (Board(7), False, [At(9, "e6"), End("e6")], 8),
    ],
    ids=str,
)
def test_proved_longest(board, closed, rules, moves):
    result = solve(Problem(board, closed, rules, Longest()), workers=1)
    assert (result.status, result.objective) == ("optimal", moves)
