"""Files as people really save them. Each in inputs/saved stands for a kind."""

import codecs
import gzip
import json
import random
import subprocess
import sys

import pytest
from support import EXAMPLE, INPUTS

from cp_knight import (
    Board,
    InputError,
    InvalidTourError,
    Problem,
    Tour,
    check,
    read_board,
    read_tour,
    read_tours,
    write_tour,
)

SAVED = INPUTS / "saved"
TOUR = Tour(Board(4, 5), EXAMPLE.split())
GRID = write_tour(TOUR, "grid").rstrip("\n")
RING = "7 2 5\n4 {} 8\n1 6 3"


def tours_in(name, board=None):
    tours = list(read_tours((SAVED / f"{name}.txt").read_bytes(), board))
    assert all(check(tour) for tour in tours)
    return tours


@pytest.mark.parametrize(
    ("name", "boards"),
    [
        ("boxed-cp437", [Board(5)]),
        ("coloured-utf16", [Board(5)]),
        ("full-stop-after", [Board(5)]),
        ("full-stop-below", [Board(5)]),
        ("label-on-first-row", [Board(5)]),
        ("numero-signs", [Board(5)]),
        ("stars-before-rows", [Board(5)]),
        ("tag-before-rows", [Board(5)]),
        ("title-like-a-bitmap", [Board(5)]),
        ("two-with-steps", [Board(4, 5)] * 2),
        ("ragged-pair", [Board(4, 3, ["d1"])] * 2),
    ],
)
def test_a_saved_text_holds_valid_tours(name, boards):
    assert [tour.board for tour in tours_in(name)] == boards


def test_numbered_squares_close_by_repeating_the_first():
    [tour] = tours_in("numbers-closing-words")
    assert (tour.board, tour.closed) == (Board(8), True)


def test_a_full_stop_may_part_a_pair():
    [tour] = tours_in("dot-pairs", Board(3, 5, ["a2", "b5", "c1", "c5"]))
    assert tour[:3] == ["a1", "b3", "a5"]


def test_drawings_keep_every_cell(cli):
    assert cli("count", "--board", str(SAVED / "zeros-and-dots.txt")).out == "128\n"
    drawn = (SAVED / "hashes-and-a-gap.txt").read_bytes()
    assert read_board(drawn, "free=#,hole=space") == Problem(Board(3, 4, ["b3"]))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("second-cut-short", "line 7: .* cut short"),
        ("fen-start", "line 1: cannot make sense of '8/8/8"),
        ("cyrillic-cp1251", "line 1: cannot make sense of '\u00f1'.* UTF-8"),
    ],
)
def test_a_saved_text_is_refused_with_its_cause(name, words):
    with pytest.raises(InputError, match=words):
        tours_in(name)


@pytest.mark.parametrize("form", ["listing", "line", "grid", "pairs"])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\nAnother:\n"])
def test_a_last_tour_that_is_cut_short_never_passes(cli, form, gap):
    written = write_tour(TOUR, form).rstrip("\n")
    for end in range(5, len(written), 29):
        text = written + gap + written[:end]
        assert cli("check", "--size", "4x5", stdin=text).code in (1, 2), text


def test_a_list_that_ends_in_half_a_pair_is_cut_short():
    with pytest.raises(InputError, match="cut short"):
        read_tours(f'{GRID}\n\n"path": [[0, 0], [2, 1], [3, 3], [1, 4], [0, 2], [1,')


def test_nothing_parts_two_runs_of_whole_moves():
    with pytest.raises(InvalidTourError, match="the moves form 2 paths"):
        tours_in("two-as-moves")


def test_a_tour_beside_saved_json_gets_its_verdict():
    assert list(read_tours(f"{json.dumps({'tour': TOUR[:]})}\n{GRID}")) == [TOUR, TOUR]


@pytest.mark.parametrize("margin", [" * ", "* ", "- ", "-- ", "! ", "> > ", "//", "[I 20261] "])
def test_what_begins_every_row_is_a_margin(margin):
    written = "\n".join(margin + row for row in GRID.split("\n"))
    assert read_tour(written) == read_tour(written, TOUR.board) == TOUR


