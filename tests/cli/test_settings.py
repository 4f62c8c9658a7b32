"""--set, and flags that take the place of a model's goal."""

import json
import shutil
import sys

import pytest
from support import EXAMPLE, ROOT

MODELS = {
    "side.py": "def problem(board_side, closed=False): return Problem(Board(board_side), closed)",
    "any.py": "def problem(**settings):\n  print(settings)\n  return Problem(Board(1))",
    "seed.py": "def problem(random_seed=0): return Problem(Board(1))",
    "fixed.py": "problem = Problem(Board(1))",
    "longest.py": "problem = Problem(Board(3, 4), goal=Longest())",
}


@pytest.fixture(autouse=True)
def _models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, code in MODELS.items():
        (tmp_path / name).write_text(f"from cp_knight import *\n{code}")
    for name in ("left_first.py", "prize.py"):
        shutil.copy(ROOT / "tests" / "exercises" / name, tmp_path)
    (tmp_path / "longest.toml").write_text("size = 3\nlongest = true")
    (tmp_path / "turns.toml").write_text('size = "3x4"\nminimize = "turns"')


def test_settings_reach_the_rule(cli):
    tour = cli("left_first.py --set side=8 --set=files=3").out.split()
    assert (len(tour), {square[0] for square in tour[:24]}) == (64, set("abc"))


@pytest.mark.parametrize(
    "command", ["solve", "count", "list", "starts", "compare", "audit", "export", "check", "draw"]
)
def test_each_command_that_takes_a_model_takes_settings(cli, command):
    if command in ("check", "draw"):
        command += " --model"
    assert cli(f"{command} side.py", stdin="a1").code == 2
    assert cli(f"{command} side.py --set board-side=1", stdin="a1").code == 0


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3", 3),
        ("-0.5", -0.5),
        ("false", False),
        ('[1, "a1"]', [1, "a1"]),
        ("{ a = 1 }", {"a": 1}),
        ('"3"', "3"),
        ("a1", "a1"),
        ("4x5", "4x5"),
        ("a=b", "a=b"),
        ("", ""),
        ("1\nb = 2", "1\nb = 2"),
        pytest.param("[" * 5000, "[" * 5000, id="deep"),
    ],
)
def test_a_value_is_toml_or_else_text(cli, text, value):
    assert cli("any.py --set", f"model={text}").err == f"{ {'model': value} }\n"


def test_a_setting_that_may_mislead_gets_a_notice(cli):
    assert "a Boolean is written false" in cli("any.py --set on=False").err
    assert "run once for each\n{'k': '2,3,4'}" in cli("any.py --set k=2,3,4").err
    assert "the last counts: 2\n{'a_b': 2}" in cli("any.py --set a-b=1 --set a_b=2").err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("left_first.py --set file=3", "no setting 'file': left_first.py takes side and files"),
        ("side.py --set side=3", "side.py takes board_side and closed"),
        ("side.py", "as in --set board_side=VALUE; it takes board_side and closed"),
        ("side.py --set board_side=0", "problem(board_side=0): a board's width must be"),
        ("side.py --set 3", "NAME=VALUE"),
        ("any.py --set =3", "NAME=VALUE"),
        ("--set k=3", "name the model"),
        ("compare --set k=3", "name the model"),
        ("contest --set k=3", "contest takes none"),
        ("fixed.py --set k=3", "fixed.py takes none"),
        ("left_first.py --param files=3", "write --set files=3"),
        ("count any.py --param k=3", "write --set k=3"),
        ("side.py --param board_side=3", "--set board_side="),
        ("audit left_first.py --param files=3", "after --set"),
    ],
)
def test_a_wrong_setting_is_refused(cli, line, words):
    outcome = cli(line)
    assert (outcome.code, outcome.out) == (2, "")
    assert words in outcome.err.splitlines()[-1]


def test_a_parameter_of_cp_sat_is_still_one(cli):
    outcome = cli("seed.py --param random_seed=3 --param log_to_stdout=true")
    assert (outcome.code, outcome.err.count("is ignored")) == (0, 1)
    assert "--set" not in cli("seed.py --param linearization_level=x").err
    assert "--set" not in cli("fixed.py --param k=3").err


@pytest.mark.parametrize(
    ("model", "flag", "old"),
    [
        ("prize.py", "--longest", "maximize Prize"),
        ("turns.toml", "--maximize turns", "minimize turns"),
        ("turns.toml", "--first", "minimize turns"),
        ("longest.py", "--minimize turns", "longest"),
        ("longest.toml", "--first", "longest"),
    ],
)
def test_a_replaced_goal_gets_a_notice(cli, model, flag, old):
    notice = f"note: {flag} replaces the goal of {model}, which is: {old}"
    assert cli(f"{model} {flag} --size 1").err.startswith(notice)


@pytest.mark.parametrize(
    "line", ["turns.toml --minimize turns", "longest.py --longest", "fixed.py --first", "prize.py"]
)
def test_a_goal_that_replaces_no_other_gets_none(cli, line):
    outcome = cli(f"{line} --size 1")
    assert (outcome.code, "note" in outcome.err) == (0, False)


@pytest.mark.parametrize("model", ["longest.toml", "longest.py --size 3"])
def test_squares_are_no_longer_skipped_when_longest_is_replaced(cli, model):
    whole = cli(f"{model} --minimize turns")
    assert (whole.code, "only with --may-skip" in whole.err) == (1, True)
    skipping = cli(f"{model} --minimize turns --may-skip")
    assert (skipping.code, "--may-skip" in skipping.err) == (0, False)


def test_check_agrees_with_solve_on_a_users_measure(cli):
    saved = cli("prize.py --size 4x5 --workers 1 --format json").out
    for flag in ("", "--longest"):
        line = f"check --model prize.py --size 4x5 {flag}"
        outcome = cli(line, stdin=saved)
        assert (outcome.out.endswith("; Prize: 3\n"), outcome.err) == (True, "")
        assert json.loads(cli(f"{line} --format json", stdin=saved).out)["objective"] == 3


def test_check_measures_each_valid_tour(cli):
    tours = json.dumps({"tours": [["a1", "b3", "c1", "a2"], ["a1", "c2", "b4"], ["a1", "b2"]]})
    lines = cli("check --model longest.py", stdin=tours).out.splitlines()
    assert [line.partition("; moves: ")[2] for line in lines] == ["3", "2", ""]
    fields = json.loads(cli("check --model longest.py --format json", stdin=tours).out)
    assert [tour["objective"] for tour in fields["tours"]] == [3, 2, None]


def test_a_closing_move_counts_only_for_a_closed_model(cli):
    loop = "a1 c2 a3 b1 c3 a2 c1 b3 a1"
    line = "check --model longest.toml"
    assert cli(line, stdin=loop).out.endswith("; moves without the closing move: 7\n")
    assert cli(f"{line} --closed", stdin=loop).out.endswith("; moves: 8\n")


@pytest.mark.parametrize("options", ["--longest", "--model contest --size 4x5"])
def test_without_a_models_measure_check_gives_no_value(cli, options):
    assert cli(f"check {options}", stdin=EXAMPLE).out == cli("check", stdin=EXAMPLE).out
    assert "objective" not in cli(f"check {options} --format json", stdin=EXAMPLE).out
