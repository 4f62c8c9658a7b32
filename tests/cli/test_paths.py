"""`check --may-skip` on paths that leave squares out."""

import json
import random

import pytest

from cp_knight import Board, InputError, Tour, write_tour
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
    for count in (1, 1, 8):
        paths = [random_path(board, chance) for _ in range(count)]
        text = between.join(write_tour(Tour(board, path), form) for path in paths)
        assert paths_read(text, board) == paths
        assert paths_read(text, board, states_board=False) == paths


@pytest.mark.parametrize("board", BOARDS, ids=str)
def test_a_wrapped_path_with_a_square_missing_is_one_path_or_refused(board):
    chance = random.Random(2)
    for _ in range(30):
        path = random_path(board, chance)
        has_a_slip = len(path) > 2 and chance.random() < 0.5
        if has_a_slip:
            del path[chance.randrange(len(path))]
        width = chance.randint(1, 5)
        lines = [" ".join(path[begin : begin + width]) for begin in range(0, len(path), width)]
        try:
            assert paths_read("\n".join(lines), board) == [path]
        except InputError:
            assert has_a_slip
            assert len(lines) == 2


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
        ("a1 b3\nc1 a2\nb4 c2\nb1 c3\n", ["c2 to b1, from step 6 to 7, is no"]),
        ("b3 c1 a2\nb4 c2 b4\n", ["b4 comes at steps 4 and 6"]),
        ("3 4\n\na1 b3 c1 a2 b4 c2\n", ["a1 to c2"]),
        ("a1\nb3\nb4\n", ["b3 to b4, from step 2 to 3, is no"]),
        ("1 1\n1 2\n1 3\n", ["a1 to a2, from step 1 to 2, is no"]),
        ("[a1, b3], [c2, b4, a2]", ["a1 to b3", "c2 to a2"]),
        (
            "a1-b3-c1, a1-c2-b4\nb1-c3-a4, a2-b4-c2",
            ["a1 to c1", "a1 to b4", "b1 to a4", "a2 to c2"],
        ),
        ("a1 b3 | c2 b4 a2\nb1 c3 c4", ["a1 to b3", "c2 to a2", "c3 to c4, from step 2"]),
        ("1. (1,1) (2,3) (3,1)\n2. (1,1) (1,2) (2,4)", ["a1 to c1", "a1 to a2, from step 1"]),
        ("(0,0) (1,2) (2,0)\n(2,1) (1,3)\n(1,1) (2,3)", ["a1 to c1", "c2 to b4", "b2 to c4"]),
        ("0 7 2;\n2 3 8 9;", ["a4 to c4", "c4 to a1"]),
        ("(1,2) -> (3,4) -> (2,1);", ["a2 to c4, from step 1 to 2, is no"]),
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


@pytest.mark.parametrize(
    "text", ["a1 b3 c1\nb4 c2", "a1 b3 c1\na2 b4 c2 a1 b3", "a1 b3 c1\na2 c1", "a1\na2\na3"]
)
def test_good_lines_that_make_a_bad_path_are_refused_with_the_cure(cli, text):
    outcome = cli("check --may-skip", stdin=text)
    assert (outcome.code, outcome.err.startswith("cp-knight: line 2: ")) == (2, True)
    assert "--as" in outcome.err
    assert cli("check --may-skip --as line", stdin=text).code == 0


def test_one_slip_does_not_pass_for_two_items_of_a_list(cli):
    assert cli("check --may-skip", stdin="[a1, b3, c1]\n[b4, c2, a3]").code == 2


@pytest.mark.parametrize(
    ("leaper", "text"),
    [
        ("wazir", "3 | 4 | 5\n2 | 1 | 6\n. | . | 8\n10 | 9 | 7"),
        ("king", "0 4\n0 0\n0 1\n0 2\n0 3\n1 0\n1 4\n2 4\n1 3\n1 2\n1 1\n2 0\n2 1\n3 0"),
    ],
)
def test_a_bad_path_is_not_cut_into_good_pieces(cli, leaper, text):
    [verdict] = cli("check --may-skip --leaper", leaper, stdin=text).out.splitlines()
    assert verdict.startswith("invalid")


def test_a_size_and_a_time_are_no_squares_of_a_path(cli):
    points = [[0, 0], [1, 2], [2, 0], [0, 1], [1, 3], [2, 1], [0, 2], [1, 0], [2, 2], [0, 3]]
    text = json.dumps({"size": [3, 4], "path": [*points, [1, 1], [2, 3]], "seconds": 0.25})
    assert cli("check --may-skip", stdin=text).code == 0


def test_a_sparse_grid_is_a_path_unless_its_steps_have_a_gap(cli):
    grid = ". . . .\n. 2 . .\n. . . .\n1 . . .\n"
    assert "1 move on the 4x4 board, a1 to b3" in cli("check --may-skip", stdin=grid).out
    assert "a board or a puzzle" in cli("check", stdin=grid).err
    assert "a board or a puzzle" in cli("check --may-skip", stdin=grid.replace("2", "8")).err
