"""Random boards with clues, drawn in each documented pair of symbols, are never misread."""

import random
from itertools import permutations

import pytest
from support import INPUTS

from cp_knight import Board, InputError, Problem, read_board
from cp_knight.rules import At, Start
from cp_knight.values.squares import square_name

SQUARES = ["0", "x", "o", "_", "?", "."]
HOLES = ["#", "-", "-1", " "]
CUSTOMARY = [(free, hole) for free in SQUARES for hole in HOLES]
CUSTOMARY += [(free, hole) for k, free in enumerate(SQUARES) for hole in SQUARES[max(k + 1, 3) :]]
CUSTOMARY += [(free, "#") for free in HOLES[1:]]
WITH_A_LEGEND = list(permutations([*SQUARES, *HOLES], 2))


def random_puzzle(chance, highest_clue):
    """The rows of a drawing, with the words free and hole; and the problem that it shows."""
    width = chance.randint(3, 8)
    height = chance.randint(3, 8)
    cells = [(file, rank) for file in range(width) for rank in range(height)]
    share_of_holes = chance.choice([0.05, 0.2, 0.5])
    drawn = {cell: "hole" if chance.random() < share_of_holes else "free" for cell in cells}
    # Odd clues, since a line that counts is one of labels.
    squares = list(drawn.values()).count("free")
    odd_steps = range(1, min(highest_clue, squares - 1) + 1, 2)
    steps = sorted(chance.sample(odd_steps, min(chance.randint(0, 3), len(odd_steps))))
    *clue_cells, a_square, a_hole = chance.sample(cells, len(steps) + 2)
    drawn |= dict(zip(clue_cells, map(str, steps), strict=True))
    drawn |= {a_square: "free", a_hole: "hole"}
    holes = [square_name(*cell) for cell in cells if drawn[cell] == "hole"]
    clues = zip(steps, (square_name(*cell) for cell in clue_cells), strict=True)
    rules = [Start(square) if step == 1 else At(step, square) for step, square in clues]
    rows = [[drawn[file, rank] for file in range(width)] for rank in reversed(range(height))]
    return rows, Problem(Board(width, height, holes), rules=rules)


def shows_its_shape(rows):
    """Blanks cannot show a whole rank or file; and only a full rank shows how wide a cell is."""
    nothing_is_blank = all(set(line) != {" "} for line in [*rows, *zip(*rows, strict=True)])
    return nothing_is_blank and any(" " not in row for row in rows)


@pytest.mark.parametrize("spaced", [True, False], ids=["spaced", "run together"])
@pytest.mark.parametrize("with_legend", [False, True], ids=["by custom", "by legend"])
def test_a_drawing_is_read_back_as_itself_or_refused(spaced, with_legend):
    chance = random.Random(0)
    for free, hole in WITH_A_LEGEND if with_legend else CUSTOMARY:
        if not spaced and "-1" in (free, hole):
            continue  # It is two characters.
        words = f"free={free.strip() or 'space'},hole={hole.strip() or 'space'}"
        read = 0
        while read < 3:
            rows, puzzle = random_puzzle(chance, highest_clue=15 if spaced else 9)
            rows = [[{"free": free, "hole": hole}.get(cell, cell) for cell in row] for row in rows]
            if not shows_its_shape(rows):
                continue
            width = max(len(cell) for row in rows for cell in row)
            between = " " if spaced else ""
            text = "\n".join(between.join(cell.rjust(width) for cell in row) for row in rows)
            read += 1
            try:
                problem = read_board(text, words if with_legend else None)
            except InputError:
                assert not spaced, text
            else:
                assert problem == puzzle, f"{words}\n{text}"


@pytest.mark.parametrize(
    ("drawn", "board"),
    [
        ("0.0\n000\n0.0", Board(3, 3, ["b1", "b3"])),
        ("0.0,0.0,-1.0\n0.0,0.0,0.0", Board(3, 2, ["c2"])),
        ("0.000e+00 0.000e+00\n-1.000e+00 0.000e+00", Board(2, 2, ["a1"])),
        ("3x2\nxxx\nx.x", Board(3, 2, ["b1"])),
        ("-------\n. . . .\n. # . .\n-------", Board(4, 2, ["b1"])),
        ("% My board\n% . . .\n% . # .", Board(3, 2, ["b1"])),
        ("> ...\n> .#.", Board(3, 2, ["b1"])),
    ],
)
def test_what_only_dresses_a_drawing_is_told_from_its_cells(drawn, board):
    assert read_board(drawn) == Problem(board)


TALL = (INPUTS / "misread" / "tall-cells.txt").read_text("utf-8")
BESIDE = (INPUTS / "misread" / "beside.txt").read_text("utf-8")


@pytest.mark.parametrize(
    "ruled", ["-" * 16, "+----+----+----+", "|____|____|____|", "\u251c\u2500\u2500\u2500\u2524"]
)
def test_a_rank_is_what_lies_between_two_ruled_lines(ruled):
    clues = [Start("a3"), At(4, "c2"), At(7, "a1"), At(9, "b2")]
    assert read_board(TALL.replace("-" * 16, ruled)) == Problem(Board(3), rules=clues)


def test_a_number_above_a_box_is_no_rank():
    assert read_board(f"4\n{TALL}") == read_board(TALL)


def test_a_tall_cell_holds_one_thing():
    with pytest.raises(InputError, match="line 2: a cell of this rank holds two things"):
        read_board(TALL.replace("|    |", "| 2  |", 1))


@pytest.mark.parametrize("arrow", ["->", "  "])
def test_two_drawings_side_by_side_are_refused(arrow):
    with pytest.raises(InputError, match="line 2: two drawings"):
        read_board("My puzzle\n" + BESIDE.replace("->", arrow))
