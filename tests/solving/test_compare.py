import json
from dataclasses import replace

import pytest
from support import ENGINES

from cp_knight import Board, Problem, Result, Status, compare, solve
from cp_knight.solving import compare as comparing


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
    monkeypatch.setattr(comparing, "solve", lambda problem, seed, **_: results[seed])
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
