"""A puzzle often comes with its answer, below or beside it. The two must not make one board."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from cp_knight.formats.reading.frames import CELL
from cp_knight.formats.reading.grid import PARAGRAPH_BREAK
from cp_knight.values.errors import InputError

CLUE = re.compile(r"(?<! [-\d] ) [1-9]\d* | \b [sS] \b  # A step, or the start", re.VERBOSE)
ARROW = re.compile(r"[-=]{1,3} > | [\u2192\u21d2\u27f6]", re.VERBOSE)
CURE = "keep just one in the file"


def refuse_second_drawing(text: str, legend: Collection[str]) -> None:
    """Rows that stand apart are another drawing if they have a clue again, or every step."""
    seen: set[str] = set()
    for number, (line, paragraph) in enumerate(_paragraphs(text)):
        clues = _clues(paragraph, legend)
        if number > 0 and (clues & seen or _is_an_answer(paragraph)):
            raise InputError(f"line {line}: a second drawing begins here; {CURE}")
        if _has_two_side_by_side(paragraph, legend):
            raise InputError(f"line {line}: two drawings stand side by side; {CURE}")
        seen |= clues


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Those of several rows, each with the number of its first line."""
    place, line = 0, 1
    for paragraph in PARAGRAPH_BREAK.split(text):
        begin = text.index(paragraph.strip("\n"), place)
        line += text.count("\n", place, begin)
        if "\n" in paragraph.strip():
            yield line, paragraph
        place = begin + len(paragraph.strip("\n"))
        line += text.count("\n", begin, place)


def _has_two_side_by_side(paragraph: str, legend: Collection[str]) -> bool:
    """Whether an arrow or a wide gutter parts the rows, and one side is as a second drawing is."""
    has_an_arrow = bool(ARROW.search(paragraph))
    may_have_a_gutter = "   " in paragraph or "\t" in paragraph
    if not has_an_arrow and not may_have_a_gutter:
        return False
    rows = [row.expandtabs() for row in paragraph.split("\n") if row.strip()]
    bare_rows = [ARROW.sub(lambda arrow: " " * len(arrow[0]), row) for row in rows]
    gutter = _widest_gutter(bare_rows)
    if gutter is None:
        return False
    halves = [(row[:gutter], row[gutter:]) for row in bare_rows if row[gutter:].strip()]
    left, right = ("\n".join(side) for side in zip(*halves, strict=True))
    if len(halves) < 2 or any(map(_is_a_column, (left, right))):
        return False
    has_a_clue_again = bool(_clues(left, legend) & _clues(right, legend))
    return has_an_arrow or has_a_clue_again or _is_an_answer(right)


def _widest_gutter(rows: list[str]) -> int | None:
    """Where the run of blank columns begins that is wider than any other, if there is one."""
    filled = sorted({cell.start() for row in rows for cell in re.finditer(r"\S", row)})
    width_at = {left + 1: right - left - 1 for left, right in pairwise(filled)}
    widest = max(width_at.values(), default=0)
    places = [place for place, width in width_at.items() if width == widest]
    if widest == 0 or len(places) > 1:
        return None
    return places[0]


def _is_a_column(side: str) -> bool:
    """Whether it may be the labels of the ranks."""
    return all(len(row.strip(" |")) <= 2 for row in side.split("\n"))


def _clues(rows: str, legend: Collection[str]) -> set[str]:
    return set(CLUE.findall(rows)) - set(legend)


def _is_an_answer(rows: str) -> bool:
    """Whether each square has its step. Rows of nothing but holes have no squares."""
    cells = [cell for cell in CELL.findall(rows) if cell != "#"]
    return bool(cells) and set(cells) == {str(step + 1) for step in range(len(cells))}
