import json
import sys
from dataclasses import replace

import pytest
from support import ENGINES

from cp_knight import Board, Minimize, Problem, Result, Status, compare, solve
from cp_knight.measures import Turns
from cp_knight.solving import compare as comparing
from cp_knight.solving.compare import Formulation
from cp_knight.values.context import Context


def rows(cli, options):
    return json.loads(cli(f"compare {options} --format json").out)["results"]


def test_a_row_for_each_size_and_engine(cli):
    outcome = cli("compare --sizes 3,5x6 --seeds 2")
    assert [line.split()[:4] for line in outcome.out.splitlines()[1:]] == [
        [size, engine, "2", status]
        for size, status in [("3x3", "impossible"), ("5x6", "found")]
        for engine in ENGINES
    ]
    assert (outcome.code, cli("compare --sizes 2,3").code) == (0, 1)
    assert cli("compare --sizes 6 --time-limit 0").code == 3


def test_each_run_is_the_solve_with_its_seed(cli):
    for row in rows(cli, "--sizes 6 --start c3 --seed 4 --seeds 2"):
        assert [run["seed"] for run in row["runs"]] == [4, 5]
        for run in row["runs"]:
            line = (
                f"--size 6 --start c3 --engine {row['engine']} --seed {run['seed']} --format json"
            )
            assert run["branches"] == json.loads(cli(line).out)["statistics"]["branches"]


def test_the_figures_of_a_row(cli, monkeypatch):
    found = solve(Problem(Board(5)))
    results = [
        replace(found, seconds=2.0, branches=10),
        Result(status=Status.UNKNOWN, reason="tired", seconds=9.0, branches=70),
        replace(found, seconds=1.0, branches=30),
    ]
    monkeypatch.setattr(
        comparing, "result_of_a_call", lambda call: results[call.context.options.seed]
    )
    row = rows(cli, "--size 5 --seeds 3")[0]
    assert row["outcomes"] == {"found": 2, "unknown": 1}
    assert (row["median_seconds"], row["worst_seconds"], row["median_branches"]) == (2, 9, 30)
    assert "2 found, 1 unknown      2.000    9.000         30" in cli("compare --seeds 3").out


@pytest.mark.parametrize("option", ["--size", "--sizes"])
def test_a_quick_proof_is_named(cli, option):
    assert cli(f"compare --closed {option} 5").err.count("a quick proof settled this") == 1
    assert "quick proof" not in cli(f"compare {option} 5").err


def test_a_rule_need_not_fit_the_default_board(cli):
    assert cli("compare --sizes 10 --start j10").code == 0


def test_without_the_options_the_keys_are_the_old_ones(cli):
    keys = ["status", "reason", "engine", "route", "seconds", "branches"]
    assert [list(row) for row in rows(cli, "--size 5")] == [keys, keys]


def test_an_engine_that_cannot_find_a_tour_has_no_row():
    assert [result.engine for result in compare(Problem(Board(5)))] == ENGINES


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--sizes 6,x", "--sizes takes"),
        ("--sizes 8,6 --start h8", "off the 6x6"),
        ("--sizes 6 --size 8", "cannot go with --sizes"),
        ("--seeds 0", "1 or more"),
        ("--engine cp-sat", "that is for solve, count"),
    ],
)
def test_bad_options_are_refused_before_any_row(cli, options, words):
    outcome = cli(f"compare {options}")
    assert (outcome.code, outcome.out) == (2, "") and words in outcome.err


