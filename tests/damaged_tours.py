"""Seeded texts of one tour in each notation of the manual, whole or with one slip in its steps."""

import json
import random
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from cp_knight import Board, KnightError, Problem, check, solve
from cp_knight.formats.reading.candidates import Known
from cp_knight.formats.reading.tours import readings_in
from cp_knight.values.squares import square_name

# The width, the height, the piece, and whether the tour is closed.
BOARDS = [
    (3, 4, "knight", False),
    (5, 4, "knight", False),
    (5, 5, "knight", False),
    (5, 6, "knight", True),
    (8, 8, "knight", False),
    (3, 3, "king", True),
    (4, 3, "wazir", False),
]
TITLES = ["", "", "", "My tour", "Solution 1", "A 5x5 board", "# found in 12 ms", "N = 8"]
NOTES = ["", "", "", "Done.", "Found 25 steps", "=========="]


@cache
def points_of(width, height, piece, closed, seed):
    problem = Problem(Board(width, height, leaper=piece), closed)
    tour = solve(problem, engine="warnsdorff", seed=seed).tour
    return [tour.board.coordinates(square) for square in tour]


def is_a_tour(points, board):
    """By plain arithmetic. The first square may come again at the end."""
    moves = [(c - a, d - b) for (a, b), (c, d) in pairwise(points)]
    squares = points[:-1] if points[0] == points[-1] else points
    each_once = sorted(squares) == sorted(map(board.coordinates, board.squares))
    return each_once and all(move in board.leaps for move in moves)


# The slips. Each takes a list, and something that may be put into it.


def added_first(steps, other, chance):
    return [other, *steps]


def added_last(steps, other, chance):
    return [*steps, other]


def added_inside(steps, other, chance):
    place = chance.randrange(1, len(steps))
    return [*steps[:place], other, *steps[place:]]


def some_place(steps, chance):
    return chance.choice([0, len(steps) - 1, chance.randrange(len(steps))])


def dropped(steps, other, chance):
    place = some_place(steps, chance)
    return steps[:place] + steps[place + 1 :]


def repeated(steps, other, chance):
    place = some_place(steps, chance)
    return steps[: place + 1] + steps[place:]


def swapped(steps, other, chance):
    place = some_place(steps[1:], chance)
    return [*steps[:place], steps[place + 1], steps[place], *steps[place + 2 :]]


def false_start(steps, other, chance):
    return steps[: chance.randint(2, 7)] + steps


def stretch_again(steps, other, chance):
    begin = chance.choice([1, chance.randrange(len(steps) - 2)])
    end = chance.choice([len(steps) - 1, chance.randint(begin + 2, len(steps))])
    return steps[:end] + steps[begin:]


def printed_twice(steps, other, chance):
    return steps + steps


SLIPS = [added_first, added_last, added_inside, dropped, repeated, swapped]
SLIPS += [false_start, stretch_again, printed_twice]


# The notations. Each takes the points in their order, and gives a text.


def laid_out(items, chance):
    """One a line, all on one line, in brackets, double-spaced, or wrapped."""
    between = chance.choice(["\n", "\n", " ", ", ", " -> ", "\n\n", "list", "wrapped"])
    if between == "list":
        return f"[{', '.join(items)}]"
    if between == "wrapped":
        width = chance.choice([7, 11, 13])
        return "\n".join(" ".join(items[k : k + width]) for k in range(0, len(items), width))
    return between.join(items)


def names(points, board, chance):
    form = chance.choice(["{1}", "{1}", "N{1}", "{0}. {1}", "Step {0}: {1}"])
    items = [form.format(step, square_name(*point)) for step, point in enumerate(points, 1)]
    return laid_out(items, chance)


def names_run_together(points, board, chance):
    return "".join(square_name(*point) for point in points).upper()


def pairs(points, board, chance):
    form = chance.choice(["{} {}", "{} {}", "({}, {})", "{},{}", "[{}, {}]", "{}/{}", "x={}, y={}"])
    base = chance.randint(0, 1)
    return laid_out([form.format(x + base, y + base) for x, y in points], chance)


