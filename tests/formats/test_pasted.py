"""What programs print and people paste, mostly of one 4x5 tour."""

import json

import pytest
from support import EXAMPLE, INPUTS

from cp_knight import Board, InputError, InvalidTourError, Tour, read_tour, read_tours

SQUARES = EXAMPLE.split()
TOUR = Tour(Board(4, 5), SQUARES)
ROWS = [[9, 4, 19, 14], [18, 13, 8, 3], [5, 10, 15, 20], [12, 17, 2, 7], [1, 6, 11, 16]]
FLAT = [step for row in ROWS for step in row]
POINTS = [TOUR.board.coordinates(square) for square in SQUARES]
NUMBERS = [FLAT.index(step) + 1 for step in range(1, 21)]


def grid(between=" ", before="", after="", cell="{:2}", gap="\n"):
    """`{}` in `before` is the row's number."""
    return gap.join(
        before.replace("{}", str(k)) + between.join(map(cell.format, row)) + after
        for k, row in enumerate(ROWS, 1)
    )


def steps(form, between="\n", order=range(20)):
    """The fields: the step k, the name n, its file f, x and y from 0, X and Y from 1."""
    return between.join(
        form.format(k=k + 1, n=SQUARES[k], f=SQUARES[k][0], x=x, y=y, X=x + 1, Y=y + 1)
        for k in order
        for x, y in [POINTS[k]]
    )


def moves(form, between="\n", order=range(19)):
    return between.join(
        form.format(*POINTS[k], *POINTS[k + 1], k=k + 1, a=SQUARES[k], b=SQUARES[k + 1])
        for k in order
    )


