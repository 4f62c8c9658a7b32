"""The names and numbers in a block, and each thing that they could mean, the plainest first."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from operator import itemgetter

import numpy as np

from cp_knight.formats.convention import FOR_GRIDS, FOR_PAIRS, Convention
from cp_knight.formats.grid import read_grid
from cp_knight.formats.reading import FEWEST_TO_GUESS, Known, NoTourError, Reading
from cp_knight.formats.table import Table, read_table
from cp_knight.values.board import MAX_SQUARES, Board
from cp_knight.values.errors import InputError, InvalidTourError, LimitError
from cp_knight.values.squares import Indices, parse_square, square_name
from cp_knight.values.tour import Tour

FILE = re.compile(r"(?<![A-Za-z])[A-Za-z]++(?=[0-9])")
NAME = re.compile(r"[A-Za-z][0-9]+")
NO_RANK = re.compile(r"(?<![A-Za-z0-9])[0-9]+")
SPLIT_NAME = re.compile(r"\b([A-Za-z])[ \t,;'\"]{1,4}(?=[0-9])")
DIGITS_ONLY = bytes(byte if byte in b"-0123456789" else ord(" ") for byte in range(256))
MANY = 10_000  # Numbers, past which a needless guess takes noticeable time.
Readings = Iterator[Reading]


def best_reading(text: str, known: Known) -> Reading:
    """The first valid reading; or else the first that is sure, plain or likely; or a refusal."""
    numbers, readings = numbers_in(text), []
    for notation in (as_names, as_grid, as_coordinates, as_one_list) if numbers.size else ():
        try:
            for reading in notation(text, numbers, known):
                if reading.valid and (reading.plain or reading.likely or len(numbers) == 1):
                    return reading
                if len(numbers) > MANY and reading.sure:
                    return reading  # No other guess is worth its time.
                readings += [reading] if reading.plain or reading.likely else []
        except InputError as error:
            if isinstance(error, LimitError) and len(numbers) > MANY:
                raise
            readings.append(Reading(error=error))
    lacks = "no tour" if numbers.size else "no squares and no numbers"
    nothing = NoTourError(f"the input holds {lacks}; expected square names, a grid or coordinates")
    return max(readings, key=Reading.fit, default=Reading(error=nothing))


def numbers_in(text: str) -> Indices:
    """The numbers, whatever stands between them. A dash is a sign only if it joins nothing."""
    text = re.sub(r"-(?:(?![0-9])|(?<=[^\s(\[,;=]-))", " ", text)
    digits = text.encode("ascii", "replace").translate(DIGITS_ONLY)
    return np.fromstring(b"0 " + digits, np.int64, sep=" ")[1:].clip(-1, 10**9).astype(np.int32)


def as_names(text: str, numbers: Indices, known: Known) -> Readings:
    """a1 b3 c5; perhaps as whole moves, or each with its step."""
    if text.lower() == text.upper():  # No letters; far quicker than a search for one.
        return
    text = text if NAME.search(text) else SPLIT_NAME.sub(r"\1", text)
    # 'Na1' is also a square on a wide board, so it is a knight only if every item has the form.
    first = int(not re.search(r"(?<![A-Za-z])(?!N[a-z])[A-Za-z]++[0-9]", text))
    file_of = cache(lambda letters: parse_square(f"{letters[first:]}1")[0])
    files = np.fromiter(map(file_of, map(itemgetter(0), FILE.finditer(text))), np.int32)
    ranks, others = numbers, numbers[:0]
    if len(files) < len(numbers):
        ranks, others = numbers_in(NO_RANK.sub(" ", text)), numbers_in(NAME.sub(" ", text))
        # Other numbers may stand beside the names, or count them; the rest are another block's.
        apart = numbers_in(re.sub(r"(?m)^.*[A-Za-z][0-9].*", "", text))
        if 3 * len(files) < len(others) or (np.diff(apart) != 1).any():
            return
    points = np.stack([files, ranks - 1]).T
    if 0 in ranks:
        typo = f"{square_name(*points[ranks == 0][0])} is not a square: ranks begin at 1"
        yield replace(known.place(points, plain=True), error=InputError(typo))
        return
    if len(points) % 2 == 0:
        yield from _as_moves(points.reshape(-1, 4), known.place)
    yield known.place(points, plain=True)
    if len(others) == len(points):
        yield from map(known.place, _in_order(np.column_stack([others, points])))


def as_grid(text: str, numbers: Indices, known: Known) -> Readings:
    """Each square's step, in rows and columns. Numbers that repeat too often are no steps."""
    if np.count_nonzero(numbers > 0) <= 3 * int(numbers.max()):
        yield read_grid(read_table(text), known)


