"""The keywords that every solving function takes, checked and turned into a `Context`."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import TypedDict

from cp_knight.engines import ENGINES
from cp_knight.values.board import Board
from cp_knight.values.context import (
    DEFAULT_TIME_LIMIT,
    MAX_WORKERS,
    Context,
    Deadline,
    Options,
    Progress,
)
from cp_knight.values.errors import InputError, LimitError, expect, whole_number
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, suggestion


class Keywords(TypedDict, total=False):
    """The keywords, besides `engine`, that every solving function takes."""

    time_limit: float | None
    """Seconds for the whole call: 60 by default, None for no limit."""
    seed: int
    """0 by default. With one worker, the same seed gives the same tour."""
    workers: int | None
    """CP-SAT's threads. By default one, but every core, up to 8, for an objective."""
    progress: Callable[[str], None] | None
    """Called very often, in the caller's thread, with a few words on the work so far."""
    parameters: Mapping[str, object] | None
    """CP-SAT's parameters by name. They win over ours, unless an answer could be wrong."""
    log: Callable[[str], object] | None
    """Called, in the caller's thread, with each message of CP-SAT's search log."""
    hint: Tour | Sequence[str] | None
    """A tour, or its beginning, to start from."""


def context_for(keywords: Keywords, board: Board) -> Context:
    """Refuses a keyword that makes no sense. The clock starts here."""
    known = Keywords.__annotations__
    for keyword in keywords:
        if keyword not in known:
            raise InputError(f"there is no keyword {quoted(keyword)}; {suggestion(keyword, known)}")

    deadline = Deadline(_seconds(keywords.get("time_limit", DEFAULT_TIME_LIMIT)))
    for keyword in ("progress", "log"):
        function = keywords.get(keyword)
        if function is not None and not callable(function):
            raise InputError(f"{keyword} must be a function, such as print, not {quoted(function)}")
    options = Options(
        seed=whole_number(keywords.get("seed", 0), 0, "the seed"),
        workers=_workers(keywords.get("workers")),
        hint=_hint(keywords.get("hint"), board),
        parameters=_parameters(keywords.get("parameters")),
        log=keywords.get("log"),
    )
    return Context(options, deadline, Progress(keywords.get("progress")))


def _seconds(limit: object) -> float:
    if limit is None:
        return math.inf
    if isinstance(limit, Real) and not isinstance(limit, bool) and float(limit) >= 0:
        return float(limit)
    raise InputError(f"the time limit must be 0 seconds or more, not {quoted(limit)}")


def _workers(workers: int | None) -> int | None:
    if workers is None:
        return None
    if whole_number(workers, 1, "workers") > MAX_WORKERS:
        raise LimitError(f"{workers} workers are past the limit of {MAX_WORKERS}")
    return int(workers)


def _hint(hint: Tour | Sequence[str] | None, board: Board) -> Tour | None:
    if hint is None or (isinstance(hint, Tour) and hint.board == board):
        return hint
    try:
        return Tour(board, hint)
    except InputError as error:
        raise InputError(f"the hint does not fit: {error}") from None


def _parameters(parameters: Mapping[str, object] | None) -> Mapping[str, str]:
    if parameters is not None:
        expect(parameters, Mapping, "parameters={'linearization_level': 2}")
    if not parameters:
        return {}
    if fault := ENGINES["cp-sat"].load():
        raise InputError(f"the cp-sat engine cannot import OR-Tools: {fault}")
    from cp_knight.or_tools.user_parameters import checked  # noqa: PLC0415

    return checked(parameters)
