"""Reading tours: from a text, through the stages of this package, to tours or a refusal."""

import logging
from collections.abc import Iterator
from contextlib import suppress

from cp_knight.checker.path_faults import path_fault
from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.reading import characters, doubts
from cp_knight.formats.reading.blocks import DIGIT, Block, blocks_in, valid_squares
from cp_knight.formats.reading.candidates import (
    FEWEST_TO_GUESS,
    Known,
    NoTourError,
    Reading,
    Standing,
    UnclearLayoutError,
)
from cp_knight.formats.reading.exact import FORMATS, exact_readings
from cp_knight.formats.reading.legend import parse_legend
from cp_knight.formats.reading.paths import paths_in
from cp_knight.formats.reading.prose import data_in, marked
from cp_knight.formats.reading.records import MANY
from cp_knight.formats.reading.saved import is_saved, saved_readings
from cp_knight.formats.text import decode, refuse_deep_nesting
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, suggestion

NOTATIONS = (*FORMATS, "json")
LONGEST_LIST_OF_SMALL_TOURS = 50_000  # Characters.
Words = str | None
log = logging.getLogger(__name__)


def read_tour(
    data: str | bytes,
    board: Board | None = None,
    *,
    convention: Words = None,
    legend: Words = None,
    notation: Words = None,
) -> Tour:
    """The one path in a text, for `check` to judge. It may be only the beginning of a tour.

    Without a board, a grid brings its own and the others get the smallest that holds them.
    With a `notation` ('listing', 'line', 'grid', 'pairs' or 'json'), the text is just as
    `write_tour` writes that format, and nothing is guessed.
    Raises InvalidTourError if the steps are readable but are no sequence of its squares.
    """
    first, *others = readings_in(data, Known(board, convention, legend, notation=notation))
    if others:
        raise InputError(f"the text holds {len(others) + 1} tours; read_tours yields each")
    return first.tour()


def read_tours(
    data: str | bytes,
    board: Board | None = None,
    *,
    convention: Words = None,
    legend: Words = None,
    notation: Words = None,
) -> Iterator[Tour]:
    """Each path in a text, as `read_tour` would read it alone."""
    return map(Reading.tour, readings_in(data, Known(board, convention, legend, notation=notation)))


def readings_in(data: str | bytes, known: Known) -> list[Reading]:
    """The best reading of each tour in a text: at least one. What they assume is logged."""
    _refuse_bad_options(known)
    text = characters.without_typography(decode(data))
    refuse_deep_nesting(text)
    if known.notation == "json":
        readings = _from_our_json(text, known)
    elif known.notation:
        readings = list(exact_readings(text, known.notation, known))
    elif is_saved(text):
        readings = list(saved_readings(text, known, _from_foreign_json, _beside_json))
    else:
        readings = _plainly_ours(text, known) or _from_text(text, known)
    for note in dict.fromkeys(note for reading in readings for note in reading.notes):
        log.warning("%s", note)
    return readings


def _refuse_bad_options(known: Known) -> None:
    """They are refused even where the text has no use for them."""
    if not isinstance(known.board, Board | None):
        raise InputError(f"a tour's board is a Board, not {quoted(known.board)}")
    if not isinstance(known.notation, str | None) or known.notation not in (None, *NOTATIONS):
        advice = suggestion(known.notation, NOTATIONS)
        raise InputError(f"{quoted(known.notation)} is not a notation; {advice}")
    FOR_PAIRS.changed_by(known.convention)
    parse_legend(known.legend)


def _plainly_ours(text: str, known: Known) -> list[Reading]:
    """Valid tours of one board, in a format of ours, need no guess, however small they are."""
    if len(text) > LONGEST_LIST_OF_SMALL_TOURS:
        return []  # Guessing is quicker, and as good.
    if not known.board and not parse_legend(known.legend).items() <= {(".", "free")}:
        return []  # The legend may say which cells of a grid are its holes.
    for notation in FORMATS:
        may_skip = known.may_skip and _shows_where_paths_end(text, notation, known.board)
        with suppress(InputError):
            readings = _if_all_are_valid(exact_readings(text, notation, known), may_skip)
            if len({reading.path.board for reading in readings}) == 1:
                return readings
    return []


def _shows_where_paths_end(text: str, notation: str, board: Board | None) -> bool:
    """A grid with dots does. So do blank lines, if the board is too small for a path to wrap."""
    if notation == "grid" and "." in text:
        return True
    return notation != "line" and board is not None and len(board) < FEWEST_TO_GUESS


def _if_all_are_valid(readings: Iterator[Reading], may_skip: bool) -> list[Reading]:
    valid = []
    for reading in readings:
        if reading.error or path_fault(reading.path, may_skip):
            return []
        valid.append(reading)
    return valid


