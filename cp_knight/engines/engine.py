"""What an engine is: the tasks that it may take on, and what it hands back."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, Literal

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.result import Estimate
from cp_knight.values.squares import Indices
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


class Prospect(Enum):
    """What a first look at a count has shown."""

    QUICK = auto()
    """The count itself should take only a moment."""
    SAMPLED = auto()
    """A small sample gave a rough number."""
    NEAR_AN_EXTREME = auto()
    """The same, but a rule allows only extreme tours, which are hard to list however few."""
    NONE_OR_VAST = auto()
    """It saw no tour, but so many moves are free that one would mean a vast number."""


@dataclass(frozen=True)
class Survey:
    """A first look at a count that may be out of reach."""

    prospect: Prospect
    roughly: int = 0
    at_least: int = 0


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

    def count(self, compiled: CompiledProblem, context: Context, undirected: bool) -> Counter[int]:
        """The number of listings with each value of the census; without one, under 0."""
        raise NotImplementedError

    def count_distinct(
        self, compiled: CompiledProblem, context: Context, symmetries: Sequence[Indices]
    ) -> Counter[int]:
        """The same for tours that neither a reversal nor a symmetry takes to one another."""
        raise NotImplementedError

    def estimate(self, compiled: CompiledProblem, context: Context, undirected: bool) -> Estimate:
        """About the number of listings."""
        raise NotImplementedError

    def survey(self, compiled: CompiledProblem, context: Context, undirected: bool) -> Survey:
        """Optional, before a count: it lets a limit stop early, and listing take over."""
        return Survey(Prospect.QUICK)
