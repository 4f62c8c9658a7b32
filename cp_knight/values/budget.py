"""What one call may spend, shared by everything that works for it."""

import logging
import math
import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from typing import Self

from cp_knight.values.board import whole_number
from cp_knight.values.errors import GaveUpError, InputError, LimitError
from cp_knight.values.tuning import Statistics, Tuning
from cp_knight.values.words import quoted

DEFAULT_TIME_LIMIT = 60.0
MAX_WORKERS = 256
log = logging.getLogger(__name__)


class Progress(str):
    """A few words on the work so far, which also know its `share`."""

    share: float

    def __new__(cls, state: str, share: float) -> Self:
        words = super().__new__(cls, state)
        words.share = share
        return words


class Budget:
    """One deadline, one source of chance, and a tally of the effort."""

    def __init__(
        self,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        seed: int = 0,
        workers: int | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        if time_limit is None:
            time_limit = math.inf
        if not _is_number(time_limit) or not time_limit >= 0:
            raise InputError(f"the time limit must be 0 seconds or more, not {quoted(time_limit)}")
        if workers is not None and whole_number(workers, 1, "workers") > MAX_WORKERS:
            raise LimitError(f"{workers} workers are past the limit of {MAX_WORKERS}")
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {quoted(progress)}")
        self.time_limit = float(time_limit)
        self.random = random.Random(whole_number(seed, 0, "the seed"))
        self.workers = workers and int(workers)
        self.tuning, self.statistics = Tuning(), Statistics()
        self.state = "solving"
        """What a progress line says now."""
        self.step_readers: list[object] = []
        """The rules that a model has seen to ask for step numbers, which are slow."""
        self.share: float | None = None
        """How much of the work is done, from 0 to 1, where that is known."""
        self._progress, self._told = progress, set[str]()
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        """The time spent so far."""
        return time.monotonic() - self._began

    @property
    def remaining(self) -> float:
        """The time left, never below 0."""
        return max(self.time_limit - self.seconds, 0.0)

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Bring the deadline forward for a part of the work."""
        whole = self.time_limit
        self.time_limit = min(whole, self.seconds + seconds)
        try:
            yield
        finally:
            self.time_limit = whole

    @contextmanager
    def without_parameters(self) -> Iterator[None]:
        """Leave out the user's parameters for a part of the work."""
        given = self.tuning
        self.tuning = replace(given, parameters={})
        try:
            yield
        finally:
            self.tuning = given

    def threads(self, most_by_default: int) -> int:
        """The workers that were asked for, or else the cores that this process may use."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.workers or min(cores or 1, most_by_default)

    def check(self) -> None:
        """Report progress, and give up if the time is over. Every long loop calls this."""
        if self._progress:
            self._progress(self.state if self.share is None else Progress(self.state, self.share))
        self.check_deadline()

    def check_deadline(self) -> None:
        """The same without progress, for use inside a rule: it would get the blame for a fault."""
        if not self.remaining:
            raise self.out_of_time()

    def tell(self, message: str, level: int = logging.INFO) -> None:
        """Log something once, however many of the call's searches it is true of."""
        if message not in self._told:
            self._told.add(message)
            log.log(level, "%s", message)

    def out_of_time(self) -> GaveUpError:
        """The error to raise at the time limit."""
        return GaveUpError(f"the time limit of {self.time_limit:g} s ran out")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
