"""`draw`: a picture of a tour, or of a puzzle."""

from argparse import Namespace

from cp_knight.cli.commands.given_tours import readings_of
from cp_knight.cli.commands.judging import in_words, judge
from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.reading.candidates import NoTourError
from cp_knight.formats.settings import apply
from cp_knight.formats.svg import draw
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour


def draw_command(options: Namespace, console: Console) -> Ending:
    """A picture of a valid tour, or of a puzzle."""
    request = Request(options, console)
    with Output(options.output, console) as output:
        data = request.read(options.file)
        subject: Tour | Problem
        try:
            readings = readings_of(data, request)
        except NoTourError as no_tour:
            subject = _puzzle(data, request, no_tour)
        else:
            if len(readings) > 1:
                raise InputError(f"the input holds {len(readings)} tours; pick one with --tour N")
            judged = judge(readings[0], request, Context())
            if not judged.tour or not judged.verdict:
                return Ending(Exit.NO, in_words(judged, request))
            subject = judged.tour
        output.write([draw(subject, title=options.title, animate=options.animate)])
        output.keep()
    return Ending(Exit.YES)


def _puzzle(data: bytes, request: Request, no_tour: NoTourError) -> Problem:
    """The input as a drawing of a board. If it is none either, the first refusal stands."""
    try:
        puzzle = apply({**request.settings, "board": data}, Problem())
    except InputError as error:
        raise InputError(f"{no_tour}; and as a drawing of a board, {error}") from None
    if len(puzzle.facts.pins) == len(puzzle.board):
        raise no_tour
    return request.shown(puzzle)