@pytest.fixture
def two_models(tmp_path, monkeypatch):
    """Write a/m.py and b/m.py, each from the arguments of its Problem."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(first, second, keywords=("", "")):
        for folder, arguments, takes in zip("ab", (first, second), keywords, strict=True):
            (tmp_path / folder).mkdir()
            (tmp_path / folder / "m.py").write_text(
                "from cp_knight import *\n"
                "from cp_knight.measures import *\n"
                "from cp_knight.rules import *\n"
                f"def problem({takes}): return Problem({arguments})"
            )
        return "a/m.py b/m.py"

    return write


def test_rows_for_each_model(cli, two_models):
    models = two_models("Board(5)", "Board(5)")
    outcome = cli(f"compare {models}")
    heading, *lines = outcome.out.splitlines()
    assert (outcome.code, outcome.err, heading.split()[:2]) == (0, "", ["model", "engine"])
    expected = [[model, engine] for model in models.split() for engine in ENGINES]
    assert [line.split()[:2] for line in lines] == expected
    assert [[row["model"], row["engine"]] for row in rows(cli, models)] == expected


def test_the_models_of_one_size_stand_together(cli, two_models):
    two_models("", "")
    outcome = cli("compare a/m.py --closed b/m.py --sizes 5,6 --seeds 2")
    assert [line.split()[:5] for line in outcome.out.splitlines()[1:]] == [
        [model, size, engine, "2", status]
        for size, status in [("5x5", "impossible"), ("6x6", "found")]
        for model in ("a/m.py", "b/m.py")
        for engine in ENGINES
    ]
    assert "b/m.py: 5x5: cp-sat: impossible" in outcome.err
    assert "differ" not in outcome.err


def test_a_setting_goes_to_the_models_that_take_it(cli, two_models):
    models = two_models("Board(side, high)", "Board(side)", ("side, high=1", "side=1"))
    sizes = [row["size"] for row in rows(cli, f"{models} --set side=5 --set high=6 --seeds 1")]
    assert sizes == ["5x6", "5x6", "5x5", "5x5"]
    outcome = cli(f"compare {models} --set side=5 --set k=1")
    assert (outcome.code, outcome.out) == (2, "")
    assert "a/m.py takes side and high; b/m.py takes side" in outcome.err


def test_a_model_that_does_not_fit_is_named_before_any_row(cli, two_models):
    models = two_models("", "rules=[Start('h8')]")
    outcome = cli(f"compare {models} --sizes 8,6")
    assert (outcome.code, outcome.out) == (2, "")
    assert outcome.err.startswith("cp-knight: b/m.py: ")


def test_each_model_gets_the_board_from_standard_input(cli, two_models):
    outcome = cli(f"compare {two_models('', '')} --board -", stdin="....\n....\n....\n")
    assert (outcome.code, outcome.out.count("found")) == (0, 4)


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("", "closed=True", "b/m.py asks for a closed tour, and a/m.py for an open one"),
        ("Board(9, leaper=(0, 1))", "", "different boards or pieces"),
        ("rules=[Start('b2')]", "", "b/m.py has a tour, but a/m.py is proved to have none"),
        ("rules=[Start('a1')]", "rules=[Start('c4')]", "a/m.py breaks --start c4 of b/m.py"),
        ("goal=Minimize(Turns())", "goal=Maximize(Turns())", "different goals"),
        ("goal=Maximize(Turns())", "goal=Maximize(Moves())", "b/m.py reaches 11, but a/m.py is"),
        ("goal=Minimize(Turns())", "goal=Minimize(Moves())", "to do no better than 11"),
    ],
)
def test_a_difference_between_two_models_is_named(cli, two_models, first, second, words):
    outcome = cli(f"compare {two_models(first, second)} --sizes 3x4 --workers 1 --format json")
    (difference,) = json.loads(outcome.out)["differences"]
    assert difference.startswith("3x4: ") and words in difference
    assert (outcome.code, outcome.err.splitlines()[-1]) == (0, f"differ: {difference}")


def test_a_run_that_gives_up_or_stops_short_is_no_difference():
    problem = Problem(Board(3, 4), goal=Minimize(Turns()))
    best = solve(problem, workers=1)
    unproved = replace(best, status=Status.FOUND, bound=0)
    mismeasured = replace(unproved, objective=best.objective + 1)

    def differences(result):
        pair = [
            Formulation("a", problem, [best], Context()),
            Formulation("b", problem, [result], Context()),
        ]
        return list(comparing.differences(pair))

    assert differences(Result(status=Status.UNKNOWN)) == differences(unproved) == []
    assert differences(mismeasured) == ["one tour measures 11 in b and 10 in a"]
