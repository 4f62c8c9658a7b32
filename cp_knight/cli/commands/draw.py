"""`draw`: a picture of a tour, or of a puzzle."""

import re
import sys
from argparse import Namespace

from cp_knight.cli.commands.given_tours import readings_of
from cp_knight.cli.commands.judging import in_words, judge
from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.quiet import without_notices
from cp_knight.formats.reading.candidates import NoTourError
from cp_knight.formats.settings import apply
from cp_knight.formats.svg.picture import draw
from cp_knight.formats.svg.tour_picture import draw_solution
from cp_knight.formats.text import decode
from cp_knight.values.clues import clues_of, last_step
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour

LONE_DOT = re.compile(r"(?<!\S) \. (?!\S)", re.VERBOSE)


def draw_command(options: Namespace, console: Console) -> Ending:
    """A picture of a valid tour, or of a puzzle."""
    if options.board == "-" and options.file == "-":
        options.file = None  # Standard input holds the board, so there is no tour.
    request = Request(options, console)
    with Output(options.output, console) as output:
        picture = _picture(request)
        if isinstance(picture, Ending):
            return picture
        output.write([picture])
        output.keep()
    return Ending(Exit.YES)


def _picture(request: Request) -> str | Ending:
    """The SVG; or, for a tour that is not valid, the verdict."""
    options = request.options
    if _has_only_a_board(request):
        return draw(request.problem, title=options.title)
    data = request.read(options.file)
    if _is_surely_a_puzzle(data, request):
        return draw(request.shown(_as_drawing(data, request)), title=options.title)
    try:
        readings = readings_of(data, request)
    except NoTourError as no_tour:
        return draw(_puzzle(data, request, no_tour), title=options.title)
    if len(readings) > 1:
        raise InputError(f"the input holds {len(readings)} tours; pick one with --tour N")

    judged = judge(readings[0], request, Context())
    if not judged.tour or not judged.verdict:
        return Ending(Exit.NO, in_words(judged, request))
    clues = clues_of(_problem_of(judged.tour, request))
    return draw_solution(judged.tour, clues.values(), options.title, options.animate)


def _has_only_a_board(request: Request) -> bool:
    """Whether --board or --model is given, with no file and nothing piped in."""
    options = request.options
    if options.file is None:
        return True
    if options.file != "-" or not (options.board or options.model):
        return False
    return sys.stdin is None or sys.stdin.isatty() or not request.read("-").strip()


def _is_surely_a_puzzle(data: bytes, request: Request) -> bool:
    """Whether it gives the last step, and a dot for another. Many clues look like a faulty tour."""
    if not LONE_DOT.search(decode(data)):
        return False
    try:
        with without_notices():
            puzzle = _as_drawing(data, request)
    except InputError:
        return False
    clues = clues_of(puzzle)
    last = last_step(puzzle)
    return last in clues and len(clues) < last


def _as_drawing(data: bytes, request: Request) -> Problem:
    return apply({**request.settings, "board": data}, request.model.base)


def _problem_of(tour: Tour, request: Request) -> Problem:
    if request.states_board:
        return request.problem
    return apply(request.settings, Problem(tour.board))


def _puzzle(data: bytes, request: Request, no_tour: NoTourError) -> Problem:
    """The input as a drawing of a board. If it is none either, the first refusal stands."""
    try:
        puzzle = _as_drawing(data, request)
    except InputError as error:
        raise InputError(f"{no_tour}; and as a drawing of a board, {error}") from None
    if len(clues_of(puzzle)) == len(puzzle.board):
        raise no_tour
    return request.shown(puzzle)