def _from_text(text: str, known: Known) -> list[Reading]:
    """The tours in a text of which nothing is known."""
    text = marked(_tidied(text))
    blocks = _blocks_to_judge(text, known)
    for block in blocks:
        if not block.is_valid:
            _refuse_if_in_doubt(block, text)
    if not all(block.is_valid for block in blocks):
        doubts.refuse_odd_line(text)
    return [block.reading for block in blocks]


def _blocks_to_judge(text: str, known: Known) -> list[Block]:
    """The paths that the layout shows, if squares may be left out; or else the tours found.

    The layout also parts tours that are too small to be found by their moves.
    """
    if known.may_skip:
        paths = paths_in(text, known)
        if paths:
            return paths
    blocks = blocks_in(text, known)
    if not known.may_skip and _may_be_miscut(blocks):
        paths = paths_in(text, known) or []
        has_a_lone_square = any(len(path.reading.path) == 1 for path in paths)
        if valid_squares(paths) > valid_squares(blocks) and not has_a_lone_square:
            return paths
    if len(blocks) > 1:
        return _only_tours(blocks, text)
    return blocks


def _may_be_miscut(blocks: list[Block]) -> bool:
    """Whether half of the tours or more are not valid, and are short enough to read again."""
    tours = [block for block in blocks if block.is_a_tour] or blocks
    doubtful = [tour for tour in tours if not tour.is_valid and len(tour.reading.path) < MANY]
    return len(doubtful) >= len(tours) / 2


def _tidied(text: str) -> str:
    """With the clean-ups that suit tours, and would spoil a drawing."""
    text = characters.with_latin_files(characters.without_markup(text))
    text = characters.without_exponents(text)
    if not characters.ZERO_FRACTION.search(text):
        return text
    return "\n\n".join(map(characters.without_zero_fractions, text.split("\n\n")))


def _only_tours(blocks: list[Block], text: str) -> list[Block]:
    """The blocks that get a verdict. Any other is refused if it looks like a tour."""
    tours = [block for block in blocks if block.is_a_tour]
    places = [place for place, block in enumerate(blocks) if block.is_a_tour]
    first, last = places[0], places[-1]
    longest = max((tour.reading.path for tour in tours), key=len)
    judged = []
    passed_over = []
    for place, block in enumerate(blocks):
        if block.is_a_tour or _is_a_short_path(block):
            judged.append(block)
            continue
        numbers = list(filter(DIGIT.search, data_in(block.text).split()))
        if not numbers:
            continue
        is_cut_short = place > last and doubts.begins_like(block.text, blocks[last])
        may_be_the_input = place < first and doubts.is_an_input(block.text, tours)
        is_alike = not may_be_the_input and doubts.is_written_like(block.text, tours)
        if is_cut_short or is_alike or doubts.looks_like_a_tour(block.text, longest):
            raise doubts.unfinished(block.text, text)
        passed_over += numbers
    if passed_over:
        log.warning("passing over %s, which is no tour", quoted(" ".join(passed_over)))
    return judged


def _is_a_short_path(block: Block) -> bool:
    """Whether a block is a few moves, all of them good."""
    reading = block.reading
    moves = len(reading.path) - 1
    return reading.standing >= Standing.OBVIOUS and moves > 1 and reading.good_moves == moves


def _refuse_if_in_doubt(block: Block, text: str) -> None:
    """A block is only called invalid if all of it was understood."""
    error = block.reading.error
    if isinstance(error, UnclearLayoutError):
        raise doubts.one_or_several(error.row, block.text, text)
    names_its_own_fault = block.reading.obvious and isinstance(error, InputError)
    if not names_its_own_fault:
        doubts.refuse_stray_word(block.text, text)
    doubts.refuse_strange_character(block.text, text)
    if isinstance(error, InputError):
        raise error
    if block.reading.faults:
        doubts.refuse_same_squares_again(block.text, text)


def _from_our_json(text: str, known: Known) -> list[Reading]:
    """The tours in a text that has nothing but objects, whose tours are lists of names."""

    def refuse_foreign(tour: str, known: Known) -> list[Reading]:
        raise InputError(f"the JSON's tour {quoted(tour)} is not a list of square names")

    def refuse_beside(beside: str, known: Known) -> list[Reading]:
        if beside.strip():
            raise doubts.not_json(beside, text)
        return []

    readings = list(saved_readings(text, known, refuse_foreign, refuse_beside))
    if not readings:
        raise InputError("the input holds no JSON")
    return readings


def _from_foreign_json(tour: str, known: Known) -> list[Reading]:
    return _from_text(characters.without_typography(tour), known)


def _beside_json(text: str, known: Known) -> list[Reading]:
    """The tours in the text round an object, which is usually a title or nothing."""
    if not DIGIT.search(text):
        return []
    try:
        return [reading for reading in _from_text(text, known) if Block(text, reading).is_a_tour]
    except NoTourError:
        return []
