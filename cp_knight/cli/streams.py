"""The commands that print a stream: `list` and `starts`."""

import json
import math
import time
from argparse import Namespace
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import Self, TypeVar

from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.outcomes import EXIT_OF, HEADINGS
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import WRITERS
from cp_knight.solving.solve import solve
from cp_knight.solving.starts import starts
from cp_knight.solving.streams import tours
from cp_knight.values.errors import GaveUpError, KnightError
from cp_knight.values.result import Status
from cp_knight.values.tour import Tour

Item = TypeVar("Item", Tour, str)
SECONDS_FOR_A_REASON = 10


@dataclass(frozen=True)
class Ending:
    """How a stream ended. The fields are JSON's keys."""

    count: int | None
    status: Status
    reason: str | None
    seconds: float

    @classmethod
    def since(cls, began: float, count: int | None, status: Status, reason: str | None) -> Self:
        """The ending of work that began at that time."""
        return cls(count, status, reason, round(time.monotonic() - began, 3))

    def report(self, console: Console) -> None:
        """Say why, if there is more to say than the items."""
        if self.reason:
            console.say(HEADINGS.get(self.status, "") + self.reason)


def list_command(options: Namespace, console: Console) -> Exit:
    """Each tour as it is found. A blank line follows one that takes several lines."""
    request = Request(options, console)
    write, gap = WRITERS[request.format], "" if request.format == "line" else "\n"
    listings = tours(
        request.problem,
        undirected=options.undirected,
        limit=options.limit,
        engine=request.engine,
        **request.limits,
    )
    return _print_each(
        listings, request, "tours", lambda tour: [*write(tour, options.convention), gap]
    )


def starts_command(options: Namespace, console: Console) -> Exit:
    """Each start as it is found."""
    request = Request(options, console)
    squares = starts(request.problem, engine=request.engine, **request.limits)
    return _print_each(squares, request, "starts", lambda square: [square, "\n"])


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
            finish(Ending.since(began, None, Status.UNKNOWN, str(error) or "interrupted"))
        raise


def _drain(
    items: Generator[Item, None, None], request: Request, show: Callable[[int, Item], None]
) -> Ending:
    began, number = time.monotonic(), 0
    try:
        with closing(items):
            for number, item in enumerate(items, start=1):
                show(number, item)
    except GaveUpError as error:
        return Ending.since(began, None, Status.UNKNOWN, str(error))
    return ending_after(number, request, began)


def ending_after(number: int, request: Request, began: float) -> Ending:
    """The ending of work that found that many, and did not give up."""
    if not number:
        return Ending.since(began, 0, Status.IMPOSSIBLE, _why_none(request, began))
    at_limit = number == vars(request.options).get("limit")
    reason = f"stopped at --limit {number}; there may be more" if at_limit else None
    return Ending.since(began, number, Status.FOUND, reason)


def _why_none(request: Request, began: float) -> str:
    """Solve again for the reason, but not for much longer than the verdict took."""
    limits, spent = request.limits, time.monotonic() - began
    left = math.inf if limits["time_limit"] is None else max(limits["time_limit"] - spent, 0)
    limits["time_limit"] = min(left, 2 * spent + SECONDS_FOR_A_REASON)
    engine = "auto" if request.engine == "frontier" else request.engine
    result = solve(request.problem, engine=engine, **limits)
    explained = result.status == Status.IMPOSSIBLE and result.reason
    return explained or "there is no tour; time ran out before the reason was found"
