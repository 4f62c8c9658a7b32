"""`solve`: one tour, or the reason why there is none."""

import logging
from argparse import Namespace
from collections.abc import Iterator

from cp_knight.cli.console import Console
from cp_knight.cli.endings import INTERRUPTED, Ending, Exit, ending_of_solve
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.svg.tour_picture import draw_solution, refuse_large_picture
from cp_knight.formats.write import WRITERS, json_object, result_fields
from cp_knight.solving.one_tour import solve
from cp_knight.values.clues import clues_of
from cp_knight.values.result import Interrupted, Result, Status

log = logging.getLogger(__name__)


def solve_command(options: Namespace, console: Console) -> Ending:
    """One tour; after Ctrl-C, the best so far."""
    request = Request(options, console)
    problem = request.problem
    if request.format == "svg":
        refuse_large_picture(problem.board)
    with Output(options.output, console) as output:
        result, ending = _solve(request)
        _log_effort(result)
        if result.tour:
            output.write(_written(result, request))
            output.keep()
        elif request.format == "json":
            # With no tour the file is left alone, so the outcome goes to standard output.
            Output(None, console).write(_written(result, request))
    return ending


def _solve(request: Request) -> tuple[Result, Ending]:
    try:
        result = solve(request.problem, engine=request.engine, **request.keywords)
    except Interrupted as interruption:
        result = interruption.result
        if result.status == Status.UNKNOWN:
            return result, INTERRUPTED
        return result, Ending(Exit.INTERRUPTED, ending_of_solve(result, request.problem).remark)
    return result, ending_of_solve(result, request.problem)


def _log_effort(result: Result) -> None:
    route = f" by the route {result.route}" if result.route else ""
    log.info("%s%s in %.2f s", result.status, route, result.seconds)
    figures = (f"{name} {round(figure, 3)}" for name, figure in result.statistics.items())
    log.info("statistics: %s", ", ".join(figures))


def _written(result: Result, request: Request) -> Iterator[str]:
    options = request.options
    if request.format == "json":
        fields = result_fields(result, with_goal=request.problem.goal is not None)
        yield from json_object(fields, result.tour)
    elif result.tour and request.format == "svg":
        clues = clues_of(request.problem).values()
        yield draw_solution(result.tour, clues, options.title, options.animate)
    elif result.tour:
        yield from WRITERS[request.format](result.tour, options.convention)
