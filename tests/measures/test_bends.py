"""Bends on the board and in the model, the measure `Angles`, and `Require`."""

import random
from collections import Counter

import oracle
import pytest
from ortools.sat.python.cp_model import CpSolver
from support import ENGINES, EXERCISES, listings

from cp_knight import (
    Board,
    InputError,
    Maximize,
    Minimize,
    Problem,
    Tour,
    audit,
    build_model,
    check,
    load_model,
    solve,
    tours,
)
from cp_knight.measures import Angles, Crossings, Moves, Turns
from cp_knight.rules import Require, Start

KINDS = ["acute", "right", "obtuse", "straight"]
BOARDS = [
    Board(3, 4),
    Board(3, 2, leaper="king"),
    Board(4, 2, ["a2", "d2"], leaper="0,1+0,2"),
    Board(3, 2, leaper="wazir", wrap="cylinder"),
    Board(7, 1, leaper="0,1+0,2", wrap="cylinder", holes=["b1"]),
]


def test_the_bends_of_a_board():
    board = Board(8, holes=["e5"])
    near = oracle.neighbours(board)
    expected = {(frozenset((a, c)), b) for b in near for a in near[b] for c in near[b] if a != c}
    found = [(frozenset((a, c)), b) for a, b, c in board.bends()]
    assert len(found) == len(expected)
    assert set(found) == expected


def test_angles_in_degrees():
    board = Board(8)
    angles = Counter(round(board.angle(*bend), 2) for bend in board.bends() if bend[1] == "d4")
    assert angles == {36.87: 4, 53.13: 4, 90: 8, 126.87: 4, 143.13: 4, 180: 4}
    assert (board.angle("b3", "d4", "f5"), board.angle("b3", "d4", "c6")) == (180, 90)
    assert Board(8, wrap="torus").angle("h7", "a1", "b3") == 180
    assert Board(3, 1, leaper="0,1+0,2").angle("b1", "a1", "c1") == 0


def test_an_angle_that_is_none_or_ambiguous_is_refused():
    narrow = Board(4, 6, wrap="cylinder")
    with pytest.raises(InputError, match="two other squares"):
        Board(8).angle("a1", "a1", "b3")
    with pytest.raises(InputError, match="ambiguous"):
        narrow.angle("c2", "a1", "b3")
    with pytest.raises(InputError, match="ambiguous"):
        Problem(narrow, goal=Minimize(Angles("acute")))
    with pytest.raises(InputError, match="ambiguous"):
        Problem(narrow, rules=[Require(Angles("acute"), most=3)])
    with pytest.raises(InputError, match="did you mean obtuse"):
        Angles("obtus")


@pytest.mark.parametrize(
    ("closed", "may_skip"), [(False, False), (True, False), (False, True), (True, True)]
)
@pytest.mark.parametrize("board", BOARDS, ids=str)
def test_every_bend_and_angle_of_a_tour(board, closed, may_skip):
    problem = Problem(board, closed, may_skip=may_skip)
    paths = oracle.listings(problem)
    for path in random.Random(0).sample(paths, min(len(paths), 4)):
        tour = Tour(board, path, closed)
        model = build_model(problem)
        model.cp.add_bool_and(model.literals_of(tour))
        bends = {bend: model.bend(*bend[::-1]) for bend in board.bends()}
        measures = [Turns(), *map(Angles, KINDS)]
        expressions = [measure.expression(model) for measure in measures]
        solver = CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.catch_sigint_signal = False
        assert solver.solve(model.cp).name == "OPTIMAL"

        made = {min(bend, bend[::-1]) for bend in bends if solver.value(bends[bend])}
        assert made == {min(bend, bend[::-1]) for bend in oracle.bends(path, closed)}
        expected = [oracle.value(measure, board, path, closed) for measure in measures]
        assert [measure.value(tour) for measure in measures] == expected
        assert [solver.value(expression) for expression in expressions] == expected


def test_a_bend_that_cannot_be_is_false():
    model = build_model(Problem(Board(5)))
    for squares in [("a1", "b3", "a1"), ("a1", "b3", "b4"), ("a2", "b3", "c5"), ("b3", "b3", "c5")]:
        assert model.bend(*squares).domain.max() == 0


def test_the_halves_of_angles_agree():
    assert audit(Problem(Board(3, 7), goal=Maximize(Angles("obtuse")))).agrees


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "rule",
    [
        Require(Turns(), least=4),
        Require(Moves(), 2, 3),
        Require(Crossings(), 1, 1),
        Require(Angles("acute"), most=0),
    ],
    ids=str,
)
def test_a_requirement_keeps_the_oracles_tours(rule, engine):
    problem = Problem(Board(3, 2, leaper="king"), rules=[Start("a1"), rule], may_skip=True)
    expected = oracle.listings(problem)
    assert expected
    assert listings(tours(problem, engine=engine)) == expected


def test_goals_in_order(cli):
    outcome = cli("--size 6 --closed --require turns=32 --minimize crossings")
    fewest_turns = Problem(Board(6), True, [Require(Turns(), most=32)])
    expected = min(check(tour).crossings for tour in tours(fewest_turns))
    assert outcome.err == f"crossings: {expected}, proved optimal\n"


def test_a_requirement_is_named_in_reasons_and_faults(cli):
    outcome = cli("--size 5 --require straight=4.. --require moves=0..")
    assert outcome.code == 1
    assert outcome.err.startswith("impossible: --require straight=4.. cannot hold on an open tour")
    assert "your own" not in outcome.err
    tour = solve(Problem(Board(5))).tour
    assert cli("check --require moves=..23", stdin=str(tour)).out.startswith(
        "invalid: --require moves=..23 is broken: moves is 24, but must be at most 23"
    )


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [("0", 0, 0), ("..40", None, 40), ("10..", 10, None), ("4..6", 4, 6), ("-3..-1", -3, -1)],
)
def test_a_range_in_a_model_file(tmp_path, text, least, most):
    path = tmp_path / "model.toml"
    path.write_text(f'require = ["right={text}"]')
    [rule] = load_model(path).rules
    assert rule == Require(Angles("right"), least, most)
    assert str(rule) == f"--require right={text}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("turns", "a measure and a range"),
        ("turns=..", "a measure and a range"),
        ("turns<=4", "a measure and a range"),
        ("turns=1.5", "a measure and a range"),
        ("turns=6..4", "the least is more than the most"),
        ("blunts=4", "did you mean blunt?"),
    ],
)
def test_a_wrong_requirement_is_refused(cli, text, words):
    outcome = cli("--require", text, EXERCISES / "blunt.py")
    assert outcome.code == 2
    assert words in outcome.err


def test_a_requirement_needs_a_measure_and_whole_bounds():
    for arguments in [(Turns(),), (Turns(), 1.5), (Turns(), None, "3"), ("turns", 3), (Turns, 3)]:
        with pytest.raises(InputError):
            Require(*arguments)


@pytest.mark.parametrize("closed", [False, True])
def test_a_requirement_on_a_large_board(closed):
    problem = Problem(Board(24), closed, [Require(Angles("straight"), most=0)])
    result = solve(problem)
    assert result.route == "windows"
    assert oracle.angles("straight", problem.board, tuple(result.tour), closed) == 0
