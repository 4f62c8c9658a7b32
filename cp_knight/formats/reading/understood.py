"""The one note on a drawing that is not in the native form: the board as it was understood."""

import re

from cp_knight.formats.reading.legend import Roles
from cp_knight.formats.reading.prose import PROSE
from cp_knight.formats.reading.table import Table
from cp_knight.values.problem import Problem
from cp_knight.values.words import counted, listed, quoted

NATIVE_ROLES = {".": "free", "#": "hole"}
NATIVE_ROW = re.compile(r"(?: [ \t.#] | [1-9][0-9]*+ )*+", re.VERBOSE)
IN_WORDS = {"free": "a square", "hole": "a hole", "start": "the start", "end": "the end"}
LABELS_OR_CLUES = "the numbers along the edge may be clues or labels"


def note_on(problem: Problem, marked: str, rows: str, table: Table, roles: Roles) -> str | None:
    """What to say of a marked text, of which these rows were kept; None if it is native."""
    lines = [_unless_a_comment(line) for line in marked.split("\n")]
    used = {symbol: role for symbol, role in roles.items() if table.where(symbol).any()}
    has_foreign_symbols = not used.items() <= NATIVE_ROLES.items()
    if not has_foreign_symbols and _is_laid_out_natively(marked, table):
        return None
    board = problem.board
    holes = counted(len(board.holes), "hole")
    clues = counted(len(problem.rules), "clue")
    parts = [f"the drawing is a {board.size} board with {holes} and {clues}"]
    if table.labels_may_be_clues:
        parts.append(f"{LABELS_OR_CLUES}, so reading them as labels")
    parts += _passed_over(lines, rows.split("\n"))
    if has_foreign_symbols:
        parts += [f"reading {_meanings(used, table)}", "see --legend"]
    return "; ".join(parts)


def _is_a_comment(line: str) -> bool:
    return line.startswith(PROSE) and line[1:].lstrip()[:1] in ("", "#")


def _unless_a_comment(line: str) -> str:
    return "" if _is_a_comment(line) else line


def _is_laid_out_natively(marked: str, table: Table) -> bool:
    """Whether each line but the comments is a whole rank, spaced or run together."""
    lines = [line for line in marked.split("\n") if not _is_a_comment(line)]
    rows = "\n".join(lines).strip(" \t\n").split("\n")
    height, width = table.cells.shape
    if len(rows) != height or not all(map(NATIVE_ROW.fullmatch, rows)):
        return False
    are_spaced = all(len(row.split()) == width for row in rows)
    return are_spaced or all(len(row.strip()) == width for row in rows)


def _passed_over(lines: list[str], rows: list[str]) -> list[str]:
    """Words for the lines of which nothing was kept, if there are any."""
    gone = [
        place
        for place, (line, row) in enumerate(zip(lines, rows, strict=True))
        if line.strip() and not row.strip()
    ]
    if not gone:
        return []
    words = f"passing over line {gone[0] + 1}, {quoted(lines[gone[0]].strip())}"
    return [f"{words}, and {len(gone) - 1} more" if len(gone) > 1 else words]


def _meanings(roles: Roles, table: Table) -> str:
    """'XX as a square and . as a hole', in the drawing's own spelling."""
    return listed(
        f"{table.spellings.get(symbol, symbol)} as {words}"
        for role, words in IN_WORDS.items()
        for symbol in roles
        if roles[symbol] == role
    )
