"""Tours written with one number for a square: a grid on one line, or numbered squares."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cp_knight.checker.path_faults import legal_moves
from cp_knight.formats.convention import FOR_GRIDS
from cp_knight.formats.reading.candidates import (
    FEWEST_TO_GUESS,
    Form,
    Known,
    Reading,
    Readings,
)
from cp_knight.formats.reading.grid import read_grid
from cp_knight.formats.reading.records import (
    SAMPLE,
    chained,
    counts_up,
    in_order_of_steps,
    points_of,
)
from cp_knight.formats.reading.table import Table
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

LONE_MARK = re.compile(r"[#.] (?<! [^\s,;|\[] . ) [ ,;|\]]++ \s*+ [\d#.\[]  # 4 # 8", re.VERBOSE)


def as_one_list(text: str, numbers: Indices, known: Known) -> Readings:
    """One number for a square: its step, its own number, or that of the square after it."""
    if LONE_MARK.search(text):
        return  # It is a cell of a grid, which a list of numbers would leave out.
    if len(numbers) % 2 == 0 and (counts_up(numbers[::2]) or _is_set_in_pairs(text)):
        # If each number comes with its step, sort by the steps and drop them. If both columns
        # could be steps, the last is taken.
        for without_steps in in_order_of_steps(numbers.reshape(-1, 2)):
            numbers = without_steps.ravel()
    if len(np.unique(numbers)) < len(numbers) * 3 / 4:
        return
    if len(numbers) >= FEWEST_TO_GUESS:
        # Steps that run down the page, or are wrapped, are a list like any other.
        form = Form.NUMBERS if "\n" in text else Form.GRID
        yield from (replace(grid, form=form) for grid in _as_flat_grid(numbers, known))
        yield from _as_numbered_squares(numbers - min(int(numbers.min()), 1), known)
    could_be_a_path = len(numbers) > 2 and not counts_up(numbers)
    if known.may_skip and known.board and could_be_a_path and not _is_set_in_pairs(text):
        yield from _as_short_numbered_path(numbers, known.board, known)


def _is_set_in_pairs(text: str) -> bool:
    """Whether one thing stands within each pair of numbers, and another between the pairs."""
    gaps = re.findall(r"(?<=\d)\D+(?=\d)", text[:SAMPLE])
    return len(set(gaps[::2])) == 1 and set(gaps[::2]).isdisjoint(gaps[1::2])


def _as_short_numbered_path(numbers: Indices, board: Board, known: Known) -> Readings:
    """Some of the numbered squares of a stated board, if most of their moves are good."""
    convention = FOR_GRIDS.changed_by(known.convention)
    base = 0 if convention.base is None and 0 in numbers else convention.first
    width = board.width if convention.row_first else board.height
    reading = _numbered(numbers - base, width, "squares", known)
    if not reading.error and reading.good_moves > (len(reading.path) - 1) / 2:
        yield replace(reading, obvious=True)


def _as_flat_grid(steps: Indices, known: Known) -> Readings:
    """The rows of a grid, one after another."""
    last_places = np.argsort(steps)[np.sort(steps) > 0][-SAMPLE:]
    for width in _promising_widths(last_places[:-1], last_places[1:], len(steps), known):
        note = f"reading the numbers as a grid of steps, {width} to a row, and not as squares"
        reading = read_grid(Table(steps.reshape(-1, width), ["-1"]), known, note)
        if not known.board or reading.path.board == known.board:
            yield replace(reading, obvious=False)


def _as_numbered_squares(squares: Indices, known: Known) -> Readings:
    """Squares numbered row by row from 0: in the order of the tour, or as each one's successor."""
    visited = len(squares) - 1 if squares[0] == squares[-1] else len(squares)
    area = known.board.area if known.board else max(int(squares.max()) + 1, visited)
    if area >= 2 * len(squares) or counts_up(squares):
        return
    for width in _promising_widths(squares[:-1], squares[1:], area, known):
        yield _numbered(squares, width, "squares", known)
    places = np.arange(len(squares))
    for width in _promising_widths(places, squares, area, known):
        circuit = chained(np.column_stack([places, squares]))[:, 0]
        if len(squares) == area and len(circuit) <= area + 1:
            yield _numbered(circuit, width, "each square's successor", known)
    neither = InputError(
        "the numbers are no tour, as a grid of steps or as numbered squares;"
        " look for one that is missing, repeated or out of place"
    )
    path = Tour(Board(area, 1), squares.clip(0, area - 1))
    yield Reading(path, obvious=True, error=neither, form=Form.NUMBERS)


def _numbered(way: Indices, width: int, meaning: str, known: Known) -> Reading:
    note = f"reading the numbers as {meaning}, {width} to a row, and not as a grid of steps"
    pairs = np.column_stack(np.divmod(way, width))
    points = points_of(pairs, FOR_GRIDS.changed_by(known.convention), known.board)
    return replace(known.place(points, note), form=Form.NUMBERS)


def _promising_widths(begins: Indices, ends: Indices, area: int, known: Known) -> Iterator[int]:
    """The lengths of a row at which many moves between numbered squares are legal."""
    moves = np.column_stack([begins[:SAMPLE], ends[:SAMPLE]]).ravel().clip(0, area - 1)
    for width in _divisors(area):
        rows, columns = np.divmod(moves, width)
        # The rows may yet be turned, so allow for any wrap that either side may have.
        board = known.rectangle(width, area // width)
        if board.wrap:
            board = replace(board, wrap="torus")
        # The path runs begin, end, begin, end, so only every other move is real.
        is_legal = legal_moves(Tour(board, columns * board.height + rows))[::2]
        if is_legal.mean() > 1 / 3:
            yield width


def _divisors(number: int) -> list[int]:
    """The sides of the rectangles with this area, the squarest first."""
    sides = []
    for short in range(math.isqrt(number), 1, -1):
        if number % short == 0:
            sides += [short, number // short]
    return list(dict.fromkeys(sides))
