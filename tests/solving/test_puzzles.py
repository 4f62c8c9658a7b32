from dataclasses import replace

import oracle
import pytest
from random_problems import by_tours, random_problems, sample
from support import ENGINES, EXAMPLE, OwnRule

from cp_knight import (
    Board,
    GaveUpError,
    InputError,
    Interrupted,
    LimitError,
    Longest,
    Problem,
    make_puzzle,
)
from cp_knight.rules import At, Before, Begin, End, Start
from cp_knight.solving.every_tour import puzzles
from cp_knight.values.clues import clues_of

SMALL = Problem(Board(4, 5))
KING = Problem(Board(3, leaper="king"))


def assert_is_a_minimal_puzzle(puzzle, problem):
    given, added = puzzle.rules[: len(problem.rules)], puzzle.rules[len(problem.rules) :]
    assert replace(puzzle, rules=given) == problem
    [solution] = oracle.listings(puzzle)
    if len(oracle.listings(problem)) == 1:
        assert not added
        return
    assert {(1, solution[0]), (len(solution), solution[-1])} <= clues_of(puzzle).items()
    for clue in added:
        if isinstance(clue, At) and clue.step < len(solution):
            assert clue.step not in clues_of(problem)
            rest = [rule for rule in puzzle.rules if rule is not clue]
            assert len(oracle.listings(replace(puzzle, rules=rest))) > 1, clue


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("may_skip", [False, True])
def test_one_solution_and_no_spare_clue(engine, may_skip):
    problems = (replace(problem, may_skip=may_skip) for problem in random_problems(engine))
    small = (problem for problem in problems if len(problem.board) <= (8 if may_skip else 12))
    for seed, problem in enumerate(sample(small, by_tours, {"few": 2, "some": 6, "many": 4})):
        assert_is_a_minimal_puzzle(make_puzzle(problem, engine=engine, seed=seed), problem)


@pytest.mark.parametrize(
    "problem",
    [
        Problem(Board(1)),
        Problem(Board(1), may_skip=True),
        Problem(Board(2, 1, leaper="king")),
        replace(KING, closed=True),
        replace(KING, closed=True, rules=[Before("a1", "c3")]),
        replace(KING, may_skip=True, rules=[Start("a1"), End("b2")]),
        KING.with_rules(Begin("a1", "b2"), At(6, "c3"), End("b1")),
        KING.with_rules(
            OwnRule(
                lambda model: model.cp.add(model.step("b2") > 6),
                lambda path: path.index("b2") >= 6,
                reads_steps=True,
            )
        ),
    ],
)
def test_awkward_problems(problem):
    assert_is_a_minimal_puzzle(make_puzzle(problem), problem)


def test_batches_give_what_single_removals_give(monkeypatch):
    problem = Problem(Board(4, 3, leaper="king"))
    outcomes = []
    for share in (0, 1):
        monkeypatch.setattr(puzzles, "SHARE_IN_A_BATCH", share)
        outcomes.append([make_puzzle(problem, seed=seed) for seed in range(2)])
    assert outcomes[0] == outcomes[1]


def test_the_seed_picks_the_puzzle():
    first, again, other = (make_puzzle(SMALL, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_loop_may_begin_anywhere():
    ring = Problem(Board(3, holes=["b2"]), closed=True)
    assert len({clues_of(make_puzzle(ring, seed=seed))[1] for seed in range(8)}) > 2


def test_a_hint_is_the_solution():
    assert oracle.listings(make_puzzle(SMALL, hint=EXAMPLE.split())) == [tuple(EXAMPLE.split())]


@pytest.mark.parametrize("clues", [9, 19, 20])
def test_it_stops_at_so_many_clues_with_the_given_ones(clues, caplog):
    puzzle = make_puzzle(SMALL.with_rules(At(3, "d4")), clues)
    assert len(clues_of(puzzle)) == clues
    assert len(oracle.listings(puzzle)) == 1
    assert not caplog.text


@pytest.mark.parametrize(("clues", "note"), [(0, "no other can be removed"), (10, "only 9 steps")])
def test_a_number_out_of_reach_gets_a_note(clues, note, caplog):
    puzzle = make_puzzle(KING, clues)
    assert note in caplog.text
    assert puzzle == make_puzzle(KING, 9 if clues else None)


def stopping_at(words, error):
    def progress(state):
        if state == words:
            raise error

    return progress


def test_out_of_time_it_gives_the_puzzle_so_far(caplog):
    puzzle = make_puzzle(KING, progress=stopping_at("8 clues", GaveUpError("time ran out")))
    assert len(clues_of(puzzle)) == 8
    assert len(oracle.listings(puzzle)) == 1
    assert "time ran out; the puzzle has one solution" in caplog.text
    with pytest.raises(GaveUpError, match="before a tour was found"):
        make_puzzle(KING, time_limit=0)


def test_ctrl_c_hands_over_the_puzzle_so_far():
    with pytest.raises(Interrupted) as caught:
        make_puzzle(KING, progress=stopping_at("8 clues", KeyboardInterrupt))
    assert len(clues_of(caught.value.puzzle)) == 8
    assert oracle.listings(caught.value.puzzle) == [tuple(caught.value.result.tour)]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ([Problem(Board(3))], InputError, "no move leads to b2"),
        ([Problem(Board(4))], InputError, "4x4 board has no tour"),
        ([Problem(Board(5), goal=Longest())], InputError, "a goal has nothing to choose"),
        ([Problem(Board(101))], LimitError, "10,000 squares"),
        ([Board(5)], InputError, "not a Problem"),
        ([SMALL, -1], InputError, "number of clues"),
        ([SMALL, "9"], InputError, "number of clues"),
    ],
)
def test_refusals(arguments, error, words):
    with pytest.raises(error, match=words):
        make_puzzle(*arguments)
