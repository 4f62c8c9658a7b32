"""The verdict on a tour that was read, for `check` and `draw`."""

from dataclasses import replace
from typing import NamedTuple

from cp_knight.checker import Verdict, verdict_on
from cp_knight.checker.path_faults import legal_moves
from cp_knight.cli.request import Request
from cp_knight.formats.reading.candidates import Reading
from cp_knight.formats.settings import apply
from cp_knight.values.context import Context
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted


class Judged(NamedTuple):
    """A verdict, with the tour unless the steps were no sequence of the board's squares."""

    tour: Tour | None
    verdict: Verdict


def judge(reading: Reading, request: Request, context: Context) -> Judged:
    """The verdict on one reading, under the problem that the options state."""
    if reading.error:
        return Judged(None, Verdict(fault=str(reading.error)))
    tour = reading.path
    settings = request.settings
    if request.states_board:
        problem = request.problem
    else:
        problem = request.shown(apply(settings, Problem(tour.board)))
    # Unless told otherwise, take a tour that says it is closed at its word.
    if tour.closed and "closed" not in settings and not request.options.model:
        problem = replace(problem, closed=True)
    tour = Tour(problem.board, tour.indices, tour.closed or problem.closed)
    return Judged(tour, verdict_on(tour, problem, context))


def in_words(judged: Judged, request: Request) -> str:
    """A verdict as `check` prints it."""
    tour, verdict = judged
    if tour and verdict:
        return _valid_in_words(tour, verdict)
    if tour and not request.states_board:
        return f"invalid: {verdict.fault} (assuming the {tour.board})"
    return f"invalid: {verdict.fault}"


def _valid_in_words(tour: Tour, verdict: Verdict) -> str:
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
    if not tour.closed and _could_close(tour):
        line += "; its ends are a move apart, so it is valid with --closed too"
    return line


def _could_close(tour: Tour) -> bool:
    way_home = Tour(tour.board, [tour[-1], tour[0]])
    return len(tour) > 2 and bool(legal_moves(way_home).all())
