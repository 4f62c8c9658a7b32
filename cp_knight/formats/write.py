"""Writing a tour. Text comes in pieces, made in bulk, so that a million lines stay cheap."""

import json
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cp_knight.formats.convention import FOR_GRIDS, FOR_PAIRS
from cp_knight.formats.svg import draw
from cp_knight.values.errors import InputError, expect
from cp_knight.values.result import Result
from cp_knight.values.squares import Indices, file_name
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, suggestion

JSON_VERSION = 1
PIECE = 1 << 16
# One row of characters for each item. A zero is padding, and is dropped.
Characters = NDArray[np.uint8]


def write_tour(tour: Tour, format: str = "listing", *, convention: str | None = None) -> str:  # noqa: A002
    """A tour as 'listing', 'line', 'grid', 'pairs', 'json' or 'svg'.

    `convention` is for grids and pairs, and reads like 'row,0,top'.
    """
    expect(tour, Tour, "solve(problem).tour")
    if convention is not None:
        expect(convention, str, "'row,0,top'")
    if not isinstance(format, str) or format not in WRITERS:
        raise InputError(f"{quoted(format)} is not a format; {suggestion(format, WRITERS)}")
    return "".join(WRITERS[format](tour, convention))


def _listing(tour: Tour, convention: str | None) -> Iterator[str]:
    return _names(tour, between="\n", after="\n")


def _line(tour: Tour, convention: str | None) -> Iterator[str]:
    return _names(tour, between=" ", after="\n")


def _pairs(tour: Tour, convention: str | None) -> Iterator[str]:
    style = FOR_PAIRS.changed_by(convention)
    base = 1 if style.base is None else style.base
    for begin in range(0, len(tour), PIECE):
        files, ranks = np.divmod(tour.indices[begin : begin + PIECE], tour.board.height)
        rows = tour.board.height - 1 - ranks if style.from_top else ranks
        first, second = (rows, files) if style.row_first else (files, rows)
        yield _text(_digits(first + base), " ", _digits(second + base), "\n")


def _grid(tour: Tour, convention: str | None) -> Iterator[str]:
    style, board = FOR_GRIDS.changed_by(convention), tour.board
    first = 1 if style.base is None else style.base
    cells = np.arange(board.area, dtype=np.int32).reshape(board.width, board.height)
    cells = cells[:, ::-1] if style.from_top else cells
    cells = cells.T if style.row_first else cells
    width, lines = len(str(len(tour) - 1 + first)), max(PIECE // cells.shape[1], 1)
    for begin in range(0, len(cells), lines):
        indices = cells[begin : begin + lines].ravel()
        steps = tour.steps[indices]
        digits = _digits(np.maximum(steps - 1 + first, 0), width)
        digits[steps == 0, -1] = np.where(board.present[indices[steps == 0]], ord("."), ord("#"))
        digits[digits == 0] = ord(" ")
        gaps = np.full((len(indices), 1), ord(" "), dtype=np.uint8)
        gaps[cells.shape[1] - 1 :: cells.shape[1]] = ord("\n")
        yield _text(digits, gaps)


def _json(tour: Tour, convention: str | None) -> Iterator[str]:
    return json_object({}, tour)


def _svg(tour: Tour, convention: str | None) -> Iterator[str]:
    yield draw(tour)


WRITERS = {
    "listing": _listing,
    "line": _line,
    "grid": _grid,
    "pairs": _pairs,
    "json": _json,
    "svg": _svg,
}


def result_fields(result: Result, with_goal: bool) -> dict[str, object]:
    """What JSON says of a result, besides its tour."""
    goal = {"objective": result.objective, "bound": result.bound} if with_goal else {}
    return {
        "status": result.status,
        "reason": result.reason,
        "engine": result.engine,
        "route": result.route,
        "seconds": round(result.seconds, 3),
        **goal,
        "statistics": result.statistics,
    }


def json_object(fields: dict[str, object], tour: Tour | None) -> Iterator[str]:
    """One object: the fields, and the tour with all that is needed to read it back."""
    fields = {"version": JSON_VERSION, **fields}
    if tour is None:
        yield json.dumps(fields | {"tour": None}) + "\n"
        return
    board = tour.board
    stated = {
        "width": board.width,
        "height": board.height,
        "holes": [board.name(index) for index in np.flatnonzero(~board.present).tolist()],
        "leaper": board.leaper,
        "wrap": board.wrap,
    }
    yield json.dumps(fields | {"board": stated, "closed": tour.closed})[:-1] + ', "tour": ["'
    yield from _names(tour, between='", "', after='"]}\n')


def _names(tour: Tour, between: str, after: str) -> Iterator[str]:
    for begin in range(0, len(tour), PIECE):
        files, ranks = np.divmod(tour.indices[begin : begin + PIECE], tour.board.height)
        text = _text(_letters(files), _digits(ranks + 1), between)
        yield text if begin + PIECE < len(tour) else text.removesuffix(between) + after


def _letters(files: Indices) -> Characters:
    letters = np.zeros((len(files), len(file_name(int(files.max())))), dtype=np.uint8)
    for column in letters.T[::-1]:
        column[:] = np.where(files >= 0, files % 26 + ord("a"), 0)
        files = files // 26 - 1
    return letters


def _digits(numbers: Indices, width: int = 0) -> Characters:
    digits = np.zeros((len(numbers), width or len(str(numbers.max()))), dtype=np.uint8)
    digits[:, -1] = numbers % 10 + ord("0")
    for column in digits.T[-2::-1]:
        numbers = numbers // 10
        column[:] = np.where(numbers > 0, numbers % 10 + ord("0"), 0)
    return digits


def _text(first: Characters, *others: Characters | str) -> str:
    """The rows of the parts side by side, one row after another. A string is in every row."""
    parts = [
        np.tile(np.frombuffer(part.encode(), np.uint8), (len(first), 1))
        if isinstance(part, str)
        else part
        for part in others
    ]
    return np.hstack([first, *parts]).tobytes().replace(b"\0", b"").decode("ascii")
