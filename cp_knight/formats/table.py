"""A block as a rectangle of numbers and symbols: nested lists, CSV, boxes, columns, drawings."""

import csv
import math
import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cp_knight.values.board import MAX_SQUARES
from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.squares import Indices, Mask
from cp_knight.values.words import quoted

BLANK = "space"  # The symbol of an empty cell.
BORDER = re.compile(r"(?=.*(?:[+=\u2500\u2501\u2550]|\| ?:?--[-:]))[-+=|: \t\u2500-\u257f]+")
RULE = re.compile(r"[ \t|]*+([-_~*#])\1\1++[ \t|]*")
INNERMOST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
FILE_LETTERS = re.compile(r"(?im)^[^\w\n]*+a(?:[^\w\n]++b(?:[^\w\n]++[a-z]++)*+)?[^\w\n]*+$")
LINE_PREFIX = re.compile(r"(?m)^ *(?:%+|>+|//)")
NUMBER = re.compile(r"[+*$]*([0-9]{1,9})(?:[.,]0*|[:)*$]+)?")
Rows = Iterable[list[str]]


@dataclass(frozen=True)
class Table:
    """`cells[row, column]` is a number or, if negative, stands for `symbols[~cell]`."""

    cells: Indices
    symbols: list[str]
    ragged: bool = False  # Some rows were short, and it is a guess that their ends are empty.
    may_lack_clues: bool = False  # It is a guess that the numbers along an edge were labels.

    def where(self, *symbols: str) -> Mask:
        """The cells that hold one of some symbols, or numbers."""
        codes = [~code for code, symbol in enumerate(self.symbols) if symbol in symbols]
        numbers = [int(found[1]) for found in map(NUMBER.fullmatch, symbols) if found]
        return np.isin(self.cells, codes + numbers, kind="sort")

    def symbols_present(self) -> list[str]:
        """The symbols that are in some cell."""
        return [self.symbols[code] for code in np.unique(~self.cells[self.cells < 0])]

    def refusal(self, symbol: str, advice: str) -> InputError:
        """An error that says where a symbol first stands. The advice is only for a mark."""
        row, column = np.argwhere(self.where(symbol))[0] + 1
        is_among_letters = symbol.isalpha() and len(set(self.symbols) & set("abcdefgh")) > 2
        is_a_mark = symbol in ("-1", BLANK) or (len(symbol) == 1 and not is_among_letters)
        advice = advice if is_a_mark and advice else "is no step number"
        return InputError(f"{quoted(symbol)} in row {row}, column {column} {advice}")


def read_table(text: str, *, drawing: bool = False) -> Table:
    """The cells in a grid, or in a drawing of a board."""
    text, lettered = FILE_LETTERS.subn("", LINE_PREFIX.sub("", text))
    try:
        table = _encoded(_rows(_unbracketed(text), drawing))
    except csv.Error as error:
        raise InputError(f"the input is not a table: {error}") from None
    cells, symbols = table.cells, table.symbols
    # Where nothing else marks a square the empty cells do, and none may go.
    if not drawing or set(symbols) - {BLANK, "#", "s"} or (cells == 0).any():
        filled = cells != ~0
        columns = np.flatnonzero(filled.any(axis=0))
        cells = cells[filled.any(axis=1), min(columns, default=0) : max(columns, default=0) + 1]
    if not cells.size:
        raise InputError("the input holds no squares and no numbers")
    if cells[:3, 0].tolist() == [~symbols.index(row) for row in "abc" if row in symbols]:
        return replace(table, cells=cells[:, 1:])
    steps = np.sort(cells[cells > 0])
    has_labels = lettered or (steps[1:] == steps[:-1]).any()
    inner = _without_labels(cells, bool(lettered)) if has_labels or drawing else cells
    # A line that counts from 0 is no line of clues.
    may_be_clues = inner.size < cells.size and (inner == 0).sum() == (cells == 0).sum()
    return replace(table, cells=inner, may_lack_clues=may_be_clues and not has_labels)