def pairs_with_steps(points, board, chance):
    form = chance.choice(["{0} {1} {2}", "{0}: ({1}, {2})", "visit({1},{2},{0})"])
    base = chance.randint(0, 1)
    items = [form.format(step, x + base, y + base) for step, (x, y) in enumerate(points, base)]
    if form.startswith("visit"):
        chance.shuffle(items)
    return laid_out(items, chance)


def two_lists(points, board, chance):
    base = chance.randint(0, 1)
    return f"x = {[x + base for x, _ in points]}\ny = {[y + base for _, y in points]}"


def whole_moves(points, board, chance):
    form = chance.choice(["move({},{},{},{}).", "({},{})->({},{})", "{4}-{5}"])
    items = [form.format(*a, *b, square_name(*a), square_name(*b)) for a, b in pairwise(points)]
    return chance.choice(" \n").join(items)


def numbered_squares(points, board, chance):
    base = chance.randint(0, 1)
    return laid_out([str(y * board.width + x + base) for x, y in points], chance)


def saved_json(points, board, chance):
    return json.dumps({"version": 1, "tour": [square_name(*point) for point in points]})


def foreign_json(points, board, chance):
    return json.dumps({"size": [board.width, board.height], "path": points})


LISTS = [names, names_run_together, pairs, pairs_with_steps, two_lists, whole_moves]
LISTS += [numbered_squares, saved_json, foreign_json]


# These have a number for each square, so a slip is made among the numbers.


def grid(numbers, board, chance):
    styles = [("", " ", ""), ("", ",", ""), ("| ", " | ", " |"), ("[", ", ", "]")]
    before, between, after = chance.choice([*styles, ("", " & ", r" \\")])
    numbers = numbers + [-1] * (-len(numbers) % board.width)
    rows = (numbers[k : k + board.width] for k in range(0, len(numbers), board.width))
    return "\n".join(before + between.join(f"{n:>2}" for n in row) + after for row in rows)


def flat_grid(numbers, board, chance):
    return chance.choice([str(numbers), " ".join(map(str, numbers))])


def successors(numbers, board, chance):
    return f"next = {numbers};"


TABLES = [grid, flat_grid, successors]


class Case(NamedTuple):
    text: str
    board: Board
    is_a_tour: bool


def case(notation, slip, seed):
    """A text in a notation, with a slip or None."""
    chance = random.Random(f"{notation.__name__} {slip and slip.__name__} {seed}")
    width, height, piece, closed = chance.choice(BOARDS[3:4] if notation is successors else BOARDS)
    board = Board(width, height, leaper=piece)
    points = points_of(width, height, piece, closed, chance.randrange(4))[:: chance.choice([1, -1])]
    if notation in TABLES:
        steps, still_a_tour = numbers_of_a_table(points, board, notation, slip, chance)
    else:
        steps = points + points[:1] if closed and chance.random() < 0.5 else points
        if slip:
            steps = slip(steps, chance.choice(points), chance)
        still_a_tour = is_a_tour(steps, board)
    lines = [chance.choice(TITLES), notation(steps, board, chance), chance.choice(NOTES)]
    return Case("\n".join(filter(None, lines)), board, still_a_tour)


def numbers_of_a_table(points, board, notation, slip, chance):
    """The numbers, and whether they are still a tour."""
    cells = [(x, y) for y in range(board.height) for x in range(board.width)]
    base = chance.randint(0, 1)
    if notation is successors:
        after = dict(pairwise(points + points[:1]))
        whole = [cells.index(after[cell]) + base for cell in cells]
    else:
        whole = [points.index(cell) + base for cell in cells]
    if not slip:
        return whole, True
    numbers = slip(whole, chance.choice(whole), chance)
    if notation is successors or len(numbers) != len(cells):
        return numbers, False
    return numbers, is_a_tour([cell for _, cell in sorted(zip(numbers, cells, strict=True))], board)


def cases(seeds):
    """Each notation with each slip, and whole. The steps of a grid printed twice begin again."""
    for notation in LISTS + TABLES:
        for slip in [None, *SLIPS]:
            if (notation, slip) != (grid, printed_twice):
                yield from (case(notation, slip, seed) for seed in seeds)


def passes(case, states_board):
    """Whether every tour that is read from the text is valid, so that `check` exits with 0."""
    known = Known(case.board if states_board else None, piece=case.board)
    try:
        return all(check(reading.tour()) for reading in readings_in(case.text, known))
    except KnightError:
        return False
