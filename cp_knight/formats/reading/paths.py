"""Cutting a marked text into paths that may leave squares out.

`blocks` knows that a tour has ended when its board is full. A path may end anywhere, and each
piece of a path is a path too. So only the layout can part them, and the question at a break is
whether the path runs on. If it does, a cut there mends no fault. Between two paths, a cut mends
the jump from one to the other, and each square that they share.
"""

from dataclasses import replace

from cp_knight.checker.paths import legal_moves
from cp_knight.formats.reading.blocks import (
    AT_BLANK_LINES,
    AT_PROSE,
    AT_RULED_LINES,
    DIGIT,
    NAME,
    Block,
)
from cp_knight.formats.reading.candidates import FEWEST_TO_GUESS, Known, Reading, Standing
from cp_knight.formats.reading.notations import best_reading, numbers_in
from cp_knight.formats.reading.prose import data_in
from cp_knight.values.errors import InputError

MAY_BE_SEVERAL = "reading the lines as one path; if they are several, put blank lines between"


def paths_in(text: str, known: Known) -> list[Block] | None:
    """The paths in a marked text; or None if its layout does not show them."""
    return _cut(Block(text, _read(text, known)), known)


def _cut(block: Block, known: Known) -> list[Block] | None:
    """Into paragraphs, and those into lines, as far as they are separate paths."""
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
    return _paths_in_lines(text, whole, known)


def _begin_with_a_size(paragraphs: list[Block]) -> bool:
    """Whether a lone pair, such as 8 8, stands above paths that are not written in pairs."""
    first, *others = paragraphs
    is_a_lone_pair = len(first.reading.path) == 1 and _is_in_pairs(first)
    return is_a_lone_pair and not any(map(_is_in_pairs, others))


def _is_in_pairs(block: Block) -> bool:
    return len(numbers_in(data_in(block.text))) == 2 * len(block.reading.path.walk)


def _paragraphs_are_separate(paragraphs: list[Block], whole: Reading) -> bool:
    """They are, unless a path of some length runs on at most breaks, as if double-spaced."""
    if len(whole.path) < FEWEST_TO_GUESS:
        return True
    breaks = len(paragraphs) - 1
    return _faults_mended(paragraphs, whole) > breaks / 2


def _paths_in_lines(text: str, whole: Reading, known: Known) -> list[Block] | None:
    """A path to each line of names, or else one path that is wrapped."""
    rows = [row for row in data_in(text).split("\n") if DIGIT.search(row)]
    names_in_a_row = {len(NAME.findall(row)) for row in rows}
    has_a_square_a_line = names_in_a_row == {1}
    has_a_move_a_line = names_in_a_row == {2} and len(whole.path) < 2 * len(rows) - 1
    if 0 in names_in_a_row or has_a_square_a_line or has_a_move_a_line:
        return None
    lines = _each_read(rows, known)
    if not lines:
        return None
    if _lines_are_separate(lines, whole):
        return lines
    if not any(line.reading.faults for line in lines):
        return [Block(text, replace(whole, notes=(*whole.notes, MAY_BE_SEVERAL)))]
    return None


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
    blocks = []
    for part in with_data:
        reading = _read(part, known)
        if not _is_understood(reading):
            return []
        blocks.append(Block(part, reading))
    return blocks


def _read(text: str, known: Known) -> Reading:
    return best_reading(data_in(text).strip("\n"), known)


def _is_understood(reading: Reading) -> bool:
    """Whether this is a path, good or bad, and no refusal or wild guess."""
    return reading.standing >= Standing.LIKELY and not isinstance(reading.error, InputError)
