"""Tours, boards and results as text.

A tour comes in pieces, each made in bulk, so that a million lines stay cheap.
"""

import json
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cp_knight.formats.convention import FOR_GRIDS, FOR_PAIRS
from cp_knight.values.clues import clues_of
from cp_knight.values.errors import InputError, expect
from cp_knight.values.problem import Problem
from cp_knight.values.result import Outcome, Result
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


def write_board(problem: Problem, *, labelled: bool = False) -> str:
    """A drawing of a problem's board: `.` a square, `#` a hole, a number a step."""
    board = problem.board
    cells = np.where(board.present, ".", "#").astype(object)
    for step, square in clues_of(problem).items():
        cells[board.index(square)] = str(step)
    rows = cells.reshape(board.width, board.height).T.tolist()
    if labelled:
        files = ["", *map(file_name, range(board.width))]
        rows = [files, *([str(rank), *row] for rank, row in enumerate(rows, start=1))]
    width = max(len(cell) for row in rows for cell in row)
    return "\n".join(" ".join(cell.rjust(width) for cell in row) for row in reversed(rows))


def _listing(tour: Tour, convention: str | None) -> Iterator[str]:
    return _names(tour, between="\n", after="\n")


def _line(tour: Tour, convention: str | None) -> Iterator[str]:
    return _names(tour, between=" ", after="\n")


def _pairs(tour: Tour, convention: str | None) -> Iterator[str]:
    style = FOR_PAIRS.changed_by(convention)
    for begin in range(0, len(tour), PIECE):
        files, ranks = np.divmod(tour.indices[begin : begin + PIECE], tour.board.height)
        rows = ranks
        if style.from_top:
            rows = tour.board.height - 1 - ranks
        first, second = (rows, files) if style.row_first else (files, rows)
        yield _text(_digits(first + style.first), " ", _digits(second + style.first), "\n")


def _grid(tour: Tour, convention: str | None) -> Iterator[str]:
    style = FOR_GRIDS.changed_by(convention)
    board = tour.board
    # The index of each square, laid out as on the page.
    page = np.arange(board.area, dtype=np.int32).reshape(board.width, board.height)
    if style.from_top:
        page = page[:, ::-1]
    if style.row_first:
        page = page.T
    cells_in_a_line = page.shape[1]
    lines_in_a_piece = max(PIECE // cells_in_a_line, 1)
    for begin in range(0, len(page), lines_in_a_piece):
        indices = page[begin : begin + lines_in_a_piece].ravel()
        gaps = np.full((len(indices), 1), ord(" "), dtype=np.uint8)
        gaps[cells_in_a_line - 1 :: cells_in_a_line] = ord("\n")
        yield _text(_cells(tour, indices, style.first), gaps)


def _cells(tour: Tour, indices: Indices, first_step: int) -> Characters:
    """The step on each square, aligned to the right; or `.` if it is left out, `#` for a hole."""
    width = len(str(len(tour) - 1 + first_step))
    steps = tour.steps[indices]
    cells = _digits(np.maximum(steps - 1 + first_step, 0), width)
    unvisited = steps == 0
    cells[unvisited, -1] = np.where(tour.board.present[indices[unvisited]], ord("."), ord("#"))
    cells[cells == 0] = ord(" ")
    return cells


def _json(tour: Tour, convention: str | None) -> Iterator[str]:
    return json_object({}, tour)


def _svg(tour: Tour, convention: str | None) -> Iterator[str]:
    # Most runs draw nothing, and imports are most of a short one.
    from cp_knight.formats.svg.tour_picture import draw_solution  # noqa: PLC0415

    yield draw_solution(tour, (), title=None, animate=False)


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
    fields: dict[str, object] = {
        "status": result.status,
        "reason": result.reason,
        "engine": result.engine,
        "route": result.route,
        "seconds": round(result.seconds, 3),
    }
    if with_goal:
        fields["objective"] = result.objective
        fields["bound"] = result.bound
    fields["statistics"] = result.statistics
    return fields


def outcome_fields(outcome: Outcome) -> dict[str, object]:
    """What JSON says of the end of a count or a list."""
    return {
        "count": outcome.count,
        "status": outcome.status,
        "reason": outcome.reason,
        "seconds": round(outcome.seconds, 3),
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
    # The object is left open, so that the squares can follow in pieces.
    yield json.dumps(fields | {"board": stated, "closed": tour.closed}).removesuffix("}")
    yield ', "tour": ["'
    yield from _names(tour, between='", "', after='"]}\n')


def _names(tour: Tour, between: str, after: str) -> Iterator[str]:
    """The names of the squares, with one text between them and another after the last."""
    for begin in range(0, len(tour), PIECE):
        files, ranks = np.divmod(tour.indices[begin : begin + PIECE], tour.board.height)
        text = _text(_letters(files), _digits(ranks + 1), between)
        is_last_piece = begin + PIECE >= len(tour)
        if is_last_piece:
            text = text.removesuffix(between) + after
        yield text


def _letters(files: Indices) -> Characters:
    """The names of files, filled in from the last letter: a to z, then aa."""
    width = len(file_name(int(files.max())))
    letters = np.zeros((len(files), width), dtype=np.uint8)
    for column in letters.T[::-1]:
        column[:] = np.where(files >= 0, files % 26 + ord("a"), 0)
        files = files // 26 - 1
    return letters


def _digits(numbers: Indices, width: int = 0) -> Characters:
    """Numbers in decimal, filled in from the last digit. By default the largest just fits."""
    digits = np.zeros((len(numbers), width or len(str(numbers.max()))), dtype=np.uint8)
    digits[:, -1] = numbers % 10 + ord("0")
    for column in digits.T[-2::-1]:
        numbers = numbers // 10
        column[:] = np.where(numbers > 0, numbers % 10 + ord("0"), 0)
    return digits


def _text(first: Characters, *others: Characters | str) -> str:
    """The rows of the parts side by side, one row after another. A string is in every row."""
    parts = [first]
    for part in others:
        if isinstance(part, str):
            row = np.frombuffer(part.encode(), np.uint8)
            parts.append(np.tile(row, (len(first), 1)))
        else:
            parts.append(part)
    return np.hstack(parts).tobytes().replace(b"\0", b"").decode("ascii")
