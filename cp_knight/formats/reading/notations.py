"""The names and numbers in one block, and each thing that they could mean, the plainest first."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from cp_knight.checker.path_faults import legal_moves
from cp_knight.formats.convention import FOR_PAIRS, Convention
from cp_knight.formats.reading.candidates import (
    FEWEST_TO_GUESS,
    Form,
    Known,
    NoTourError,
    Reading,
    Readings,
)
from cp_knight.formats.reading.grid import read_grid, without_empty_boards, without_full_stop
from cp_knight.formats.reading.legend import parse_legend
from cp_knight.formats.reading.lists import as_one_list
from cp_knight.formats.reading.margins import margin_of, without_margin
from cp_knight.formats.reading.records import (
    MANY,
    NAME,
    SAMPLE,
    chained,
    counts_up,
    in_order_of_steps,
    numbers_in,
    points_of,
)
from cp_knight.formats.reading.tabulating import read_table
from cp_knight.values.board import MAX_SQUARES
from cp_knight.values.errors import InputError, InvalidTourError, LimitError
from cp_knight.values.piece import MAX_LEAP
from cp_knight.values.squares import Indices, file_name, parse_square, square_name

FILE = re.compile(r"(?<! [A-Za-z] ) [A-Za-z]++ (?= [0-9] )  # The Ne of Ne4", re.VERBOSE)
NO_RANK = re.compile(r"(?<! [A-Za-z0-9] ) [0-9]+  # The 12 of '12. e4'", re.VERBOSE)
SPLIT_NAME = re.compile(r"""\b ([A-Za-z]) [ \t,;'"]{1,4} (?= [0-9] )  # ('e', 4)""", re.VERBOSE)
KNIGHT_AND_FILE = re.compile(r"N [a-z]+  # Ne", re.VERBOSE)
ROW_AND_COLUMN = re.compile(
    r"""
      \b r (?:ow)? ([0-9]+) [ ,]* c (?:ol)? ([0-9]+) \b     # r1c2
    | \b x ([0-9]+) y ([0-9]+) \b                           # x1y2
    """,
    re.VERBOSE | re.IGNORECASE,
)
NEVER_A_MARGIN = ["#", ".", "_"]  # A whole file of holes, or of squares left out.


def best_reading(text: str, known: Known) -> Reading:
    """The first valid reading of a block; or else the first of the highest merit."""
    margin = margin_of(text, cells=[*NEVER_A_MARGIN, *parse_legend(known.legend)])
    if not margin:
        return _best_notation(text, known)
    without = _best_notation(without_margin(text, margin), known)
    if without.is_a_whole_tour:
        return without
    within = _best_notation(text, known)
    return max(without, within, key=lambda reading: (_merit(reading), not reading.error))


def _merit(reading: Reading) -> tuple[bool, float, bool]:
    """A whole tour comes first. Otherwise the look counts for as much as three moves in four."""
    are_good = reading.most_moves_are_good or (reading.obvious and not reading.faults)
    by_moves = reading.good_moves / len(reading.path) if are_good else 0
    makes_sense = are_good or reading.is_understood or isinstance(reading.error, NoTourError)
    by_look = 3 / 4 if reading.obvious and makes_sense else 0
    return reading.is_a_whole_tour, by_moves + by_look, reading.obvious


def _best_notation(text: str, known: Known) -> Reading:
    has_names = _has_letters(text) and bool(NAME.search(text))
    if has_names and (without_letters := _as_labelled_numbers(text)):
        text = without_letters
        has_names = False
    # The rank of a name is never taken for a number. In a grid, a name is a cell that is refused.
    notations = (
        (as_names, as_grid) if has_names else (as_names, as_grid, as_coordinates, as_one_list)
    )
    numbers = numbers_in(text)
    if not numbers.size:
        return _no_tour("no squares and no numbers")
    is_long = len(numbers) > MANY
    best = _no_tour("no tour")
    refusal = None
    for notation in notations:
        if has_names and best.obvious:
            break  # A column of steps beside the names is no grid.
        try:
            for reading in notation(text, numbers, known):
                if reading.is_a_whole_tour or (is_long and reading.most_moves_are_good):
                    return reading
                # Where squares may be left out, a later notation gains nothing by a full board.
                if known.may_skip and reading.obvious and not reading.faults and not best.obvious:
                    return reading
                if _merit(reading) > _merit(best):
                    best = reading
        except InputError as error:
            if is_long and isinstance(error, LimitError):
                raise
            refusal = refusal or error
    if refusal and not any(_merit(best)):
        return Reading(error=refusal)
    return best


def _has_letters(text: str) -> bool:
    return text.lower() != text.upper()  # Far quicker than a search for one.


def _as_labelled_numbers(text: str) -> str | None:
    """The text without what only seems to be names: r1c2, or the m1, m2, m3 before pairs."""
    pairs, replaced = ROW_AND_COLUMN.subn(r" \1\3 \2\4 ", text)
    if replaced and not NAME.search(pairs):
        return pairs
    beginning = text[: 100 * SAMPLE]
    ranks = numbers_in(NO_RANK.sub(" ", beginning))[:SAMPLE]
    one_letter_counts = len(set(FILE.findall(beginning))) == 1 and counts_up(ranks)
    if one_letter_counts and len(NO_RANK.findall(beginning)) >= 2 * len(ranks):
        return FILE.sub(" ", text)
    return None


def _no_tour(holds: str) -> Reading:
    expected = "expected square names, a grid or coordinates"
    return Reading(error=NoTourError(f"the input holds {holds}; {expected}"))


def as_names(text: str, numbers: Indices, known: Known) -> Readings:
    """a1 b3 c5; perhaps as whole moves, or each with its step."""
    if not _has_letters(text):
        return
    if not NAME.search(text):
        text = SPLIT_NAME.sub(r"\1", text)
    letters = FILE.findall(text)
    if _are_one_word(letters, known):
        return
    ranks = numbers
    other_numbers = numbers[:0]
    if len(letters) < len(numbers):
        other_numbers = numbers_in(NAME.sub(" ", text))
        if len(other_numbers) > 3 * len(letters) or _has_rows_of_numbers(text):
            return
        ranks = numbers_in(NO_RANK.sub(" ", text))
    # 'Na1' is also a square on a wide board, so N is the knight only if every name has it.
    names_the_piece = all(map(KNIGHT_AND_FILE.match, set(letters)))
    points = np.stack([_files(letters, names_the_piece), ranks - 1]).T
    del letters  # On a large board these strings take more memory than all that follows.
    if 0 in ranks:
        name = square_name(*points[ranks == 0][0])
        typo = InputError(f"{name} is not a square: ranks begin at 1")
        yield replace(known.place(points, obvious=True), error=typo)
        return
    if len(points) % 2 == 0 and not _would_part_a_move(text):
        yield from _as_moves(points.reshape(-1, 4), known.place)
    listing = known.place(points, obvious=True)
    only_a_few_squares = (
        len(points) > SAMPLE and np.count_nonzero(listing.path.steps) < FEWEST_TO_GUESS
    )
    if not only_a_few_squares:
        yield listing
    if len(other_numbers) == len(points):
        yield from map(known.place, in_order_of_steps(np.column_stack([other_numbers, points])))


def _would_part_a_move(text: str) -> bool:
    """Whether some line has an odd number of names, though they do not stand one a line."""
    lines = text.split("\n", SAMPLE)[:SAMPLE]
    counts = {len(NAME.findall(line)) for line in lines} - {0}
    return counts != {1} and any(count % 2 for count in counts)


def _are_one_word(letters: list[str], known: Known) -> bool:
    """Whether these are job1, job2, job3: all on one far file, which no stated board has."""
    if len(letters) < 3 or len(set(letters)) > 1 or len(letters[0]) == 1:
        return False
    last_file = file_name(known.board.width - 1) if known.board else "z"
    return len(letters[0].removeprefix("N")) > len(last_file)


def points_named(text: str) -> Indices:
    """The (file, rank) of each name, in a text that has no other letters or digits."""
    return np.stack([_files(FILE.findall(text), names_the_piece=False), numbers_in(text) - 1]).T


def _files(letters: list[str], names_the_piece: bool) -> Indices:
    @cache
    def file_of(written: str) -> int:
        file, _ = parse_square(f"{written[1:] if names_the_piece else written}1")
        return file

    return np.fromiter(map(file_of, letters), np.int32)


def _has_rows_of_numbers(text: str) -> bool:
    """Whether lines without names do more than count them. If so, they are another block's."""
    nameless = [line for line in text.split("\n") if not NAME.search(line)]
    return bool((np.diff(numbers_in("\n".join(nameless))) != 1).any())


def as_grid(text: str, numbers: Indices, known: Known) -> Readings:
    """Each square's step, in rows and columns. Numbers that repeat too often are no steps."""
    if np.count_nonzero(numbers > 0) <= 3 * int(numbers.max()):
        grid = without_empty_boards(text)
        notes = [] if grid == text else ["passing over an empty board, which is no tour"]
        yield read_grid(read_table(without_full_stop(grid)), known, *notes)


def as_coordinates(text: str, numbers: Indices, known: Known) -> Readings:
    """Two numbers for a square, or four for a move, with or without the step."""
    as_pairs = partial(_as_pairs, known)
    if len(numbers) % 2 == 0:
        yield as_pairs(numbers.reshape(-1, 2))
    if len(numbers) % 3 == 0:
        yield from map(as_pairs, in_order_of_steps(numbers.reshape(-1, 3)))
    if len(numbers) % 4 == 0:
        yield from _as_moves(numbers.reshape(-1, 4), as_pairs)
    if len(numbers) % 5 == 0:
        for moves in in_order_of_steps(numbers.reshape(-1, 5)):
            yield from _as_moves(moves, as_pairs)
    if len(numbers) % 2 == 0:
        two_lists = as_pairs(numbers.reshape(2, -1).T, "reading two lists as pairs")
        yield replace(two_lists, obvious=False)


def _as_pairs(known: Known, pairs: Indices, *notes: str) -> Reading:
    """By the convention; or by another that is left open, if that makes a tour of the board."""
    if not known.board and _are_scattered(pairs):
        return Reading()
    usual, *others = FOR_PAIRS.choices(known.convention)
    base = 0 if usual.base is None and 0 in pairs else usual.first

    def read_by(convention: Convention) -> Reading:
        points = points_of(pairs - base, convention, known.board)
        reading = known.place(points, *notes, *convention.notes_beside(usual), obvious=True)
        return replace(reading, form=Form.PAIRS)

    reading = read_by(usual)
    if known.board and not reading.is_a_whole_tour:
        turned = (other for other in map(read_by, others) if other.is_a_whole_tour)
        reading = next(turned, reading)
    return reading if _look_like_pairs(reading, known) else replace(reading, obvious=False)


def _are_scattered(pairs: Indices) -> bool:
    """Whether the pairs neither fill a board nor lie a move apart, as random numbers do not."""
    width, height = (pairs.max(axis=0) + 1).tolist()
    if len(pairs) < 2 or width * height <= 4 * len(pairs):
        return False
    jumps = np.abs(np.diff(pairs[:SAMPLE], axis=0)).max(axis=1)
    return bool(np.count_nonzero(jumps > MAX_LEAP) > len(jumps) / 2)


def _look_like_pairs(reading: Reading, known: Known) -> bool:
    """Whether the pairs make a walk; or mostly differ, and fit the board or half fill their own."""
    path = reading.path
    squares = int(np.count_nonzero(path.steps))
    if squares <= len(path) * 3 / 4:
        return squares >= FEWEST_TO_GUESS and legal_moves(path).mean() > 3 / 4
    if len(path) < FEWEST_TO_GUESS and reading.good_moves > 0:
        return True
    if known.may_skip and len(path) == 1 and not reading.error:
        return True
    return not reading.error if known.board else squares > path.board.area / 2


def _as_moves(moves: Indices, read: Callable[[Indices], Reading]) -> Readings:
    """Whole moves, in any order, if most of them begin where another ends."""
    # Each point becomes one number, so that points can be compared.
    begins, ends = (points @ (MAX_SQUARES, 1) for points in np.hsplit(moves, 2))
    if len(moves) < 2 or np.isin(begins[:MANY], ends).mean() < 1 / 2:
        return
    mostly_differ = len(np.unique(begins)) > len(moves) / 2
    if not mostly_differ and len(moves) > SAMPLE:
        return
    # In a list of squares that goes over a stretch again, the ends of 'moves' are a move apart too.
    between_moves = legal_moves(read(moves[:SAMPLE].reshape(-1, 2)).path)[1::2]
    if len(between_moves) > 1 and between_moves.mean() > 3 / 4:
        return
    way = chained(moves)
    reading = replace(read(way), obvious=mostly_differ)
    paths = len(way) - len(moves)
    if paths > 1:
        broken = InvalidTourError(f"the moves form {paths} paths, and not one")
        reading = replace(reading, error=broken)
    yield reading
