import contextlib
import json

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from support import EXAMPLE, INPUTS, odd_boards

from cp_knight import (
    Board,
    InputError,
    InvalidTourError,
    KnightError,
    LimitError,
    Problem,
    Tour,
    check,
    count,
    read_board,
    read_tour,
    read_tours,
    solve,
    write_tour,
)
from cp_knight.formats import text, write
from cp_knight.formats.model_file import parse_toml
from cp_knight.formats.settings import apply
from cp_knight.rules import At, End, Start
from cp_knight.values.words import nearest

SQUARES = EXAMPLE.split()
TOUR = Tour(Board(4, 5), SQUARES)
ROWS = [[9, 4, 19, 14], [18, 13, 8, 3], [5, 10, 15, 20], [12, 17, 2, 7], [1, 6, 11, 16]]
POINTS = [TOUR.board.coordinates(square) for square in SQUARES]
SAVED_AS = {
    "as it is": lambda text: text.encode(),
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "a spreadsheet": lambda text: (
        text.replace("\n", "\r\n").encode("cp1252") if text.isascii() else text.encode("utf-8-sig")
    ),
    "UTF-32": lambda text: text.encode("utf-32"),
    "old Mac, with blank rows": lambda text: ("\n" + text.replace("\n", "\n\n")).replace(
        "\n", "\r"
    ),
}


def sample(name, saved_as="as it is"):
    data = (INPUTS / name).read_bytes()
    return data if saved_as == "as it is" else SAVED_AS[saved_as](text.decode(data))


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_the_sample_tours(saved_as):
    for path in INPUTS.glob("tour-*"):
        tour = read_tour(sample(path.name, saved_as))
        if "closed" in path.name:
            assert (tour.board, tour.closed, check(tour).valid) == (Board(5, 6), True, True)
        else:
            assert tour == TOUR, path.name


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("bad-repeat.txt", "b4 comes at steps 13 and 20, and d3 is never visited"),
        ("bad-grid-repeat.txt", "step 8 appears twice, on a4 and c4, and step 18 never"),
        ("bad-short.txt", "d3 is never visited"),
        ("bad-straight-jump.txt", "d1 to a1, from step 1 to 2, is no knight's move"),
    ],
)
def test_the_sample_faults(cli, name, fault, saved_as):
    outcome = cli("check", stdin=sample(name, saved_as))
    assert outcome.code == 1
    assert outcome.out.startswith(f"invalid: {fault}")


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_the_sample_boards(saved_as):
    [problem] = {read_board(sample(path.name, saved_as)) for path in INPUTS.glob("board-*")}
    assert (len(problem.board), problem.rules, count(problem)) == (26, (Start("a4"),), 1)
    [puzzle] = {read_board(sample(path.name, saved_as)) for path in INPUTS.glob("puzzle-*")}
    puzzle = Problem(puzzle.board, True, puzzle.rules)
    assert (count(puzzle), solve(puzzle).tour[:4]) == (1, ["c4", "e5", "c6", "a5"])


def grid(between, before="", after="", rows=ROWS):
    return "\n".join(before + between.join(map(str, row)) + after for row in rows)


