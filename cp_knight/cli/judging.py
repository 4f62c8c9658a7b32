"""The commands that read a tour: `check` and `draw`."""

import json
from argparse import Namespace
from dataclasses import replace

from cp_knight.checker import Verdict, check, legal_moves
from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.read import read_tour
from cp_knight.formats.settings import apply
from cp_knight.formats.svg import draw
from cp_knight.values.errors import InvalidTourError
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted


def check_command(options: Namespace, console: Console) -> Exit:
    """The verdict on a tour."""
    request = Request(options, console)
    tour, verdict = _judged(request)
    line = _in_words(tour, verdict, request)
    if request.format == "json":
        about = (
            {"board": tour.board.size, "closed": tour.closed}
            if tour
            else {"board": None, "closed": None}
        )
        line = json.dumps({"valid": verdict.valid, **vars(verdict), **about})
    Output(None, console).write([line, "\n"])
    return Exit.YES if verdict else Exit.NO


def draw_command(options: Namespace, console: Console) -> Exit:
    """A picture of a valid tour."""
    request = Request(options, console)
    with Output(options.output, console) as output:
        tour, verdict = _judged(request)
        if not tour or not verdict:
            console.say(_in_words(tour, verdict, request))
            return Exit.NO
        output.write([draw(tour, title=options.title, animate=options.animate)])
        output.keep()
    return Exit.YES


def _read_tour(request: Request) -> tuple[Tour, Problem]:
    """The tour in the input, and the problem to hold it against."""
    settings, board = request.settings, request.problem.board if request.states_board else None
    legend = settings.get("legend", "free=." if settings.get("longest") else None)
    data = request.read(request.options.file)
    tour = read_tour(data, board, convention=request.options.convention, legend=legend)
    problem = request.problem if board else request.shown(apply(settings, Problem(tour.board)))
    # Unless told otherwise, take a tour that says it is closed at its word.
    if tour.closed and "closed" not in settings and not request.options.model:
        problem = replace(problem, closed=True)
    return Tour(problem.board, tour.indices, tour.closed or problem.closed), problem


def _judged(request: Request) -> tuple[Tour | None, Verdict]:
    try:
        tour, problem = _read_tour(request)
    except InvalidTourError as error:
        return None, Verdict(fault=str(error))
    return tour, check(tour, problem)


def _in_words(tour: Tour | None, verdict: Verdict, request: Request) -> str:
    if not tour or not verdict:
        assumed = f" (assuming the {tour.board})" if tour and not request.states_board else ""
        return f"invalid: {verdict.fault}{assumed}"
    kind = "a closed" if tour.closed else "an open"
    if len(tour) < len(tour.board):
        kind += f" path of {counted(len(tour.walk) - 1, 'move')} on"
    else:
        kind += " tour of"
    figures = counted(verdict.turns or 0, "turn")
    if verdict.crossings is not None:
        figures += f" and {counted(verdict.crossings, 'crossing')}"
    ends = f"from {tour[0]}" if tour.closed else f"{tour[0]} to {tour[-1]}"
    line = f"valid: {kind} the {tour.board}, {ends}, with {figures}"
    if (
        not tour.closed
        and len(tour) > 2
        and legal_moves(Tour(tour.board, [tour[-1], tour[0]])).all()
    ):
        line += "; its ends are a move apart, so it is valid with --closed too"
    return line
