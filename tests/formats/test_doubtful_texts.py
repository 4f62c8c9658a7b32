"""Texts that invite a wrong verdict or a wrong board. Each in inputs/misread stands for a kind."""

import pytest
from support import INPUTS

from cp_knight import Board, InputError, LimitError, Problem, Tour, read_board, read_tours
from cp_knight.rules import Start

MISREAD = INPUTS / "misread"
SHORTEST = "--may-skip --minimize moves --workers 1"
LINE = "a1 b3 c1 a2 b4 c2 a3 b1 c3 a4 b2 c4"
TOUR = Tour(Board(3, 4), LINE.split())
POINTS = [TOUR.board.coordinates(square) for square in TOUR]
ROWS = ["10  5 12", " 7  2  9", " 4 11  6", " 1  8  3"]
KING = "1 2 3\n6 5 4\n7 8 9"


@pytest.mark.parametrize(
    ("name", "options", "verdicts"),
    [
        ("names-as-numbers", "--size 3x4", ["invalid: a1 to a2"]),
        ("names-as-numbers", "--size 3x4 --leaper 0,1+0,2", ["invalid: a1 comes at steps"] * 2),
        ("two-king-paths", "--size 8 --leaper king --may-skip", ["e8 to g4,", "g6 to e7,"]),
        ("short-numbered", "--size 3x4 --may-skip", ["invalid", "5 moves", "5 moves", "9 moves"]),
        ("numbered-list", "--leaper wazir", ["tour of the 4x2 board"] * 4),
        ("two-a-line", "--size 5 --may-skip", ["a1 to c5,", "a1 to e3,", "a2 to d5,", "b1 to e4,"]),
        ("log-phantom", "--leaper king", ["tour of the 3x3 board"]),
        ("blank-above", "--leaper king", ["tour of the 3x3 board with 2 holes"]),
        ("time-before-rows", "", ["tour of the 5x5 board"]),
    ],
)
def test_each_tour_gets_its_verdict(cli, name, options, verdicts):
    lines = cli(f"check {options}", MISREAD / f"{name}.txt").out.splitlines()
    for line, verdict in zip(lines, verdicts, strict=True):
        assert verdict in line
        assert line.startswith("invalid") == verdict.startswith("invalid")


@pytest.mark.parametrize(
    ("name", "line", "code", "words"),
    [
        ("size-line-count", "count", 0, "1728\n"),
        ("size-line", f"--legend start=K --end e3 {SHORTEST}", 0, "moves: 1,"),
        ("axes", f"--legend start=K,end=H,hole=* {SHORTEST}", 0, "moves: 2,"),
        ("framed", "--leaper king", 0, "3x3 board with 0 holes and 4 clues"),
        ("walls-only", "--leaper king", 0, "reading XX as a square"),
        ("triples", "--leaper wazir", 2, "no drawing"),
        ("with-answer", "--leaper king", 2, "line 6: a second drawing"),
    ],
)
def test_each_drawing_is_its_board_or_refused(cli, name, line, code, words):
    outcome = cli(line, "--board", MISREAD / f"{name}.txt")
    assert (outcome.code, words in outcome.out + outcome.err) == (code, True)
    assert outcome.err.count("note: ") == (code == 0)
    assert code == 0 or "--legend" not in outcome.err


@pytest.mark.parametrize("prefix", ["b", "node", "node_", "job"])
def test_names_and_words_are_not_numbered_squares(cli, prefix):
    numbers = [10, 5, 12, 7, 2, 9, 4, 11, 6, 1, 8, 3]
    assert cli("check --size 3x4", stdin=" ".join(f"{prefix}{n}" for n in numbers)).code in (1, 2)


@pytest.mark.parametrize("form", ["r{0}c{1}", "m{2}: ({0},{1})", "Step{2}: ({0},{1})"])
def test_letters_may_still_introduce_pairs(form):
    written = " ".join(form.format(*point, step) for step, point in enumerate(POINTS, 1))
    assert list(read_tours(written)) == [TOUR]


@pytest.mark.parametrize(
    ("line", "numbers"),
    [("Building part {}", "123456"), ("Linking unit_{}", "312465"), ("took {}ms", "312465")],
)
def test_a_log_is_no_tour(cli, line, numbers):
    log = "\n".join(map(line.format, numbers))
    [verdict] = cli("check --leaper king", stdin=f"{log}\nDone\n{KING}").out.splitlines()
    assert "3x3" in verdict


@pytest.mark.parametrize(
    "margin",
    [
        "09:41:0{} DEBUG ",
        "[12:00:0{}.125] ",
        "2026-01-05T09:41:0{}Z solver ",
        "Jan  5 09:41:0{} host app[312]: ",
        "[  0.12{}4] ",
        "[3] ",
        "w1: ",
    ],
)
def test_a_margin_may_have_digits(margin):
    written = "\n".join(margin.format(number) + row for number, row in enumerate(ROWS))
    assert list(read_tours(written)) == [TOUR]


