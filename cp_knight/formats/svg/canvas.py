"""The page of a picture, and where a square lies on it. Lengths are in pixels."""

import re
import textwrap
from collections.abc import Iterable
from itertools import chain
from xml.etree.ElementTree import Element, SubElement, tostring

from cp_knight.formats.svg.strokes import Point, Stroke
from cp_knight.values.board import Board

PAPER = "#ffffff"
INK = "#39424e"
FONTS = "system-ui, Helvetica, Arial, sans-serif"
LETTER_WIDTH = 7
LETTERS_IN_A_LINE = 52
LINE_HEIGHT = 17
ROOM_FOR_A_DIGIT = 14
# Control characters, halves of surrogate pairs, and two that are no characters at all.
NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    """A child element. An underscore in an attribute's name stands for a dash."""
    element = SubElement(parent, tag)
    element.text = text
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), f"{value:g}" if type(value) is float else str(value))
    return element


class Canvas:
    """`layer` has its origin at the board's top left corner. `cell` is the side of a square."""

    def __init__(
        self, board: Board, title: str, caption: list[str], *, needs_numbers: bool
    ) -> None:
        """The caption is a heading, and perhaps some sentences. `needs_numbers` makes them fit."""
        self.board = board
        room_for_a_number = ROOM_FOR_A_DIGIT * len(str(len(board)))
        least_cell = room_for_a_number if needs_numbers else 5
        self.cell = max(min(1000 // max(board.width, board.height), 56), least_cell)
        self.width = board.width * self.cell
        self.height = board.height * self.cell
        self.numbers_fit = self.cell >= room_for_a_number
        self._root = Element("svg")
        title, heading, *sentences = (NOT_IN_XML.sub(" ", text) for text in (title, *caption))
        self.layer = self._lay_out_page(title, heading, sentences)

    def _lay_out_page(self, title: str, heading: str, sentences: list[str]) -> Element:
        """Paper, with the title above and the caption below. Returns the place for the board."""
        side_margin = max(20 + 7 * len(str(self.board.height)), 32)
        top_margin = 48 if title else 20
        room_for_caption = LETTER_WIDTH * max(len(heading), LETTERS_IN_A_LINE if sentences else 0)
        room_for_title = min(9 * len(title) + 20, 720)
        width = max(self.width + 2 * side_margin, room_for_caption, room_for_title)
        lines = [heading]
        for sentence in sentences:
            lines += textwrap.wrap(sentence, width // LETTER_WIDTH, break_on_hyphens=False)
        first_line = top_margin + self.height + 44
        height = first_line + LINE_HEIGHT * (len(lines) - 1) + 14
        self._root.attrib = {
            "width": str(width),
            "height": str(height),
            "viewBox": f"0 0 {width} {height}",
            "xmlns": "http://www.w3.org/2000/svg",
            "role": "img",
        }
        add(self._root, "title", title or heading)
        page = add(self._root, "g", font_family=FONTS, text_anchor="middle", fill=INK)
        add(page, "rect", width=width, height=height, rx=8, fill=PAPER)
        if title:
            font_size = min(16.0, 1.7 * width / len(title))
            add(page, "text", title, x=width / 2, y=30, font_size=font_size, font_weight=600)
        for number, line in enumerate(lines):
            add(page, "text", line, x=width / 2, y=first_line + LINE_HEIGHT * number, font_size=12)
        return add(page, "g", transform=f"translate({(width - self.width) // 2} {top_margin})")

    def at(self, point: Point) -> Point:
        """Where a (file, rank) is."""
        file, rank = point
        return (file + 0.5) * self.cell, self.height - (rank + 0.5) * self.cell

    def path(self, moves: Iterable[list[Stroke]]) -> str:
        """SVG's path data for some moves."""
        parts = []
        pen = None
        for begin, end in chain.from_iterable(moves):
            if begin != pen:
                parts.append("M{:g} {:g}".format(*self.at(begin)))
            parts.append("L{:g} {:g}".format(*self.at(end)))
            pen = end
        return "".join(parts)

    def text(self) -> str:
        """The picture, in ASCII, so that it is the same in whatever encoding it is saved."""
        return str(tostring(self._root, encoding="us-ascii"), "ascii") + "\n"
