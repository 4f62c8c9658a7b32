"""Where the layout of a marked text may part one tour from the next. No move is looked at here."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from cp_knight.formats.reading.parts import ROW, RULED_LINE, Part
from cp_knight.formats.reading.prose import LABEL, LOG_STAMP, PROSE
from cp_knight.formats.reading.records import NAME, SAMPLE, numbers_in

PUNCTUATION = re.compile(r"[,;:|&/(\[{] | \. (?= \d )  # Any but the mark of a hole", re.VERBOSE)
CELL = re.compile(
    r"""
      \w+                               # 17, or x
    | (?<! \S ) -1
    | (?<! [^\s,] ) [-#.*] (?! \w )     # A mark by itself
    """,
    re.VERBOSE,
)
A_FEW_NUMBERS = re.compile(r"\s*+ [\d ]{1,12} \s*+  # 8 8", re.VERBOSE)
A_FIGURE = re.compile(r"\s*+ \d++ (?: \. \d++ )? \s*+  # 64, or 0.25", re.VERBOSE)
MOST_LINES_OF_INPUT = 3
FEWEST_TO_SEE_A_PATTERN = 4
FEWEST_FILES = 3
# Of the numbers that count the steps, more than this share go up by one. The rest begin again.
RISING_SHARE = 3 / 4
STEP_NUMBERS = [
    re.compile(pattern, re.VERBOSE | re.MULTILINE)
    for pattern in (
        r"(?<! \w ) (?P<step> \d{1,9} ) [.:)] (?! \d )  # 17. e4",
        r"^ [^\w\f\n]*+ (?P<step> \d{1,9}+ ) [^\d\n]++ \d  # 17 5 4",
        r"^ [^\d\f\n]*+ \d .* (?<! \w ) (?P<step> \d{1,9}+ ) [^\d\n]*+ $  # 5 4 17",
    )
]


class Sign(Enum):
    """What shows that a tour may end."""

    BREAK = auto()  # A heading, a blank or ruled line, or step numbers that begin again.
    SIZE = auto()  # A few bare numbers above or below the other rows.
    NEW_FORM = auto()  # The rows are written in another way.
    ITEM = auto()  # The end of an item in a list of tours.
    LINE_END = auto()
    STEPS_REPEAT = auto()  # Each number comes several times, as in grids that touch.


class Separator(NamedTuple):
    """One way to part tours. It cuts wherever it stands in a part, or nowhere."""

    sign: Sign
    cut: Callable[[Part], list[Part]]


def _at(gap: str) -> Callable[[Part], list[Part]]:
    pattern = re.compile(gap, re.VERBOSE | re.MULTILINE)
    return lambda part: part.cut_out(match.span() for match in pattern.finditer(part.text))


def _several_a_line(gap: str, part: Part) -> list[Part]:
    """At a gap and at the ends of the lines, if it stands amid some line."""
    if not re.search(rf"\S (?: {gap} ) [ ]*+ \S", part.data, re.VERBOSE):
        return [part]
    return _at(rf"[{PROSE}].* | {gap} | \n")(part)


def _form_of(row: str) -> str:
    if NAME.search(row):
        return "names"
    mark = PUNCTUATION.search(row)
    return f"{len(CELL.findall(row))} cells with {mark[0] if mark else 'spaces'}"


def _where_the_form_changes(part: Part) -> list[Part]:
    """Between names and numbers, or between rows of numbers that are not written alike."""
    rows = pairwise(ROW.finditer(part.text))
    return part.cut_before(row.start() for above, row in rows if _differ(above[0], row[0]))


def _below_a_size(part: Part) -> list[Part]:
    """At the first change of form, if there are just a few bare numbers above it."""
    for above, row in islice(pairwise(ROW.finditer(part.text)), MOST_LINES_OF_INPUT):
        if not A_FEW_NUMBERS.fullmatch(above[0]):
            break
        if _differ(above[0], row[0]):
            return part.cut_before([row.start()])
    return [part]


def _above_a_figure(part: Part) -> list[Part]:
    """Before a last row that has just a count or a time."""
    rows = list(ROW.finditer(part.text))[-2:]
    if len(rows) == 2 and A_FIGURE.fullmatch(rows[1][0]) and _differ(rows[0][0], rows[1][0]):
        return part.cut_before([rows[1].start()])
    return [part]


def _differ(row: str, other: str) -> bool:
    return _form_of(row) != _form_of(other)


def _where_steps_begin_again(part: Part) -> list[Part]:
    """Before each first step, if some numbers count the steps."""
    for pattern in STEP_NUMBERS:
        steps = [int(match["step"]) for match in islice(pattern.finditer(part.text), SAMPLE)]
        if _are_step_numbers(steps):
            firsts = (one for one in pattern.finditer(part.text) if int(one["step"]) == steps[0])
            return part.cut_before(first.start() for first in islice(firsts, 1, None))
    return [part]


def _are_step_numbers(numbers: list[int]) -> bool:
    """Whether they begin with 0 or 1 and mostly go up by one."""
    if len(numbers) < FEWEST_TO_SEE_A_PATTERN or numbers[0] > 1:
        return False
    return bool(np.mean(np.diff(numbers) == 1) > RISING_SHARE)


def _stacked(part: Part) -> list[Part]:
    """Into equal runs of rows."""
    grids = _grids_in(part)
    if grids == 1:
        return [part]
    rows = list(ROW.finditer(part.text))
    return part.cut_before(rows[run.start].start() for run in _evenly(len(rows), grids)[1:])


def _side_by_side(part: Part) -> list[Part]:
    """Into equal runs of columns."""
    grids = _grids_in(part)
    if grids == 1:
        return [part]
    pieces_of_rows = []
    for line in part.data.split("\n"):
        cells = CELL.findall(line)
        if len(cells) >= FEWEST_FILES * grids:
            pieces_of_rows.append([" ".join(cells[run]) for run in _evenly(len(cells), grids)])
    if len(pieces_of_rows) < 2:
        return [part]
    columns = zip_longest(*pieces_of_rows, fillvalue="")
    return [Part("\n".join(pieces), part.start) for pieces in columns]


def _grids_in(part: Part) -> int:
    """About how often each number comes."""
    if NAME.search(part.data):
        return 1
    numbers = numbers_in(LOG_STAMP.sub("", part.data))
    different = len(np.unique(numbers))
    if different < FEWEST_TO_SEE_A_PATTERN:
        return 1
    return round(len(numbers) / different)


def _evenly(length: int, runs: int) -> list[slice]:
    size = max(round(length / runs), 1)
    return [slice(begin, begin + size) for begin in range(0, length, size)]


CLOSING = r"[)\]}]"
BEFORE_AN_OPENING = r"[\s,;]*+ (?= [(\[{] )"
BLANK_LINE = r"[ \t,;]*+ \n"  # Or a spreadsheet's ;;;

SEPARATORS = [
    Separator(Sign.BREAK, _at(f"[{PROSE}].*")),  # Tour 2
    Separator(Sign.BREAK, _at(rf"\n (?: {BLANK_LINE} ){{2,}}+")),  # Two blank lines or more
    Separator(Sign.BREAK, _at(rf"\n {BLANK_LINE}")),  # One
    Separator(Sign.BREAK, _at(rf"\n {RULED_LINE}")),  # -----
    Separator(Sign.BREAK, _at(f"[{LABEL}]")),  # tour: a1 b3
    Separator(Sign.SIZE, _below_a_size),
    Separator(Sign.SIZE, _above_a_figure),
    Separator(Sign.BREAK, _where_steps_begin_again),
    Separator(Sign.NEW_FORM, _where_the_form_changes),
    Separator(Sign.ITEM, _at(rf"(?<= {CLOSING} ) \s*+ {CLOSING} {BEFORE_AN_OPENING}")),  # )], [(
    Separator(Sign.ITEM, _at(rf"(?<= {CLOSING} ) {BEFORE_AN_OPENING}")),  # ], [
    Separator(Sign.ITEM, _at(r"^ [ \t]*+ \d++ [.):] \s")),  # 2. a1 b3
    Separator(Sign.ITEM, partial(_several_a_line, r"[ ]? [;|]")),  # a1 b3; c1 a2
    Separator(Sign.ITEM, partial(_several_a_line, ",")),  # a1 b3, c1 a2
    Separator(Sign.ITEM, partial(_several_a_line, r"[ ]{2,}+ | \t")),  # a1 b3    c1 a2
    Separator(Sign.ITEM, _at(";")),  # a1 b3; with a path on several lines
    Separator(Sign.LINE_END, _at(r"\n")),
    Separator(Sign.STEPS_REPEAT, _stacked),
    Separator(Sign.STEPS_REPEAT, _side_by_side),
]
"""From the coarsest to the finest. The parts of one may be cut again by those after it."""
