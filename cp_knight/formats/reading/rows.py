"""Splitting a text into rows of cells: nested lists, CSV, boxes, columns, or cells run together."""

import csv
import math
import re
from collections.abc import Iterable
from itertools import pairwise

from cp_knight.values.errors import InputError
from cp_knight.values.words import quoted

BLANK = "space"  # The symbol of an empty cell.
DELIMITERS = "|&;,\t"
BORDER = re.compile(
    r"""
    (?= .* (?: [+=\u2500\u2501\u2550]       # What no row of cells has: +--+--+, or a box's edge,
             | \| [ ]? :? -- [-:]           # or Markdown's |---|---|
    ) )
    [-+=|: \t\u2500-\u257f]+
    """,
    re.VERBOSE,
)
RULED = re.compile(r"[ \t|]*+ (?P<mark> [-_~*#] ) (?P=mark){2,}+ [ \t|]*  # -----", re.VERBOSE)
INNERMOST_LIST = re.compile(r"[\[({] ( [^\[\](){}]* ) [\])}]  # [1, 2] in [[1, 2]]", re.VERBOSE)
TWO_CELLS = re.compile(r"[^\s,] [ ,]+ [^\s,]  # 1, 2", re.VERBOSE)
ROW_OF_NUMBERS = re.compile(
    r"""
      \d [, ]+ \d                           # 1, 2
    | \d \D++ (?: \d++ \D++ ){2} \d         # Four numbers, however far apart
    """,
    re.VERBOSE,
)
NO_BRACKETS = str.maketrans("[](){}", "      ")
Rows = Iterable[list[str]]
Span = tuple[int, int]


def rows_in(text: str, *, drawing: bool) -> Rows:
    """The rows, top first, with BLANK for an empty cell. Only a drawing may run cells together."""
    all_lines = _inside_the_frame(_one_list_a_line(text))
    lines = [line for line in all_lines if not RULED.fullmatch(line)]
    for delimiter in DELIMITERS:
        if not any(delimiter in line for line in lines):
            continue
        if _parts_every_cell(delimiter, lines):
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            return ([cell.strip(" \t\"'") or BLANK for cell in row] for row in rows)
        if delimiter != "\t":
            lines = [line.replace(delimiter, " ") for line in lines]
    lines = [line.replace('"', "").expandtabs() for line in lines]
    if drawing and len(lines) < len(all_lines) and _ruled_lines_are_rows(all_lines, lines):
        return _run_together(all_lines)
    if drawing and _are_run_together(lines):
        return _run_together(lines)
    return _spaced(lines, drawing)


def _one_list_a_line(text: str) -> str:
    """Nested lists as lines. Brackets round single cells are only a frame."""
    lists = [" ".join(cells.split()) for cells in INNERMOST_LIST.findall(text)]
    if not TWO_CELLS.search("\n".join(lists)):
        return text.translate(NO_BRACKETS)
    outside = ROW_OF_NUMBERS.search(INNERMOST_LIST.sub("\n", text))
    if outside:
        numbers = quoted(outside[0])
        raise InputError(f"the numbers at {numbers} are outside the brackets; is one missing?")
    if len(lists) == 1:
        return re.sub("[|;]", "\n", lists[0])  # MiniZinc and MATLAB part the rows so.
    return "\n".join(lists)


def _inside_the_frame(text: str) -> list[str]:
    """The lines without blank ones, borders, bars at both ends, and a size above them."""
    # In cells pasted from a spreadsheet, a line of tabs is a row.
    has_tabs_between_cells = "\t" in text and re.search(r"\S\t+\S", text)
    padding = " " if has_tabs_between_cells else None
    lines = [line.rstrip(" ") for line in text.split("\n") if line.strip(padding)]
    lines = [line for line in lines if not BORDER.fullmatch(line)]
    if len(lines) > 2 and _is_size(lines[0], lines[1:]):
        del lines[0]
    rows = [line for line in lines if not RULED.fullmatch(line)]
    if all(map(_is_between_bars, rows or lines)):
        return [line.strip()[1:-1] for line in lines if _is_between_bars(line)]
    return lines


def _is_between_bars(line: str) -> bool:
    return line.lstrip().startswith("|") and line.endswith("|")


def _is_size(first_line: str, rows: list[str]) -> bool:
    """Whether a first line only announces the size, as in a judge's input."""
    numbers = first_line.split()
    cells = len(rows[0].split())
    width = cells if cells > 1 else len(rows[0])
    if len(numbers) > 2 or len(numbers) == cells:
        return False
    states_the_sides = bool(numbers) and set(numbers) <= {str(width), str(len(rows))}
    return states_the_sides and all(len(row.split()) == cells for row in rows)


