"""Cutting a marked text into blocks of one tour each, by trying cuts and keeping what helps."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from cp_knight.formats.reading.candidates import (
    FEWEST_TO_GUESS,
    Known,
    NoTourError,
    Reading,
    Standing,
)
from cp_knight.formats.reading.notations import best_reading
from cp_knight.formats.reading.prose import LABEL, PROSE, PROSE_LINE, data_in
from cp_knight.formats.reading.records import MANY
from cp_knight.values.errors import InputError

DIGIT = re.compile(r"\d")
ITEM = re.compile(r"[A-Za-z]{0,6}+ \d+  # e4, or 17", re.VERBOSE)
NAME = re.compile(r"[A-Za-z] \d  # e4", re.VERBOSE)
SQUARE = re.compile(r"(?<! [A-Za-z] ) [A-Za-z]++ \d+  # aa12", re.VERBOSE)
CELL = re.compile(
    r"""
      \w+                               # 17, or x
    | (?<! \S ) -1
    | (?<! [^\s,] ) [-#.*] (?! \w )     # A mark by itself
    """,
    re.VERBOSE,
)
FOUR_NUMBERS = re.compile(r"(?:\D*+\d++){4}")
MOVES_BY_CHANCE = 3

# Effort is counted in characters read. A text gets some to begin with, and each tour that is
# found earns more. So junk is soon given up, and a text of any number of tours is not.
FIRST_EFFORT = 1_000_000
FREE_READINGS_OF_THE_TEXT = 2
EFFORT_OF_ANY_READING = 3_000
EFFORT_OF_A_SCRAP = 30
EFFORT_OF_A_LINE = 5
READINGS_EARNED_BY_A_TOUR = 200
BEGINNING = 5_000  # Characters.
ADVICE = "keep only the tours, with blank lines between"

STEPS_OF_THE_SMALLEST_TOUR = 12  # The knight's, on 3x4.

NOT_READ = Reading()
Cut = Callable[[str], list[str]]
"""Gives the parts of a text; or one part, which is the text with other lines marked as prose."""


class Block(NamedTuple):
    """A piece of a marked text, with its best reading."""

    text: str
    reading: Reading

    @property
    def is_a_tour(self) -> bool:
        """Whether this is long enough to count as a tour, good or bad, among other blocks."""
        if isinstance(self.reading.error, NoTourError):
            return False
        length = len(self.reading.path)
        return length >= FEWEST_TO_GUESS or (length > 3 and self.is_valid)

    @property
    def is_valid(self) -> bool:
        """Whether this is a whole tour of its board."""
        return self.reading.standing is Standing.VALID


def blocks_in(text: str, known: Known) -> list[Block]:
    """The blocks of a marked text, cut in the way that makes the most sense."""
    search = _Search(known, FIRST_EFFORT + FREE_READINGS_OF_THE_TEXT * len(text))
    whole = search.read(text)
    if len(text) > 10 * BEGINNING and whole.standing < Standing.SURE:
        search.effort_left += _effort_earned_by_beginning(text, known)
    try:
        return search.best_blocks(text, COARSE_CUTS + FINE_CUTS)
    except _OutOfEffortError:
        if _needs_no_cut(whole, search.has_met_a_tour):
            return [Block(text, whole)]
        if search.has_met_a_tour:
            raise InputError(f"too much of the input is no tour; {ADVICE}") from None
        raise NoTourError(f"found no tour in this long input; if it has some, {ADVICE}") from None


def _needs_no_cut(whole: Reading, has_met_a_tour: bool) -> bool:
    """Whether a text is plainly one thing: a tour that hardly repeats a square, or a puzzle."""
    if whole.standing >= Standing.SURE:
        return True
    has_repeats = np.count_nonzero(whole.path.steps) < len(whole.path) * 3 / 4
    return whole.obvious and not has_repeats and not has_met_a_tour


def _effort_earned_by_beginning(text: str, known: Known) -> int:
    """Much, if a long text begins with tours: to part them may take several readings of it all."""
    search = _Search(known, FIRST_EFFORT // 5)
    whole_lines = text[: text.rfind("\n", 0, BEGINNING) + 1]
    with suppress(_OutOfEffortError):
        search.best_blocks(whole_lines or text[:BEGINNING], COARSE_CUTS + FINE_CUTS)
    return READINGS_EARNED_BY_A_TOUR * len(text) if search.has_met_a_tour else 0


class _OutOfEffortError(Exception):
    """Too much has been read without finding a tour."""


class _Search:
    """The search for the best way to cut one text."""

    def __init__(self, known: Known, effort: int) -> None:
        self.known = known
        self.effort_left = effort
        self.has_met_a_tour = False
        self.readings: dict[str, Reading] = {}

    def best_blocks(self, text: str, cuts: list[Cut]) -> list[Block]:
        """A text is one block, unless its parts make more sense. They take the later cuts."""
        whole = self.read(text)
        if len(whole.path) > MANY and whole.standing >= Standing.SURE:
            cuts = [cut for cut in cuts if cut in COARSE_CUTS]
        best = [Block(text, whole)]
        for place, cut in enumerate(cuts):
            if _are_valid_tours(best):
                break
            if cut in CUTS_BETWEEN_ROWS and _are_parted_already(best):
                continue
            parts = self._cut(text, cut)
            changed_nothing = any(part == text for part in parts)
            if changed_nothing:
                continue
            blocks = [block for part in parts for block in self._part(part, cuts[place + 1 :])]
            if _is_better(blocks, best, cut):
                best = blocks
        return best

    def read(self, text: str) -> Reading:
        """The best reading of a text, taken as one block."""
        data = data_in(text).strip("\n")
        effort = EFFORT_OF_ANY_READING + len(data)
        if data not in self.readings:
            self._spend(effort)
            self.readings[data] = best_reading(data, self.known)
            self.effort_left -= self.readings[data].path.board.area // 100
        reading = self.readings[data]
        if reading.good_moves > max(len(reading.path) / 2, MOVES_BY_CHANCE):
            self.has_met_a_tour = True
            self.effort_left += READINGS_EARNED_BY_A_TOUR * effort
        return reading

    def _part(self, text: str, cuts: list[Cut]) -> list[Block]:
        if FOUR_NUMBERS.match(text):
            return self.best_blocks(text, cuts)
        if not text or text.isspace():
            return []
        self._spend(EFFORT_OF_A_SCRAP)
        return [Block(text, NOT_READ)]

    def _cut(self, text: str, cut: Cut) -> list[str]:
        if cut in COARSE_CUTS:
            self._spend(EFFORT_OF_A_SCRAP + len(text) // 30)
        else:
            self._spend(EFFORT_OF_A_SCRAP + len(text) // 2 + EFFORT_OF_A_LINE * text.count("\n"))
        return cut(text)

    def _spend(self, effort: int) -> None:
        if effort > self.effort_left:
            raise _OutOfEffortError
        self.effort_left -= effort


def _are_valid_tours(blocks: list[Block]) -> bool:
    tours = [block for block in blocks if block.is_a_tour]
    return bool(tours) and all(tour.is_valid for tour in tours)


def _are_parted_already(blocks: list[Block]) -> bool:
    """Whether there are several tours, sure though faulty, and nothing else."""
    return len(blocks) > 1 and all(block.reading.standing >= Standing.SURE for block in blocks)


def valid_squares(blocks: list[Block]) -> int:
    """How many squares are in valid tours."""
    return sum(len(block.reading.path) for block in blocks if block.is_valid)


def _sense(blocks: list[Block], by_chance: int = 0) -> tuple[int, int]:
    """How many squares are in valid tours; and then, how many moves are good."""
    tours = [block for block in blocks if block.is_a_tour]
    good_moves = sum(tour.reading.good_moves for tour in tours)
    return valid_squares(tours), good_moves - by_chance


def _is_better(blocks: list[Block], best: list[Block], cut: Cut) -> bool:
    """A cut must gain more good moves than chance would.

    A tie is enough if the cut leaves one tour, and either takes prose away or makes a text that
    was refused readable.
    """
    tours = [block for block in blocks if block.is_a_tour]
    if not tours:
        return False
    ends_a_refusal = cut in COARSE_CUTS and _has_a_refusal(best) and not _has_a_refusal(tours)
    if len(tours) == 1 and (cut is AT_PROSE or ends_a_refusal):
        return _sense(blocks) >= _sense(best)
    return _sense(blocks, by_chance=MOVES_BY_CHANCE * len(tours)) > _sense(best)


def _has_a_refusal(blocks: list[Block]) -> bool:
    return any(block.is_a_tour and isinstance(block.reading.error, InputError) for block in blocks)


# The coarse cuts follow what a writer put between the tours.

AT_PROSE = PROSE_LINE.split
AT_BLANK_LINES = re.compile(r"\n [ \t,;]*+ \n  # Or a spreadsheet's ;;;", re.VERBOSE).split
AT_RULED_LINES = re.compile(r"\n [^\w\n.#]*+ \n  # A ruled line: -----", re.VERBOSE).split
COARSE_CUTS: list[Cut] = [
    AT_PROSE,
    re.compile(r"\n (?: [ \t,;]*+ \n ){2,}+  # Two blank lines or more", re.VERBOSE).split,
    AT_BLANK_LINES,
    AT_RULED_LINES,
    re.compile(LABEL).split,
    re.compile(r"\A \s*+ ( [\d ]{1,12} ) \n  # A size on top: 8 8", re.VERBOSE).split,
]


# The fine cuts part tours that have nothing between them.


def _where_rows_change(text: str) -> list[str]:
    """Between names and numbers, or between rows of different lengths."""

    def kind(line: str) -> str:
        return "names" if NAME.search(line) else f"{len(ITEM.findall(line))} numbers"

    lines = [line for line in text.split("\n") if line.strip()]
    return ["\n".join(run) for _, run in groupby(lines, kind)]


def _where_steps_begin_again(text: str) -> list[str]:
    """Before each line that bears the first step, if the lines are numbered."""
    rows = _rows(text)
    steps = [row.items[0] for row in rows]
    if steps[:3] not in (["0", "1", "2"], ["1", "2", "3"]):
        return [text]
    firsts = [place for place, step in enumerate(steps) if step == steps[0]]
    return [_joined(rows[begin:end]) for begin, end in pairwise([*firsts, len(rows)])]


class _Row(NamedTuple):
    line: str
    items: list[str]


def _rows(text: str) -> list[_Row]:
    rows = (_Row(line, ITEM.findall(line)) for line in text.split("\n"))
    return [row for row in rows if row.items]


def _joined(rows: Sequence[_Row]) -> str:
    return "\n".join(row.line for row in rows)


def _stacked(text: str, copies_in: Callable[[list[_Row]], int]) -> list[str]:
    """Into equal runs of rows, for tours of one board that follow on directly."""
    rows = _rows(text)
    copies = copies_in(rows)
    if copies == 1:
        return [text]
    return [_joined(rows[part]) for part in _evenly(len(rows), copies)]


def _side_by_side(text: str) -> list[str]:
    """Into equal runs of columns."""
    rows = _rows(text)
    copies = _copies_of_squares(rows)
    if copies == 1:
        return [text]
    pieces_of_rows = []
    for line in text.split("\n"):
        cells = CELL.findall(line)
        if len(cells) >= 3 * copies:
            pieces_of_rows.append([" ".join(cells[part]) for part in _evenly(len(cells), copies)])
    return ["\n".join(pieces) for pieces in zip_longest(*pieces_of_rows, fillvalue="")]


def _evenly(length: int, parts: int) -> list[slice]:
    size = max(round(length / parts), 1)
    return [slice(begin, begin + size) for begin in range(0, length, size)]


def _copies_of_squares(rows: list[_Row]) -> int:
    """How many tours there are: how often each item repeats.

    A few numbers that repeat often are coordinates, so their pairs are counted instead.
    """
    items = [item for row in rows for item in row.items]
    too_few_for_steps = len(set(items)) < STEPS_OF_THE_SMALLEST_TOUR and _repeats(items) > 3
    if too_few_for_steps and "".join(items).isdecimal():
        return _repeats(list(zip(items[::2], items[1::2], strict=False)))
    return _repeats(items)


def _copies_of_rows(rows: list[_Row]) -> int:
    """How many tours there are, if a row is a square."""
    return _repeats([tuple(row.items) for row in rows])


def _copies_of_moves(rows: list[_Row]) -> int:
    """How many tours there are, if a row is a move: its first half is the square that it leaves."""
    return _repeats([tuple(row.items[: len(row.items) // 2]) for row in rows])


def _repeats(things: Sequence[object]) -> int:
    """About how often each thing comes."""
    different = len(set(things))
    return round(len(things) / different) if different > 3 else 1


LONG_LINE = re.compile(r"^(.{20,})", re.MULTILINE)
DATA_LINE = f"[^{PROSE}\n].*"
PROSE_ABOVE_DATA = re.compile(f"{PROSE}(?=.*\n{DATA_LINE})")
PROSE_BELOW_DATA = re.compile(f"^({DATA_LINE}\n){PROSE}", re.MULTILINE)


def _with_titles_as_data(text: str) -> list[str]:
    """What was taken for a title may be the first step: 'Start at (1, 1)'."""
    return [PROSE_ABOVE_DATA.sub("", text)]


def _with_notes_as_data(text: str) -> list[str]:
    """What was taken for a note may be the last step: 'End at (3, 2)'."""
    return [PROSE_BELOW_DATA.sub(r"\1", text)]


CUTS_BETWEEN_ROWS: list[Cut] = [
    _where_steps_begin_again,
    _where_rows_change,
    LONG_LINE.split,  # Each long line by itself.
    partial(_stacked, copies_in=_copies_of_rows),
    partial(_stacked, copies_in=_copies_of_squares),
    partial(_stacked, copies_in=_copies_of_moves),
]
FINE_CUTS = [*CUTS_BETWEEN_ROWS, _side_by_side, _with_titles_as_data, _with_notes_as_data]