def test_a_margin_may_begin_below_other_numbers():
    damaged = "\n".join(f"% {row}" for row in GRID.replace("11 16", "16 11").split("\n"))
    assert "no knight's move" in check(read_tour(f"0 0 0\n0 0 0\n\n{damaged}")).fault


def test_a_file_of_holes_is_no_margin():
    holes = ["a1", "a2", "a3", "c2"]
    for mark, legend in [("#", None), ("*", None), ("@", "hole=@")]:
        written = "\n".join(f"{mark} {row}" for row in RING.format(mark).split("\n"))
        assert read_tour(written, legend=legend).board == Board(4, 3, holes)


def test_a_full_stop_in_the_last_cell_is_a_hole():
    assert read_tour("1 4 7 10\n8 11 2 5\n3 6 9 .").board == Board(4, 3, ["d1"])


ENCODINGS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (b"", "cp1252"),
]


@pytest.mark.parametrize(("mark", "encoding"), ENCODINGS)
def test_every_encoding_reads_the_same(mark, encoding, cli, tmp_path):
    assert read_tour(mark + EXAMPLE.replace(" ", "\u2013").encode(encoding)) == TOUR
    drawn = "\u00b7 \u00b7\r\n# \u00b7"
    assert read_board(mark + drawn.encode(encoding)).board == Board(2, 2, ["a1"])
    model = tmp_path / "model.toml"
    model.write_bytes(mark + '# caf\u00e9 \u2013 \u20ac\nsize = "3x4"\n'.encode(encoding))
    assert cli("count", str(model)).out == "16\n"


@pytest.mark.parametrize(("mark", "encoding"), ENCODINGS)
def test_a_file_with_no_text_gets_one_message(mark, encoding, cli):
    [message] = cli("check", stdin=mark).err.splitlines()
    assert "no squares" in message


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize(("mark", "stray"), [("", b""), ("\ufeff", b"\n")])
def test_wide_text_with_no_mark_or_a_stray_byte_is_refused_with_the_cure(encoding, mark, stray):
    for reader in (read_tour, read_board):
        with pytest.raises(InputError, match="save it as UTF-8"):
            reader((mark + GRID).encode(encoding) + stray)


@pytest.mark.parametrize("title", ["BM", "MZ", "ID3 tag", "GIF89a file", "%PDF of mine"])
def test_text_is_text_whatever_it_begins_with(title):
    assert read_tour(f"{title}\n{GRID}".encode()) == TOUR


@pytest.mark.parametrize(
    "data", [gzip.compress(GRID.encode()), random.Random(1).randbytes(5000)], ids=["gzip", "random"]
)
def test_a_binary_file_is_refused_as_one(data):
    with pytest.raises(InputError, match="not text"):
        read_tour(data)


@pytest.mark.parametrize("character", "\u00f1\u03b2\u00f7\ufffd?\x07\u00b3")
@pytest.mark.parametrize("between", [" ", "\n", " \u2192 "])
def test_a_character_that_is_not_understood_is_named(character, between):
    written = EXAMPLE.replace("b5", f"{character}5").replace(" ", between)
    with pytest.raises(InputError, match="save the file as UTF-8") as caught:
        read_tour(written)
    assert repr(character) in str(caught.value)


def test_arrows_do_not_hide_a_real_fault():
    written = EXAMPLE.replace("b5", "b4").replace(" ", "\u2192")
    assert "b4" in check(read_tour(written)).fault


def test_a_long_log_is_refused_and_a_long_list_of_tours_is_not():
    chance = random.Random(1)
    numbers = ([chance.randrange(99) for _ in range(chance.randint(4, 9))] for _ in range(1000))
    with pytest.raises(InputError):
        read_tour("\n".join(f"request: {row}" for row in numbers))
    assert len(list(read_tours("\n\n".join([GRID, EXAMPLE] * 500)))) == 1000
    assert len(list(read_tours("\n".join([EXAMPLE] * 10_000)))) == 10_000


def test_the_decoder_is_not_loaded_unless_a_file_is_read():
    program = "import sys, cp_knight; cp_knight.read_tour('a1 b3'); sys.exit('bs4' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
