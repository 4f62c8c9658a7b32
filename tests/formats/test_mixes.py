"""Random tours in random mixes of notations, titles and separators; sound, and then damaged."""

import json
import random
from functools import cache
from itertools import pairwise

import pytest

from cp_knight import Board, Problem, solve
from cp_knight.values.squares import square_name

SIZES = [(3, 4), (4, 3), (4, 5), (5, 4), (5, 5), (6, 5), (6, 6), (3, 7), (8, 8), (7, 9), (12, 11)]
TITLES = ["", "", "Tour", "Solution 2:", "A 5x5 board", "Start: (2, 0)", "# found in 12 ms", "1"]
TITLES += ["Start:\n2 1\nResult:", "0 0 0\n0 0 0\n0 0 0\n", "Exported 2026-01-05 10:30", "N = 8"]
NOTES = ["", "", "Done.", "Time: 0.25 s", "=========="]
GAPS = ["\n\n", "\n\n\n", "\nNext\n", "\n----------\n"]
BETWEEN = [" ", ", ", "\n", " -> ", "; ", "\t", ",\n"]
SQUARES = ["({}, {})", "{},{}", "[{}, {}]", "sq({},{})", "({} . {})", "{}/{}", "{} {}", "x={} y={}"]
ROWS = [("", " ", ""), ("", ",", ""), ("", ";", ";"), ("", "\t", ""), ("| ", " | ", " |")]
ROWS += [("[", ", ", "]"), ("", " & ", r" \\"), ("% ", " ", ""), ("{", ",", "},")]


@cache
def some_points(size, seed):
    tour = solve(Problem(Board(*size)), engine="warnsdorff", seed=seed).tour
    return [tour.board.coordinates(square) for square in tour]


def as_names(points, size, chance):
    form = chance.choice(["{1}", "{1}", "{0}. {1}", "'{1}'", "N{1}", "Step {0}: {1}"])
    items = [form.format(k, square_name(*point)) for k, point in enumerate(points, 1)]
    return chance.choice(BETWEEN).join(items)


def as_pairs(points, size, chance):
    form, base = chance.choice(SQUARES), chance.randint(0, 1)
    step = chance.choice(["", "", "{}: ", "Move {}: "])
    items = [
        step.format(k) + form.format(x + base, y + base) for k, (x, y) in enumerate(points, base)
    ]
    return chance.choice(["{}", "[{}]"]).format(chance.choice(BETWEEN).join(items))


def as_moves(points, size, chance):
    form = chance.choice(["move({},{},{},{}).", "({},{})->({},{})", "{4}-{5}"])
    moves = [form.format(*a, *b, square_name(*a), square_name(*b)) for a, b in pairwise(points)]
    if chance.random() < 0.5:
        chance.shuffle(moves)
    return chance.choice(" \n").join(moves)


def rows_of_steps(points, size, chance):
    beyond = len(points) + 1
    steps = {point: step for step, point in enumerate(points, chance.randint(0, 1))}
    return [[steps.get((x, y), beyond) for x in range(size[0])] for y in reversed(range(size[1]))]


def as_grid(points, size, chance):
    rows, (before, between, after) = rows_of_steps(points, size, chance), chance.choice(ROWS)
    if chance.random() < 0.3:
        ranks = ([size[1] - k, *row] for k, row in enumerate(rows))
        rows = [["", *"abcdefghijkl"[: size[0]]], *ranks]
    cell = chance.choice(["{}", "{:>3}"]).format
    return "\n".join(before + between.join(map(cell, row)) + after for row in rows)


def as_one_list(points, size, chance):
    rows, base = rows_of_steps(points, size, chance), chance.randint(0, 1)
    flat = [step for row in rows for step in row]
    numbered = [y * size[0] + x + base for x, y in points]
    return json.dumps(chance.choice([rows, flat, numbered]))


def damaged(points, chance):
    """One step is on another's square, or two steps have changed places."""
    points, place = list(points), chance.randrange(len(points) - 1)
    if chance.random() < 0.5:
        points[place] = chance.choice(points[:place] + points[place + 1 :])
    else:
        points[place], points[place + 1] = points[place + 1], points[place]
    return points


def mix(seed, with_damage):
    """A text, and for each tour in it whether it is valid."""
    chance = random.Random(seed)
    tours = chance.choice([1, 1, 2, 3])
    bad = chance.randrange(tours) if with_damage else None
    blocks = []
    for number in range(tours):
        size = chance.choice(SIZES)
        points = some_points(size, chance.randrange(3))[:: chance.choice([1, -1])]
        notation = chance.choice([as_names, as_pairs, as_moves, as_grid, as_grid, as_one_list])
        written = notation(damaged(points, chance) if number == bad else points, size, chance)
        blocks.append(
            "\n".join(filter(None, [chance.choice(TITLES), written, chance.choice(NOTES)]))
        )
    return chance.choice(GAPS).join(blocks), [number != bad for number in range(tours)]


@pytest.mark.parametrize("with_damage", [False, True])
def test_each_tour_in_a_mix_gets_its_own_verdict(cli, with_damage):
    for seed in range(15):
        text, valid = mix(seed, with_damage)
        outcome = cli("check", stdin=text)
        assert [line.startswith("valid") for line in outcome.out.splitlines()] == valid, text
        assert outcome.code == with_damage
