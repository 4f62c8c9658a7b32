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
