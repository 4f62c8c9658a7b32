"""Drawings of boards and puzzles: `.` a square, `#` a hole, a number a step; and other customs."""

import logging
from dataclasses import replace

import numpy as np

from cp_knight.formats.blocks import data_in, marked, refuse_stray_word
from cp_knight.formats.legend import parse_legend
from cp_knight.formats.table import BLANK, Table, read_table
from cp_knight.formats.text import decode, plain
from cp_knight.rules import At, End, Start
from cp_knight.values.board import KNIGHT, Board
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Rule
from cp_knight.values.squares import Mask, square_name

SURELY_FREE = ["0", "x", "o"]
USUALLY_HOLES = ["-", "-1", BLANK]
# Each of these is a square unless one further left, or one of the above, is there to be that.
FREE_OR_HOLE = ["_", "?", ".", *USUALLY_HOLES]
log = logging.getLogger(__name__)


def read_board(
    data: str | bytes, legend: str | None = None, *, leaper: tuple[int, int] = KNIGHT
) -> Problem:
    """The board in a drawing, with its clues as rules. `legend` reads like 'free=0,hole=x'."""
    text, piece = marked(plain(decode(data))), Board(1, leaper=leaper)
    refuse_stray_word(text, text)
    table = read_table(data_in(text), drawing=True)
    if table.may_lack_clues:
        doubt = "the numbers along the edge may be clues or labels"
        if piece.leaper == (0, 1):  # No other piece walks along an edge square by square.
            raise InputError(f"{doubt}; to settle it, label the files a b c and the ranks too")
        log.warning("%s; reading them as labels", doubt)
    roles = _roles(table, parse_legend(legend))
    clues = (table.cells > 0) & ~table.where(*roles)
    steps = table.cells[clues].tolist()
    if steps.count(1) > 1:
        raise InputError(
            f"1 stands in {steps.count(1)} cells, so it is not the start; say what it is, as in"
            " --legend free=1,hole=0 or --legend free=0,hole=1"
        )
    board = board_in(table, roles, piece)
    starts, ends = (_names_of(_with_role(role, table, roles)) for role in ("start", "end"))
    rules: list[Rule] = [*map(Start, starts)]
    for step, square in sorted(zip(steps, _names_of(clues), strict=True)):
        rules.append(Start(square) if step == 1 else At(step, square))
    return Problem(board, rules=[*rules, *map(End, ends)])


def board_in(table: Table, roles: dict[str, str], piece: Board) -> Board:
    """The board with the table's shape and holes, for the piece of another board."""
    # The shape comes first, so that one past the limit is refused before its holes are named.
    height, width = table.cells.shape
    board = Board(width, height, leaper=piece.leaper, wrap=piece.wrap)
    return replace(board, holes=frozenset(_names_of(_with_role("hole", table, roles))))


def _with_role(role: str, table: Table, roles: dict[str, str]) -> Mask:
    return table.where(*(symbol for symbol in roles if roles[symbol] == role))


def _names_of(cells: Mask) -> list[str]:
    """The marked cells of a table, whose first row is the highest rank, in reading order."""
    return [square_name(file, len(cells) - 1 - row) for row, file in np.argwhere(cells).tolist()]


def _roles(table: Table, given: dict[str, str]) -> dict[str, str]:
    """A role for every symbol. Where custom does not settle one, refuse or say what was assumed."""
    present = table.symbols_present() + ["0"] * bool(table.where("0").any())
    roles = {"#": "hole", "s": "start"} | given
    free = next((s for s in given if roles[s] == "free" and table.where(s).any()), None)
    holes_are_marked = any(roles.get(symbol) == "hole" for symbol in present)
    known = SURELY_FREE + FREE_OR_HOLE

    def doubt(symbol: str) -> InputError:
        either = f"--legend free={symbol} or --legend hole={symbol}"
        return table.refusal(symbol, f"could be a square or a hole; settle it with {either}")

    for symbol in present:
        if symbol not in roles and symbol not in known:
            raise doubt(symbol)
    for symbol in [symbol for symbol in known if symbol in present and symbol not in roles]:
        usually_a_hole = symbol in USUALLY_HOLES
        if free:
            if symbol in SURELY_FREE or (holes_are_marked and not usually_a_hole):
                raise doubt(symbol)
            # These two pairs of symbols are also met the other way round.
            if not given and (free, symbol) in (("x", "."), (".", BLANK)):
                log.warning("reading %s as a square and %s as a hole; see --legend", free, symbol)
            roles[symbol] = "hole"
            continue
        if usually_a_hole and not holes_are_marked:
            steps = table.cells[table.cells > 0]
            if len(steps) > 1 and steps.max() <= len(steps):  # The clues alone may be the board.
                raise doubt(symbol)
            size = "{1}x{0}".format(*table.cells.shape)
            log.warning("reading %s as a square of a %s board; see --legend", symbol, size)
        roles[symbol], free = "free", symbol
    return roles


def write_board(problem: Problem) -> str:
    """The native drawing of a problem's board and numbered clues."""
    board = problem.board
    cells = np.where(board.present, ".", "#").astype(object)
    for step, square in problem.facts.pins:
        cells[board.index(square)] = str(step if step > 0 else len(board))
    width = max(map(len, cells))
    rows = cells.reshape(board.width, board.height).T[::-1]
    return "\n".join(" ".join(cell.rjust(width) for cell in row) for row in rows)
