"""A piece of a marked text: where it lies, and whether it is written like another."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cp_knight.formats.reading.prose import LABEL, PROSE, data_in
from cp_knight.formats.reading.records import NAME, NUMBER, SAMPLE, gaps_in

ROW = re.compile(rf"^ [^{PROSE}\n\d]*+ \d .*  # A line of data with a number", re.M | re.VERBOSE)
BARE_NUMBERS = re.compile(r"[\d \t]+")
LONGEST_SAMPLE = 2_000  # Characters.
RULED_LINE = r"[^\w\n.\#]*+ \n"
A_BREAK = re.compile(rf"[{PROSE}{LABEL}] | \n {RULED_LINE}", re.VERBOSE)


class Part(NamedTuple):
    """A piece of a marked text, and the place in the text at which it begins."""

    text: str
    start: int = 0

    @property
    def data(self) -> str:
        """What is left without prose and labels."""
        return data_in(self.text).strip("\n")

    @property
    def rows(self) -> list[str]:
        """The lines of data that have a number."""
        return [row.replace(LABEL, "") for row in ROW.findall(self.text)]

    def cut_out(self, gaps: Iterable[tuple[int, int]]) -> list["Part"]:
        """The pieces round some gaps, but for those that have no number."""
        edges = [0, *(edge for gap in gaps for edge in gap), len(self.text)]
        spans = zip(edges[::2], edges[1::2], strict=True)
        parts = (Part(self.text[begin:end], self.start + begin) for begin, end in spans)
        return [part for part in parts if ROW.search(part.text)]

    def cut_before(self, places: Iterable[int]) -> list["Part"]:
        """The pieces that begin at some places."""
        return self.cut_out((place, place) for place in places)


def stand_together(above: Part, below: Part, text: str) -> bool:
    """Whether no heading, label, blank line or ruled line lies between two parts of a text."""
    *_, last_row = ROW.finditer(above.text)
    first_row = next(ROW.finditer(below.text))
    first_number = next(NUMBER.finditer(below.text, first_row.start())).start()
    return not A_BREAK.search(text, above.start + last_row.end(), below.start + first_number)


def is_written_like(part: Part, other: Part) -> bool:
    """Whether both have names, or some row has the other's mark between its first two numbers."""
    beginning = other.data[:LONGEST_SAMPLE]
    if NAME.search(beginning) or NAME.search(part.data):
        return bool(NAME.search(beginning) and NAME.search(part.data))
    is_in_brackets = beginning.lstrip().startswith(("[", "(", "{"))
    for row in part.rows[:SAMPLE]:
        if is_in_brackets and BARE_NUMBERS.fullmatch(row):
            continue  # 8 8 above [[1, 1], [2, 3]] is outside the list.
        if len(NUMBER.findall(row)) == 1:
            return True  # A lone number has no mark to differ in.
        if _first_gap(row) == _first_gap(beginning):
            return True
    return False


def _first_gap(data: str) -> str:
    gaps = gaps_in(data[:LONGEST_SAMPLE])
    if not gaps:
        return ""
    return gaps[0].strip()


def line_of(part: Part, text: str, place: int | None = None) -> int:
    """The number in the text of the line with a place in a part; by default, its first row."""
    if place is None:
        first_row = ROW.search(part.text)
        place = first_row.start() if first_row else 0
    return text.count("\n", 0, part.start + place) + 1
