"""Boxed drawings: a rank is what lies between two ruled lines, however tall it is."""

import re
from itertools import pairwise

from cp_knight.formats.reading.frames import A_SIZE
from cp_knight.values.errors import InputError

RULED = re.compile(
    r"""
    (?= .* (?: [-=_\u2500\u2501\u2550]{3} | \+ [-=]+ \+ ) )     # +----+----+, or |____|____|
    [-+=_| \u2500-\u257f]+
    """,
    re.VERBOSE,
)
Cell = tuple[str, ...]
"""What a cell has on each of its lines."""


def with_a_line_a_rank(text: str) -> str:
    """With each tall rank on the first of its lines. The others become blank, to keep the count."""
    lines = text.split("\n")
    ruled = [place for place, line in enumerate(lines) if RULED.fullmatch(line)]
    ranks = {above + 1: lines[above + 1 : below] for above, below in pairwise(ruled)}
    if len(ranks) > 1 and all("|" in line for rank in ranks.values() for line in rank):
        # Outside the box, a number is no clue.
        lines[: ruled[0]] = ["" if A_SIZE.fullmatch(line) else line for line in lines[: ruled[0]]]
    if not _are_tall_boxes(list(ranks.values())):
        return "\n".join(lines)
    for place in range(ruled[0], ruled[-1] + 1):
        lines[place] = ""
    for place, rank in ranks.items():
        lines[place] = "|".join(_content(cell, place + 1) for cell in _cells(rank))
    return "\n".join(lines)


def _are_tall_boxes(ranks: list[list[str]]) -> bool:
    """Whether each cell has bars of its own, and some cell has a line to spare.

    A frame round all the rows is no rank, and nor is what lies below a ruled heading.
    """
    heights = {len(rank) for rank in ranks}
    bars = {line.count("|") for rank in ranks for line in rank}
    if len(ranks) < 2 or max(heights) < 2 or (len(ranks) == 2 and len(heights) > 1):
        return False
    if min(heights) == 0 or len(bars) > 1 or min(bars) < 2:
        return False
    pieces = [piece for rank in ranks for cell in _cells(rank)[1:-1] for piece in cell]
    words = {len(piece.split()) for piece in pieces}
    return 0 in words and max(words) <= 1


def _cells(rank: list[str]) -> list[Cell]:
    return list(zip(*(line.split("|") for line in rank), strict=True))


def _content(cell: Cell, line: int) -> str:
    """The one thing in a cell. A mark may fill all its lines."""
    if len({piece.strip() for piece in cell} - {""}) > 1:
        raise InputError(
            f"line {line}: a cell of this rank holds two things; keep one, or rule off each rank"
        )
    return max(cell, key=lambda piece: len(piece.strip()))
