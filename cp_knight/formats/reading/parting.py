"""Which of the separators in a text part its tours, and which only lay one tour out.

A blank line may stand between two tours, or between the rows of one. A line may be a tour, or a
long tour may be wrapped. That is a question of notation, so the moves answer it, but for a whole
separator at once: they never pick a place to cut, and every part has to be accounted for.
"""

from typing import NamedTuple

from cp_knight.formats.reading.candidates import (
    FEWEST_TO_GUESS,
    Block,
    Form,
    Known,
    NoTourError,
    Reading,
)
from cp_knight.formats.reading.layout import SEPARATORS, Separator, Sign
from cp_knight.formats.reading.notations import best_reading
from cp_knight.formats.reading.parts import Part, is_written_like
from cp_knight.formats.reading.records import MANY, NUMBER
from cp_knight.formats.reading.running_on import are_several_lists, is_sum_of
from cp_knight.values.errors import InputError

MOVES_BY_CHANCE = 3
# Junk is soon given up, and a text of any number of tours is not.
FIRST_TRIES = 400
TRIES_EARNED_BY_A_TOUR = 200
ADVICE = "keep only the tours, with blank lines between"


def blocks_in(text: str, known: Known) -> list[Block]:
    """The parts of a marked text, each with its best reading."""
    parter = _Parter(known)
    whole = parter.read(Part(text))
    try:
        return parter.parted(whole, SEPARATORS)
    except _OutOfTriesError:
        if whole.reading.most_moves_are_good or (
            whole.reading.obvious and not parter.has_met_a_tour
        ):
            return [whole]
        if parter.has_met_a_tour:
            raise InputError(f"too much of the input is no tour; {ADVICE}") from None
        raise NoTourError(f"found no tour in this long input; if it has some, {ADVICE}") from None


class _OutOfTriesError(Exception):
    """Too many parts have been read without finding a tour."""


class _Parter:
    """Parts one text."""

    def __init__(self, known: Known) -> None:
        self.known = known
        self.tries_left = FIRST_TRIES
        self.has_met_a_tour = False
        self.readings: dict[str, Reading] = {}

    def read(self, part: Part) -> Block:
        """A part, taken as one list."""
        data = part.data
        if data not in self.readings:
            if not self.tries_left:
                raise _OutOfTriesError
            self.tries_left -= 1
            reading = self.readings[data] = best_reading(data, self.known)
            if reading.most_moves_are_good or self.known.accepts(reading):
                self.has_met_a_tour = True
                self.tries_left += TRIES_EARNED_BY_A_TOUR
        return Block(part, self.readings[data])

    def parted(self, whole: Block, separators: list[Separator]) -> list[Block]:
        """A block stays whole, unless a separator leaves parts that make more sense."""
        best = [whole]
        is_parted_by_breaks = False
        for place, separator in enumerate(separators):
            sign = separator.sign
            if self._are_settled(best, sign) or not _may_be_several(whole, sign):
                continue
            # A note amid a tour may have passed for a break. In a path, that cannot be told.
            may_overrule_the_breaks = sign is Sign.BREAK and not self.known.may_skip
            if is_parted_by_breaks and not may_overrule_the_breaks:
                break
            blocks = self._parted_by(separator, whole, finer=separators[place + 1 :])
            if self._are_better(blocks, best, whole):
                best = blocks
                is_parted_by_breaks = sign is Sign.BREAK and len(lists_among(best, self.known)) > 1
        return best

    def _parted_by(self, separator: Separator, whole: Block, finer: list[Separator]) -> list[Block]:
        """Its parts, each parted in its turn by the finer ones. Empty if it parts no tours."""
        parts = separator.cut(whole.part)
        if not _are_worth_reading(parts, whole, separator.sign):
            return []
        blocks = [block for part in parts for block in self.parted(self.read(part), finer)]
        if not self._are_separate(blocks, whole, separator.sign):
            return []
        return blocks

    def _are_better(self, blocks: list[Block], best: list[Block], whole: Block) -> bool:
        if not blocks:
            return False
        if best == [whole]:
            return True  # `_are_separate` has weighed them against the whole already.
        return sense(blocks, self.known) > sense(best, self.known)

    def _are_settled(self, blocks: list[Block], sign: Sign) -> bool:
        """Whether there is nothing to gain. A few squares may run on over a break by chance."""
        lists = lists_among(blocks, self.known)
        if not lists:
            lists = blocks  # With no list among them, each has to answer for itself.
        if len(lists) < len(blocks) and self.known.may_skip:
            return False  # What is left over may be short paths, which a finer cut would show.
        if sign is Sign.BREAK and len(blocks) == 1 and len(lists[0].reading.path) < FEWEST_TO_GUESS:
            return lists[0].reading.is_a_whole_tour
        return all(self.known.accepts(block.reading) for block in lists)

    def _are_separate(self, blocks: list[Block], whole: Block, sign: Sign) -> bool:
        """Whether the blocks are several things, and not one list cut into pieces."""
        lists = lists_among(blocks, self.known)
        if not lists or not _fit_the_sign(blocks, sign):
            return False
        if len(blocks) > 1 and is_sum_of(blocks, whole):
            # Lines of names, say: the same squares either way, so only the joins can tell.
            return are_several_lists([block.reading for block in blocks], whole.reading, sign)
        if not _hold_whole_tours(lists, whole) and _are_rows_of_one(blocks, whole.reading, sign):
            return False
        if len(lists) == 1 and sign is Sign.BREAK:
            # A tour below a size and a blank line: enough that it loses nothing by standing alone.
            return sense(blocks, self.known) >= sense([whole], self.known)
        # Any short run of numbers has a few good moves in some notation.
        by_chance = MOVES_BY_CHANCE * len(lists)
        return sense(blocks, self.known, by_chance) > sense([whole], self.known)