@pytest.mark.parametrize(
    "written",
    [
        "".join(SQUARES),
        EXAMPLE.upper(),
        " \u2192 ".join(SQUARES),
        "\u2013".join(SQUARES),
        " to ".join(SQUARES),
        "Tour: " + ";".join(SQUARES) + ".",
        "Knight's tour, 4x5\nStart: a1\n\n" + EXAMPLE + "\nFound in 3 ms",
        "4x5\n" + EXAMPLE,
        "# a comment\n" + EXAMPLE.replace("a5 ", "a5\n# half way\n"),
        str(SQUARES),
        "\u2658" + " \u2658".join(SQUARES),
        "step,square\n" + "\n".join(f'{k},"{square}"' for k, square in enumerate(SQUARES, 1)),
        "\n".join(f"Step {k}: {square}" for k, square in enumerate(SQUARES, 1)),
        " ".join(f"{a}-{b}" for a, b in TOUR.moves()),
        json.dumps({"tour": SQUARES}),
        grid(" "),
        grid("\t"),
        grid(", ", after=","),
        grid('","', '"', '"'),
        grid(".0,", after=".0"),
        grid(" | ", "| ", " |"),
        grid("][", "[", "]"),
        grid("\u00a0"),
        grid(" ", rows=[[f"{number:.18e}" for number in row] for row in ROWS]),
        "```text\n" + grid(" ") + "\n```",
        "Exported 2026-01-05 10:30\n// saved 1 2 3\n" + grid(","),
        "sep=;\nMy tour;;;\n;;;\n" + grid(";", ";"),
        "5 4\n" + grid(" "),
        "a b c d\n" + grid(" "),
        "| | a | b | c | d |\n|---|---|---|---|---|\n"
        + "\n".join(
            f"| {5 - k} | " + " | ".join(map(str, row)) + " |" for k, row in enumerate(ROWS)
        ),
        "   a  b  c  d\n"
        + "\n".join(
            f"{k} " + " ".join(f"{n:2}" for n in row) for k, row in enumerate(ROWS[::-1], 1)
        ),
        ",0,1,2,3\n" + grid(",", rows=[[k, *row] for k, row in enumerate(ROWS)]),
        "\n".join(" ".join(f"{n:02}" for n in row) for row in ROWS),
        "board = " + json.dumps(ROWS, indent=2),
        str(ROWS).replace("[", "{").replace("]", "}") + ";",
        "array([" + grid(" ", "[", "]") + "], dtype=int32)",
        str(POINTS),
        json.dumps(POINTS),
        " -> ".join(f"({x + 1}, {y + 1})" for x, y in POINTS),
        " ".join(f"{x},{y}" for x, y in POINTS),
        "x,y\n" + grid(",", rows=POINTS),
        "\n".join(f"{k}. {x} {y}" for k, (x, y) in enumerate(POINTS, 1)),
        "20\n" + grid(" ", rows=POINTS),
    ],
)
def test_other_ways_to_write_the_same_tour(written):
    assert read_tour(written) == TOUR


def test_a_long_run_of_marks_is_passed_over():
    assert read_tour(f"{EXAMPLE}\n\n7 9 {'.' * 100_000}") == TOUR


def test_a_very_long_row_does_not_make_a_grid():
    assert read_tour(str(POINTS).replace("(3, 2)", "(3" + "," * 20_000 + "2)")) == TOUR
    with pytest.raises(InputError, match="puzzle"):
        read_tour("1 . .\n. . #\n. . ." + " #" * 20_000)


def test_a_long_text_of_scraps_is_refused():
    with pytest.raises(InputError):
        read_tour("size = 5\nstart = c3\n\n[expect]\n7 7\n" * 200)


def test_a_terminal_s_colours_and_a_ctrl_z_are_dropped():
    assert read_tour(f"\x1b[1;32m{EXAMPLE}\x1b[0m\r\n\x1a".encode()) == TOUR


def test_n_is_a_knight_only_if_every_item_has_one():
    assert read_tour("Na1 Nb3")[:] == ["a1", "b3"]
    assert read_tour("Na1 nb3")[:] == read_tour("NA1 NB3")[:] == ["na1", "nb3"]
    assert read_tour("N1 O3")[:] == ["n1", "o3"]


def test_a_grid_brings_its_holes():
    ring = Tour(Board(3, holes=["b2"]), ["a1", "b3", "c1", "a2", "c3", "b1", "a3", "c2"])
    for hole in "#-x ":
        assert read_tour(f"7 2 5\n4 {hole} 8\n1 6 3") == ring
    assert read_tour("7,2,5\n4,,8\n1,6,3") == read_tour("[[7,2,5],[4,null,8],[1,6,3]]") == ring
    assert read_tour("7 2 5\n4 @ 8\n1 6 3", legend="hole=@") == ring
    assert read_tour("7 2 5\n4 0 8\n1 6 3", ring.board) == ring
    assert "never visited" in check(read_tour("0 2 0\n4 0 0\n1 0 3")).fault


