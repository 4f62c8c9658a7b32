"""`export`: the whole-board model, for any other program that reads CP-SAT's protos."""

import logging
from argparse import Namespace

from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.solving.building import build_model
from cp_knight.values.goals import First

log = logging.getLogger(__name__)


def export_command(options: Namespace, console: Console) -> Ending:
    """The model as a text proto, or in binary."""
    request = Request(options, console)
    if isinstance(request.problem.goal, First):
        log.warning("--first is a series of solves, so the model leaves it out")
    with Output(options.output, console) as output:
        cp = build_model(request.problem, hint=request.hint).cp
        if request.format == "text":
            output.write([str(cp.proto)])
        else:
            from cp_knight.or_tools.messages import as_bytes  # noqa: PLC0415

            output.write_bytes(as_bytes(cp))
        output.keep()
    log.info("%s", cp.model_stats())
    return Ending(Exit.YES)
