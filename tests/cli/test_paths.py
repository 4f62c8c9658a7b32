"""`check --may-skip` on paths that leave squares out."""

import json
import random

import pytest

from cp_knight import Board, Tour, write_tour
from cp_knight.formats.reading.candidates import Known
from cp_knight.formats.reading.tours import readings_in

FORMATS = ["line", "listing", "grid", "pairs", "json"]
BOARDS = [Board(3, 4), Board(8), Board(2, 7), Board(5, holes=["c3"]), Board(3, leaper="king")]


def random_path(board, chance):
    moves = [*board.edges(), *((b, a) for a, b in board.edges())]
    path = [chance.choice(list(board.squares))]
    for _ in range(chance.choice([0, 1, 2, 5, 20])):
        onward = [b for a, b in moves if a == path[-1] and b not in path]
        if onward:
            path.append(chance.choice(onward))
    return path


def paths_read(text, board, states_board=True):
    known = Known(board if states_board else None, legend="free=.", piece=board, may_skip=True)
    return [list(reading.tour()) for reading in readings_in(text, known)]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("board", BOARDS, ids=str)
def test_random_paths_are_read_back(board, form):
    chance = random.Random(1)
    between = "" if form == "line" else "\n"
    for count in (1, 1, 1, 1, 8, 8):
        paths = [random_path(board, chance) for _ in range(count)]
        text = between.join(write_tour(Tour(board, path), form) for path in paths)
        assert paths_read(text, board) == paths
        assert paths_read(text, board, states_board=False) == paths


@pytest.mark.parametrize("board", BOARDS, ids=str)
def test_a_wrapped_path_is_one_path_even_with_a_square_missing(board):
    chance = random.Random(2)
    for _ in range(30):
        path = random_path(board, chance)
        if len(path) > 2 and chance.random() < 0.5:
            del path[chance.randrange(len(path))]
        width = chance.randint(1, 5)
        lines = [" ".join(path[begin : begin + width]) for begin in range(0, len(path), width)]
        assert paths_read("\n".join(lines), board) == [path]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("rules", ["--size 3", "--size 3x4 --closed", "--size 3x4 --start a1"])
def test_check_judges_each_path_that_list_writes(cli, rules, form):
    options = f"--may-skip {rules}"
    listing = f"list {options} --engine warnsdorff --limit 40 --format"
    verdicts = cli(f"check {options}", stdin=cli(listing, form).out)
    ends = []
    for path in json.loads(cli(listing, "json").out)["tours"]:
        ends.append(f"from {path[0]}" if "--closed" in rules else f"{path[0]} to {path[-1]}")
    assert verdicts.code == 0
    assert [line.split(", ")[1] for line in verdicts.out.splitlines()] == ends


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("a1 b3 c1 a2\na1 c2 b4\n", ["a1 to a2", "a1 to b4"]),
        ("a1 b3 c1 a2\n\na1 c2 b4\n", ["a1 to a2", "a1 to b4"]),
        ("Path 1\na1 b3\nPath 2\nc2 b4\n", ["a1 to b3", "c2 to b4"]),
        ("a1 b3 c1\n\na1 a2\n", ["a1 to c1", "a1 to a2, from step 1 to 2, is no"]),
        ("a1 b3 c1\na2 b4\n", ["a1 to b4"]),
        ("a1\n\nb3\n\nc1\n\na2\n\nb4\n\nc2\n", ["a1 to c2"]),
        ("a1 b3 c1\nb4 c2\n", ["c1 to b4, from step 3 to 4, is no"]),
        ("a1 b3 c1\na2 b4 c2 a1 b3\n", ["a1 comes at steps 1 and 7"]),
        ("b3 c1 a2\nb4 c2 b4\n", ["b4 comes at steps 4 and 6"]),
        ("a1 b3 c1\na2 c1\n", ["c1 comes at steps 3 and 5"]),
        ("3 4\n\na1 b3 c1 a2 b4 c2\n", ["a1 to c2"]),
        ("a1\na2\na3\n", ["a1 to a2, from step 1 to 2, is no"]),
        ("a1-b3\nb3-c1\nc1-a2\n", ["a1 to a2"]),
        ("a1-b3\nb3-c1\na2-b4\nb4-c2\n", ["the moves form 2 paths"]),
        (". . .\n. . .\n. . .\n1 2 .\n", ["a1 to b1, from step 1 to 2, is no"]),
    ],
)
def test_the_layout_parts_paths_but_hides_no_slip(cli, text, verdicts):
    lines = cli("check --may-skip --size 3x4", stdin=text).out.splitlines()
    assert len(lines) == len(verdicts)
    for line, verdict in zip(lines, verdicts, strict=True):
        assert verdict in line


def test_good_lines_that_make_a_bad_path_get_a_note(cli):
    assert "put blank lines between" in cli("check --may-skip", stdin="a1 b3 c1\nb4 c2").err
    assert not cli("check --may-skip", stdin="a1 b3 c1\na2 b4").err


def test_a_sparse_grid_is_a_path_unless_its_steps_have_a_gap(cli):
    grid = ". . . .\n. 2 . .\n. . . .\n1 . . .\n"
    assert "1 move on the 4x4 board, a1 to b3" in cli("check --may-skip", stdin=grid).out
    assert "a board or a puzzle" in cli("check", stdin=grid).err
    assert "a board or a puzzle" in cli("check --may-skip", stdin=grid.replace("2", "8")).err
