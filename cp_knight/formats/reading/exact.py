"""Our own formats, read just as `write` writes them. Nothing is guessed or passed over."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from cp_knight.formats.convention import FOR_GRIDS, FOR_PAIRS
from cp_knight.formats.reading.candidates import Known, Reading
from cp_knight.formats.reading.grid import exact_grid
from cp_knight.formats.reading.notations import points_named
from cp_knight.formats.reading.records import numbers_in, points_of
from cp_knight.formats.reading.tabulating import encoded
from cp_knight.values.errors import InputError
from cp_knight.values.squares import Mask
from cp_knight.values.words import counted, quoted

NAME = r"[A-Za-z]{1,6}+ [1-9][0-9]{0,8}+"
NUMBER = r"[0-9]{1,9}+"
CELL = rf"(?: {NUMBER} | [.#] )"
GAP = r"[ \t]++"
CURE = "mend it, or leave out --as"
LINE = re.compile(r"\S.*")
PARAGRAPH = re.compile(r"\S.*+ (?: \n [ \t]*+ \S.*+ )*+", re.VERBOSE)


class Format:
    """What each line of a format holds, and how much of a text is one tour."""

    def __init__(
        self, line: str, words: str, tour: re.Pattern[str], read: Callable[[str, Known], Reading]
    ) -> None:
        self.good_lines = re.compile(
            rf"(?: [ \t]*+ (?: {line} )?+ [ \t]*+ (?: \n | \Z ) )*+", re.VERBOSE
        )
        self.words = words
        self.tour = tour
        self.read = read


def exact_readings(text: str, notation: str, known: Known) -> Iterator[Reading]:
    """Each tour of a text in one of our formats. Any line that is not in it is refused."""
    form = FORMATS[notation]
    good_lines = form.good_lines.match(text)
    end = good_lines.end() if good_lines else 0
    if end < len(text):
        odd_line = quoted(text[end:].partition("\n")[0].strip())
        why = f"{odd_line} is not {form.words}, as the format {notation} needs; {CURE}"
        raise _at(end, text, why)
    if not text or text.isspace():
        raise InputError("the input holds no squares and no numbers")
    above = None
    for tour in form.tour.finditer(text):
        try:
            reading = form.read(tour[0], known)
        except _OddLineError as error:
            raise _at(tour.start(), text, str(error), error.lines_down) from None
        if above and form.tour is PARAGRAPH and _may_be_halves(above, reading, known):
            line = text.count("\n", 0, tour.start())
            note = f"the blank line {line} parts two tours; if they are one, remove it"
            reading = replace(reading, notes=(note,))
        yield reading
        above = reading


def _may_be_halves(above: Reading, below: Reading, known: Known) -> bool:
    """Whether neither of two lists is a tour, and the board has room for both."""
    if known.accepts(above) or known.accepts(below):
        return False
    board = known.board or max(above.path.board, below.path.board, key=len)
    return len(above.path) + len(below.path) <= len(board) + 1


class _OddLineError(Exception):
    """A line that has the right form, but does not go with the others or the convention."""

    def __init__(self, why: str, lines_down: int) -> None:
        super().__init__(why)
        self.lines_down = lines_down


def _at(place: int, text: str, why: str, lines_down: int = 0) -> InputError:
    line = text.count("\n", 0, place) + 1 + lines_down
    return InputError(f"line {line}: {why}")


def read_names(text: str, known: Known) -> Reading:
    """The squares that a text names, if it holds nothing else."""
    return known.place(points_named(text), obvious=True)


def _read_pairs(text: str, known: Known) -> Reading:
    convention = FOR_PAIRS.changed_by(known.convention)
    pairs = numbers_in(text).reshape(-1, 2)
    if convention.base is None:
        _refuse_zero(pairs == 0)
    return known.place(points_of(pairs - convention.first, convention, known.board), obvious=True)


def _read_grid(text: str, known: Known) -> Reading:
    lines = text.split("\n")
    width = len(lines[0].split())
    for lines_down, line in enumerate(lines):
        if len(line.split()) != width:
            why = f"this row has {counted(len(line.split()), 'cell')}, and the first has {width}"
            raise _OddLineError(why, lines_down)
    table = encoded(map(str.split, lines))
    if table.cells.max() < 0:
        raise _OddLineError("this grid has no step", 0)
    convention = FOR_GRIDS.changed_by(known.convention)
    if convention.base is None:
        _refuse_zero(table.cells == 0)
    return exact_grid(table, replace(convention, base=convention.first), known)


def _refuse_zero(is_zero: Mask) -> None:
    if is_zero.any():
        row = int(np.argmax(is_zero.any(axis=1)))
        raise _OddLineError("numbers begin at 1, unless you say --convention 0", row)


FORMATS = {
    "listing": Format(NAME, "one square", PARAGRAPH, read_names),
    "line": Format(f"{NAME} (?: {GAP} {NAME} )*+", "squares between spaces", LINE, read_names),
    "grid": Format(
        f"{CELL} (?: {GAP} {CELL} )*+", "a row of steps, . and #", PARAGRAPH, _read_grid
    ),
    "pairs": Format(f"{NUMBER} {GAP} {NUMBER}", "two numbers", PARAGRAPH, _read_pairs),
}