GRID, PAIRS = grid(), steps("{X} {Y}")
BY_SQUARE = sorted(range(20), key=SQUARES.__getitem__)
SHUFFLED = [7 * k % 19 for k in range(1, 20)]
PASTES = {
    "python, with a label": f"Solution 1: {POINTS}",
    "python, with a remark": f"{POINTS} (20 squares, found in 3 ms)",
    "python, at the prompt": f">>> tour(4, 5)\n{POINTS}\n>>> ",
    "python, a row a line": "\n".join(map(str, ROWS)),
    "python, a dict of steps": str({POINTS[k]: k + 1 for k in BY_SQUARE}),
    "python, a dict of names": str({SQUARES[k]: k + 1 for k in BY_SQUARE}),
    "python, named tuples": "[" + steps("Square(col={x}, row={y})", ", ") + "]",
    "python, with a flag": f"(True, {ROWS})",
    "numpy, floats": "[" + grid(before=" [", after="]", cell="{:2}.") + "]",
    "numpy, scalars": "[" + steps("(np.int64({x}), np.int64({y}))", ", ") + "]",
    "pandas": "    0   1   2   3\n"
    + "\n".join(f"{k}  " + x for k, x in enumerate(GRID.split("\n"))),
    "c, with its prompts": "Enter the size: 4 5\nEnter the start: 0 0\n" + grid("\t"),
    "c, an initializer": "int board[5][4] = {\n" + grid(", ", "  {", "},") + "\n};",
    "c, with a time": f"{GRID}\n0.003",
    "c, double spaced": "N = 20\n\n" + grid(gap="\n\n") + "\n\nProcess returned 0 (0x0)",
    "c, rows by name": grid(before="Row {}: "),
    "c, a step a line": steps("Move {k}: row {x}, column {y}"),
    "c, start and moves": "Start at (0, 0)\n" + steps("Move to ({x}, {y})", order=range(1, 20)),
    "c, moves and end": steps("Move to ({x}, {y})", order=range(19)) + "\nEnd at (3, 2)",
    "c, whole moves": moves("{k}: ({0},{1}) -> ({2},{3})"),
    "c, cells": steps("board[{x}][{y}] = {k}", order=BY_SQUARE),
    "a judge, size first": f"4 5\n\n{PAIRS}",
    "a judge, size above other pairs": "4 5\n" + steps("({X}, {Y})"),
    "a judge, yes first": f"YES\n20\n{PAIRS}",
    "a judge, a case": f"Scenario #1:\n{EXAMPLE.upper().replace(' ', '')}\n",
    "a judge, input and output": f"Input\n4 5\n1 1\nOutput\n{PAIRS}",
    "a judge, start first": "a1\n" + steps("{k}. {n}", " "),
    "a judge, one line": PAIRS.replace("\n", " "),
    "java, points": "[" + steps("java.awt.Point[x={x},y={y}]", ", ") + "]",
    "java, a log": grid(before="[main] INFO Tour: "),
    "java, a log with times": grid(before="2026-01-05 10:30:0{} INFO: "),
    "prolog, an answer": "?- tour(4, 5, P).\nP = [" + steps("{X}-{Y}", ", ") + "] ;\nfalse.",
    "prolog, a label": "Path = [" + steps("{X}/{Y}", ", ") + "].",
    "asp, steps": f"Answer: 1\n{steps('visit({X},{Y},{k})', ' ', BY_SQUARE)}\nSATISFIABLE",
    "asp, moves": moves("move({0},{1},{2},{3})", " ", SHUFFLED),
    "minizinc, array2d": f"x = array2d(1..5, 1..4, {FLAT});\n----------\n==========",
    "minizinc, rows": "x = \n[" + grid(", ", "| ") + "\n |];\n----------",
    "minizinc, one line": "x = [|" + grid(", ", gap=" | ") + " |];",
    "minizinc, two lists": "x = {};\ny = {};".format(*map(list, zip(*POINTS, strict=True))),
    "minizinc, squares": f"path = {NUMBERS};\n----------",
    "lisp, an array": "#2A(" + grid(before="(", after=")") + ")",
    "lisp, lists": "(" + steps("({x} {y})", " ") + ")",
    "haskell, a maybe": "Just [" + steps("({X},{Y})", ",") + "]",
    "haskell, files": "[" + steps("('{f}',{Y})", ",") + "]",
    "haskell, records": "[" + steps("Pos {{col = {X}, row = {Y}}}", ",") + "]",
    "r": "     [,1] [,2] [,3] [,4]\n" + grid("   ", "[{},]   "),
    "matlab": "ans =\n\n" + grid("    ", "    "),
    "matlab, one line": "[" + grid(gap="; ") + "]",
    "json, foreign": json.dumps({"size": [4, 5], "path": POINTS, "seconds": 0.25}),
    "json, foreign and indented": json.dumps({"n": 20, "board": ROWS}, indent=2),
    "json, pairs as the tour": json.dumps({"tour": POINTS}),
    "json, objects": json.dumps([{"col": x, "row": y} for x, y in POINTS], indent=1),
    "json, below a title": "My tour\n" + json.dumps({"version": 1, "tour": SQUARES}),
    "yaml": "tour:\n" + steps("  - [{x}, {y}]"),
    "graphviz": "digraph {\n" + moves("  {a} -> {b};", order=SHUFFLED) + "\n}",
    "markdown, bold": grid(" | ", "| ", " |").replace(" 1 |", "**1** |"),
    "markdown, steps": "| Step | Square |\n|--:|:--|\n" + steps("| {k} | {n} |"),
    "markdown, quoted": grid(before="> "),
    "latex": "\\begin{tabular}{|c|c|c|c|}\n\\hline\n"
    + grid(" & ", after=" \\\\ \\hline").replace(" 1 &", "\\textbf{1} &")
    + "\n\\end{tabular}",
    "tikz": "\\draw " + steps("({x},{y})", " -- ") + ";",
    "html": "<table>\n" + grid("", "<tr>", "</tr>", "<td>{}</td>") + "\n</table>",
    "spreadsheet, headings": "\tA\tB\tC\tD\n" + grid("\t", cell="{}", before="\t"),
    "spreadsheet, steps": "step;file;rank\n" + steps("{k};{f};{Y}"),
    "spreadsheet, sorted": "x,y,step\n" + steps("{X},{Y},{k}", order=BY_SQUARE),
    "spreadsheet, quoted pairs": "step,square\n" + steps('{k},"({x}, {y})"'),
    "box drawing": "\u250c\u2500\u2500\u2510\n"
    + grid("\u2502", "\u2502", "\u2502")
    + "\n\u2514\u2500\u2518",
    "a banner": f"********\n* Tour *\n********\n{GRID}\n********",
    "a title like a square": f"Tour1\n{steps('{n}')}",
    "remarks on the ends": steps("{k}. {n}").replace("a1", "a1 (start)") + " (end)",
    "sentences": moves("{k}. The knight moves from {a} to {b}."),
    "two columns of moves": "\n".join(
        f"{k + 1}. {SQUARES[k]}   {k + 11}. {SQUARES[k + 10]}" for k in range(10)
    ),
    "chess": " ".join(f"{k + 1}. N{SQUARES[2 * k]} N{SQUARES[2 * k + 1]}" for k in range(10)),
    "uci": moves("{a}{b}", " "),
    "a puzzle, then its answer": f". 4 . .\n. . . .\n. . . 20\n. . . .\n1 . . .\n\n{GRID}",
    "degrees, then the tour": f"2 3 3 2\n3 4 4 3\n4 6 6 4\n3 4 4 3\n2 3 3 2\n\n{GRID}",
    "numbered squares": " -> ".join(map(str, NUMBERS)),
    "numbered squares, with steps": "\n".join(f"{k}: {n}" for k, n in enumerate(NUMBERS, 1)),
    "a flat grid, down the page": "\n".join(map(str, FLAT)),
}


