"""Tours written as a grid of step numbers."""

import re
from dataclasses import replace

import numpy as np

from cp_knight.checker.path_faults import path_fault
from cp_knight.formats.convention import FOR_GRIDS, Convention
from cp_knight.formats.reading.candidates import Form, Known, NoTourError, Reading
from cp_knight.formats.reading.legend import Roles, parse_legend
from cp_knight.formats.reading.rows import BLANK
from cp_knight.formats.reading.table import Table
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, InvalidTourError
from cp_knight.values.squares import Indices, Mask
from cp_knight.values.tour import Tour

HOLES = ["#", "-", "x", "*", BLANK]
LEFT_OUT = ["-1", "0"]  # What programs fill the squares with that they never reach.
LEFT_OUT_BESIDE_HASHES = [".", "_"]  # With no # to mark the holes, these do.
PUZZLE = "this is a board or a puzzle, not a tour; solve it with --board"
ASSUMED = {
    "hole": "reading {0} as a hole; otherwise say --legend free={0}",
    "free": "reading {0} as a square left out; otherwise say --legend hole={0}",
}
PARAGRAPH_BREAK = re.compile(
    r"""
    \n (?: [ \t]*+ (?: [-=~]{4,}+ [ \t]*+ )? \n )++     # Blank lines, or ruled ones
    """,
    re.VERBOSE,
)
A_STEP = re.compile(r"(?<! [-\d] ) 0* [1-9]  # Neither 0 nor -1", re.VERBOSE)


def without_empty_boards(text: str) -> str:
    """Without any paragraph of several rows that has no step, if another has."""
    paragraphs = PARAGRAPH_BREAK.split(text)
    kept = [one for one in paragraphs if A_STEP.search(one) or "\n" not in one.strip()]
    if len(kept) == len(paragraphs) or not any(map(A_STEP.search, kept)):
        return text
    return "\n\n".join(kept)


def without_full_stop(text: str) -> str:
    """Without a last `.` that ends a sentence: one for which the grid has no cell."""
    stripped = text.rstrip()
    if not stripped.endswith(".") or "\n" not in stripped:
        return text
    *above, last = (len(re.findall(r"[^\s,;|]+", line)) for line in stripped.split("\n"))
    is_one_too_many = last > max(above)
    is_alone_below = last == 1 and max(above) > 1
    return stripped[:-1] if is_one_too_many or is_alone_below else text


def read_grid(written: Table, known: Known, *notes: str) -> Reading:
    """The squares of a table in the order of their numbers."""
    roles, assumed = _roles(written, known)
    unknown = [symbol for symbol in written.symbols_present() if symbol not in roles]
    usual, *others = FOR_GRIDS.choices(known.convention)
    fitting = [c for c in (usual, *others) if _fits(_upright(written, c), known.board)]
    convention = fitting[0] if fitting else usual
    table = _upright(written, convention)

    is_numbered = (table.cells >= 0) & ~table.where(*roles)
    if not is_numbered.any():
        raise NoTourError(PUZZLE)
    steps = np.sort(table.cells[is_numbered])
    missing = _missing(steps, convention)
    unfilled = np.count_nonzero(~is_numbered & ~table.where("#", *unknown))

    has_two_columns = written.cells.shape[1] == 2 and written.cells.min() >= 0
    if has_two_columns and (missing.size or unfilled or not fitting):
        return Reading()  # Two columns are pairs, unless they hold just the steps of a grid.
    has_room_for_missing_steps = 1 < len(missing) <= unfilled
    # About a fifth of the cells or fewer are numbered, or just one of four.
    has_hardly_any_steps = not known.board and unfilled >= 4 * len(steps) - 1
    is_a_short_path = known.may_skip and not missing.size
    if has_room_for_missing_steps or (has_hardly_any_steps and not is_a_short_path):
        return Reading(obvious=bool(fitting), error=NoTourError(PUZZLE))
    if len(missing) >= len(steps) / 3:
        return Reading()  # These numbers are no steps.

    if known.board and fitting:
        board = known.board
    else:
        board = table.board(roles, known.board or known.piece)
    path = _path(table, is_numbered, board)

    error: InputError | InvalidTourError | None = None
    if unknown:
        advice = f"is no step number; if it is a hole, say --legend hole={unknown[0]}"
        error = written.refusal(unknown[0], "" if missing.size else advice)
    elif _has_guessed_holes(written) and not missing.size and (not fitting or _is_faulty(path)):
        error = InputError("the rows differ in length and do not line up; write # for each hole")
    elif known.board and not fitting:
        error = _other_size(board, known.board)
    elif missing.size:
        error = InvalidTourError(_why_missing(missing[0], steps, path))
    # A single row or column may as well be a list of something else.
    is_one_line = min(table.cells.shape) == 1 and len(board) > 1
    shows_squares_left_out = is_a_short_path and bool(table.where(".").any())
    obvious = not is_one_line or board is known.board or shows_squares_left_out
    notes = (*notes, *assumed, *convention.notes_beside(usual))
    return Reading(path, obvious, notes, error, Form.GRID)


