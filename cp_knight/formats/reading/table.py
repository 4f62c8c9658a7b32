"""A grid or a drawing as a rectangle of numbers and symbols, without the labels round it."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from cp_knight.formats.reading.legend import Roles
from cp_knight.formats.reading.rows import BLANK
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.squares import Indices, Mask, square_name
from cp_knight.values.words import quoted

SAVE_AS_UTF_8 = "; if you did not type it, save the file as UTF-8"
EMPTY = ~0  # The cell that stands for BLANK, which is the first symbol of a table that was read.
NUMBER = re.compile(
    r"""
    [+*$]* (?P<digits> [0-9]{1,9} )     # 17, +17, or Markdown's **17**
    (?: [.,] 0* | [:)*$]+ )?            # 17.0 or 17:
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Table:
    """`cells[row, column]` is a number or, if negative, stands for `symbols[~cell]`."""

    cells: Indices
    symbols: list[str]
    ragged: bool = False  # Some rows were short, and it is a guess that their ends are empty.
    labels_may_be_clues: bool = False  # It is a guess that the numbers along an edge were labels.
    is_flipped: bool = False  # Its ranks were written from 1 down, so its last row came first.
    spellings: dict[str, str] = field(default_factory=dict)  # Each symbol as it was first written.

    def where(self, *symbols: str) -> Mask:
        """The cells that hold one of some symbols, or numbers."""
        wanted = set(symbols)
        codes = [~place for place, symbol in enumerate(self.symbols) if symbol in wanted]
        numbers = [int(number["digits"]) for number in map(NUMBER.fullmatch, symbols) if number]
        return np.isin(self.cells, codes + numbers, kind="sort")

    def symbols_present(self) -> list[str]:
        """The symbols that are in some cell."""
        return [self.symbols[place] for place in np.unique(~self.cells[self.cells < 0])]

    def names(self, cells: Mask) -> list[str]:
        """The squares of some cells, in reading order. The first row is the highest rank."""
        top_rank = len(self.cells) - 1
        return [square_name(file, top_rank - row) for row, file in np.argwhere(cells).tolist()]

    def squares_with(self, role: str, roles: Roles) -> list[str]:
        """The squares whose symbol has a role."""
        return self.names(self.where(*(symbol for symbol in roles if roles[symbol] == role)))

    def board(self, roles: Roles, piece: Board) -> Board:
        """The board with this shape and these holes, for the piece of another board."""
        # The shape comes first, so that one past the limit is refused before its holes are named.
        height, width = self.cells.shape
        rectangle = replace(piece, width=width, height=height, holes=frozenset())
        return replace(rectangle, holes=frozenset(self.squares_with("hole", roles)))

    def refusal(self, symbol: str, advice: str) -> InputError:
        """An error that says where a symbol first stands. The advice is only for a mark."""
        row, column = np.argwhere(self.where(symbol))[0] + 1
        if self.is_flipped:
            row = len(self.cells) + 1 - row
        if not advice or not self._is_a_mark(symbol):
            advice = "is no step number"
        if not symbol.isascii():
            advice += SAVE_AS_UTF_8
        return InputError(f"{quoted(symbol)} in row {row}, column {column} {advice}")

    def _is_a_mark(self, symbol: str) -> bool:
        """Whether it may stand for a hole or the like, and is no word or letter of a file."""
        if symbol in ("-1", BLANK):
            return True
        has_file_letters = len(set(self.symbols) & set("abcdefgh")) > 2
        if symbol.isalpha() and has_file_letters:
            return False
        return len(symbol) == 1
