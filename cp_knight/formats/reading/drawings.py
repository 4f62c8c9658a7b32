"""Drawings of boards and puzzles: `.` a square, `#` a hole, a number a step; and other customs."""

import logging
import re
from functools import partial

import numpy as np

from cp_knight.formats.reading.boxes import with_a_line_a_rank
from cp_knight.formats.reading.characters import (
    ZERO_FRACTION,
    without_exponents,
    without_markup,
    without_typography,
)
from cp_knight.formats.reading.doubts import refuse_stray_word
from cp_knight.formats.reading.frames import without_frame
from cp_knight.formats.reading.legend import Roles, parse_legend
from cp_knight.formats.reading.margins import margin_of, without_margin
from cp_knight.formats.reading.parts import Part
from cp_knight.formats.reading.prose import data_in, marked
from cp_knight.formats.reading.rows import BLANK
from cp_knight.formats.reading.second_drawing import refuse_second_drawing
from cp_knight.formats.reading.table import Table
from cp_knight.formats.reading.tabulating import read_table
from cp_knight.formats.reading.understood import LABELS_OR_CLUES, note_on
from cp_knight.formats.text import decode, refuse_deep_nesting
from cp_knight.rules import At, End, Start
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.piece import KNIGHT, NAMED, Piece
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Rule

SURELY_FREE = ["0", "x", "o"]
USUALLY_HOLES = ["-", "-1", BLANK]
# The first of these that a drawing has is its square, and any other is a hole.
CUSTOMARY = [*SURELY_FREE, "_", "?", ".", *USUALLY_HOLES]
MOST_MARKS = 2  # Besides 0, in a drawing that has digits for its marks.
COMMENT_SIGNS = "%>/ \t"
ONLY_CELLS = re.compile(r"[xosXOS\d.#?_ -]*  # ..2x5#", re.VERBOSE)
ONLY_A_SIZE = re.compile(r"\s* (?: \# [ ] )? [1-9]\d* x [1-9]\d* \s*  # 8x8", re.VERBOSE)
BETWEEN_CELLS = re.compile(r"[\s,;|&\[\](){}\"']+")
ONE_CELL = re.compile(r"-? (?: 0 | [1-9]\d* ) (?: \.0* )? | \D+  # -1.0, or a mark", re.VERBOSE)
log = logging.getLogger(__name__)


def read_board(data: str | bytes, legend: str | None = None, *, leaper: Piece = KNIGHT) -> Problem:
    """The board in a drawing, with its clues as rules. `legend` reads like 'free=0,hole=x'."""
    return read_drawing(data, legend, Board(1, leaper=leaper))


def read_drawing(data: str | bytes, legend: str | None, piece: Board) -> Problem:
    """As `read_board`, for the piece of another board."""
    given = parse_legend(legend)
    text = _marked(decode(data))
    rows = without_frame(_rows_of_cells(text, given), given)
    table = read_table(rows, drawing=True)
    # No other piece walks along an edge square by square.
    if table.labels_may_be_clues and (0, 1) in piece.leaps:
        cure = "label the files a b c and the ranks too"
        raise InputError(f"{LABELS_OR_CLUES}; to settle it, {cure}")
    _refuse_other_numbers(table, given)
    roles = _roles(table, given or _roles_by_last_step(table, piece))
    rules = _rules(table, roles)
    problem = Problem(table.board(roles, piece), rules=rules)
    if note := note_on(problem, text, rows, table, roles):
        log.warning("%s", note)
    return problem


def _marked(text: str) -> str:
    """The text without typography and markup, and with its prose marked."""
    refuse_deep_nesting(text)
    text = without_exponents(without_markup(without_typography(text)))
    return marked(text, is_surely_data=partial(_only_seems_a_size, text=text[:1_000]))


def _rows_of_cells(text: str, given: Roles) -> str:
    """A marked text without its prose, a comment's margin, and the .0 of whole numbers."""
    text = with_a_line_a_rank(text)
    refuse_second_drawing(data_in(text), given)
    refuse_stray_word(Part(text), text, pardon=ONLY_CELLS)
    text = data_in(text)
    margin = margin_of(text, cells=given)
    signs = margin[: len(margin) - len(margin.lstrip(COMMENT_SIGNS))]
    if signs.strip():
        text = without_margin(text, signs)
    if _has_decimal_numbers(text):
        return ZERO_FRACTION.sub("", text)
    return text


def _only_seems_a_size(line: str, text: str) -> bool:
    """Whether the 2x5 in a line is three cells run together, and no title."""
    if not ONLY_CELLS.fullmatch(line):
        return False
    if not ONLY_A_SIZE.fullmatch(line):
        return True
    others = [row for row in text.split("\n") if row.strip() and row != line]
    sides = {int(side) for side in re.findall(r"\d{1,9}", line)}
    could_be_two_clues = len(sides) == 2 and max(sides) <= 9
    states_the_height = len(others) in sides
    others_run_together = all(ONLY_CELLS.fullmatch(row) and len(row.split()) < 3 for row in others)
    return could_be_two_clues and others_run_together and not states_the_height


