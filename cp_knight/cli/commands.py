"""The commands. Each makes its library call, prints the result, and returns the exit code."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from importlib import import_module

from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.outcomes import EXIT_OF, remark_on
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.model_file import bundled_models
from cp_knight.formats.svg import draw, refuse_large_picture
from cp_knight.formats.write import WRITERS, json_object, result_fields
from cp_knight.solving.solve import solve
from cp_knight.values.result import Interrupted, Result, Status

log = logging.getLogger(__name__)


def solve_command(options: Namespace, console: Console) -> Exit:
    """One tour; after Ctrl-C, the best so far."""
    request = Request(options, console)
    problem = request.problem
    if request.format == "svg":
        refuse_large_picture(problem.board)
    with Output(options.output, console) as output:
        try:
            result = solve(problem, engine=request.engine, **request.limits)
            code = EXIT_OF[result.status]
        except Interrupted as interruption:
            result, code = interruption.result, Exit.INTERRUPTED
        route = f" by the route {result.route}" if result.route else ""
        log.info("%s%s in %.2f s", result.status, route, result.seconds)
        figures = (f"{name} {round(figure, 3)}" for name, figure in result.statistics.items())
        log.info("statistics: %s", ", ".join(figures))
        # With no tour the file is left alone, and a JSON outcome goes to standard output.
        (output if result.tour else Output(None, console)).write(_written(result, request))
        if result.tour:
            output.keep()
    if code == Exit.INTERRUPTED and result.status == Status.UNKNOWN:
        raise KeyboardInterrupt
    if remark := remark_on(result, problem):
        console.say(remark)
    return code


def _written(result: Result, request: Request) -> Iterator[str]:
    options = request.options
    if request.format == "json":
        yield from json_object(result_fields(result, bool(request.problem.goal)), result.tour)
    elif result.tour and request.format == "svg":
        yield draw(result.tour, title=options.title, animate=options.animate)
    elif result.tour:
        yield from WRITERS[request.format](result.tour, options.convention)


def models_command(options: Namespace, console: Console) -> Exit:
    """The bundled models."""
    models = bundled_models()
    width = max(map(len, models))
    Output(None, console).write(f"{name:{width}}  {text}\n" for name, text in models.items())
    return Exit.YES


# The module of each command. It is loaded when needed, since imports are most of a short run.
COMMANDS = {
    "solve": "commands",
    "count": "counting",
    "list": "streams",
    "starts": "streams",
    "check": "judging",
    "draw": "judging",
    "compare": "comparing",
    "audit": "auditing",
    "export": "exporting",
    "models": "commands",
}


def run_command(options: Namespace, console: Console) -> Exit:
    """The function `NAME_command` of the command's module."""
    module = import_module(f"cp_knight.cli.{COMMANDS[options.command]}")
    return Exit(getattr(module, f"{options.command}_command")(options, console))