@pytest.mark.parametrize("kind", PASTES)
def test_a_paste_reads_as_its_tour(kind):
    assert read_tour(PASTES[kind]) == TOUR


@pytest.mark.parametrize("gap", ["\n\n", "\n----------\n", "\nAnother one:\n"])
@pytest.mark.parametrize(
    "one", [EXAMPLE, steps("{n}"), GRID, PAIRS, str(POINTS), str(ROWS), str(FLAT)], ids=range(7)
)
def test_several_tours(one, gap):
    assert list(read_tours(gap.join([one] * 3))) == [TOUR] * 3


@pytest.mark.parametrize(
    "one",
    [EXAMPLE, GRID, str(POINTS), str(FLAT), steps("{k}. {n}"), steps("{X} {Y} {k}")],
    ids=range(6),
)
def test_lines_or_step_numbers_part_tours_that_follow_on_directly(one):
    assert list(read_tours("\n".join([one] * 3))) == [TOUR] * 3


@pytest.mark.parametrize("one", [steps("{n}"), PAIRS], ids=range(2))
def test_nothing_parts_a_list_that_runs_on(one):
    assert read_tour(f"{one}\n{one}")[:] == SQUARES * 2


@pytest.mark.parametrize("kind", ["c, start and moves", "c, moves and end"])
def test_several_tours_keep_the_steps_that_look_like_prose(kind):
    assert list(read_tours("\n\n".join([PASTES[kind]] * 2))) == [TOUR] * 2


@pytest.mark.parametrize("one", [SQUARES, POINTS, ROWS, NUMBERS])
def test_a_list_of_tours(one):
    assert list(read_tours(str([one] * 3))) == [TOUR] * 3


def test_a_circuit_as_each_square_s_successor():
    closed = read_tour((INPUTS / "tour-closed-repeats-start.txt").read_bytes())
    cells = [f"{file}{rank}" for rank in "654321" for file in "abcde"]
    after = dict(closed.moves())
    tour = read_tour(f"next = {[cells.index(after[cell]) + 1 for cell in cells]};")
    assert dict(tour.moves()) == after


def test_one_tour_is_not_picked_from_several():
    with pytest.raises(InputError, match="2 tours; read_tours"):
        read_tour(f"{GRID}\n\n{EXAMPLE}")


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (GRID.replace("20", "end"), "'end' in row 3, column 4"),
        (EXAMPLE.replace("b5", "b0"), "b0 is not a square"),
        (EXAMPLE.replace("b5", "bb"), "cannot make sense of 'bb'"),
        (str([7 * k % 20 for k in range(20)]), "as a grid of steps or as numbered squares"),
    ],
    ids=range(4),
)
def test_a_tour_that_cannot_be_read_is_not_passed_over(bad, words):
    for text in (bad, f"{GRID}\n\n{bad}", f"{bad}\n\n{EXAMPLE}"):
        with pytest.raises(InputError, match=words):
            read_tours(text)


@pytest.mark.parametrize("text", ["3 14 15 92 65 35 89 79", "2 3 3 2\n3 4 4 3\n3 4 4 3\n2 3 3 2"])
def test_other_numbers_are_no_tour_rather_than_an_invalid_one(text):
    with pytest.raises(InputError, match="no tour; expected"):
        read_tour(text)


def test_a_missing_move_is_not_made_up():
    with pytest.raises(InvalidTourError, match="the moves form 2 paths"):
        read_tour(moves("{a}-{b}", order=[*range(7), *range(8, 19)]))
