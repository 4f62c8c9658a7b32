"""Tours written as a grid of step numbers."""

from dataclasses import replace

import numpy as np

from cp_knight.checker import path_fault
from cp_knight.formats.convention import FOR_GRIDS
from cp_knight.formats.drawing import board_in
from cp_knight.formats.legend import parse_legend
from cp_knight.formats.reading import Known, NoTourError, Reading
from cp_knight.formats.table import BLANK, Table
from cp_knight.values.errors import InputError, InvalidTourError
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

PUZZLE = "this is a board or a puzzle, not a tour; solve it with --board"
ASSUMED = {
    "hole": "reading {0} as a hole; otherwise say --legend free={0}",
    "free": "reading {0} as a square left out; otherwise say --legend hole={0}",
}


def read_grid(written: Table, known: Known, *notes: str) -> Reading:
    """The squares of a table in the order of their numbers."""
    roles, assumed = _roles(written, known)
    unknown = [symbol for symbol in written.symbols_present() if symbol not in roles]
    (usual, *others), stated = FOR_GRIDS.choices(known.convention), known.board
    for style in [usual, *others, usual]:  # The first that fits the board, or else the usual.
        cells = written.cells if style.row_first else written.cells.T
        if fits := not stated or cells.shape == (stated.height, stated.width):
            break
    table = replace(written, cells=cells if style.from_top else cells[::-1])
    numbered = (table.cells >= 0) & ~table.where(*roles)
    if not numbered.any():
        raise NoTourError(PUZZLE)
    order = np.argsort(table.cells[numbered], kind="stable")
    steps = table.cells[numbered][order]
    counting = np.arange(len(steps)) + (min(steps[0], 1) if style.base is None else style.base)
    missing = counting[~np.isin(counting, steps)]
    unfilled = np.count_nonzero(~numbered & ~table.where("#", *unknown))
    if written.cells.shape[1] == 2 and cells.min() >= 0 and (missing.size or unfilled or not fits):
        return Reading()  # Two columns are pairs, unless they hold just the steps of a grid.
    # A puzzle has room for its missing steps, or else hardly any steps at all.
    if 1 < len(missing) <= unfilled or (not stated and unfilled > 4 * len(steps) - 2):
        return Reading(plain=fits, error=NoTourError(PUZZLE))
    if 3 * len(missing) >= len(steps):
        return Reading()  # These numbers are no steps.

    board = stated if stated and fits else board_in(table, roles, stated or known.piece)
    rows, files = np.nonzero(numbered)
    path = Tour(board, (files * board.height + board.height - 1 - rows)[order])
    is_a_guess = written.ragged and (written.cells[written.where(BLANK).any(axis=1)] > 0).any()
    error: InputError | InvalidTourError | None = None
    if unknown:
        advice = f"is no step number; if it is a hole, say --legend hole={unknown[0]}"
        error = written.refusal(unknown[0], "" if missing.size else advice)
    elif is_a_guess and not missing.size and (not fits or path_fault(path, may_skip=True)):
        error = InputError("the rows differ in length and do not line up; write # for each hole")
    elif stated and not fits:
        error = InvalidTourError(f"the grid is {board.size}, but the board {stated.size}")
    elif missing.size:
        error = InvalidTourError(_gap(steps, missing[0], path))
    has_rows = min(cells.shape) > 1 or board is stated
    return Reading(path, has_rows, (*notes, *assumed, *style.notes_beside(usual)), error)


def _roles(table: Table, known: Known) -> tuple[dict[str, str], list[str]]:
    """Programs fill the squares that they never reach with 0 or -1; other marks are holes."""
    zeros, given = int(np.count_nonzero(table.cells == 0)), parse_legend(known.legend)
    present = table.symbols_present() + ["0"] * (zeros > 1)
    free = ["-1", "0", *"._" * ("#" in present)]
    roles = {s: "free" if s in free else "hole" for s in present if s in (*"#-x*._", BLANK, *free)}
    # A lone 0 is the first step, unless the others fill the board without it.
    if known.board and zeros == 1 and np.count_nonzero(table.cells > 0) == len(known.board):
        return roles | {"0": "hole"} | given, ["reading 0 as a hole"]
    notes = [ASSUMED[role].format(s) for s, role in roles.items() if s not in ("#", *given)]
    return roles | given, [] if known.board else notes


def _gap(steps: Indices, missing: int, path: Tour) -> str:
    """Why the sorted step numbers do not count up."""
    never, grid = f"step {missing} never", f"(in a {path.board.size} grid)"
    for repeated in steps[1:][steps[1:] == steps[:-1]][:1]:
        places = path.indices[steps == repeated]
        times = "twice" if len(places) == 2 else f"{len(places)} times"
        return f"step {repeated} appears {times}, on {path.board.names(places)}, and {never} {grid}"
    return f"{never} appears: the numbers run from {steps[0]} to {steps[-1]} {grid}"
