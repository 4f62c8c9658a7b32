"""Cutting a marked text into paths that may leave squares out.

`blocks` knows that a tour has ended when its board is full. A path may end anywhere, and each
piece of a path is a path too. So only the layout can part them, and the question at a break is
whether the path runs on. If it does, a cut there mends no fault. Between two paths, a cut mends
the jump from one to the other, and each square that they share.
"""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from cp_knight.checker.path_faults import legal_moves
from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.reading.blocks import (
    AT_BLANK_LINES,
    AT_PROSE,
    AT_RULED_LINES,
    DIGIT,
    NAME,
    SQUARE,
    Block,
    Cut,
)
from cp_knight.formats.reading.candidates import (
    FEWEST_TO_GUESS,
    Known,
    Reading,
    Standing,
    UnclearLayoutError,
)
from cp_knight.formats.reading.notations import best_reading
from cp_knight.formats.reading.prose import LABEL, PROSE_LINE, data_in
from cp_knight.formats.reading.records import numbers_in
from cp_knight.values.errors import InputError

MAY_BE_SEVERAL = "reading the lines as one path; if they are several, put blank lines between"
BETWEEN_LISTS_OF_PAIRS = re.compile(r"[)\]}] \s* [)\]}] [\s,;]*+ (?= [(\[{] )  # )], (", re.VERBOSE)
BETWEEN_LISTS = re.compile(r"[)\]}] [\s,;]*+ (?= [(\[{] )  # ], [", re.VERBOSE)
NUMBER_OF_AN_ITEM = re.compile(r"^ [ \t]*+ \d++ [.):] \s  # 2. a1 b3", re.VERBOSE | re.MULTILINE)
FAULTS_OF_A_SLIP = 2  # The moves to and from a wrong square.
ZERO = re.compile(r"\b0\b")


def _several_a_line(separator: str, text: str) -> list[str]:
    """At a separator and at the ends of the lines, if it stands amid some line."""
    if not re.search(rf"\S (?: {separator} ) [ ]*+ \S", text, re.VERBOSE):
        return [text]
    return re.split(rf"{separator}|\n", text)


CUTS_INTO_ITEMS: list[Cut] = [
    BETWEEN_LISTS_OF_PAIRS.split,
    BETWEEN_LISTS.split,
    NUMBER_OF_AN_ITEM.split,
    re.compile(LABEL).split,
    *(partial(_several_a_line, separator) for separator in ("[ ]?[;|]", ",", r"[ ]{2,}+|\t")),
    re.compile(";").split,
]


def paths_in(text: str, known: Known) -> list[Block] | None:
    """The paths in a marked text; or None if its layout does not show them."""
    return _cut(Block(text, _read(text, known)), known)


def _cut(block: Block, known: Known) -> list[Block] | None:
    """Into paragraphs, and those into items or lines, as far as they are separate paths."""
    text, whole = block
    is_one_good_path = _is_understood(whole) and not whole.faults
    if is_one_good_path and len(whole.path) >= FEWEST_TO_GUESS:
        return [block]
    for cut in (AT_PROSE, AT_BLANK_LINES, AT_RULED_LINES):
        paragraphs = _each_read(cut(text), known)
        if not paragraphs or _begin_with_a_size(paragraphs):
            continue
        if _paragraphs_are_separate(paragraphs, whole):
            return [path for one in paragraphs for path in _cut(one, known) or [one]]
    if is_one_good_path:
        return [block]
    if not _is_a_grid(block, known):
        paths = _paths_in_a_list(block, known) or _paths_in_lines(block, known)
        if paths:
            return paths
    return [block] if _is_one_bad_path(block) else None


def _is_one_bad_path(block: Block) -> bool:
    """Whether it is plainly one, which must not be cut at its faults into good pieces."""
    text, whole = block
    visits_each_once = np.count_nonzero(whole.path.steps) == len(whole.path)
    is_plain = whole.standing >= Standing.OBVIOUS_AND_LIKELY and not whole.error
    if not is_plain or not visits_each_once or PROSE_LINE.search(text):
        return False
    # A jump at either end may come of a size or a time, which `blocks` can take off.
    return not legal_moves(whole.path)[2:-1].all()


def _begin_with_a_size(paragraphs: list[Block]) -> bool:
    """Whether a lone pair, such as 8 8, stands above paths that are not written in pairs."""
    first, *others = paragraphs
    return _is_a_lone_pair(first) and not any(map(_is_in_pairs, others))


def _is_a_lone_pair(block: Block) -> bool:
    return len(block.reading.path) == 1 and _is_in_pairs(block)


def _is_in_pairs(block: Block) -> bool:
    return len(numbers_in(data_in(block.text))) == 2 * len(block.reading.path.walk)


def _paragraphs_are_separate(paragraphs: list[Block], whole: Reading) -> bool:
    """They are, unless a path of some length runs on at most breaks, as if double-spaced."""
    if len(whole.path) < FEWEST_TO_GUESS:
        return True
    breaks = len(paragraphs) - 1
    return _faults_mended(paragraphs, whole) > breaks / 2


def _is_a_grid(block: Block, known: Known) -> bool:
    """Whether a block was read as a grid of its board, whose rows are no paths."""
    reading = block.reading
    is_in_steps = reading.obvious and reading.base is None and not NAME.search(data_in(block.text))
    fits = not reading.error or reading.path.board == known.board
    return is_in_steps and fits and _is_understood(reading)


