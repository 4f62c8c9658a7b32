"""What stands round a drawing and is no part of it: ruled lines, axes and a judge's numbers.

A line that is taken away becomes blank, so the others keep their numbers.
"""

import re
from collections import Counter
from collections.abc import Collection
from itertools import groupby, product, takewhile
from typing import NamedTuple

import numpy as np

from cp_knight.formats.reading.labels import FILE_LETTERS, counts
from cp_knight.formats.reading.tabulating import read_table
from cp_knight.values.errors import InputError
from cp_knight.values.words import quoted

RULED = re.compile(
    r"""
    [ ]*+ (?: \w{1,2} [ ]++ )? [+|\u2514]?                  # The 0 of an axis, and a corner
    (?P<mark> [-_~*=\u2500] ) (?P=mark){2,}+ [+|>]*+ [ ]*+  # ----->
    """,
    re.VERBOSE,
)
RANK_AND_ROW = re.compile(
    r"""
    [ ]*+ (?P<rank> \d{1,9} )
    (?: [ ]*+ [|:] (?P<barred> [^|]{3,}+ ) (?: \| [ ]*+ (?P=rank)? )?     # 4 | . . . | 4
      | (?P<run> [ ]++ [^\s|,;]{3,}+ ) (?: [ ]++ (?P=rank) )?             # 4 ..... 4
    )
    [ ]*+
    """,
    re.VERBOSE,
)
FILE_NUMBERS = re.compile(r"[ +|]*+ (?: 0 [ ]*+ 1 | 1 [ ]*+ 2 ) [\d ]*+  # 0 1 2 3", re.VERBOSE)
A_FEW_NUMBERS = re.compile(r"[ ]*+ \d{1,9} (?: [ ,]++ \d{1,9} ){0,3} [ ]*+  # 8 8", re.VERBOSE)
A_SIZE = re.compile(r"[ ]*+ [1-9]\d* (?: [ ]++ [1-9]\d* )? [ ]*+  # 8 8", re.VERBOSE)
CELL = re.compile(r"[^\s,;|]+")
MOST_LINES_OF_NUMBERS = 4  # Above a judge's rows, or below them.
MOST_STRAYS = 100


def without_frame(text: str, legend: Collection[str]) -> str:
    """The rows of a drawing alone. The symbols of the legend are cells, and make no ruled line."""
    lines = _without_ruled_lines(text.split("\n"), legend)
    lines = _without_axes(_without_size(lines))
    _refuse_stray_numbers(lines)
    return "\n".join(lines)


def _rows(lines: list[str]) -> list[int]:
    """The places of the lines that have something in them."""
    return [place for place, line in enumerate(lines) if line.strip()]


def _blanked(lines: list[str], places: Collection[int]) -> list[str]:
    return ["" if place in places else line for place, line in enumerate(lines)]


def _without_ruled_lines(lines: list[str], legend: Collection[str]) -> list[str]:
    """----- may be a rank, if the other rows use its mark or it stands as one amid them."""
    ruled = {place: line for place in _rows(lines) if (line := RULED.fullmatch(lines[place]))}
    rows = [place for place in _rows(lines) if place not in ruled]
    if not ruled or all(A_SIZE.fullmatch(lines[row]) for row in rows):
        return lines
    longest = max(len(lines[row].rstrip()) for row in rows)
    in_use = {*legend, *"".join(lines[row] for row in rows)}
    rules_every_row = len(ruled) >= max(len(rows) - 1, 2)

    def may_be_a_rank(place: int) -> bool:
        line = lines[place].rstrip()
        mark = ruled[place]["mark"]
        if mark in in_use and "+" not in line:
            return len(line) <= longest + 1
        return line == mark * longest and rows[0] < place < rows[-1] and not rules_every_row

    return _blanked(lines, {place for place in ruled if not may_be_a_rank(place)})


