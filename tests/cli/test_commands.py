import json
import re
import sys
from itertools import count

import oracle
import pytest
from support import ENGINES, INPUTS, listings, tracing

from cp_knight import Board, Problem, Tour, __version__, bundled_models, check
from cp_knight.rules import Avoid, Use

COMMANDS = "solve count list starts check draw make-puzzle compare audit export models"


@pytest.mark.parametrize("line", ["", "solve", "contest", "--engine warnsdorff", "--workers 2"])
def test_the_contest(cli, line):
    outcome = cli(line)
    assert (outcome.code, outcome.err) == (0, "")
    assert check(Tour(Board(9), outcome.out.splitlines()))


@pytest.mark.parametrize(
    ("line", "code", "status"),
    [
        ("", 0, "found"),
        ("--closed", 1, "impossible"),
        ("--time-limit 0", 3, "unknown"),
        ("--size 5 --minimize turns", 0, "optimal"),
    ],
)
def test_outcomes_are_kept_apart(cli, line, code, status):
    plain, as_json = cli(line), cli(line, "--format", "json")
    result = json.loads(as_json.out)
    assert (plain.code, as_json.code, result["status"]) == (code, code, status)
    assert bool(plain.out) == bool(result["tour"]) == (code == 0)
    assert result["engine"] == "cp-sat"
    assert {"reason", "seconds", "route"} <= set(result)
    assert ("objective" in result) == ("bound" in result) == (status == "optimal")
    assert code == 0 or result["reason"] in plain.err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--start j1", "off the 9x9"),
        ("--start 11", "such as a1"),
        ("--size 0", "1 or more"),
        ("--size -3", "1 or more"),
        ("--size big", "WxH"),
        ("--size 99999", "limit"),
        ("--time-limit -1", "0 seconds or more"),
        ("--time-limit soon", "seconds or none"),
        ("--seed -1", "seed"),
        ("--workers 0", "workers"),
        ("--engine z3", "not an engine"),
        ("--at d4", "25=a1"),
        ("--leaper 3", "1,4"),
        ("--wrap sphere", "cylinder or torus"),
        ("--symmetry half", "half-turn"),
        ("--size 6x8 --symmetry quarter-turn", "onto itself"),
        ("--wrap torus --uncrossed", "flat board"),
        ("--longest --first", "one goal"),
        ("--longest --engine frontier", "frontier"),
        ("--format png", "invalid choice"),
        ("--format grid --animate", "svg"),
        ("--size 600 --format svg", "limit"),
        ("--convention sideways", "not a convention"),
        ("--legend x", "free=0"),
        ("--clsoed", "did you mean --closed"),
        ("--size", "needs a value"),
        ("cuont", "did you mean count"),
        ("--size 5 count", "command first"),
        ("contets", "did you mean contest"),
        ("missing.toml", "cannot read"),
        ("--board .", "cannot read"),
        ("count --limit 0", "1 or more"),
        ("count fewest-turns", "goal"),
        ("list --size 200", "limit"),
        ("check", "no squares"),
        ("check --board -", "both"),
        ("-o tour.png", "cannot write .png"),
        ("-o no/such/folder/tour.txt", "folder does not exist"),
        ("-o .", "cannot write"),
    ],
)
def test_bad_usage_gets_one_line(cli, line, words):
    outcome = cli(line)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert words in outcome.err


def test_help_and_version(cli):
    assert cli("--version").out == f"cp-knight {__version__}\n"
    for command in COMMANDS.split():
        assert f"  {command} " in cli("--help").out
        assert cli(command, "--help").out.startswith(f"usage: cp-knight {command}")


def test_models_lists_each_model_with_its_description(cli):
    outcome = cli("models")
    rows = dict(line.split(maxsplit=1) for line in outcome.out.splitlines())
    assert (outcome.code, outcome.err, rows) == (0, "", bundled_models())
    assert "contest" in rows


def test_verbose_shows_the_board_as_understood_and_the_route(cli):
    outcome = cli("-v --board", INPUTS / "board-zeros.txt")
    assert (INPUTS / "board-dots.txt").read_text() in outcome.err
    assert "route circuit" in outcome.err
    assert len(outcome.out.split()) == 26


