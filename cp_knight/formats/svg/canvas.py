"""The page of a picture, and where a square lies on it. Lengths are in pixels."""

import re
from collections.abc import Iterable
from itertools import chain
from xml.etree.ElementTree import Element, SubElement, tostring

from cp_knight.formats.svg.strokes import Point, Stroke
from cp_knight.values.board import Board

PAPER = "#ffffff"
INK = "#39424e"
FONTS = "system-ui, Helvetica, Arial, sans-serif"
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

    def __init__(self, board: Board, title: str, caption: str) -> None:
        self.board = board
        self.cell = min(max(1000 // max(board.width, board.height), 5), 56)
        self.width = board.width * self.cell
        self.height = board.height * self.cell
        self.numbers_fit = self.cell >= 14 * len(str(len(board)))
        self._root = Element("svg")
        self.layer = self._lay_out_page(NOT_IN_XML.sub(" ", title), caption)

    def _lay_out_page(self, title: str, caption: str) -> Element:
        """Paper, with the title above and the caption below. Returns the place for the board."""
        side_margin = max(20 + 7 * len(str(self.board.height)), 32)
        top_margin = 48 if title else 20
        room_for_caption = 7 * len(caption)
        room_for_title = min(9 * len(title) + 20, 720)
        width = max(self.width + 2 * side_margin, room_for_caption, room_for_title)
        height = top_margin + self.height + 58
        self._root.attrib = {
            "width": str(width),
            "height": str(height),
            "viewBox": f"0 0 {width} {height}",
            "xmlns": "http://www.w3.org/2000/svg",
            "role": "img",
        }
        add(self._root, "title", title or caption)
        page = add(self._root, "g", font_family=FONTS, text_anchor="middle", fill=INK)
        add(page, "rect", width=width, height=height, rx=8, fill=PAPER)
        if title:
            font_size = min(16.0, 1.7 * width / len(title))
            add(page, "text", title, x=width / 2, y=30, font_size=font_size, font_weight=600)
        add(page, "text", caption, x=width / 2, y=height - 14, font_size=12)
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
