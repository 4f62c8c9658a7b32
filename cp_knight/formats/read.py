"""Reading tours: bytes, text, blocks, the readings that fit, and then tours or a refusal."""

import json
import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from cp_knight.formats.blocks import CUTS, FINE_CUTS, Cut, data_in, marked, refuse_stray_word
from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.legend import parse_legend
from cp_knight.formats.notations import MANY, best_reading
from cp_knight.formats.reading import Known, Reading
from cp_knight.formats.text import decode, plain, refuse_deep_nesting
from cp_knight.formats.write import JSON_VERSION
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

MOVES_BY_CHANCE = 3
Words = str | None
Found = list[tuple[str, Reading]]  # Each block, with its best reading.
log = logging.getLogger(__name__)


def read_tour(
    data: str | bytes, board: Board | None = None, *, convention: Words = None, legend: Words = None
) -> Tour:
    """The one path in a text, for `check` to judge. It may be only the beginning of a tour.

    Without a board, a grid brings its own and the others get the smallest that holds them.
    Raises InvalidTourError if the steps are readable but are no sequence of its squares.
    """
    first, *others = readings_in(data, Known(board, convention, legend))
    if others:
        raise InputError(f"the text holds {len(others) + 1} tours; read_tours yields each")
    return first.tour()


def read_tours(
    data: str | bytes, board: Board | None = None, *, convention: Words = None, legend: Words = None
) -> Iterator[Tour]:
    """Each path in a text, as `read_tour` would read it alone."""
    return map(Reading.tour, readings_in(data, Known(board, convention, legend)))


def readings_in(data: str | bytes, known: Known) -> list[Reading]:
    """The best reading of each tour in a text: at least one. What they assume is logged."""
    if not isinstance(known.board, Board | None):
        raise InputError(f"a tour's board is a Board, not {quoted(known.board)}")
    # Bad options are refused even where the text has no use for them.
    FOR_PAIRS.changed_by(known.convention)
    parse_legend(known.legend)
    text = plain(decode(data))
    is_saved = "{" in text and re.search(r'"tours?"\s*:', text)
    readings = list(_from_json(text, known) if is_saved else _from_text(text, known))
    for note in dict.fromkeys(note for reading in readings for note in reading.notes):
        log.warning("%s", note)
    return readings


def _from_text(text: str, known: Known) -> Iterator[Reading]:
    text, others = marked(text), []
    found = _found_in(text, CUTS + FINE_CUTS, cache(lambda data: best_reading(data, known)))
    for block, reading in found:
        if len(found) > 1 and not reading.is_a_tour:
            others += [item for item in data_in(block).split() if re.search(r"\d", item)]
            continue
        if not reading.valid and not (reading.plain and isinstance(reading.error, InputError)):
            refuse_stray_word(block, text)
        if isinstance(reading.error, InputError):
            raise reading.error
        yield reading
    if others:
        log.warning("passing over %s, which is no tour", quoted(" ".join(others)))


def _found_in(block: str, cuts: list[Cut], read: Callable[[str], Reading]) -> Found:
    """A block is one tour, unless its parts make more sense. They take the later cuts."""
    best = [(block, whole := read(data_in(block).strip("\n")))]
    if len(whole.path) > MANY and whole.sure:
        cuts = [cut for cut in cuts if cut not in FINE_CUTS]
    for place, cut in enumerate(cuts, start=1):
        if {reading.valid for _, reading in best if reading.is_a_tour} == {True}:
            break
        found: Found = []
        for part in [] if block in (parts := cut(block)) else parts:
            is_a_scrap = not re.match(r"(?:\D*+\d++){4}", part)
            found += [(part, Reading())] if is_a_scrap else _found_in(part, cuts[place:], read)
        # A cut must gain more than chance would, unless it only frees one tour from prose.
        tours = sum(reading.is_a_tour for _, reading in found)
        by_chance = -1 if cut is CUTS[0] and tours == 1 else MOVES_BY_CHANCE * tours
        if _sense(found, less=by_chance) > _sense(best):
            best = found
    return best


def _sense(found: Found, less: int = 0) -> tuple[int, int]:
    """How many squares are in valid tours, and how many moves are good."""
    tours = [reading for _, reading in found if reading.is_a_tour]
    return sum(len(r.path) for r in tours if r.valid), sum(r.good_moves for r in tours) - less


def _from_json(text: str, known: Known) -> Iterator[Reading]:
    """What `solve` or `list` saved: one object, or several in a row."""
    refuse_deep_nesting(text)
    end = 0
    while (begin := text.find("{", end)) >= 0:
        try:
            saved, end = json.JSONDecoder().raw_decode(text, begin)
        except ValueError as error:
            raise InputError(f"the input is not valid JSON: {error}") from None
        if (version := saved.get("version", JSON_VERSION)) != JSON_VERSION:
            raise InputError(f"JSON version {quoted(version)} is not 1; it may be a newer one")
        tours, stated = saved.get("tours") or [saved.get("tour")], saved.get("board")
        if not isinstance(tours, list) or not all(tours):
            raise InputError('the JSON has no "tour", a list of square names')
        try:
            board = known.board or (Board(**stated) if isinstance(stated, dict) else None)
        except TypeError:
            raise InputError(f'the JSON\'s "board" is not a board: {quoted(stated)}') from None
        for tour in tours:
            written = " ".join(map(str, tour)) if isinstance(tour, list) else str(tour)
            for reading in _from_text(written, replace(known, board=board)):
                path, closed = reading.path, reading.path.closed or saved.get("closed") is True
                yield replace(reading, path=Tour(path.board, path.indices, closed))