def _may_be_several(whole: Block, sign: Sign) -> bool:
    """A long list of good moves is not worth reading line by line."""
    is_one_long_list = len(whole.reading.path) > MANY and whole.reading.most_moves_are_good
    return sign in (Sign.BREAK, Sign.SIZE) or not is_one_long_list


def _are_worth_reading(parts: list[Part], whole: Block, sign: Sign) -> bool:
    """Not if nothing was cut off, or if the separator only stands between the squares."""
    if len(parts) < 2:
        return sign is Sign.BREAK and bool(parts) and parts[0].data != whole.part.data
    if sign not in (Sign.ITEM, Sign.LINE_END):
        return True
    numbers_a_square = 1 if whole.reading.form is Form.NAMES and whole.reading.obvious else 2
    return any(len(NUMBER.findall(part.text)) > numbers_a_square for part in parts)


def lists_among(blocks: list[Block], known: Known) -> list[Block]:
    """Those that count as tours, good or bad; and as paths, if squares may be left out."""
    if not known.may_skip:
        return [block for block in blocks if block.is_a_tour]
    return [block for block in blocks if block.is_a_tour or block.reading.is_understood]


class Sense(NamedTuple):
    """How much sense some blocks make. Of two, the first field that differs decides."""

    squares_in_valid_lists: int
    squares_in_whole_tours: int
    good_moves: int


def sense(blocks: list[Block], known: Known, by_chance: int = 0) -> Sense:
    """`by_chance` is the number of good moves that count for nothing."""
    readings = [block.reading for block in lists_among(blocks, known)]
    return Sense(
        sum(len(reading.path) for reading in readings if known.accepts(reading)),
        sum(len(reading.path) for reading in readings if reading.is_a_whole_tour),
        sum(reading.good_moves for reading in readings) - by_chance,
    )


def _fit_the_sign(blocks: list[Block], sign: Sign) -> bool:
    """Whether the parts are what a sign took them for."""
    if sign is Sign.STEPS_REPEAT:
        are_grids = all(block.is_a_tour and block.reading.form is Form.GRID for block in blocks)
        return are_grids and not all(block.reading.error for block in blocks)
    if sign in (Sign.SIZE, Sign.NEW_FORM):
        return not any(map(_may_be_wrapped, blocks, blocks[1:]))
    return True


def _may_be_wrapped(above: Block, below: Block) -> bool:
    """Whether they may be the longer and the shorter lines of one list."""
    if above.is_a_whole_tour or below.is_a_whole_tour or below.reading.form is Form.GRID:
        return False
    are_lists = above.reading.is_understood and below.reading.is_understood
    return are_lists and is_written_like(above.part, below.part)


def _hold_whole_tours(lists: list[Block], whole: Block) -> bool:
    """Whether some are valid, and not by chance, as the first rows of a grid may be."""
    squares = sum(len(block.reading.path) for block in lists if block.is_a_whole_tour)
    if whole.reading.form is Form.GRID and not whole.reading.error:
        return squares >= len(whole.reading.path) - 1
    return squares >= FEWEST_TO_GUESS


def _are_rows_of_one(blocks: list[Block], whole: Reading, sign: Sign) -> bool:
    """Whether the parts are no paths, but the rows of a grid, or moves, or numbered steps."""
    readings = [block.reading for block in blocks]
    is_a_grid = whole.form is Form.GRID and (not whole.error or whole.most_moves_are_good)
    if is_a_grid and whole.is_understood:
        return _are_rows_of_a_grid(readings, whole)
    if all(len(one.path) <= 2 for one in readings):
        return _are_single_moves(readings, whole, sign)
    if sign in (Sign.ITEM, Sign.LINE_END):
        return _are_lines_of_a_list(readings, whole)
    return False


def _are_single_moves(parts: list[Reading], whole: Reading, sign: Sign) -> bool:
    """Such short parts are paths only if breaks part them, and together they mean nothing."""
    if whole.is_understood or sign is not Sign.BREAK:
        return True
    return not all(part.is_understood for part in parts)


def _are_lines_of_a_list(parts: list[Reading], whole: Reading) -> bool:
    """Together they have mostly good moves; or some mean nothing alone, as a numbered step may."""
    if whole.most_moves_are_good and not whole.error:
        return True
    return not all(part.is_understood for part in parts)


def _are_rows_of_a_grid(parts: list[Reading], grid: Reading) -> bool:
    """Parts that stand apart from a grid would leave it whole, and be no lists of squares."""
    if not grid.error and max(len(part.path) for part in parts) < len(grid.path):
        return True  # The cut has gone through it.
    # A row of step numbers passes for a list of squares' numbers.
    return any(part.is_understood and part.form is not Form.GRID for part in parts)
