"""The command `count`."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.cli.streams import Ending, ending_after
from cp_knight.solving.counting import Counting
from cp_knight.values.errors import GaveUpError, InputError
from cp_knight.values.estimate import Estimate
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
    counting = Counting(request.problem, request.engine, **request.limits)
    with Output(options.output, console) as output:
        ending, estimate = _outcome(counting, request)
        fields = vars(ending) | {"engine": counting.engine_name}
        if options.estimate:
            figures = (estimate.value, estimate.low, estimate.high) if estimate else (None,) * 3
            fields |= zip(("estimate", "low", "high"), figures, strict=True)
        with _any_number_of_digits():
            if request.format == "json":
                output.write([json.dumps(fields), "\n"])
            elif ending.status != Status.UNKNOWN:
                output.write([f"{estimate or ending.count}\n"])
        if ending.status != Status.UNKNOWN:
            output.keep()
    ending.report(console)
    return Exit.GAVE_UP if ending.status == Status.UNKNOWN else Exit.YES


def _outcome(counting: Counting, request: Request) -> tuple[Ending, Estimate | None]:
    options, began = request.options, time.monotonic()
    try:
        if not options.estimate:
            found = counting.count(options.undirected, options.distinct, options.limit)
            return ending_after(found, request, began), None
        estimate = counting.estimate(options.undirected)
    except GaveUpError as error:
        return Ending.since(began, None, Status.UNKNOWN, str(error)), None
    if estimate.exact:
        return ending_after(estimate.value, request, began), estimate
    return Ending.since(began, None, Status.FOUND, None), estimate


@contextmanager
def _any_number_of_digits() -> Iterator[None]:
    """Python will not print more than 4300, and the count of a long strip may have more."""
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(usual)
