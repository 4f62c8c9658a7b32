"""The commands that print a stream: `list` and `starts`."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TypeVar

from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.outcomes import EXIT_OF, HEADINGS
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import WRITERS
from cp_knight.solving.inquiry import Stream
from cp_knight.solving.listing import stream_of_tours
from cp_knight.solving.starts import stream_of_starts
from cp_knight.values.errors import KnightError
from cp_knight.values.result import Outcome, Status
from cp_knight.values.tour import Tour

Item = TypeVar("Item", Tour, str)


def list_command(options: Namespace, console: Console) -> Exit:
    """Each tour as it is found. A blank line follows one that takes several lines."""
    request = Request(options, console)
    write = WRITERS[request.format]
    gap = "" if request.format == "line" else "\n"
    stream = stream_of_tours(
        request.problem, options.undirected, options.limit, request.engine, request.limits
    )
    return _print_each(
        stream, request, "tours", lambda tour: [*write(tour, options.convention), gap]
    )


def starts_command(options: Namespace, console: Console) -> Exit:
    """Each start as it is found."""
    request = Request(options, console)
    stream = stream_of_starts(request.problem, request.engine, request.limits)
    return _print_each(stream, request, "starts", lambda square: [square, "\n"])


def _print_each(
    stream: Stream[Item], request: Request, key: str, as_text: Callable[[Item], Iterable[str]]
) -> Exit:
    """Print the items as text, or as the list under `key` of one JSON object."""
    with Output(request.options.output, request.console) as output:
        if request.format == "json":
            outcome = _print_json(stream, key, output)
        else:
            outcome = stream.drain(lambda item: output.write(as_text(item)))
        if outcome.status == Status.FOUND:
            output.keep()
    report(outcome, request.console)
    return EXIT_OF[outcome.status]


def _print_json(stream: Stream[Item], key: str, output: Output) -> Outcome:
    """One whole object, or nothing if the work fails before its first item."""
    opening = f'{{"{key}": ['
    opened = False

    def show(item: Item) -> None:
        nonlocal opened
        output.write([",\n" if opened else opening, json.dumps(item, default=list)])
        opened = True

    def finish(outcome: Outcome) -> Outcome:
        rest = json.dumps(fields_of(outcome)).removeprefix("{")
        output.write(["" if opened else opening, "], ", rest, "\n"])
        return outcome

    try:
        return finish(stream.drain(show))
    except (KnightError, KeyboardInterrupt) as error:
        if opened:
            finish(stream.inquiry.cut_short(str(error) or "interrupted"))
        raise


def fields_of(outcome: Outcome) -> dict[str, object]:
    """What JSON says of an outcome."""
    return {
        "count": outcome.count,
        "status": outcome.status,
        "reason": outcome.reason,
        "seconds": round(outcome.seconds, 3),
    }


def report(outcome: Outcome, console: Console) -> None:
    """Say why, if there is more to say than the items."""
    if outcome.reason:
        console.say(HEADINGS.get(outcome.status, "") + outcome.reason)