def _has_decimal_numbers(text: str) -> bool:
    """Whether 0.0 is a number, as it is among other cells, and not three cells run together."""
    for line in text.split("\n"):
        if ZERO_FRACTION.search(line):
            cells = [cell for cell in BETWEEN_CELLS.split(line) if cell]
            if len(cells) < 2 or not all(map(ONE_CELL.fullmatch, cells)):
                return False
    return True


def _refuse_other_numbers(table: Table, given: Roles) -> None:
    """Numbers that repeat, with no mark for a square among them, are a list of something else."""
    if given or (table.cells == 0).any() or set(table.symbols_present()) - {BLANK}:
        return
    numbers, times = np.unique(table.cells[table.cells > 0], return_counts=True)
    if len(numbers) > 2 and np.count_nonzero(times > 1) > 1:
        number = numbers[times > 1][-1]
        row = np.argwhere(table.cells == number)[1, 0] + 1
        raise InputError(
            f"this is no drawing of a board: it has only numbers, and {number} comes again in row"
            f" {row}; draw . for a square, # for a hole and a number for a step"
        )


def _rules(table: Table, roles: Roles) -> list[Rule]:
    """The start, the numbered clues in order, and the end."""
    is_clue = (table.cells > 0) & ~table.where(*roles)
    steps = table.cells[is_clue].tolist()
    if steps.count(1) > 1:
        raise _several_ones(steps)
    if max(steps, default=0) > table.cells.size:
        raise InputError(f"there is no step {max(steps)} in a drawing of {table.cells.size} cells")
    rules: list[Rule] = [Start(square) for square in table.squares_with("start", roles)]
    for step, square in sorted(zip(steps, table.names(is_clue), strict=True)):
        rules.append(Start(square) if step == 1 else At(step, square))
    return rules + [End(square) for square in table.squares_with("end", roles)]


def _several_ones(steps: list[int]) -> InputError:
    """A legend helps where 1 is a mark among a few others, and not a number among many."""
    if len(set(steps)) > MOST_MARKS and steps.count(1) < len(steps) / 2:
        return InputError(
            f"1 stands in {steps.count(1)} cells, so this is no drawing of a board; draw . for a"
            " square, # for a hole and each step once"
        )
    return InputError(
        f"1 stands in {steps.count(1)} cells, so it is not the start; say what it is, as in"
        " --legend free=1,hole=0 or --legend free=0,hole=1"
    )


def _roles_by_last_step(table: Table, piece: Board) -> Roles:
    """Of two marks, custom takes the first for a square. The highest clue may show otherwise.

    It does if it is the last step with the second mark, and either has no room with the first, or
    is the king's: a Hidato gives its last step.
    """
    marks = [symbol for symbol in CUSTOMARY if table.where(symbol).any()]
    if len(marks) != 2 or not set(table.symbols_present()) <= set(marks):
        return {}
    usual, other = marks
    steps_to_fill = table.cells.max() - np.count_nonzero(table.cells > 0)
    room = np.count_nonzero(table.where(usual))
    if steps_to_fill == room or steps_to_fill != np.count_nonzero(table.where(other)):
        return {}
    if steps_to_fill < room and piece.shapes != NAMED["king"]:
        return {}
    return {other: "free", usual: "hole"}


def _roles(table: Table, given: Roles) -> Roles:
    """A role for every symbol. One that custom does not settle is refused."""
    present = table.symbols_present()
    if table.where("0").any():
        present.append("0")
    roles = {"#": "hole", "s": "start"} | given
    for symbol in present:
        if symbol not in roles and symbol not in CUSTOMARY:
            raise _square_or_hole(symbol, table)
    holes_are_marked = any(roles.get(symbol) == "hole" for symbol in present)
    free = [symbol for symbol in given if given[symbol] == "free" and table.where(symbol).any()]
    unsettled = [symbol for symbol in CUSTOMARY if symbol in present and symbol not in roles]

    if unsettled and not free:
        square = unsettled.pop(0)
        if square in USUALLY_HOLES and not holes_are_marked:
            _refuse_if_clues_make_a_board(square, table)
        roles[square] = "free"
    for symbol in unsettled:
        if symbol in SURELY_FREE or (holes_are_marked and symbol not in USUALLY_HOLES):
            raise _square_or_hole(symbol, table)
        roles[symbol] = "hole"
    return roles


def _refuse_if_clues_make_a_board(symbol: str, table: Table) -> None:
    """A usual mark of holes is taken for squares only if the clues need more squares."""
    steps = table.cells[table.cells > 0]
    if len(steps) > 1 and steps.max() <= len(steps):
        raise _square_or_hole(symbol, table)


def _square_or_hole(symbol: str, table: Table) -> InputError:
    either = f"--legend free={symbol} or --legend hole={symbol}"
    return table.refusal(symbol, f"could be a square or a hole; settle it with {either}")
