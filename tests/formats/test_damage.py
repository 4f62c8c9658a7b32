"""A tour that has stopped being one never passes. benchmarks/damage.py tries many more."""

import re

import pytest
from damaged_tours import cases, passes
from support import EXAMPLE, INPUTS

from cp_knight import Board, InputError, Tour, read_tour, read_tours, write_tour

MISREAD = INPUTS / "misread"
TOUR = Tour(Board(4, 5), EXAMPLE.split())
PAIRS = write_tour(TOUR, "pairs")
GRID = write_tour(TOUR, "grid")


def test_a_text_passes_just_if_it_is_still_a_tour():
    for case in cases(seeds=[0]):
        for states_board in (False, True):
            assert passes(case, states_board) == case.is_a_tour, case.text


@pytest.mark.parametrize(
    ("name", "options", "code", "verdicts", "message"),
    [
        ("first-pair-twice.txt", "--size 5", 1, ["e1 comes at steps 1 and 2"], "without that line"),
        ("printed-twice.txt", "--size 5", 1, ["e1 comes at steps 1 and 26"], ""),
        ("call-above.txt", "--size 8 --may-skip", 0, ["path of 4 moves"], "passing over"),
        ("two-knights.json", "", 2, [], "line 1: the items of this list are no squares"),
        ("blank-line.txt", "--size 5 --as listing", 1, ["invalid"] * 2, "blank line 10 parts"),
        ("blank-line.txt", "--size 5", 0, ["tour of the 5x5 board"], ""),
        ("run-log.txt", "", 0, ["tour of the 8x8 board"], ""),
    ],
)
def test_each_kind_of_text_gets_its_right_result(cli, name, options, code, verdicts, message):
    outcome = cli(f"check {options}", MISREAD / name)
    assert (outcome.code, message in outcome.err) == (code, True)
    for line, verdict in zip(outcome.out.splitlines(), verdicts, strict=True):
        assert verdict in line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"My tour\n4 5\n{PAIRS}", "line 2: '4 5' counts as a step, .* without that line"),
        (f"4 5\n1 1\n{PAIRS}", "line 1: '4 5' counts as a step, .* without the first 2 lines"),
        (f"\n\na1\n{EXAMPLE}", "line 3: 'a1' is written like .* a tour without it"),
    ],
    ids=range(3),
)
def test_a_judge_s_input_that_looks_like_steps_is_named(cli, text, message):
    outcome = cli("check", stdin=text)
    assert outcome.code in (1, 2)
    assert re.search(message, outcome.err)


@pytest.mark.parametrize("size", ["4 5\n", "4 5\n\n", "A 4x5 board\n", "Size: (4, 5)\n"])
def test_a_size_does_not_fill_in_for_a_missing_corner(cli, size):
    tour = cli("--size 4x5 --start d5 --engine warnsdorff --format pairs").out.splitlines()
    rest = "\n".join("({}, {})".format(*pair.split()) for pair in tour[1:])
    assert cli("check", stdin=size + rest).code in (1, 2)
    assert cli("check", stdin=f"{size}(4, 5)\n{rest}").code == 0


@pytest.mark.parametrize("below", ["21", " 7  #  #  #"])
def test_a_further_step_below_a_grid_is_not_passed_over(cli, below):
    assert cli("check", stdin=GRID + below).code in (1, 2)


def test_a_faulty_grid_is_not_read_again_without_its_hole(cli):
    assert cli("check --leaper king", stdin="1 0 2\n7 # 3\n6 5 4").code == 1


@pytest.mark.parametrize(("label", "code"), [("Path: ", 1), ("Start: ", 0)])
def test_a_square_after_the_label_of_a_list_is_its_first_step(cli, label, code):
    assert cli("check", stdin=f"{label}1 1\n{PAIRS}").code == code
    assert cli("check", stdin=label + PAIRS).code == 0


def test_a_refusal_counts_the_lines_of_the_whole_text():
    with pytest.raises(InputError, match=r"^line 4: cannot make sense of 'bb'"):
        read_tours('{"tour":\n["a1"]}\n\n' + EXAMPLE.replace("b5", "bb"))


@pytest.mark.parametrize(
    ("heading", "has_a_note"), [("x y", False), ("y x", True), ("Row,Col", True)]
)
def test_a_heading_that_puts_the_row_first_gets_a_note(cli, heading, has_a_note):
    assert ("--convention row" in cli("check", stdin=f"{heading}\n{PAIRS}").err) == has_a_note


@pytest.mark.parametrize("figure", ["12", "0.5"])
def test_a_size_above_and_a_figure_below_leave_a_grid_all_its_rows(figure):
    ring = "7 2 5\n4 # 8\n1 6 3"
    assert read_tour(f"3 3\n{ring}\n{figure}") == read_tour(ring)