def as_coordinates(text: str, numbers: Indices, known: Known) -> Readings:
    """Two numbers for a square, or four for a move, with or without the step."""
    as_pairs = partial(_as_pairs, known)
    for width in (width for width in (2, 3, 4, 5) if numbers.size % width == 0):
        records = numbers.reshape(-1, width)
        for rows in _in_order(records) if width % 2 else [records]:
            yield from [as_pairs(rows)] if width < 4 else _as_moves(rows, as_pairs)
    if numbers.size % 2 == 0:
        yield replace(as_pairs(numbers.reshape(2, -1).T, "reading two lists as pairs"), plain=False)


def as_one_list(text: str, numbers: Indices, known: Known) -> Readings:
    """One number for a square: its step, its own number, or that of the square after it."""
    for rows in _in_order(numbers.reshape(-1, 2)) if len(numbers) % 2 == 0 else ():
        numbers = rows.ravel()
    if len(numbers) < FEWEST_TO_GUESS or 4 * len(np.unique(numbers)) < 3 * len(numbers):
        return
    for width in _divisors(len(numbers)):
        grid = Table(numbers.reshape(-1, width), ["-1"])
        note = f"reading the numbers as a grid of steps, {width} to a row, and not as squares"
        if (reading := read_grid(grid, known, note)).path.board == known.board or not known.board:
            yield replace(reading, plain=False)
    squares, style = numbers - min(int(numbers.min()), 1), FOR_GRIDS.changed_by(known.convention)
    area = known.board.area if known.board else max(int(squares.max()) + 1, len(squares))
    if area >= 2 * len(squares) or (np.diff(squares) == 1).all():
        return
    circuit = _chained(np.column_stack([np.arange(len(squares)), squares]))[:, 0]
    for way, kind in ((squares, "squares"), (circuit, "each square's successor")):
        for width in _divisors(area) if len(way) <= len(squares) + 1 else ():
            note = f"reading the numbers as {kind}, {width} to a row, and not as a grid of steps"
            yield known.place(_points(np.column_stack(np.divmod(way, width)), style, known), note)
    neither = InputError("the numbers are no tour, as a grid of steps or as numbered squares")
    yield Reading(Tour(Board(area, 1), squares.clip(0, area - 1)), plain=True, error=neither)


def _as_pairs(known: Known, pairs: Indices, *notes: str) -> Reading:
    """By the convention; or by another that is left open, if that makes a tour of the board."""
    usual, *others = FOR_PAIRS.choices(known.convention)
    pairs = pairs - (int(0 not in pairs) if usual.base is None else usual.base)
    for style in [usual, *others, usual] if known.board else [usual]:
        reading = known.place(_points(pairs, style, known), *notes, *style.notes_beside(usual))
        if reading.valid:
            break
    path, squares = reading.path, int(np.count_nonzero(reading.path.steps))
    fits = not reading.error if known.board else 2 * squares > path.board.area
    fits = fits or (len(path) < FEWEST_TO_GUESS and reading.good_moves > 0)
    return replace(reading, plain=4 * squares > 3 * len(path) and fits)


def _points(pairs: Indices, style: Convention, known: Known) -> Indices:
    files, rows = pairs.T[::-1] if style.row_first else pairs.T
    top = known.board.height - 1 if known.board else rows.max()
    return np.stack([files, top - rows if style.from_top else rows]).T


def _as_moves(moves: Indices, read: Callable[[Indices], Reading]) -> Readings:
    """Whole moves, in any order, if most of them begin where another ends."""
    begins, ends = (half @ (MAX_SQUARES, 1) for half in np.hsplit(moves, 2))
    if 2 * np.count_nonzero(np.isin(begins[:MANY], ends)) >= min(len(moves), MANY) > 1:
        reading = read(way := _chained(moves))
        broken = InvalidTourError(f"the moves form {len(way) - len(moves)} paths, and not one")
        error = broken if len(way) > len(moves) + 1 else reading.error
        yield replace(reading, plain=len(moves) < 2 * len(set(begins)), error=error)


def _chained(moves: Indices) -> Indices:
    """The squares along some moves. Where no move leads on, another path begins."""
    begins, ends = (list(map(tuple, half.tolist())) for half in np.hsplit(moves, 2))
    after, reached, way = defaultdict(list), set(ends), []
    for begin, end in zip(begins[::-1], ends[::-1], strict=True):
        after[begin].append(end)
    for begin in sorted(begins, key=reached.__contains__):
        way += [begin] if after[begin] else []
        while after[way[-1]]:
            way.append(after[way[-1]].pop())
    return np.array(way)


def _in_order(records: Indices) -> Iterator[Indices]:
    """Sorted by the first or last column, and without it, if that numbers the steps."""
    for column in (0, -1) if len(records) > 1 else ():
        if (steps := records[:, column]).min() <= 1 and (np.diff(np.sort(steps)) == 1).all():
            yield np.delete(records, column, axis=1)[np.argsort(steps)]


def _divisors(number: int) -> list[int]:
    small = [side for side in range(math.isqrt(number), 1, -1) if number % side == 0]
    return list(dict.fromkeys(side for short in small for side in (short, number // short)))