@pytest.mark.parametrize("cell", ["__", ".", "0", "-1"])
@pytest.mark.parametrize("gap", ["\n\n", "\nSolved:\n", "\n--------\n"])
def test_an_empty_board_is_no_part_of_a_grid(cli, cell, gap):
    empty = "\n".join([f"{cell} {cell} {cell}"] * 3)
    outcome = cli("check --leaper king --may-skip", stdin=empty + gap + KING)
    assert outcome.out.startswith("valid: an open tour of the 3x3 board for a king")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{LINE}\na1 c3 b2\n{LINE}", 2),
        (f"a1 b3\n{LINE}\n{LINE}", 1),
        (f"{LINE}\n\na1 c3\n\n{LINE}".replace(" ", "\n"), 14),
        (f"{POINTS}\n[(0, 0), (2, 2)]\n{POINTS}", 2),
        ("Path 1: 10, 5, 12\nPath 2: 10, 5, 12, 7, 2, 9, 4, 11, 6, 1, 8, 3", 1),
    ],
    ids=range(5),
)
def test_a_line_like_those_beside_it_is_not_passed_over(text, line):
    with pytest.raises(InputError, match=f"line {line}: .*; mend or remove it"):
        read_tours(text)


@pytest.mark.parametrize("above", ["a1 c4", "3 4 1 1"])
def test_a_judge_s_question_is_passed_over(above, caplog):
    pairs = " ".join(f"{x} {y}" for x, y in POINTS)
    assert list(read_tours(f"{above}\n\n{LINE if 'a' in above else pairs}")) == [TOUR]
    assert "passing over" in caplog.text


def test_brackets_may_be_20_deep():
    assert list(read_tours("[" * 20 + LINE + "]" * 20)) == [TOUR]
    for reader in (read_tours, read_board):
        with pytest.raises(LimitError, match="20 levels"):
            reader("[" * 21 + "1, 2" + "]" * 21)


BOARD = Problem(Board(4, 3, ["b2"]), rules=[Start("a1")])
RUN_TOGETHER = "....\n.#..\n1..."
SPACED = ". . . .\n. # . .\n1 . . ."


@pytest.mark.parametrize(
    "drawn",
    [
        f"3\n{RUN_TOGETHER}",
        f"4 3\n{RUN_TOGETHER}\n0 0",
        f"1\n3 4\n1 1\n{SPACED}",
        f"3 4 2\n{SPACED.replace(' ', ',')}",
        f"My board\n{SPACED}",
        f"----\n{RUN_TOGETHER}\n----",
        RUN_TOGETHER.replace("\n", "\n~~~~\n"),
        "3 ....\n2 .#..\n1 1...\n  1234",
        "3|....|3\n2|.#..|2\n1|1...|1",
        "3 | . . . .\n2 | . # . .\n1 | 1 . . .\n  +--------\n    1 2 3 4",
        "    a b c d\n1 | 1 . . .\n2 | . # . .\n3 | . . . .",
        SPACED.replace(".", "0"),
        SPACED.replace("1", "S"),
    ],
)
def test_a_frame_is_no_part_of_the_board_and_one_note_says_so(drawn, caplog):
    assert read_board(drawn) == BOARD
    [note] = caplog.messages
    assert note.startswith("the drawing is a 4x3 board with 1 hole and 1 clue")


@pytest.mark.parametrize("drawn", [SPACED, RUN_TOGETHER])
@pytest.mark.parametrize(
    "above", ["", "\n", "# a puzzle\n", "# --leaper 0,3+2,2\n", "# 1 clue\n", "// --at 1=a1\n"]
)
def test_a_native_drawing_gets_no_note(above, drawn, caplog):
    assert read_board(f"{above}{drawn}\n") == read_board(drawn, "free=.") == BOARD
    assert not caplog.messages


@pytest.mark.parametrize(
    ("drawn", "words"),
    [
        (f"7\n{RUN_TOGETHER}", "line 1: '7' is neither"),
        (f"{SPACED}\n2 2", "line 4: '2 2' is neither"),
        ("2\n..\n..\n3\n...\n...\n...", "line 1: '2' is neither"),
        (f"{SPACED}\n\n{SPACED}", "line 5: a second drawing"),
        (f"{SPACED}\n\n{SPACED}\n\n{SPACED}", "line 5: a second drawing"),
        ("  a b c\n1 . % .\n2 . . .\n3 . & .\n4 . . .", "'%' in row 1, column 2"),
        (f". . .\n. . .\n. . .\n-----\n{KING}", "line 5: a second drawing"),
        ("1 1 2\n2 3 5\n4 6 8", "no drawing"),
    ],
)
def test_what_fits_neither_the_rows_nor_a_frame_is_refused(drawn, words):
    with pytest.raises(InputError, match=words):
        read_board(drawn)


def test_rows_of_holes_that_stand_apart_are_no_answer():
    drawn = ". . . .\n. . . .\n\n# # # #\n# # # #\n\n. . . .\n. . . ."
    assert len(read_board(drawn).board) == 16
    assert len(read_board(". . .     # # #\n. . .     # # #").board) == 6


@pytest.mark.parametrize("words", ["Start at a1", "Start at a1:", "Case 2: start at a1"])
def test_a_first_square_in_words_is_a_step(words):
    assert list(read_tours(f"{words}\n{LINE[3:]}", Board(3, 4))) == [TOUR]


def test_a_short_row_or_a_rank_of_dashes_is_still_a_rank():
    assert read_board("1\n0 0 0\n0 0 0").board == Board(3, 3, ["b3", "c3"])
    assert read_board("  5\n. . .\n. . .").board == Board(3, 3, ["a3", "c3"])
    assert read_board("---\n.-.\n...").board == Board(3, 3, ["a3", "b3", "c3", "b2"])
