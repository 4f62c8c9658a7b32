"""The commands about all tours: `count`, `list` and `starts`."""

import json
import time
from argparse import Namespace
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.outcomes import EXIT_OF, HEADINGS
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import WRITERS
from cp_knight.solving.solve import solve
from cp_knight.solving.streams import starts, tours
from cp_knight.values.errors import GaveUpError, KnightError
from cp_knight.values.result import Status
from cp_knight.values.tour import Tour, Tours

Item = TypeVar("Item", Tour, str)


@dataclass(frozen=True)
class Ending:
    """How a stream ended. The fields are JSON's keys."""

    count: int | None
    status: Status
    reason: str | None
    seconds: float

    def report(self, console: Console) -> None:
        """Say why, if there is more to say than the items."""
        if self.reason:
            console.say(HEADINGS.get(self.status, "") + self.reason)


def count_command(options: Namespace, console: Console) -> Exit:
    """One number, and only if it is the count."""
    request = Request(options, console)
    with Output(options.output, console) as output:
        ending = _drain(_tours(request), request, show=lambda number, tour: None)
        if request.format == "json":
            output.write([json.dumps(vars(ending)), "\n"])
        elif ending.count is not None:
            output.write([f"{ending.count}\n"])
        if ending.count is not None:
            output.keep()
    ending.report(console)
    return Exit.GAVE_UP if ending.count is None else Exit.YES


def list_command(options: Namespace, console: Console) -> Exit:
    """Each tour as it is found. A blank line follows one that takes several lines."""
    request = Request(options, console)
    write, gap = WRITERS[request.format], "" if request.format == "line" else "\n"
    return _print_each(
        _tours(request), request, "tours", lambda tour: [*write(tour, options.convention), gap]
    )


def starts_command(options: Namespace, console: Console) -> Exit:
    """Each start as it is found."""
    request = Request(options, console)
    squares = starts(request.problem, engine=request.engine, **request.limits)
    return _print_each(squares, request, "starts", lambda square: [square, "\n"])


def _tours(request: Request) -> Tours:
    options = request.options
    return tours(
        request.problem,
        undirected=options.undirected,
        limit=options.limit,
        engine=request.engine,
        **request.limits,
    )


def _print_each(
    items: Generator[Item, None, None],
    request: Request,
    key: str,
    as_text: Callable[[Item], Iterable[str]],
) -> Exit:
    """Print the items as text, or as the list under `key` of one JSON object."""
    with Output(request.options.output, request.console) as output:
        if request.format == "json":
            ending = _print_json(items, request, key, output)
        else:
            ending = _drain(items, request, show=lambda number, item: output.write(as_text(item)))
        if ending.status == Status.FOUND:
            output.keep()
    ending.report(request.console)
    return EXIT_OF[ending.status]


def _print_json(
    items: Generator[Item, None, None], request: Request, key: str, output: Output
) -> Ending:
    """One whole object, or nothing if the work fails before its first item."""
    opening, began, shown = f'{{"{key}": [', time.monotonic(), 0

    def show(number: int, item: Item) -> None:
        nonlocal shown
        output.write([",\n" if shown else opening, json.dumps(item, default=list)])
        shown = number

    def finish(ending: Ending) -> Ending:
        rest = json.dumps(vars(ending)).removeprefix("{")
        output.write(["" if shown else opening, "], ", rest, "\n"])
        return ending

    try:
        return finish(_drain(items, request, show))
    except (KnightError, KeyboardInterrupt) as error:
        if shown:
            seconds = round(time.monotonic() - began, 3)
            finish(Ending(None, Status.UNKNOWN, str(error) or "interrupted", seconds))
        raise


def _drain(
    items: Generator[Item, None, None], request: Request, show: Callable[[int, Item], None]
) -> Ending:
    began, number = time.monotonic(), 0

    def seconds() -> float:
        return round(time.monotonic() - began, 3)

    try:
        with closing(items):
            for number, item in enumerate(items, start=1):
                show(number, item)
    except GaveUpError as error:
        return Ending(None, Status.UNKNOWN, str(error), seconds())
    if not number:
        return Ending(0, Status.IMPOSSIBLE, _why_none(request, seconds()), seconds())
    at_limit = number == vars(request.options).get("limit")
    reason = f"stopped at --limit {number}; there may be more" if at_limit else None
    return Ending(number, Status.FOUND, reason, seconds())


def _why_none(request: Request, spent: float) -> str:
    """Solve again for the reason, in what is left of the time."""
    limits = request.limits
    if limits["time_limit"] is not None:
        limits["time_limit"] = max(limits["time_limit"] - spent, 0)
    result = solve(request.problem, engine=request.engine, **limits)
    explained = result.status == Status.IMPOSSIBLE and result.reason
    return explained or "there is no tour; time ran out before the reason was found"
