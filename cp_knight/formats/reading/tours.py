"""Reading tours: from a text, through the stages of this package, to tours or a refusal."""

import logging
from collections.abc import Iterator
from contextlib import suppress

from cp_knight.checker.path_faults import path_fault
from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.reading import characters
from cp_knight.formats.reading.candidates import FEWEST_TO_GUESS, Block, Known, NoTourError, Reading
from cp_knight.formats.reading.exact import FORMATS, exact_readings
from cp_knight.formats.reading.foreign import foreign_readings
from cp_knight.formats.reading.legend import parse_legend
from cp_knight.formats.reading.parts import Part
from cp_knight.formats.reading.records import NUMBER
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
        readings = _plainly_ours(text, known) or foreign_readings(text, known)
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


def _from_our_json(text: str, known: Known) -> list[Reading]:
    """The tours in a text that has nothing but objects, whose tours are lists of names."""

    def refuse_foreign(tour: str, known: Known) -> list[Reading]:
        raise InputError(f"the JSON's tour {quoted(tour)} is not a list of square names")

    def refuse_beside(beside: str, known: Known) -> list[Reading]:
        if beside.strip():
            line = beside.count("\n", 0, len(beside) - len(beside.lstrip())) + 1
            first_line = quoted(beside.strip().partition("\n")[0])
            raise InputError(f"line {line}: {first_line} is no object, as the format json needs")
        return []

    readings = list(saved_readings(text, known, refuse_foreign, refuse_beside))
    if not readings:
        raise InputError("the input holds no JSON")
    return readings


def _from_foreign_json(tour: str, known: Known) -> list[Reading]:
    return foreign_readings(characters.without_typography(tour), known)


def _beside_json(text: str, known: Known) -> list[Reading]:
    """The tours in the text round an object, which is usually a title or nothing."""
    if not NUMBER.search(text):
        return []
    try:
        readings = foreign_readings(text, known)
    except NoTourError:
        return []
    return [reading for reading in readings if Block(Part(text), reading).is_a_tour]
