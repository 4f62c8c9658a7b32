import json

import pytest
from support import EXAMPLE, INPUTS


def test_check(cli):
    verdict = "valid: an open tour of the 4x5 board, a1 to d3, with 17 turns and 30 crossings\n"
    assert cli("check", stdin=EXAMPLE).out == verdict
    assert "assuming the 4x5" in cli("check", stdin=EXAMPLE[3:]).out
    assert "step 3, d4, is off the 3x5" in cli("check --size 3x5", stdin=EXAMPLE).out
    assert "--end a1 is broken" in cli("check --end a1", stdin=EXAMPLE).out
    assert "is a hole" in cli("check --holes d4", stdin=EXAMPLE).out
    assert cli("check --model contest", stdin=EXAMPLE).code == 1
    assert json.loads(cli("check --format json", stdin=EXAMPLE).out)["turns"] == 17
    assert "a closed tour" in cli("check", INPUTS / "tour-closed-repeats-start.txt").out


@pytest.mark.parametrize("form", ["listing", "line", "grid", "pairs", "json"])
@pytest.mark.parametrize(
    "options", ["--size 7 --holes d4 --closed --wrap torus", "--size 4 --longest --uncrossed"]
)
def test_check_accepts_what_solve_writes(cli, options, form):
    written = cli(options, "--format", form).out
    assert cli(f"check {options}", stdin=written).code == 0
    assert cli("check --size 9", stdin=written).code == 1


def test_draw_takes_only_a_valid_tour(cli):
    assert "animateMotion" in cli("draw --animate", stdin=EXAMPLE).out
    outcome = cli("draw", stdin=EXAMPLE[3:])
    assert (outcome.code, outcome.out) == (1, "")


@pytest.mark.parametrize("form", ["listing", "line", "grid", "pairs", "json"])
@pytest.mark.parametrize(
    ("options", "tours"),
    [("--size 3x4", 16), ("--size 3 --holes b2", 16), ("--size 2 --leaper 0,1", 8)],
)
def test_check_judges_each_tour_that_list_writes(cli, options, tours, form):
    written = cli(f"list {options} --engine warnsdorff --format {form}").out
    for stated in (options, " ".join(options.split()[2:])):
        outcome = cli(f"check {stated}", stdin=written)
        assert (outcome.code, outcome.out.count("valid: an open tour")) == (0, tours)


TWO = f"{EXAMPLE}\n{EXAMPLE[3:]}"


def test_one_bad_tour_of_several_decides(cli):
    outcome = cli("check", stdin=TWO)
    assert [line.split(":")[0] for line in outcome.out.splitlines()] == ["valid", "invalid"]
    assert (outcome.code, "--tour 2" in outcome.err) == (1, True)
    one, two = (json.loads(cli("check --format json", stdin=text).out) for text in (EXAMPLE, TWO))
    assert list(one) == ["valid", "fault", "turns", "crossings", "board", "closed"]
    assert (list(two), two["valid"], two["tours"][0]) == ([*one, "tours"], False, one)


@pytest.mark.parametrize("command", ["check", "draw"])
def test_a_tour_can_be_picked(cli, command):
    codes = [cli(command, "--tour", number, stdin=TWO).code for number in range(4)]
    assert codes == [2, 0, 1, 2]


def test_draw_says_that_there_are_several(cli):
    outcome = cli("draw", stdin=TWO)
    assert (outcome.code, "2 tours; pick one with --tour" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "caption"),
    [
        ("puzzle-clues.txt", "6 clues on the 6x6 board"),
        ("puzzle-minus-one.txt", "6 clues on the 6x6 board"),
        ("board-zeros.txt", "1 clue on the 6x6 board with 10 holes"),
    ],
)
def test_a_puzzle_is_drawn_but_not_judged(cli, name, caption):
    assert f"<title>{caption}</title>" in cli("draw", INPUTS / name).out
    assert cli("check", INPUTS / name).code == 2


def test_the_piece_decides_between_readings(cli):
    flat = "[1, 2, 3, 4, 8, 7, 6, 5, 9, 10, 11, 12]"
    assert "of the 4x3 board" in cli("check --leaper 0,1", stdin=flat).out
    assert cli("check", stdin=flat).code == 2


@pytest.mark.parametrize("form", ["listing", "grid", "pairs", "json"])
def test_may_skip_reads_a_path_as_longest_does(cli, form, tmp_path):
    toml = tmp_path / "skips.toml"
    toml.write_text("size = 4\nmay-skip = true")
    python = tmp_path / "skips.py"
    python.write_text("from cp_knight import *\nproblem = Problem(Board(4), may_skip=True)")
    path = cli("--size 4 --longest --uncrossed --workers 1 --format", form).out
    assert cli("check --size 4", stdin=path).code != 0
    for command in ("check", "draw"):
        expected = cli(command, "--size", 4, "--longest", stdin=path)
        assert expected.code == 0
        assert cli(command, "--size", 4, "--may-skip", stdin=path) == expected
        assert cli(command, "--model", toml, stdin=path) == expected
        assert cli(command, "--model", python, stdin=path) == expected
        assert cli(command, "--may-skip", stdin=path) == cli(command, "--longest", stdin=path)
