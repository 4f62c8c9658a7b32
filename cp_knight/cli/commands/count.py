"""`count`: how many tours there are, exactly or as an estimate."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit, ending_of
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import outcome_fields
from cp_knight.solving.counting import Counting, outcome_of_estimate
from cp_knight.values.errors import InputError
from cp_knight.values.result import Outcome, Status


def count_command(options: Namespace, console: Console) -> Ending:
    """A bare number only if it is the count; an estimate comes in words."""
    request = Request(options, console)
    if options.estimate:
        _refuse_what_an_estimate_cannot_do(options)
    with Output(options.output, console) as output:
        outcome = _count(request)
        is_answered = outcome.status != Status.UNKNOWN
        with _any_number_of_digits():
            if request.format == "json":
                output.write([json.dumps(_fields(outcome, options.estimate)), "\n"])
            elif is_answered:
                output.write([f"{outcome.estimate or outcome.count}\n"])
        if is_answered:
            output.keep()
    if outcome.status == Status.IMPOSSIBLE:
        # Zero answers the question as well as any other number does.
        return Ending(Exit.YES, ending_of(outcome).remark)
    return ending_of(outcome)


def _refuse_what_an_estimate_cannot_do(options: Namespace) -> None:
    if options.limit is not None:
        raise InputError("--limit stops a count early, so it has no meaning for --estimate")
    if options.distinct:
        raise InputError(
            "--estimate cannot tell symmetric tours from others, as --distinct must; they are rare,"
            " so divide an --undirected estimate by the number of symmetries"
        )


def _count(request: Request) -> Outcome:
    options = request.options
    problem = request.problem
    if options.estimate:
        return outcome_of_estimate(problem, options.undirected, request.engine, request.limits)
    counting = Counting(
        problem, options.undirected, options.distinct, options.limit, request.engine, request.limits
    )
    return counting.outcome()


def _fields(outcome: Outcome, with_estimate: bool) -> dict[str, object]:
    fields = outcome_fields(outcome) | {"engine": outcome.engine}
    if not with_estimate:
        return fields
    estimate = outcome.estimate
    if estimate is None:
        return fields | {"estimate": None, "low": None, "high": None}
    return fields | {"estimate": estimate.value, "low": estimate.low, "high": estimate.high}


@contextmanager
def _any_number_of_digits() -> Iterator[None]:
    """Python will not print more than 4300, and the count of a long strip may have more."""
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(usual)
