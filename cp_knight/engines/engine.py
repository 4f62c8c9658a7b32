"""What an engine is: the tasks that it may take on, and what it hands back."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.result import Estimate
from cp_knight.values.tour import Tour, Tours

Task = Literal["find", "list", "optimize", "count", "count distinct", "estimate"]


@dataclass(frozen=True)
class Answer:
    """A tour, not yet checked; or, with none, a proof that there is none."""

    route: str
    tour: Tour | None = None
    reason: str | None = None
    """For a proof that can be put in words."""
    objective: int | None = None
    bound: int | None = None


Tries = Iterator[Answer | None]
"""A series of tries at one problem. None is a try that has settled nothing."""


@dataclass(frozen=True)
class CountQuery:
    """What is asked of an engine that counts without listing."""

    undirected: bool = False
    distinct: bool = False
    limit: int | None = None
    """Once it is sure of so many tours, it may give that number."""
    may_list: bool = False
    """Whether listing stands by. If so, the engine may raise HandOverError."""
    is_thrifty: bool = False
    """Whether it should raise TooCostlyError, and not spend more than listing seems to cost."""


class HandOverError(Exception):
    """An engine has given up a count, but the tours seem few enough to list."""


class TooCostlyError(Exception):
    """An engine could go on with a count, but to list so many `tours` should be cheaper."""

    def __init__(self, tours: int) -> None:
        super().__init__()
        self.tours = tours


class Engine:
    """A subclass names its tasks in `most_squares`, and has the method for each of them.

    An engine that can list needs no method to count, as its tours can be counted one by one. A
    method that cannot decide raises GaveUpError.
    """

    name: ClassVar[str]
    most_squares: ClassVar[Mapping[Task, int]]
    """The largest board for each task."""

    @property
    def lists(self) -> bool:
        """Whether it makes the tours themselves."""
        return "list" in self.most_squares

    def load(self) -> Exception | None:
        """Import what the engine needs. Returns what went wrong, if anything."""
        return None

    def cannot_keep(self, task: Task, compiled: CompiledProblem, context: Context) -> str | None:
        """What the problem asks that is beyond the engine, if anything."""
        return None

    def find(self, compiled: CompiledProblem, context: Context) -> Answer:
        """One tour, or a proof that there is none."""
        raise NotImplementedError

    def every(self, compiled: CompiledProblem, context: Context, undirected: bool) -> Tours:
        """Each listing once. If `undirected`, it may leave out the greater of two directions."""
        raise NotImplementedError

    def improve(self, compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
        """Ever better tours and bounds. If they end by themselves, the last tour is the best."""
        raise NotImplementedError

    def count(self, compiled: CompiledProblem, context: Context, query: CountQuery) -> Counter[int]:
        """The number of tours with each value of the census; without one, under 0."""
        raise NotImplementedError

    def estimate(self, compiled: CompiledProblem, context: Context, undirected: bool) -> Estimate:
        """About the number of listings."""
        raise NotImplementedError