def _parts_every_cell(delimiter: str, lines: list[str]) -> bool:
    """Whether no two cells have only spaces between them."""
    cell = rf"[^\s{delimiter}\"']"
    return not re.search(f"{cell} +{cell}", "\n".join(lines))


def _ruled_lines_are_rows(all_lines: list[str], other_lines: list[str]) -> bool:
    """Whether ##### is a row: the others run together too, or are its mark with gaps and clues."""
    if _are_run_together(other_lines):
        return True
    ruled = [line for line in all_lines if RULED.fullmatch(line)]
    marks = set("".join(ruled)) - {" "}
    other_marks = set("".join(other_lines)) - set(" 123456789sS")
    return other_marks == marks


def _are_run_together(lines: list[str]) -> bool:
    """Whether some run of characters can only be several cells."""
    runs = {run for line in lines for run in line.split()}
    # A wide cell may repeat its mark, as in __ and 000, but always to the same width.
    repeats = {run for run in runs if len(set(run)) == 1 and run[0] not in "123456789"}
    if not all(re.fullmatch(r"-1|[0-9]+", run) for run in runs - repeats):
        return True
    marks = {run[0] for run in repeats}
    if len(repeats) > len(marks) or any(len(run) > 3 for run in repeats):
        return True
    return all(len(line.split()) == 1 for line in lines) and runs != {"-1"}


def _run_together(lines: list[str]) -> Rows:
    """One character to a cell; or two, where every mark is the second of a pair."""
    text = "\n".join(lines)
    columns = {mark.start() for line in lines for mark in re.finditer(r"[^\s\d]", line)}
    marks_are_second = bool(columns) and all(column % 2 == 1 for column in columns)
    if marks_are_second and " " in text and all(len(line) % 2 == 0 for line in lines):
        return ([cell.strip() or BLANK for cell in re.findall("..", line)] for line in lines)
    _refuse_adjacent_digits(text)
    return ([cell.strip() or BLANK for cell in line] for line in lines)


def _refuse_adjacent_digits(text: str) -> None:
    # In '..20..' the 0 is no square of its own, as it is in '002000'.
    zero_is_a_digit = re.search(r"[._x]", text) and not re.search(r"(?<![1-9])0", text)
    # 11 is left for a drawing of ones and zeros.
    digits = re.search(r"[1-9][0-9]" if zero_is_a_digit else r"[2-9][1-9]|1[2-9]", text)
    if digits:
        row = text.count("\n", 0, digits.start()) + 1
        raise InputError(f"{digits[0]} in row {row} may be one step or two; space the cells apart")


def _spaced(lines: list[str], drawing: bool) -> Rows:
    """Cells between spaces. If they line up in columns, a gap in a column is an empty cell."""
    counts = [len(line.split()) for line in lines]
    odd_rows = [row for row, count in enumerate(counts) if count != counts[0]]
    widest = max((max(map(len, line.split()), default=0) for line in lines), default=0)
    has_gaps = any(" " * (widest + 1) in line for line in lines)
    if odd_rows or has_gaps:
        rows = _in_columns(lines, widest, may_differ_in_width=bool(odd_rows))
        if rows is not None:
            return rows
    if drawing and odd_rows:
        uneven = f"row {odd_rows[0] + 1} has {counts[odd_rows[0]]} cells and row 1 has {counts[0]}"
        raise InputError(f"{uneven}, and they do not line up; write # for each hole")
    return map(str.split, lines)


def _in_columns(lines: list[str], widest: int, may_differ_in_width: bool) -> Rows | None:
    """The rows, if the cells line up at their right edges or at their left ones."""
    rows = [{cell.span(): cell[0] for cell in re.finditer(r"\S+", line)} for line in lines]
    spans = sorted({span for row in rows for span in row})
    left, right = 0, 1
    for side in (right, left):
        edges = sorted({span[side] for span in spans})
        pitch = math.gcd(*(after - before for before, after in pairwise(edges)))
        if pitch > widest:
            return _by_edge(rows, side, list(range(edges[0], edges[-1] + 1, pitch)))
        # Where columns differ in width, no cell may reach over another's edge.
        keep_apart = all(a[side] == b[side] or a[right] < b[left] for a, b in pairwise(spans))
        if may_differ_in_width and keep_apart:
            return _by_edge(rows, side, edges)
    return None


def _by_edge(rows: list[dict[Span, str]], side: int, edges: list[int]) -> Rows:
    for row in rows:
        cell_at = {span[side]: cell for span, cell in row.items()}
        yield [cell_at.get(edge, BLANK) for edge in edges]