def test_compare(cli):
    header, *rows = (line.split() for line in cli("compare").out.splitlines())
    assert header[:4] == ["engine", "outcome", "seconds", "branches"]
    assert [row[:2] for row in rows] == [[engine, "found"] for engine in ENGINES]
    assert cli("compare --size 4").code == 1
    rows = json.loads(cli("compare --size 5 --longest --format json").out)["results"]
    assert [row["status"] for row in rows] == ["optimal", "optimal"]


@pytest.mark.parametrize(
    ("line", "code", "lines"),
    [
        ("count --size 3x4", 0, 1),
        ("count --size 4", 0, 1),
        ("count --size 8 --engine cp-sat --time-limit 0.1", 3, 0),
        ("list --size 3x4", 0, 16),
        ("list --size 3x4 --undirected", 0, 8),
        ("list --size 8 --limit 3", 0, 3),
        ("list --size 3x4 --limit 2 --format grid", 0, 10),
        ("list --size 4", 1, 0),
        ("starts", 0, 41),
        ("starts --closed", 1, 0),
        ("starts --time-limit 0", 3, 0),
    ],
)
def test_streams(cli, line, code, lines):
    outcome, as_json = cli(line), cli(line, "--format", "json")
    assert (outcome.code, as_json.code, len(outcome.out.splitlines())) == (code, code, lines)
    assert (json.loads(as_json.out)["count"] is None) == (code == 3)
    assert code == 0 or outcome.err.count("\n") == 1


def test_a_crash_never_exits_with_1(cli, tmp_path):
    (path := tmp_path / "model.py").write_text("print('noise')\nraise ValueError('mine')")
    outcome = cli("solve", path)
    assert (outcome.code, outcome.out) == (70, "")
    assert "ValueError: mine" in outcome.err


def test_an_error_that_nobody_foresaw_gets_one_line(cli, monkeypatch):
    class Faulty:
        def writelines(self, pieces):
            raise ZeroDivisionError

        def isatty(self):
            return False

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Faulty())
        outcome = cli("--size 1")
    assert (outcome.code, outcome.err.count("\n")) == (70, 1)
    assert "a fault in cp-knight: ZeroDivisionError" in outcome.err


@pytest.mark.parametrize("line", ["--time-limit 0", "--size 3", "--size 5 --first --time-limit 0"])
def test_verbose_names_no_route_that_is_not_there(cli, line):
    said = cli("-v " + line).err
    assert "tour of the" in said
    assert "None" not in said


def test_verbose_says_when_and_why_each_rotation_is_a_listing(cli):
    loops = "count -v --size 3 --holes b2 --closed --use a1-b3"
    assert "each rotation" not in cli(loops).err
    (line,) = [
        line for line in cli(loops, "--before", "a1,c3").err.splitlines() if "rotation" in line
    ]
    assert "--before a1,c3" in line
    assert "--use" not in line


@pytest.mark.parametrize(
    ("flag", "first", "last"),
    [
        ("--start", "c3", "a1"),
        ("--end", "c3", "a1"),
        ("--leaper", "1,4", "1,2"),
        ("--size", "3", "3x4"),
        ("--wrap", "torus", "cylinder"),
        ("--symmetry", "quarter-turn", "half-turn"),
        ("--minimize", "crossings", "turns"),
        ("--engine", "cp-sat", "warnsdorff"),
        ("--seed", "1", "2"),
    ],
)
def test_a_repeated_option_keeps_the_last_with_a_notice(cli, flag, first, last):
    line = "--workers 1" if flag == "--size" else "--workers 1 --size 3x4"
    once, twice = cli(line, flag, last), cli(line, flag, first, f"{flag}={last}")
    assert (twice.code, twice.out) == (once.code, once.out)
    (notice,) = [line for line in twice.err.splitlines() if line.startswith("note: ")]
    assert flag in notice
    assert "note: " not in once.err


def test_a_repeated_leaper_is_shown_how_to_have_both(cli):
    assert "write --leaper 0,3+2,2" in cli("--size 1 --leaper 0,3 --leaper 2,2").err


