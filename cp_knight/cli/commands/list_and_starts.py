"""`list` and `starts`, which print each answer as soon as it is found."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TypeVar

from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, ending_of
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import WRITERS, outcome_fields
from cp_knight.solving.every_tour.inquiry import Stream
from cp_knight.solving.every_tour.listing import stream_of_tours
from cp_knight.solving.every_tour.starts import stream_of_starts
from cp_knight.values.errors import KnightError
from cp_knight.values.result import Outcome, Status
from cp_knight.values.tour import Tour

Item = TypeVar("Item", Tour, str)


def list_command(options: Namespace, console: Console) -> Ending:
    """Each tour as it is found. A blank line follows one that takes several lines."""
    request = Request(options, console)

    def as_text(tour: Tour) -> Iterable[str]:
        yield from WRITERS[request.format](tour, options.convention)
        if request.format != "line":
            yield "\n"

    stream = stream_of_tours(
        request.problem, options.undirected, options.limit, request.engine, request.keywords
    )
    return _print_each(stream, request, "tours", as_text)


def starts_command(options: Namespace, console: Console) -> Ending:
    """Each start as it is found."""
    request = Request(options, console)
    stream = stream_of_starts(request.problem, request.engine, request.keywords)
    return _print_each(stream, request, "starts", lambda square: [square, "\n"])


def _print_each(
    stream: Stream[Item], request: Request, key: str, as_text: Callable[[Item], Iterable[str]]
) -> Ending:
    """Print the items as text, or as the list under `key` of one JSON object."""
    with Output(request.options.output, request.console) as output:
        if request.format == "json":
            outcome = _print_json(stream, key, output)
        else:
            outcome = stream.drain(lambda item: output.write(as_text(item)))
        if outcome.status == Status.FOUND:
            output.keep()
    return ending_of(outcome)


def _print_json(stream: Stream[Item], key: str, output: Output) -> Outcome:
    """One whole object, or nothing if the work fails before its first item."""
    items = JsonList(key, output)
    try:
        outcome = stream.drain(items.add)
    except (KnightError, KeyboardInterrupt) as error:
        if items.is_begun:
            items.finish(stream.inquiry.cut_short(str(error) or "interrupted"))
        raise
    items.finish(outcome)
    return outcome


class JsonList:
    """Writes {"tours": [...], "count": ...} an item at a time."""

    def __init__(self, key: str, output: Output) -> None:
        self._opening = f'{{"{key}": ['
        self._output = output
        self.is_begun = False

    def add(self, item: Tour | str) -> None:
        """One more item. A tour is written as the list of its squares."""
        before = ",\n" if self.is_begun else self._opening
        self._output.write([before, json.dumps(item, default=list)])
        self.is_begun = True

    def finish(self, outcome: Outcome) -> None:
        """Close the list, and say how it ended."""
        if not self.is_begun:
            self._output.write([self._opening])
        other_fields = json.dumps(outcome_fields(outcome)).removeprefix("{")
        self._output.write(["], ", other_fields, "\n"])
