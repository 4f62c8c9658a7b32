"""What an engine hands to the layer above, before any check."""

from collections.abc import Iterator
from dataclasses import dataclass

from cp_knight.values.tour import Tour


@dataclass(frozen=True)
class Answer:
    """A tour; or, with none, a proof that there is none. An undecided engine raises instead."""

    route: str
    tour: Tour | None = None
    reason: str | None = None
    """For a proof that can be put in words."""
    objective: int | None = None
    bound: int | None = None


Tries = Iterator[Answer | None]
"""A series of tries at one problem. None is a try that has settled nothing."""