def as_symbol(cell: str) -> str:
    """'X', 'x' and 'xx' are one symbol."""
    return cell[0].lower() if len(set(cell)) == 1 and not cell.isdigit() else cell.lower()


def _unbracketed(text: str) -> str:
    """One list a line. Brackets round single cells are only a frame."""
    lists = [" ".join(cells.split()) for cells in INNERMOST.findall(text)]
    if not re.search(r"[^\s,][ ,]+[^\s,]", "\n".join(lists)):
        return text.translate(str.maketrans("[](){}", "      "))
    if stray := re.search(r"\d[, ]+\d|\d\D++(?:\d++\D++){2}\d", INNERMOST.sub("\n", text)):
        raise InputError(
            f"the numbers at {quoted(stray[0])} are outside the brackets; is one missing?"
        )
    return "\n".join(lists) if len(lists) > 1 else re.sub("[|;]", "\n", lists[0])


def _rows(text: str, drawing: bool) -> Rows:
    """The rows, top first, with BLANK for an empty cell. Only a drawing may run cells together."""
    # In cells pasted from a spreadsheet, a line of tabs is a row.
    padding = " " if "\t" in text and re.search(r"\S\t+\S", text) else None
    ruled = [
        x.rstrip(" ") for x in text.split("\n") if x.strip(padding) and not BORDER.fullmatch(x)
    ]
    if len(ruled) > 2 and _is_size(ruled[0].split(), ruled[1:]):
        del ruled[0]
    if all(line.lstrip().startswith("|") and line.endswith("|") for line in ruled):
        ruled = [line.strip()[1:-1] for line in ruled]
    lines = [line for line in ruled if not RULE.fullmatch(line)]
    for delimiter in (mark for mark in "|&;,\t" if any(mark in line for line in lines)):
        if not re.search(rf"[^\s{delimiter}\"'] +[^\s{delimiter}\"']", "\n".join(lines)):
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            return ([cell.strip(" \t\"'") or BLANK for cell in row] for row in rows)
        lines = [line.replace(delimiter.strip() or " ", " ") for line in lines]
    lines = [line.replace('"', "").expandtabs() for line in lines]
    if drawing and _is_compact(lines):
        # Among cells that are run together, a line of dashes is a row.
        return _compact(lines if len(lines) == len(ruled) else ruled)
    return _spaced(lines, drawing)


def _is_size(numbers: list[str], rows: list[str]) -> bool:
    """Whether a first line only announces the size, as in a judge's input."""
    cells = len(rows[0].split())
    sizes = {str(len(rows)), str(cells if cells > 1 else len(rows[0]))}
    fits = len(numbers) in {1, 2} - {cells} and set(numbers) <= sizes
    return fits and all(len(row.split()) == cells for row in rows)


def _is_compact(lines: list[str]) -> bool:
    """Whether some run of characters can only be several cells."""
    tokens = {token for line in lines for token in line.split()}
    repeats = {token for token in tokens if len(set(token)) == 1 and token[0] not in "123456789"}
    if any(not re.fullmatch(r"-1|[0-9]+", token) for token in tokens - repeats):
        return True
    if len(repeats) > len({token[0] for token in repeats}) or any(len(t) > 3 for t in repeats):
        return True
    return all(len(line.split()) == 1 for line in lines) and tokens != {"-1"}


def _compact(lines: list[str]) -> Rows:
    """One character to a cell; or two, where every symbol stands in an odd column."""
    text = "\n".join(lines)
    symbols = {found.start() % 2 for line in lines for found in re.finditer(r"[^\s\d]", line)}
    if symbols == {1} and all(len(line) % 2 == 0 for line in lines) and " " in text:
        return ([cell.strip() or BLANK for cell in re.findall("..", line)] for line in lines)
    # In '..20..' the 0 is no square of its own, as it is in '002000'.
    zero_is_a_digit = re.search(r"[._x]", text) and not re.search(r"(?<![1-9])0", text)
    if digits := re.search(r"[1-9][0-9]" if zero_is_a_digit else r"[2-9][1-9]|1[2-9]", text):
        row = text.count("\n", 0, digits.start()) + 1
        raise InputError(f"{digits[0]} in row {row} may be one step or two; space the cells apart")
    return ([cell.strip() or BLANK for cell in line] for line in lines)


