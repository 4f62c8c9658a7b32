"""`check` and `draw`, which read tours and judge them."""

import json
from argparse import Namespace
from dataclasses import replace
from typing import NamedTuple

from cp_knight.checker import Verdict, check, legal_moves
from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.reading.candidates import Known, NoTourError, Reading
from cp_knight.formats.reading.tours import readings_in
from cp_knight.formats.settings import apply
from cp_knight.formats.svg import draw
from cp_knight.values.errors import InputError, describe, whole_number
from cp_knight.values.goals import Objective
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted


class Judged(NamedTuple):
    """A verdict, with the tour unless the steps were no sequence of the board's squares."""

    tour: Tour | None
    verdict: Verdict


def check_command(options: Namespace, console: Console) -> Ending:
    """A verdict on each tour."""
    request = Request(options, console)
    readings = _readings(request.read(options.file), request)
    judged = [_judged(reading, request) for reading in readings]
    if request.format == "json":
        lines = [json.dumps(_as_json(judged, request))]
    else:
        lines = [_in_words(one, request) + _objective_in_words(one, request) for one in judged]
    Output(None, console).write(f"{line}\n" for line in lines)
    invalid = [number for number, (_, verdict) in enumerate(judged, start=1) if not verdict]
    if not invalid:
        return Ending(Exit.YES)
    if len(judged) == 1:
        return Ending(Exit.NO)
    remark = f"invalid: {len(invalid)} of {len(judged)} tours, first --tour {invalid[0]}"
    return Ending(Exit.NO, remark)


def draw_command(options: Namespace, console: Console) -> Ending:
    """A picture of a valid tour, or of a puzzle."""
    request = Request(options, console)
    with Output(options.output, console) as output:
        data = request.read(options.file)
        subject: Tour | Problem
        try:
            readings = _readings(data, request)
        except NoTourError as no_tour:
            subject = _puzzle(data, request, no_tour)
        else:
            if len(readings) > 1:
                raise InputError(f"the input holds {len(readings)} tours; pick one with --tour N")
            judged = _judged(readings[0], request)
            if not judged.tour or not judged.verdict:
                return Ending(Exit.NO, _in_words(judged, request))
            subject = judged.tour
        output.write([draw(subject, title=options.title, animate=options.animate)])
        output.keep()
    return Ending(Exit.YES)


def _readings(data: bytes, request: Request) -> list[Reading]:
    """The tours in the input, or the one that --tour picks."""
    readings = readings_in(data, _known(request))
    number = request.options.tour
    if number is None:
        return readings
    if whole_number(number, 1, "--tour") > len(readings):
        raise InputError(f"there is no tour {number}: the input holds {len(readings)}")
    return [readings[number - 1]]


def _known(request: Request) -> Known:
    """What the options tell the reader."""
    settings = request.settings
    board = request.problem.board if request.states_board else None
    may_skip = request.problem.skips_squares if request.states_board else settings.get("may-skip")
    legend = settings.get("legend")
    if legend is None and may_skip:
        legend = "free=."  # In a grid, a dot is then a square that was left out.
    about_moves = {key: settings[key] for key in ("leaper", "wrap") if key in settings}
    piece = apply(about_moves, Problem()).board
    return Known(board, request.options.convention, legend, piece, bool(may_skip))


def _puzzle(data: bytes, request: Request, no_tour: NoTourError) -> Problem:
    """The input as a drawing of a board. If it is none either, the first refusal stands."""
    try:
        puzzle = apply({**request.settings, "board": data}, Problem())
    except InputError as error:
        raise InputError(f"{no_tour}; and as a drawing of a board, {error}") from None
    if len(puzzle.facts.pins) == len(puzzle.board):
        raise no_tour
    return request.shown(puzzle)


def _judged(reading: Reading, request: Request) -> Judged:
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
    return Judged(tour, check(tour, problem))


def _as_json(judged: list[Judged], request: Request) -> dict[str, object]:
    """For several tours, the keys of the first that is invalid, or else the first; and `tours`."""
    each = [_fields(one, request) for one in judged]
    if len(each) == 1:
        return each[0]
    invalid = [fields for fields in each if not fields["valid"]]
    first = invalid[0] if invalid else each[0]
    return first | {"tours": each}


def _fields(judged: Judged, request: Request) -> dict[str, object]:
    tour, verdict = judged
    fields = {
        "valid": verdict.valid,
        **vars(verdict),
        "board": tour.board.size if tour else None,
        "closed": tour.closed if tour else None,
    }
    if _goal(request):
        fields["objective"] = _objective(judged, request)
    return fields


def _goal(request: Request) -> Objective | None:
    """The model's goal, if it has a measure."""
    if request.model.name is not None and isinstance(request.problem.goal, Objective):
        return request.problem.goal
    return None


def _objective(judged: Judged, request: Request) -> int | None:
    """A valid tour's measure as `solve` counts it: for an open model, with no closing move."""
    tour, verdict = judged
    goal = _goal(request)
    if not tour or not verdict or not goal:
        return None
    return goal.value(Tour(tour.board, tour.indices, request.problem.closed))


def _objective_in_words(judged: Judged, request: Request) -> str:
    """The end of a verdict's line, such as '; Prize: 6'."""
    tour, verdict = judged
    goal = _goal(request)
    if not tour or not verdict or not goal:
        return ""
    name = describe(goal.measure)
    if tour.closed and not request.problem.closed:
        name += " without the closing move"
    return f"; {name}: {_objective(judged, request)}"


def _in_words(judged: Judged, request: Request) -> str:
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