def _paths_in_a_list(block: Block, known: Known) -> list[Block] | None:
    """A path to each item, where brackets, numbers or labels part more than squares or moves."""
    for cut in CUTS_INTO_ITEMS:
        items = _each_read(cut(PROSE_LINE.sub("", block.text)), known)
        if not _are_in_one_notation(items) or all(len(item.reading.path) < 3 for item in items):
            continue
        if any(map(_is_a_lone_pair, items)):
            continue  # It may as well be a size or a time.
        mended = _faults_mended(items, block.reading)
        if mended < (len(items) - 1) / 2:
            continue
        begin_alike = len({item.reading.path[0] for item in items}) == 1
        if begin_alike or mended > FAULTS_OF_A_SLIP or not _are_even(items):
            return [path for item in items for path in _cut(item, known) or [item]]
        if not any(item.reading.faults for item in items):
            return _unclear(block, items)
    return None


def _unclear(block: Block, parts: list[Block]) -> list[Block]:
    """The block, to be refused because its good parts make a bad path."""
    return [Block(block.text, replace(block.reading, error=UnclearLayoutError(parts[1].text)))]


def _paths_in_lines(block: Block, known: Known) -> list[Block] | None:
    """A path to each line, or else one path that is wrapped. If it may be either, it is refused."""
    text, whole = block
    lines = _each_read(data_in(text).split("\n"), known)
    if not _are_in_one_notation(lines):
        return None
    lengths = {len(line.reading.path.walk) for line in lines}
    has_a_move_a_line = lengths == {2} and len(whole.path) < 2 * len(lines) - 1
    has_a_square_a_line = lengths == {1}
    is_a_bare_listing = all(SQUARE.fullmatch(line.text.strip()) for line in lines)
    if has_a_move_a_line or (has_a_square_a_line and not is_a_bare_listing):
        return None
    if not has_a_square_a_line and _lines_are_separate(lines, whole):
        return lines
    if any(line.reading.faults for line in lines):
        return None
    if has_a_square_a_line:
        return None if whole.good_moves else _unclear(block, lines)
    if not _are_even(lines) or _faults_mended(lines, whole) > (len(lines) - 1) / 2:
        return _unclear(block, lines)
    return [Block(text, replace(whole, notes=(*whole.notes, MAY_BE_SEVERAL)))]


def _are_in_one_notation(parts: list[Block]) -> bool:
    """Whether there are parts, and they are all names, all pairs or all numbered squares."""
    notations = {
        "names" if NAME.search(data_in(part.text)) else _is_in_pairs(part) for part in parts
    }
    return len(notations) == 1


def _are_even(parts: list[Block]) -> bool:
    """Whether they are about equal but for a shorter last one, as wrapped lines are."""
    *full, last = (len(part.reading.path) for part in parts)
    return max(full) - min(full) <= max(full) / 4 and last <= max(full)


def _lines_are_separate(lines: list[Block], whole: Reading) -> bool:
    """A line's end says less than a blank line, and one slip must not pass for two good paths."""
    first_squares = {line.reading.path[0] for line in lines}
    if len(first_squares) == 1:
        return True
    faulty = [line for line in lines if line.reading.faults]
    if _walks_on(lines, whole) or len(faulty) >= len(lines) / 2:
        return False
    breaks = len(lines) - 1
    mended = _faults_mended(lines, whole)
    return mended > 1 and mended >= breaks


def _walks_on(lines: list[Block], whole: Reading) -> bool:
    """Whether the lines make one walk of legal moves, which seldom comes back to a square."""
    most_moves_are_good = whole.standing >= Standing.OBVIOUS_AND_LIKELY
    return _is_sum_of(lines, whole) and most_moves_are_good and bool(legal_moves(whole.path).all())


def _faults_mended(parts: list[Block], whole: Reading) -> int:
    """How many fewer faults the parts have. Every step counts if the whole is not their sum."""
    if not _is_sum_of(parts, whole):
        return sum(len(part.reading.path) for part in parts)
    return whole.faults - sum(part.reading.faults for part in parts)


def _is_sum_of(parts: list[Block], whole: Reading) -> bool:
    """Whether the whole was read as the parts end to end, and not in some other notation."""
    steps = sum(len(part.reading.path.walk) for part in parts)
    return _is_understood(whole) and len(whole.path.walk) == steps


def _each_read(parts: list[str], known: Known) -> list[Block]:
    """The parts that have data, if they are several and each is understood; or else none."""
    with_data = [part for part in parts if DIGIT.search(data_in(part))]
    if len(with_data) < 2:
        return []
    blocks = _if_all_are_understood(with_data, known)
    bases = {block.reading.base for block in blocks}
    may_disagree = not blocks or (bases == {0, 1} and not any(map(_fills_a_board_from_1, blocks)))
    is_left_open = FOR_PAIRS.changed_by(known.convention).base is None
    if may_disagree and is_left_open and any(map(ZERO.search, map(data_in, with_data))):
        # A path may keep off the first row, but it counts from 0 if the others do.
        from_0 = replace(known, convention=f"{known.convention or ''},0")
        blocks = _if_all_are_understood(with_data, from_0)
        if {block.reading.base for block in blocks} != {0}:
            return []
    return blocks


def _if_all_are_understood(parts: list[str], known: Known) -> list[Block]:
    blocks = []
    for part in parts:
        reading = _read(part, known)
        if not _is_understood(reading):
            return []
        blocks.append(Block(part, reading))
    return blocks


def _fills_a_board_from_1(block: Block) -> bool:
    return block.reading.base == 1 and block.is_valid and block.is_a_tour


def _read(text: str, known: Known) -> Reading:
    return best_reading(data_in(text).strip("\n"), known)


def _is_understood(reading: Reading) -> bool:
    """Whether this is a path, good or bad, and no refusal or wild guess."""
    return reading.standing >= Standing.LIKELY and not isinstance(reading.error, InputError)