def _without_size(lines: list[str]) -> list[str]:
    """Without a judge's size above the rows, and the other lines of numbers that go with it."""
    rows = _rows(lines)
    numbers = _lines_of_numbers(lines)
    if numbers and (middle := rows[len(rows) // 2]) in numbers:
        # A narrow drawing in numbers: its own rows are not worth trying.
        numbers = {row for row in numbers if _form(lines[row]) != _form(lines[middle])}
    above = list(takewhile(numbers.__contains__, rows[:MOST_LINES_OF_NUMBERS]))
    below = list(takewhile(numbers.__contains__, rows[::-1][:MOST_LINES_OF_NUMBERS]))
    if not any(1 < number < len(rows) for row in above for number in _numbers(lines[row])):
        return lines
    for top, bottom in product(range(len(above), 0, -1), range(len(below), -1, -1)):
        heading, ending = above[:top], below[:bottom]
        rest = _blanked(lines, {*heading, *ending})
        width, height = _size_of(rest)
        sides = ([height], [height, width], [width, height])
        states_the_size = height > 1 and any(_numbers(lines[row])[:2] in sides for row in heading)
        if states_the_size and not any(
            _is_a_row(lines[row], rest, width) for row in heading + ending
        ):
            return rest
    return lines


def _lines_of_numbers(lines: list[str]) -> set[int]:
    """The places of the lines that have just a few numbers, with no padding at either side."""
    rows = _rows(lines)
    edge = min((_indent(lines[row]) for row in rows), default=0)
    longest = max(map(len, lines))

    def is_padded(line: str) -> bool:
        return _indent(line) > edge or (line.endswith(" ") and len(line) == longest)

    return {
        row for row in rows if A_FEW_NUMBERS.fullmatch(lines[row]) and not is_padded(lines[row])
    }


def _size_of(lines: list[str]) -> tuple[int, int]:
    """The width and height of a drawing; or zeros, if it is none."""
    try:
        height, width = read_table("\n".join(_without_axes(lines)), drawing=True).cells.shape
    except InputError:
        return 0, 0
    return width, height


def _is_a_row(line: str, others: list[str], width: int) -> bool:
    """Whether a line of numbers is as wide as a drawing, and written as one of its rows is."""
    form = _form(line)
    return width in (form.cells, form.length) and form in map(_form, others)


class _Form(NamedTuple):
    cells: int
    length: int  # Only of a single cell, which may be several run together.
    has_delimiters: bool


def _form(row: str) -> _Form:
    cells = CELL.findall(row)
    length = len(cells[0]) if len(cells) == 1 else 0
    return _Form(len(cells), length, bool(re.search("[,;|]", row)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text)]


def _without_axes(lines: list[str]) -> list[str]:
    """Without ranks that stand apart from their rows, and the names of the files that go with them.

    Labels that look like any other cell are for `table` to find.
    """
    rows = _rows(lines)
    lettered = {row for row in rows[:1] + rows[-1:] if FILE_LETTERS.fullmatch(lines[row])}
    numbered = {row for row in rows[:1] + rows[-1:] if FILE_NUMBERS.fullmatch(lines[row])}
    rows = [row for row in rows if row not in lettered | numbered]
    ranks = []
    cells = []
    for row in rows:
        labelled = RANK_AND_ROW.fullmatch(lines[row])
        if not labelled:
            return lines
        ranks.append(int(labelled["rank"]))
        cells.append(labelled["barred"] or labelled["run"])
    if len(ranks) < 2 or not counts(np.array(ranks)):
        return lines
    if len({len(row.strip()) for row in cells}) == 1 and len(ranks) > 9:
        cells = [row.strip() for row in cells]  # A rank of two digits may have pushed its row on.
    if all(row.split()[-1:] == [str(rank)] for rank, row in zip(ranks, cells, strict=True)):
        cells = [row.rstrip().rpartition(" ")[0] for row in cells]
    if lettered and ranks[0] == 1:
        cells.reverse()
    bare = dict(zip(rows, cells, strict=True))
    return [bare.get(place, "") for place in range(len(lines))]


def _refuse_stray_numbers(lines: list[str]) -> None:
    """Beside even rows, a short line of numbers is more likely a judge's than a rank of holes."""
    numbers = _lines_of_numbers(lines)
    if not numbers:
        return
    [(usual_form, _)] = Counter(_form(lines[row]) for row in reversed(_rows(lines))).most_common(1)
    odd = [place for place in sorted(numbers) if _form(lines[place]) != usual_form]
    stray = {place for place in odd[:MOST_STRAYS] if not _is_a_short_row(place, lines)}
    if not stray:
        return
    for is_stray, places in groupby(_rows(lines), stray.__contains__):
        forms = [_form(lines[place]) for place in places]
        if not is_stray and (len(forms) < 2 or len(set(forms)) > 1):
            return
    first = min(stray)
    raise InputError(
        f"line {first + 1}: {quoted(lines[first].strip())} is neither a whole row nor the size of"
        " the drawing; remove it, or write # for each hole"
    )


def _is_a_short_row(place: int, lines: list[str]) -> bool:
    """Whether it is the start alone, or labels; or is as long as the others, or has their zeros."""
    line = lines[place]
    others = lines[:place] + lines[place + 1 :]
    numbers = _numbers(line)
    if numbers == [1] or (len(numbers) > 2 and counts(np.array(numbers))):
        return True
    is_as_long = len(line) >= max(map(len, others))
    return is_as_long or ("0" in line and any(re.search(r"(?<![1-9])0", row) for row in others))