def test_options_that_add_up_or_override_a_model_get_no_notice(cli):
    outcome = cli("fixed-start --start a1 --use a1-b3 --use e5-d3 --avoid c3-a2 --avoid c3-a4")
    assert (outcome.code, outcome.err) == (0, "")


def test_options_that_add_up_all_count_in_either_form(cli):
    outcome = cli("list --size 3x4 --use a1-b3 --avoid=a1-c2 --use=a3-b1 --use a1-b3")
    problem = Problem(Board(3, 4), rules=[Use("a1", "b3"), Avoid("a1", "c2"), Use("a3", "b1")])
    assert listings(map(str.split, outcome.out.splitlines())) == oracle.listings(problem) != []


def test_the_work_on_flags_grows_only_as_their_number_does(cli):
    def lines_run(flags):
        events = count()

        def trace(*_):
            next(events)
            return trace

        with tracing(trace):
            assert cli("--size 3", *["--use", "a1-b3"] * flags).code == 1
        return next(events)

    assert lines_run(600) < 4 * lines_run(150)


@pytest.mark.parametrize("command", ["count --closed", "list", "list --limit 1"])
@pytest.mark.parametrize("form", [[], ["--format", "json"]], ids=["text", "json"])
def test_too_large_a_board_is_refused_before_any_solving_or_output(cli, command, form):
    # With --log, any solving would add lines to standard error.
    outcome = cli(f"{command} --size 200 --log", *form)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "limit" in outcome.err


def test_but_a_quick_proof_still_counts_its_tours(cli):
    assert cli("count --size 201 --closed").out == "0\n"


FAILS_LATE = """
from cp_knight import Board, Problem

class FailsLate:
    starts = set()

    def constrain(self, model):
        pass

    def violations(self, tour):
        self.starts.add(tour[0])
        if len(self.starts) > {good_starts}:
            raise {error}
        return []

problem = Problem(Board(3, 4), rules=[FailsLate()])
"""


FAILURES = [("ValueError", 70), ("KeyboardInterrupt", 130)]


@pytest.fixture
def failing(cli, tmp_path):
    """Run a command for JSON, with a rule that raises once it has seen so many starts."""

    def run(command, good_starts, error):
        path = tmp_path / "model.py"
        path.write_text(FAILS_LATE.format(good_starts=good_starts, error=error))
        return cli(command, path, "--format", "json")

    return run


@pytest.mark.parametrize(("command", "key"), [("list", "tours"), ("starts", "starts")])
@pytest.mark.parametrize(("error", "code"), FAILURES)
def test_json_that_was_begun_is_finished_after_a_failure(failing, command, key, error, code):
    outcome = failing(command, 5, error)
    result = json.loads(outcome.out)
    assert (outcome.code, result["status"], result["count"]) == (code, "unknown", None)
    assert result[key]


@pytest.mark.parametrize("command", ["count", "list", "starts", "compare"])
@pytest.mark.parametrize(("error", "code"), FAILURES)
def test_no_json_is_begun_before_there_is_an_answer(failing, command, error, code):
    outcome = failing(command, 0, error)
    assert (outcome.code, outcome.out) == (code, "")


def test_solve_has_json_for_ctrl_c_but_none_for_a_fault(failing):
    stopped = failing("solve", 0, "KeyboardInterrupt")
    assert (stopped.code, json.loads(stopped.out)["status"]) == (130, "unknown")
    broken = failing("solve", 0, "ValueError")
    assert (broken.code, broken.out) == (70, "")


@pytest.mark.parametrize("command", ["solve", "count", "check", "compare", "audit", "export"])
@pytest.mark.parametrize("value", ["--", ""])
def test_no_value_of_an_option_is_a_fault_of_the_program(
    cli, command, value, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    flags = re.findall(r"(?m)^  (?:-o.*, )?(--[a-z-]+) \S", cli(command, "--help").out)
    assert "--size" in flags
    for flag in flags:
        size = [] if flag in ("--size", "--sizes") else ["--size=1"]
        outcome = cli(command, *size, f"{flag}={value}", stdin="a1")
        assert outcome.code in (0, 2), flag
        if outcome.code == 2:
            assert outcome.err.count("\n") == 1, flag
    assert cli(command, f"--size={value}", stdin="a1").code == 2