def exact_grid(written: Table, convention: Convention, known: Known) -> Reading:
    """A grid as we write one: by just one convention, with # a hole and . a square left out."""
    table = _upright(written, convention)
    is_numbered = table.cells >= 0
    board = table.board({"#": "hole"}, known.board or known.piece)
    if known.board and not _fits(table, known.board):
        error = _other_size(board, known.board)
        return Reading(_path(table, is_numbered, board), obvious=True, error=error)
    path = _path(table, is_numbered, known.board or board)
    steps = np.sort(table.cells[is_numbered])
    missing = _missing(steps, convention)
    if missing.size:
        return Reading(path, True, error=InvalidTourError(_why_missing(missing[0], steps, path)))
    return Reading(path, obvious=True)


def _path(table: Table, is_numbered: Mask, board: Board) -> Tour:
    """The numbered cells of an upright table, in the order of their numbers."""
    order = np.argsort(table.cells[is_numbered], kind="stable")
    rows, files = np.nonzero(is_numbered)
    ranks = board.height - 1 - rows
    return Tour(board, (files * board.height + ranks)[order])


def _other_size(of_the_grid: Board, stated: Board) -> InvalidTourError:
    return InvalidTourError(f"the grid is {of_the_grid.size}, but the board {stated.size}")


def _upright(table: Table, convention: Convention) -> Table:
    """The table with a rank to a row, the highest first."""
    cells = table.cells if convention.row_first else table.cells.T
    return replace(table, cells=cells if convention.from_top else cells[::-1])


def _fits(table: Table, board: Board | None) -> bool:
    return not board or table.cells.shape == (board.height, board.width)


def _is_faulty(path: Tour) -> bool:
    return bool(path_fault(path, may_skip=True))


def _has_guessed_holes(table: Table) -> bool:
    """Whether some row of steps was short, so that its holes had to be put at its end."""
    if not table.ragged:
        return False
    rows_with_blanks = table.cells[table.where(BLANK).any(axis=1)]
    return bool((rows_with_blanks > 0).any())


def _missing(steps: Indices, convention: Convention) -> Indices:
    """The steps that should be among so many sorted ones, and are not."""
    first = min(steps[0], 1) if convention.base is None else convention.base
    expected = np.arange(first, first + len(steps))
    return expected[~np.isin(expected, steps)]


def _roles(table: Table, known: Known) -> tuple[Roles, list[str]]:
    """The role of each symbol that custom or the legend explains, and notes on what is assumed."""
    zeros = np.count_nonzero(table.cells == 0)
    present = table.symbols_present()
    if zeros > 1:
        present.append("0")
    usual = dict.fromkeys(HOLES, "hole") | dict.fromkeys(LEFT_OUT, "free")
    usual |= dict.fromkeys(LEFT_OUT_BESIDE_HASHES, "free" if "#" in present else "hole")
    roles = {symbol: usual[symbol] for symbol in present if symbol in usual}
    given = parse_legend(known.legend)
    if not known.board:
        assumed = [symbol for symbol in roles if symbol != "#" and symbol not in given]
        return roles | given, [ASSUMED[roles[symbol]].format(symbol) for symbol in assumed]
    # A lone 0 is the first step, unless the others fill the board without it.
    if zeros == 1 and np.count_nonzero(table.cells > 0) == len(known.board):
        return roles | {"0": "hole"} | given, ["reading 0 as a hole"]
    return roles | given, []


def _why_missing(missing: int, steps: Indices, path: Tour) -> str:
    """Why the sorted step numbers do not count up."""
    grid = f"(in a {path.board.size} grid)"
    repeated = steps[1:][steps[1:] == steps[:-1]]
    if not repeated.size:
        span = f"from {steps[0]} to {steps[-1]}"
        return f"step {missing} never appears: the numbers run {span} {grid}"
    places = path.indices[steps == repeated[0]]
    times = "twice" if len(places) == 2 else f"{len(places)} times"
    squares = path.board.names(places)
    return f"step {repeated[0]} appears {times}, on {squares}, and step {missing} never {grid}"