def _spaced(lines: list[str], drawing: bool) -> Rows:
    """Cells between spaces. If they line up in columns, a gap in a column is an empty cell."""
    counts = [len(line.split()) for line in lines]
    widest = max((max(map(len, line.split()), default=0) for line in lines), default=0)
    odd_rows = [row for row, count in enumerate(counts) if count != counts[0]]
    if odd_rows or any(" " * (widest + 1) in line for line in lines):
        rows = [{cell.span(): cell[0] for cell in re.finditer(r"\S+", line)} for line in lines]
        spans = sorted({span for row in rows for span in row})
        for side in (1, 0):
            edges = sorted({span[side] for span in spans})
            pitch = math.gcd(*(b - a for a, b in pairwise(edges)))
            # Where columns differ in width, no cell may reach over another's edge.
            apart = odd_rows and all(a[side] == b[side] or a[1] < b[0] for a, b in pairwise(spans))
            if pitch > widest or apart:
                columns = range(edges[0], edges[-1] + 1, pitch) if pitch > widest else edges
                placed = ({span[side]: cell for span, cell in row.items()} for row in rows)
                return ([row.get(column, BLANK) for column in columns] for row in placed)
    if drawing and odd_rows:
        uneven = f"row {odd_rows[0] + 1} has {counts[odd_rows[0]]} cells and row 1 has {counts[0]}"
        raise InputError(f"{uneven}, and they do not line up; write # for each hole")
    return map(str.split, lines)


def _encoded(rows: Rows) -> Table:
    symbols, codes, lengths, width = {BLANK: 0}, array("i"), array("i"), 0

    def code(cell: str) -> int:
        number = NUMBER.fullmatch(cell)
        return int(number[1]) if number else ~symbols.setdefault(as_symbol(cell), len(symbols))

    for row in rows:
        codes.extend([int(c) if len(c) < 10 and c.isdecimal() else code(c) for c in row])
        lengths.append(len(row))
        if (width := max(width, len(row))) * len(lengths) > 2 * MAX_SQUARES:
            raise LimitError(f"the table is past the limit of {MAX_SQUARES:,} squares")
    cells = np.full((len(lengths), width), ~symbols[BLANK], dtype=np.int32)
    cells[np.arange(width) < np.asarray(lengths)[:, None]] = codes
    return Table(cells, list(symbols), ragged=len(set(lengths)) > 1)


def _without_labels(cells: Indices, lettered: bool) -> Indices:
    """Drop outer rows and columns that only count 1, 2, 3... Beside letters, they are the ranks."""
    ranks = None
    for edge in () if lettered else (0, -1):
        if len(cells) > 1 and _counts(cells[edge][cells[edge] != ~0]):
            cells = np.delete(cells, edge, axis=0)
    for edge in (0, -1):
        matches = ranks is None or np.array_equal(cells[:, edge], ranks)
        if matches and cells.shape[1] > 2 - lettered and _counts(cells[:, edge], lettered):
            ranks, cells = cells[:, edge], np.delete(cells, edge, axis=1)
    return cells[::-1] if lettered and ranks is not None and ranks[0] == 1 else cells


def _counts(line: Indices, may_be_short: bool = False) -> bool:
    """Whether the line counts up from 0 or 1, or down to it."""
    steady = (np.diff(line) == 1).all() or (np.diff(line) == -1).all()
    return bool((may_be_short or len(line) > 2) and steady and line.min() in (0, 1))
