"""A puzzle often comes with its answer, below or beside it. The two must not make one board."""

import re
from collections.abc import Collection

from cp_knight.formats.reading.frames import CELL
from cp_knight.formats.reading.grid import PARAGRAPH_BREAK
from cp_knight.values.errors import InputError

CLUE = re.compile(r"(?<! [-\d] ) [1-9]\d* | \b [sS] \b  # A step, or the start", re.VERBOSE)
ARROW = re.compile(r"[-=]{1,3} > | [\u2192\u21d2\u27f6]", re.VERBOSE)
CURE = "keep just one in the file"


def refuse_second_drawing(text: str, legend: Collection[str]) -> None:
    """Rows that stand apart are another drawing if they have a clue again, or every step."""
    paragraphs = [one for one in PARAGRAPH_BREAK.split(text) if "\n" in one.strip()]
    seen: set[str] = set()
    for number, paragraph in enumerate(paragraphs):
        clues = _clues(paragraph, legend)
        if number > 0 and (clues & seen or _is_an_answer(paragraph)):
            line = _line_of(paragraph, text)
            raise InputError(f"line {line}: a second drawing begins here; {CURE}")
        if _has_two_side_by_side(paragraph, legend):
            line = _line_of(paragraph, text)
            raise InputError(f"line {line}: two drawings stand side by side; {CURE}")
        seen |= clues


def _has_two_side_by_side(paragraph: str, legend: Collection[str]) -> bool:
    """Whether an arrow or a wide gutter parts the rows, and one side is as a second drawing is."""
    rows = [row.expandtabs() for row in paragraph.split("\n") if row.strip()]
    if "   " not in paragraph and "\t" not in paragraph and not ARROW.search(paragraph):
        return False
    bare_rows = [ARROW.sub(lambda arrow: " " * len(arrow[0]), row) for row in rows]
    gutter = _widest_gutter(bare_rows)
    if gutter is None:
        return False
    halves = [(row[:gutter], row[gutter:]) for row in bare_rows if row[gutter:].strip()]
    left, right = ("\n".join(side) for side in zip(*halves, strict=True))
    if len(halves) < 2 or any(map(_is_a_column, (left, right))):
        return False
    has_a_clue_again = _clues(left, legend) & _clues(right, legend)
    return bare_rows != rows or bool(has_a_clue_again) or _is_an_answer(right)


def _widest_gutter(rows: list[str]) -> int | None:
    """Where the run of blank columns begins that is wider than any other, if there is one."""
    filled = {cell.start() for row in rows for cell in re.finditer(r"\S", row)}
    columns = "".join("x" if column in filled else " " for column in range(max(map(len, rows))))
    gutters = sorted(re.finditer(r"(?<=x) +(?=x)", columns), key=lambda gutter: -len(gutter[0]))
    if not gutters or (len(gutters) > 1 and len(gutters[0][0]) == len(gutters[1][0])):
        return None
    return gutters[0].start()


def _is_a_column(side: str) -> bool:
    """Whether it may be the labels of the ranks."""
    return all(len(row.strip(" |")) <= 2 for row in side.split("\n"))


def _clues(rows: str, legend: Collection[str]) -> set[str]:
    return set(CLUE.findall(rows)) - set(legend)


def _is_an_answer(rows: str) -> bool:
    """Whether each square has its step. Rows of nothing but holes have no squares."""
    cells = [cell for cell in CELL.findall(rows) if cell != "#"]
    return bool(cells) and set(cells) == {str(step + 1) for step in range(len(cells))}


def _line_of(paragraph: str, text: str) -> int:
    return text.count("\n", 0, text.rfind(paragraph.strip("\n"))) + 1