@pytest.mark.parametrize("hole", ["", " "])
def test_a_guess_at_where_blank_holes_are_never_makes_a_tour_invalid(hole):
    written = f"12 9 14 5 2 7\n15 {hole} 11 8 {hole} 4\n10 13 16 3 6 1"
    for board in (None, Board(6, 3, ["b2", "e2"])):
        with pytest.raises(InputError, match="do not line up; write # for each hole"):
            read_tour(written, board)


def test_blank_holes_leave_a_verdict_where_the_guess_does_not_matter():
    assert check(
        read_tour(grid(" ", rows=[[9, 4, 19, 14], [18, 13, 8, 3], [5, 10, 15], *ROWS[3:]]))
    )
    aligned = "12  9 14  5  2  7\n15    11  8     4\n10 13 16  3  1  6"
    assert "no knight's move" in check(read_tour(aligned)).fault
    swapped = grid(" ").replace("11 16", "16 11")
    assert "no knight's move" in check(read_tour("0 0 0\n0 0 0\n\n" + swapped)).fault
    with pytest.raises(InvalidTourError, match="step 13 never appears"):
        read_tour(grid(" ").replace(" 13", ""))


@pytest.mark.parametrize(
    ("written", "error", "words"),
    [
        ("", InputError, "no squares"),
        ("just some words", InputError, "no squares"),
        ("a1 c2 dd b5 a3", InputError, "line 1: cannot make sense of 'dd'"),
        ("a1\nc2\noops\nd4", InputError, "line 3"),
        ("a1 c2 d4 " + "null" * 50_000, InputError, "cannot make sense"),
        ("tour: a" + "9" * 200_000, LimitError, "past the limit"),
        (str(ROWS).replace("9", "Infinity", 1), InputError, "'infinity' in row 1, column 1"),
        ("a0 b2", InputError, "not a square"),
        (grid(" ").replace("10", "1O"), InputError, "'1o' in row 3, column 2"),
        ("#DIV/0!;4;19;14\n18;13;8;3", InputError, "line 1: cannot make sense of 'DIV'"),
        (grid(" ").replace("20", "21"), InvalidTourError, "step 20 never appears"),
        ('{"tour": null}', InputError, "no .tour."),
        ('{"version": 2, "tour": ["a1"]}', InputError, "newer"),
        ('{"tour": ["a1"], "board": {"wide": 1}}', InputError, "not a board"),
        ('{"tour":' * 10_000, LimitError, "nested"),
        ("zz99999999 a1", LimitError, "limit"),
        ("1 " * 10_000 + "\n1" * 10_000, InputError, "no tour"),
        (b"PK\x03\x04\x14\x00", InputError, "not text"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_cannot_be_read_is_named(written, error, words):
    with pytest.raises(error, match=words):
        read_tour(written)


@pytest.mark.parametrize(
    ("form", "word", "usual"), [("grid", "column", "row"), ("pairs", "row", "column")]
)
def test_the_other_orientation_is_taken_with_a_note_unless_ruled_out(form, word, usual, caplog):
    assert check(read_tour(write_tour(TOUR, form), Board(5, 4)))
    assert f"--convention {word}" in caplog.text
    with pytest.raises(InvalidTourError, match="5x4"):
        read_tour(write_tour(TOUR, form), Board(5, 4), convention=usual)


def test_a_long_tour_is_read_as_a_short_one_is():
    tour = solve(Problem(Board(104, 100)), engine="warnsdorff").tour
    assert check(read_tour(write_tour(tour, "pairs"), Board(100, 104)))
    shortened = Tour(Board(104, 100, [tour[-1]]), tour[:-1])
    assert read_tour(write_tour(shortened, "grid").replace("#", "0"), shortened.board) == shortened
    assert read_tour("104 100\n" + write_tour(tour, "grid")) == tour
    swapped = Tour(tour.board, [*tour[:-2], tour[-1], tour[-2]])
    assert read_tour(write_tour(swapped, "pairs")) == swapped


def test_a_short_path_of_pairs_may_leave_its_board():
    with pytest.raises(InvalidTourError, match="step 3, i9, is off the 5x5"):
        read_tour("1 1\n2 3\n9 9", Board(5))


def test_input_past_the_limit():
    with pytest.raises(LimitError, match="256 MB"):
        read_tour(bytes(256_000_001))


RING = Problem(Board(4, 3, ["b2", "d1"]), rules=[Start("a3")])


@pytest.mark.parametrize(
    ("drawn", "legend"),
    [
        ("1...\n.#..\n...#", None),
        ("sxxx\nx.xx\nxxx.", None),
        ("Sxxx\nx xx\nxxx", None),
        ("1000\n0 00\n000", None),
        ("1 0 0 0\n0 . 0 0\n0 0 0 .", None),
        (" 1  0  0  0\n 0 -1  0  0\n 0  0  0 -1", None),
        ("01 __ __ __\n__ ## __ __\n__ __ __ ##", None),
        (" 1 . . .\n . # . .\n . . . #", None),
        ("1;;;\n;#;;\n;;;#", None),
        ("1,.,.,.\r\n.,#,.,.\r\n.,.,.,#\r\n,,,\r\n", None),
        ("My board\n3 1 . . .\n2 . # . .\n1 . . . #\n  a b c d", None),
        ("+---+---+---+---+\n| 1 |   |   |   |\n|   | # |   |   |\n|   |   |   | # |", None),
        ("[[1,0,0,0],[0,-1,0,0],[0,0,0,-1]]", None),
        ("K...\n.x..\n...x", "hole=x,start=K"),
        ("s111\n1011\n1110", "free=1,hole=0"),
    ],
)
def test_ways_to_draw_the_same_board(drawn, legend):
    assert read_board(drawn, legend) == RING


def test_clues_and_ends_become_rules():
    assert read_board(" . . .\n .1011\n . . .\n . . .").rules == (At(10, "b3"), At(11, "c3"))
    assert read_board("s..\n..e", "end=e").rules == (Start("a2"), End("c1"))
    for gap in ",\t":
        assert read_board("1,,,\n,,,\n,3,,12".replace(",", gap)).board == Board(4, 3)


@pytest.mark.parametrize(
    ("drawn", "words"),
    [
        ("1 -1 3\n-1 2 -1", "--legend free=-1 or --legend hole=-1"),
        ("111\n101", "--legend free=1,hole=0"),
        ("0 x 0\n0 0 0", "--legend free=x"),
        (EXAMPLE[:8], "'a' in row 1, column 1 is no step number$"),
        (". @ .", "'@' in row 1, column 2"),
        (",,#DIV/0!\n1,,\n,,5", "cannot make sense"),
        ("..20..\n......", "20 in row 1 may be one step or two"),
        ("..17..\n......", "one step or two"),
        (". . . .\n. 10 .\n. . . .", "row 2 has 3 cells"),
    ],
)
def test_a_doubtful_drawing_is_refused_with_the_way_out(drawn, words):
    with pytest.raises(InputError, match=words):
        read_board(drawn)


def test_a_drawing_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="past the limit"):
        read_board("." * 6000 + "\n." * 6000)


def test_an_assumption_is_never_silent(caplog):
    read_board("x.x\nxxx")
    read_board(sample("puzzle-minus-one.txt"))
    read_tour(sample("tour-cyrillic.txt"))
    assert [record.levelname for record in caplog.records] == ["WARNING"] * 3


@st.composite
def any_tours(draw):
    """Real tours on wide boards, and any order of the squares of odd ones."""
    if draw(st.booleans()):
        return solve(Problem(Board(draw(st.integers(7, 30)), 5)), engine="warnsdorff").tour
    board = draw(odd_boards(longest_side=6, most_squares=36))
    return Tour(board, draw(st.permutations(board.squares)))


CONVENTIONS = st.tuples(
    *map(st.sampled_from, (["", "row", "column"], ["", "0", "1"], ["", "top", "bottom"]))
)


@settings(max_examples=100)
@given(any_tours(), st.sampled_from(["listing", "line", "grid", "pairs", "json"]), CONVENTIONS)
def test_writing_then_reading_returns_the_tour(tour, form, words):
    # On a small wrapped board, shuffled numbers may well be a tour by another reading.
    assume(not tour.board.wrap or form in ("listing", "line", "json") or check(tour))
    written = write_tour(tour, form, convention=",".join(words))
    assert read_tour(written, tour.board, convention=",".join(words)) == tour
    if form == "json" or (check(tour) and tour.board == Board(tour.board.width, tour.board.height)):
        assert read_tour(written, convention=",".join(words)) == tour


def test_writing_in_pieces_changes_nothing(monkeypatch):
    whole = [write_tour(TOUR, form) for form in write.WRITERS]
    monkeypatch.setattr(write, "PIECE", 5)
    assert [write_tour(TOUR, form) for form in write.WRITERS] == whole


def test_the_conventions():
    assert write_tour(TOUR, "grid").startswith(" 9  4 19 14\n18 13  8  3\n")
    assert write_tour(TOUR, "pairs").startswith("1 1\n3 2\n")
    assert write_tour(TOUR, "pairs", convention="row,0,top").startswith("4 0\n3 2\n")
    assert write_tour(TOUR, "grid", convention="column,0,bottom").startswith(" 0 11  4 17  8\n")


def test_json_of_version_1_reads_back_whole():
    tour = read_tour((INPUTS / "saved-version-1.json").read_bytes())
    assert (tour.board, tour.closed) == (Board(3, 3, ["b2"]), True)
    assert check(tour)


PIECES = [
    "a1",
    "B3",
    "N",
    "1",
    "0",
    "17",
    "-1",
    " ",
    "\n",
    "\t",
    '{"tour":',
    "size=",
    "board=",
    "at=",
]
PIECES += [*'#.,;|[](){}"-+=:xs\u0430\u0663\u00b2\ufeff']


@settings(max_examples=80)
@given(st.binary() | st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
@example("A1A1:0")
def test_anything_is_refused_in_our_own_words_or_survives_being_written_again(data):
    with contextlib.suppress(KnightError):
        apply(parse_toml(data, INPUTS), Problem())
    with contextlib.suppress(KnightError):
        read_board(data)
    try:
        tour = read_tour(data)
    except KnightError:
        return
    again = read_tour(write_tour(tour, "json"))
    # Names that repeat have other readings, as a closed tour or as whole moves.
    assert again[:] == tour[:] if len(set(tour)) == len(tour) else set(again) == set(tour)


@pytest.mark.parametrize("wrong", [5, ["a1"], 2.5, Problem()])
def test_a_wrong_type_is_named(wrong):
    for reader in (read_tour, read_tours, read_board):
        for data in (wrong, None):
            with pytest.raises(InputError, match="str or bytes"):
                reader(data)
        with pytest.raises(InputError, match="a legend is a string"):
            reader(EXAMPLE, legend=wrong)
    with pytest.raises(InputError, match="is a Board"):
        read_tour(EXAMPLE, wrong)
    with pytest.raises(InputError, match="a convention is a string"):
        read_tour(EXAMPLE, convention=wrong)


@pytest.mark.parametrize("form", ["line", "listing", "grid", "pairs"])
@pytest.mark.parametrize("steps", [1, 2, 4, 7])
def test_the_beginning_of_a_tour_reads_on_its_board(form, steps):
    beginning = Tour(TOUR.board, SQUARES[:steps])
    assert read_tour(write_tour(beginning, form), TOUR.board) == beginning


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_the_pasted_samples(saved_as, caplog):
    sizes = {"flag": "6x6", "flat": "6x6", "square": "6x6", "ruled": "6x5", "move": "6x5"}
    for path in sorted((INPUTS / "pasted").iterdir()):
        kind, data = path.name.split("-")[0], sample(path, saved_as)
        if kind == "word":
            with pytest.raises(InputError, match=r"'end' in row 1, column 3 is no step number$"):
                read_tour(data)
        elif kind == "clues":
            with pytest.raises(InputError, match="may be clues or labels"):
                read_board(data, leaper=(0, 1))
        else:
            expected = sizes.get(kind, "5x5" if kind == "dead" else "5x4"), True, kind == "move"
            found = [(tour.board.size, check(tour).valid, tour.closed) for tour in read_tours(data)]
            assert found == [expected] * (2 if kind == "two" else 1), path.name
    assert "reading - as a hole" in caplog.text


def test_labels_on_both_sides_settle_clues_along_an_edge():
    assert len(read_board("  a b c\n3 1 2 3\n2 . . .\n1 . . .").rules) == 3
    assert read_board("3 . . . .\n2 . # . .\n1 . . . #").board == RING.board


@pytest.mark.parametrize(
    ("drawn", "board", "rules"),
    [
        ("My board\n 4  .  #  .\n 3  .  .  .\n 2  .  #  .\n 1  .  .  .", (3, 4, ["b2", "b4"]), ()),
        ("4.#.\n\n3...\n\n2...\n\n1..#\n\n abc", (3, 4, ["b4", "c1"]), ()),
        (";4;#;.;.;\n;3;.;7;.;\n;2;.;.;.;\n;1;.;.;#;", (3, 4, ["a4", "c1"]), (At(7, "b3"),)),
        ("4 0   0\n3 0 0 0\n2   0 0\n1 0 0  ", (3, 4, ["a2", "b4", "c1"]), ()),
        ("[4, o, o, o]\n[3, o, o, #]\n[2, o, o, o]\n[1, o, o, o]", (3, 4, ["c3"]), ()),
        ("1 2 3 4\n. . . .\n. # . .\n. . . .", (4, 3, ["b2"]), ()),
    ],
)
def test_numbers_along_one_edge_are_labels_unless_the_piece_can_walk_them(
    drawn, board, rules, caplog
):
    assert read_board(drawn) == Problem(Board(*board), rules=rules)
    assert "reading them as labels" in caplog.text
    assert read_board(drawn, leaper=(1, 4)).board == Board(*board, leaper=(1, 4))
    with pytest.raises(InputError, match="may be clues or labels"):
        read_board(drawn, leaper=(1, 0))


def test_the_piece_of_a_command_or_its_model_reaches_the_drawing(cli):
    drawn = sample("pasted/clues-like-labels.txt")
    outcome = cli("--board", "-", "--leaper", "0,1", stdin=drawn)
    assert (outcome.code, "may be clues or labels" in outcome.err) == (2, True)
    with pytest.raises(InputError, match="may be clues or labels"):
        apply({"board": drawn}, Problem(Board(8, leaper=(0, 1))))
    labelled = "  a b c\n3 1 2 3\n2 . . .\n1 . . ."
    assert cli("count", "--board", "-", "--leaper", "0,1", stdin=labelled).out == "3\n"


def test_only_a_mark_gets_the_advice_of_a_legend():
    for written, advised in (("7 2 5\n4 @ 8\n1 6 3", True), (grid(" ").replace("10", "@"), False)):
        with pytest.raises(InputError, match="'@' in row") as caught:
            read_tour(written)
        assert ("--legend" in str(caught.value)) == advised


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("--clsoed", "--closed"), ("--time", "--time-limit"), ("rwo", "row"), ("--colour", None)],
)
def test_only_a_near_name_is_suggested(typed, meant):
    assert nearest(typed, ["--closed", "--time-limit", "row"]) == meant
