"""What one call works under: its deadline, what it was given, and what it has spent so far."""

import logging
import math
import os
import random
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

from cp_knight.values.errors import GaveUpError
from cp_knight.values.tour import Tour

DEFAULT_TIME_LIMIT = 60.0
MAX_WORKERS = 256
log = logging.getLogger(__name__)


class Deadline:
    """A time limit in seconds, which runs from when it is made."""

    def __init__(self, limit: float = math.inf) -> None:
        self._limit = limit
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        """The time spent so far."""
        return time.monotonic() - self._began

    @property
    def remaining(self) -> float:
        """The time left, never below 0."""
        return max(self._limit - self.seconds, 0.0)

    def check(self) -> None:
        """Give up if the time is over."""
        if time.monotonic() - self._began >= self._limit:
            raise self.out_of_time()

    def out_of_time(self) -> GaveUpError:
        """The error to raise at the time limit."""
        return GaveUpError(f"the time limit of {self._limit:g} s ran out")

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Bring the deadline forward for a part of the work."""
        whole = self._limit
        self._limit = min(whole, self.seconds + seconds)
        try:
            yield
        finally:
            self._limit = whole


@dataclass(frozen=True)
class Options:
    """What a call was given. None of it changes which tours are right."""

    seed: int = 0
    workers: int | None = None
    parameters: Mapping[str, str] = field(default_factory=dict)
    """CP-SAT's, already checked, in protobuf's text format."""
    log: Callable[[str], object] | None = None
    hint: Tour | None = None

    def threads(self, most_by_default: int) -> int:
        """The workers that were asked for, or else the cores that this process may use."""
        if self.workers:
            return self.workers
        if hasattr(os, "sched_getaffinity"):
            return min(len(os.sched_getaffinity(0)), most_by_default)
        return min(os.cpu_count() or 1, most_by_default)


@dataclass
class Statistics:
    """What a call has spent: the size of its largest model, and the effort of all its searches."""

    variables: int = 0
    constraints: int = 0
    conflicts: int = 0
    branches: int = 0
    solves: int = 0
    deterministic_time: float = 0.0


class State(str):
    """A few words on the work so far. `share` is how much is done, from 0 to 1, if known."""

    share: float | None

    def __new__(cls, words: str, share: float | None = None) -> Self:
        state = super().__new__(cls, words)
        state.share = share
        return state


class Progress:
    """What a call tells its user while it works."""

    def __init__(self, listener: Callable[[str], None] | None = None) -> None:
        self._listener = listener
        self._state = State("solving")
        self._told = set[str]()

    def update(self, words: str, share: float | None = None) -> None:
        """Change what the next report says."""
        self._state = State(words, share)

    def report(self) -> None:
        """Hand the state to the user's function."""
        if self._listener:
            self._listener(self._state)

    def tell(self, message: str, level: int = logging.INFO) -> None:
        """Log something once, however many of the call's searches it is true of."""
        if message not in self._told:
            self._told.add(message)
            log.log(level, "%s", message)


class Context:
    """Those four, and one source of chance, shared by everything that works for a call."""

    def __init__(
        self,
        options: Options | None = None,
        deadline: Deadline | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.options = options or Options()
        self.deadline = deadline or Deadline()
        self.progress = progress or Progress()
        self.statistics = Statistics()
        self.chance = random.Random(self.options.seed)
        self.postings: dict[Hashable, object] = {}
        """What the rules have posted. Calls that share this run a user's rule once between them."""
        self.judges: dict[Hashable, object] = {}
        """The latest of this call's judges, which `posting` makes of that."""

    def check(self) -> None:
        """Report progress, and give up if the time is over. Every long loop calls this."""
        self.progress.report()
        self.deadline.check()

    @contextmanager
    def without_parameters(self) -> Iterator[None]:
        """Leave out the user's parameters for a part of the work."""
        given = self.options
        self.options = replace(given, parameters={})
        try:
            yield
        finally:
            self.options = given
