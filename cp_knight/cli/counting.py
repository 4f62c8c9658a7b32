"""The command `count`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.cli.streams import fields_of, report
from cp_knight.solving.counting import Counting, outcome_of_estimate
from cp_knight.values.errors import InputError
from cp_knight.values.result import Status


def count_command(options: Namespace, console: Console) -> Exit:
    """A bare number only if it is the count; an estimate comes in words."""
    request = Request(options, console)
    if options.estimate and options.limit is not None:
        raise InputError("--limit stops a count early, so it has no meaning for --estimate")
    if options.estimate and options.distinct:
        raise InputError(
            "--estimate cannot tell symmetric tours from others, as --distinct must; they are rare,"
            " so divide an --undirected estimate by the number of symmetries"
        )
    problem, engine, limits = request.problem, request.engine, request.limits
    with Output(options.output, console) as output:
        if options.estimate:
            outcome = outcome_of_estimate(problem, options.undirected, engine, limits)
        else:
            outcome = Counting(
                problem, options.undirected, options.distinct, options.limit, engine, limits
            ).outcome()
        estimate = outcome.estimate
        fields = fields_of(outcome) | {"engine": outcome.engine}
        if options.estimate:
            figures = (estimate.value, estimate.low, estimate.high) if estimate else (None,) * 3
            fields |= zip(("estimate", "low", "high"), figures, strict=True)
        with _any_number_of_digits():
            if request.format == "json":
                output.write([json.dumps(fields), "\n"])
            elif outcome.status != Status.UNKNOWN:
                output.write([f"{estimate or outcome.count}\n"])
        if outcome.status != Status.UNKNOWN:
            output.keep()
    report(outcome, console)
    return Exit.GAVE_UP if outcome.status == Status.UNKNOWN else Exit.YES


@contextmanager
def _any_number_of_digits() -> Iterator[None]:
    """Python will not print more than 4300, and the count of a long strip may have more."""
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(usual)
