"""`count`: how many tours there are: exactly, by the value of a measure, or as an estimate."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit, ending_of
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.counting import outcome_of_estimate
from cp_knight.counting.tally import TourCount
from cp_knight.formats.settings import measure_named
from cp_knight.formats.write import outcome_fields
from cp_knight.values.errors import InputError
from cp_knight.values.result import Outcome, Status

LONGEST_BAR = 40


def count_command(options: Namespace, console: Console) -> Ending:
    """A bare number only if it is the count; an estimate comes in words."""
    request = Request(options, console)
    if options.estimate:
        _refuse_what_an_estimate_cannot_do(options)
    if options.by is not None:
        _refuse_what_a_census_cannot_do(options)
    with Output(options.output, console) as output:
        outcome = _count(request)
        is_answered = outcome.status != Status.UNKNOWN
        with _any_number_of_digits():
            if request.format == "json":
                output.write([json.dumps(_fields(outcome, options)), "\n"])
            elif options.by is not None:
                output.write(_census_lines(outcome.census or {}, output.is_a_terminal))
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


def _refuse_what_a_census_cannot_do(options: Namespace) -> None:
    if options.limit is not None:
        raise InputError("--limit stops a count early, and the first tours are no census for --by")
    if options.estimate:
        raise InputError(
            "--estimate gives one number, and --by several; to estimate one of them, use"
            f" --require {options.by}=VALUE"
        )


def _count(request: Request) -> Outcome:
    options = request.options
    problem = request.problem
    if options.estimate:
        return outcome_of_estimate(problem, options.undirected, request.engine, request.keywords)
    by = None if options.by is None else measure_named(options.by, request.settings)
    tours = TourCount(
        problem,
        options.undirected,
        options.distinct,
        options.limit,
        request.engine,
        request.keywords,
        by,
    )
    return tours.outcome()


def _census_lines(census: dict[int, int], with_bars: bool) -> Iterator[str]:
    """A line of `value count` for each value. For a person, they are aligned and have a bar."""
    if not with_bars or not census:
        yield from (f"{value} {count}\n" for value, count in census.items())
        return
    most = max(census.values())
    value_width = max(len(str(value)) for value in census)
    for value, count in census.items():
        bar = "#" * max(LONGEST_BAR * count // most, 1)
        yield f"{value:{value_width}} {count:{len(str(most))}} {bar}\n"


def _fields(outcome: Outcome, options: Namespace) -> dict[str, object]:
    fields = outcome_fields(outcome) | {"engine": outcome.engine}
    if options.by is not None:
        return fields | {"by": outcome.census}
    if not options.estimate:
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
