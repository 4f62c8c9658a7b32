"""With `--as`, all that we write reads back exactly. Without it, none of it is called invalid."""

import json
import random

import pytest
from support import EXAMPLE

from cp_knight import Board, InputError, InvalidTourError, Tour, read_tour, read_tours, write_tour

FORMATS = ["listing", "line", "grid", "pairs", "json"]
PIECES = ["knight", "king", "wazir", "1,1", "0,2", "camel", "0,3+2,2"]
CONVENTION = (["row", "column"], ["0", "1"], ["top", "bottom"])
TOUR = Tour(Board(4, 5), EXAMPLE.split())


def random_options(chance):
    """Those of a board as small as one square, with any piece."""
    board = Board(chance.randint(1, 4), chance.randint(1, 3))
    holes = chance.sample(board.squares, chance.choice([0, 0, len(board) // 3]))
    options = ["--size", board.size, "--leaper", chance.choice(PIECES)]
    if holes:
        options += ["--holes", ",".join(holes)]
    options += chance.choice([[], [], ["--wrap", "cylinder"], ["--wrap", "torus"]])
    options += chance.choice([[], ["--may-skip"]])
    return options + chance.choice([[], [], [], ["--closed"]])


def random_convention(chance):
    return ",".join(chance.choice(words) for words in CONVENTION if chance.random() < 0.4)


@pytest.mark.parametrize("form", FORMATS)
def test_what_solve_and_list_write_reads_back(cli, form):
    chance = random.Random(form)
    texts = 0
    while texts < 12:
        options = random_options(chance)
        command = chance.choice(["solve", "list --limit 2", "list --limit 9"])
        search = f"{command} --engine warnsdorff --seed {chance.randrange(9)}"
        lines = cli(search, *options, "--format", "line").out.splitlines()
        if not lines:
            continue
        texts += 1
        convention = random_convention(chance)
        options += ["--convention", convention]
        written = cli(search, *options, "--format", form).out
        board = Board(*map(int, options[1].split("x")))
        read = read_tours(written, board, convention=convention, notation=form)
        assert list(map(str, read)) == lines, options
        verdicts = cli("check --as", form, *options, stdin=written)
        assert (verdicts.code, verdicts.err) == (0, ""), options
        assert len(verdicts.out.splitlines()) == len(lines), options
        guessed = cli("check", *options, stdin=written)
        assert guessed.code == 0 or "--as" in guessed.err, (options, written)


@pytest.mark.parametrize("form", FORMATS)
def test_any_order_of_any_squares_reads_back(form):
    chance = random.Random(form)
    for _ in range(60):
        board = Board(chance.choice([1, 2, 3, 30, 400]), chance.randint(1, 4))
        lengths = [chance.randint(1, min(len(board), 12)) for _ in range(chance.randint(1, 3))]
        paths = [Tour(board, chance.sample(board.squares, length)) for length in lengths]
        convention = random_convention(chance)
        written = "\n".join(write_tour(path, form, convention=convention) for path in paths)
        assert list(read_tours(written, board, convention=convention, notation=form)) == paths


@pytest.mark.parametrize("form", FORMATS)
def test_the_smallest_tours_need_no_notation(cli, form):
    written = cli("list --size 1x3 --leaper king --engine warnsdorff --format", form).out
    outcome = cli("check --leaper king", stdin=written)
    assert (outcome.code, outcome.out.count("tour of the 1x3 board"), outcome.err) == (0, 2, "")


def test_lines_of_the_same_squares_are_not_judged_as_one_tour(cli):
    outcome = cli("check", stdin="a1 a2 a3\na3 a2 a1\n")
    assert (outcome.code, "line 2" in outcome.err, "--as" in outcome.err) == (2, True, True)


@pytest.mark.parametrize(
    ("notation", "text", "words"),
    [
        ("line", "My tour\na1 b3", "line 1: 'My tour' is not squares"),
        ("line", "a1 b3\n\na1, b3", "line 3"),
        ("line", " \n", "no squares"),
        ("listing", "a1\nb3 c1", "line 2: 'b3 c1' is not one square"),
        ("listing", "a1\nb0", "line 2"),
        ("grid", "1 .\n. x", "line 2"),
        ("grid", "1\n\n1 2\n3", "line 4: this row has 1 cell"),
        ("grid", "1\n\n. #", "line 3: this grid has no step"),
        ("grid", "2 1\n0 3", "line 2: .* --convention 0"),
        ("pairs", "1 1\n\n1 1\n0 2", "line 4: .* --convention 0"),
        ("pairs", "1 1\n2 3 1", "line 2"),
        ("json", 'Tour\n{"tour": ["a1"]}', "line 1: 'Tour' is no object"),
        ("json", '{"tour": [[0, 0], [1, 2]]}', "not a list of square names"),
        ("json", "", "no JSON"),
        ("svg", "a1", "'svg' is not a notation"),
        (["line"], "a1", "is not a notation"),
    ],
)
def test_what_is_not_in_the_format_is_refused(notation, text, words):
    with pytest.raises(InputError, match=words):
        read_tours(text, notation=notation)


@pytest.mark.parametrize("form", ["grid", "pairs"])
def test_a_notation_is_never_turned_to_fit(form):
    with pytest.raises(InvalidTourError, match="5x4"):
        read_tour(write_tour(TOUR, form), Board(5, 4), notation=form)


def test_names_are_just_names():
    assert read_tour("Na1 Nb3", notation="line")[:] == ["na1", "nb3"]
    assert len(read_tour("a1 b3 b3 c1", notation="line")) == 4


def test_a_grid_brings_its_holes_and_its_faults():
    assert read_tour("1 #\n. .", notation="grid") == Tour(Board(2, 2, ["b2"]), ["a2"])
    with pytest.raises(InvalidTourError, match="step 2 never appears"):
        read_tour("1 .\n. 3", notation="grid")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_way_of_saving_still_does_not_matter(cli, encoding):
    saved = write_tour(TOUR, "grid").replace("\n", " \r\n").encode(encoding)
    assert cli("draw --as grid", stdin=saved).out.startswith("<svg")


def test_a_version_that_is_no_number_is_told_so():
    with pytest.raises(InputError, match='no number; write "version": 1'):
        read_tour(json.dumps({"version": "1", "tour": ["a1"]}))
