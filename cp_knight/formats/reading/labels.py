"""The letters and numbers round a table that only name its files and ranks."""

import re
from dataclasses import replace

import numpy as np

from cp_knight.formats.reading.table import EMPTY, Table
from cp_knight.values.squares import Indices

FILE_LETTERS = re.compile(
    r"""
    ^ [^\w\n]*+ a (?: [^\w\n]++ b (?: [^\w\n]++ [a-z]++ )*+ )? [^\w\n]*+ $     # | a | b | c |
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def without_labels(table: Table, lettered: bool, drawing: bool) -> Table:
    """Without the rows and columns that only name the others. `lettered` files are gone already."""
    cells = table.cells
    if _has_lettered_rows(table):
        return replace(table, cells=cells[:, 1:])
    steps = np.sort(cells[cells > 0])
    # Steps never repeat, so a repeated number is a label.
    surely_has_labels = lettered or (steps[1:] == steps[:-1]).any()
    if not surely_has_labels and not drawing:
        return table
    inner = cells if lettered else _without_counting_rows(cells)
    inner, ranks = _without_counting_columns(inner, lettered)
    # Beside lettered files the ranks say which way up the table is.
    if lettered and ranks is not None and ranks[0] == 1:
        return replace(table, cells=inner[::-1], is_flipped=True)
    # A line that counts from 0 is no line of clues.
    lost_no_zero = np.count_nonzero(inner == 0) == np.count_nonzero(cells == 0)
    may_be_clues = inner.size < cells.size and lost_no_zero and not surely_has_labels
    return replace(table, cells=inner, labels_may_be_clues=bool(may_be_clues))


def _has_lettered_rows(table: Table) -> bool:
    """Whether the first column begins a, b, c, as far as it goes."""
    letters = [letter for letter in "abc" if letter in table.symbols]
    first_cells = table.cells[:3, 0].tolist()
    written = [table.symbols[~cell] if cell < 0 else "" for cell in first_cells]
    return written == letters and written[0] == "a"


def _without_counting_rows(cells: Indices) -> Indices:
    for edge in (0, -1):
        labels = cells[edge][cells[edge] != EMPTY]
        if len(cells) > 1 and len(labels) > 2 and counts(labels):
            cells = np.delete(cells, edge, axis=0)
    return cells


def _without_counting_columns(cells: Indices, lettered: bool) -> tuple[Indices, Indices | None]:
    """The other cells, and such a column if there was one."""
    if not lettered and len(cells) <= 2:
        return cells, None
    fewest_files = 1 if lettered else 2
    ranks = None
    for edge in (0, -1):
        column = cells[:, edge]
        agrees = ranks is None or np.array_equal(column, ranks)
        if agrees and cells.shape[1] > fewest_files and counts(column):
            ranks = column
            cells = np.delete(cells, edge, axis=1)
    return cells, ranks


def counts(line: Indices) -> bool:
    """Whether the line counts up from 0 or 1, or down to it."""
    is_steady = (np.diff(line) == 1).all() or (np.diff(line) == -1).all()
    return bool(is_steady and line.min() in (0, 1))
