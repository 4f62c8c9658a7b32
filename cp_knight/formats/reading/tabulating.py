"""From the text of a grid or a drawing to its table."""

import csv
import math
from array import array
from dataclasses import replace

import numpy as np

from cp_knight.formats.reading.labels import FILE_LETTERS, without_labels
from cp_knight.formats.reading.legend import as_symbol
from cp_knight.formats.reading.rows import BLANK, Rows, rows_in
from cp_knight.formats.reading.table import EMPTY, NUMBER, Table
from cp_knight.values.board import MAX_SQUARES
from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.squares import Indices

MAX_CELLS_A_CHARACTER = 20  # Short rows are filled up, so a small text could make a huge table.
MOST_DIGITS = 9


def read_table(text: str, *, drawing: bool = False) -> Table:
    """The cells in a grid, or in a drawing of a board."""
    text, lines_of_letters = FILE_LETTERS.subn("", text)
    most_cells = math.inf if drawing else MAX_CELLS_A_CHARACTER * len(text)
    try:
        table = encoded(rows_in(text, drawing=drawing), most_cells)
    except csv.Error as error:
        raise InputError(f"the input is not a table: {error}") from None
    if not drawing or not _blanks_are_squares(table):
        table = replace(table, cells=_without_empty_edges(table.cells))
    if not table.cells.size:
        raise InputError("the input holds no squares and no numbers")
    return without_labels(table, lettered=lines_of_letters > 0, drawing=drawing)


def encoded(rows: Rows, most_cells: float = math.inf) -> Table:
    """Rows of cells as a table. Short rows get empty cells at their ends."""
    places = {BLANK: 0}
    codes = array("i")
    lengths = array("i")
    width = 0
    known_codes: dict[str, int] = {}

    def code(cell: str) -> int:
        if cell.isdecimal() and len(cell) <= MOST_DIGITS:
            return int(cell)
        if cell not in known_codes:
            if number := NUMBER.fullmatch(cell):
                return int(number["digits"])
            place = places.setdefault(as_symbol(cell), len(places))
            known_codes[cell] = ~place
        return known_codes[cell]

    for row in rows:
        codes.extend(map(code, row))
        lengths.append(len(row))
        width = max(width, len(row))
        area = width * len(lengths)
        # Labels and empty edges are still there, and may be as many as the squares.
        if area > 2 * MAX_SQUARES:
            raise LimitError(f"the table is past the limit of {MAX_SQUARES:,} squares")
        if area > most_cells:
            raise InputError("the rows differ too much in length to be a grid")
    cells = np.full((len(lengths), width), EMPTY, dtype=np.int32)
    is_written = np.arange(width) < np.asarray(lengths)[:, None]
    cells[is_written] = codes  # Row after row.
    spellings = {as_symbol(cell): cell for cell in reversed(known_codes)}
    return Table(cells, list(places), ragged=len(set(lengths)) > 1, spellings=spellings)


def _blanks_are_squares(table: Table) -> bool:
    """Whether a drawing has only holes and a start besides: no dot or 0 marks its squares."""
    return set(table.symbols) <= {BLANK, "#", "s"} and not (table.cells == 0).any()


def _without_empty_edges(cells: Indices) -> Indices:
    """Without empty rows, and without the empty columns at either side."""
    is_filled = cells != EMPTY
    columns = np.flatnonzero(is_filled.any(axis=0))
    if not columns.size:
        return cells[:0]
    return cells[is_filled.any(axis=1), columns[0] : columns[-1] + 1]
