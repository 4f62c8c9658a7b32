"""A grid or a drawing as a rectangle of numbers and symbols, without the labels round it."""

import csv
import math
import re
from array import array
from dataclasses import dataclass, field, replace

import numpy as np

from cp_knight.formats.reading.legend import Roles, as_symbol
from cp_knight.formats.reading.rows import BLANK, Rows, rows_in
from cp_knight.values.board import MAX_SQUARES, Board
from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.squares import Indices, Mask, square_name
from cp_knight.values.words import quoted

SAVE_AS_UTF_8 = "; if you did not type it, save the file as UTF-8"
EMPTY = ~0  # The cell that stands for BLANK, which is the first symbol of a table that was read.
MAX_CELLS_A_CHARACTER = 20  # Short rows are filled up, so a small text could make a huge table.
MOST_DIGITS = 9
FILE_LETTERS = re.compile(
    r"""
    ^ [^\w\n]*+ a (?: [^\w\n]++ b (?: [^\w\n]++ [a-z]++ )*+ )? [^\w\n]*+ $     # | a | b | c |
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
NUMBER = re.compile(
    r"""
    [+*$]* (?P<digits> [0-9]{1,9} )     # 17, +17, or Markdown's **17**
    (?: [.,] 0* | [:)*$]+ )?            # 17.0 or 17:
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Table:
    """`cells[row, column]` is a number or, if negative, stands for `symbols[~cell]`."""

    cells: Indices
    symbols: list[str]
    ragged: bool = False  # Some rows were short, and it is a guess that their ends are empty.
    labels_may_be_clues: bool = False  # It is a guess that the numbers along an edge were labels.
    spellings: dict[str, str] = field(default_factory=dict)  # Each symbol as it was first written.

    def where(self, *symbols: str) -> Mask:
        """The cells that hold one of some symbols, or numbers."""
        wanted = set(symbols)
        codes = [~place for place, symbol in enumerate(self.symbols) if symbol in wanted]
        numbers = [int(number["digits"]) for number in map(NUMBER.fullmatch, symbols) if number]
        return np.isin(self.cells, codes + numbers, kind="sort")

    def symbols_present(self) -> list[str]:
        """The symbols that are in some cell."""
        return [self.symbols[place] for place in np.unique(~self.cells[self.cells < 0])]

    def names(self, cells: Mask) -> list[str]:
        """The squares of some cells, in reading order. The first row is the highest rank."""
        top_rank = len(self.cells) - 1
        return [square_name(file, top_rank - row) for row, file in np.argwhere(cells).tolist()]

    def squares_with(self, role: str, roles: Roles) -> list[str]:
        """The squares whose symbol has a role."""
        return self.names(self.where(*(symbol for symbol in roles if roles[symbol] == role)))

    def board(self, roles: Roles, piece: Board) -> Board:
        """The board with this shape and these holes, for the piece of another board."""
        # The shape comes first, so that one past the limit is refused before its holes are named.
        height, width = self.cells.shape
        rectangle = replace(piece, width=width, height=height, holes=frozenset())
        return replace(rectangle, holes=frozenset(self.squares_with("hole", roles)))

    def refusal(self, symbol: str, advice: str) -> InputError:
        """An error that says where a symbol first stands. The advice is only for a mark."""
        row, column = np.argwhere(self.where(symbol))[0] + 1
        if not advice or not self._is_a_mark(symbol):
            advice = "is no step number"
        if not symbol.isascii():
            advice += SAVE_AS_UTF_8
        return InputError(f"{quoted(symbol)} in row {row}, column {column} {advice}")

    def _is_a_mark(self, symbol: str) -> bool:
        """Whether it may stand for a hole or the like, and is no word or letter of a file."""
        if symbol in ("-1", BLANK):
            return True
        has_file_letters = len(set(self.symbols) & set("abcdefgh")) > 2
        if symbol.isalpha() and has_file_letters:
            return False
        return len(symbol) == 1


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
    return _without_labels(table, lettered=lines_of_letters > 0, drawing=drawing)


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
            known_codes[cell] = ~places.setdefault(as_symbol(cell), len(places))
        return known_codes[cell]

    for row in rows:
        codes.extend(map(code, row))
        lengths.append(len(row))
        width = max(width, len(row))
        area = width * len(lengths)
        if area > 2 * MAX_SQUARES:
            raise LimitError(f"the table is past the limit of {MAX_SQUARES:,} squares")
        if area > most_cells:
            raise InputError("the rows differ too much in length to be a grid")
    cells = np.full((len(lengths), width), EMPTY, dtype=np.int32)
    cells[np.arange(width) < np.asarray(lengths)[:, None]] = codes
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


def _without_labels(table: Table, lettered: bool, drawing: bool) -> Table:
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
    inner = _without_counting_columns(inner, lettered)
    # A line that counts from 0 is no line of clues.
    lost_no_zero = np.count_nonzero(inner == 0) == np.count_nonzero(cells == 0)
    may_be_clues = inner.size < cells.size and lost_no_zero and not surely_has_labels
    return replace(table, cells=inner, labels_may_be_clues=bool(may_be_clues))


def _has_lettered_rows(table: Table) -> bool:
    """Whether the first column begins a, b, c, as far as it goes."""
    a_b_c = [~table.symbols.index(letter) for letter in "abc" if letter in table.symbols]
    first_cells: list[int] = table.cells[:3, 0].tolist()
    return first_cells == a_b_c


def _without_counting_rows(cells: Indices) -> Indices:
    for edge in (0, -1):
        labels = cells[edge][cells[edge] != EMPTY]
        if len(cells) > 1 and len(labels) > 2 and counts(labels):
            cells = np.delete(cells, edge, axis=0)
    return cells


def _without_counting_columns(cells: Indices, lettered: bool) -> Indices:
    """Beside lettered files they are the ranks, and say which way up the table is."""
    if not lettered and len(cells) <= 2:
        return cells
    fewest_files = 1 if lettered else 2
    ranks = None
    for edge in (0, -1):
        column = cells[:, edge]
        agrees = ranks is None or np.array_equal(column, ranks)
        if agrees and cells.shape[1] > fewest_files and counts(column):
            ranks = column
            cells = np.delete(cells, edge, axis=1)
    is_upside_down = lettered and ranks is not None and ranks[0] == 1
    return cells[::-1] if is_upside_down else cells


def counts(line: Indices) -> bool:
    """Whether the line counts up from 0 or 1, or down to it."""
    is_steady = (np.diff(line) == 1).all() or (np.diff(line) == -1).all()
    return bool(is_steady and line.min() in (0, 1))
