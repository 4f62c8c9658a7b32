"""The JSON that `solve` and `list` save: one object, or several in a row."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from cp_knight.formats.reading.candidates import Known, Reading
from cp_knight.formats.reading.exact import read_names
from cp_knight.formats.write import JSON_VERSION
from cp_knight.values import squares
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

SAVED_TOUR = re.compile(r'"tours?" \s* :  # The key in {"tour": [...]}', re.VERBOSE)
Reader = Callable[[str, Known], list[Reading]]


def is_saved(text: str) -> bool:
    """Whether a text has JSON with our key for a tour."""
    return "{" in text and bool(SAVED_TOUR.search(text))


def saved_readings(text: str, known: Known, foreign: Reader, beside: Reader) -> Iterator[Reading]:
    """Each tour of a text with JSON in it.

    `foreign` reads a tour that is no list of names, and `beside` the text round the objects.
    """
    end = 0
    while (begin := text.find("{", end)) >= 0:
        yield from beside(_on_its_lines(text, end, begin), known)
        try:
            saved, end = json.JSONDecoder().raw_decode(text, begin)
        except ValueError as error:
            raise InputError(f"the input is not valid JSON: {error}") from None
        yield from _from_object(saved, known, foreign)
    yield from beside(_on_its_lines(text, end, len(text)), known)


def _on_its_lines(text: str, begin: int, end: int) -> str:
    """A piece of a text, below enough blank lines for its own to keep their numbers."""
    piece = text[begin:end]
    if not piece.strip(" \n,"):
        return piece
    return "\n" * text.count("\n", 0, begin) + piece


def _from_object(saved: dict[str, Any], known: Known, foreign: Reader) -> Iterator[Reading]:
    """The tours in one object, on its own board unless the user states another."""
    _refuse_other_version(saved.get("version", JSON_VERSION))
    tours = saved.get("tours") or [saved.get("tour")]
    if not isinstance(tours, list) or not all(tours):
        raise InputError('the JSON has no "tour", a list of square names')
    known = replace(known, board=known.board or _saved_board(saved.get("board")))
    for tour in tours:
        written = " ".join(map(str, tour)) if isinstance(tour, list) else str(tour)
        if isinstance(tour, list) and all(map(squares.NAME.fullmatch, map(str, tour))):
            readings = [read_names(written, known)]
        else:
            readings = foreign(written, known)
        for reading in readings:
            path = reading.path
            closed = path.closed or saved.get("closed") is True
            yield replace(reading, path=Tour(path.board, path.indices, closed))


def _refuse_other_version(version: object) -> None:
    if not isinstance(version, int | float):
        raise InputError(
            f'the JSON\'s "version" is {quoted(version)}, which is no number;'
            f' write "version": {JSON_VERSION}'
        )
    if version != JSON_VERSION:
        raise InputError(
            f"JSON version {quoted(version)} is not {JSON_VERSION}; it may be a newer one"
        )


def _saved_board(fields: object) -> Board | None:
    if not isinstance(fields, dict):
        return None
    try:
        return Board(**fields)
    except TypeError:
        raise InputError(f'the JSON\'s "board" is not a board: {quoted(fields)}') from None
