"""What a rule can tell those who never see the model: proofs, the search, large boards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from cp_knight.values.errors import true_or_false

LAST_STEP = -1


@dataclass(frozen=True, kw_only=True)
class Facts:
    """Things that hold on every tour that keeps a rule."""

    pins: Sequence[tuple[int, str]] = ()
    """(step, square) pairs. Step -1 is the last."""
    used: Sequence[tuple[str, str]] = ()
    avoided: Sequence[tuple[str, str]] = ()
    order: Sequence[tuple[str, str]] = ()
    """(earlier, later) pairs of squares."""
    no_open_tour: str | None = None
    no_closed_tour: str | None = None
    """A proof in words, if the rule alone leaves no such tour of the whole board."""
    reads_steps: bool = False
    """Whether it matters where a closed tour's listing begins. Pins and order imply it."""
    symmetric: bool = False
    """Whether the rule treats a tour and its mirror images alike. That shortens proofs."""
    complete: bool = False
    """Whether these facts are the whole rule."""
    least: int | None = None
    most: int | None = None
    """For a measure: values that no tour goes below, or above."""

    def __post_init__(self) -> None:
        for name in ("reads_steps", "symmetric", "complete"):
            if isinstance(getattr(self, name), str):
                true_or_false(getattr(self, name), name)


@dataclass(frozen=True, kw_only=True)
class AllFacts(Facts):
    """Those, and the ones that only built-in rules state, or that are read from what is posted."""

    visited: Sequence[str] = ()
    """Squares that even a path which may leave some out has to visit."""
    one_way: Sequence[tuple[str, str]] = ()
    """Moves that are banned from the first square to the second. They never make `complete`."""
    counts_moves: bool = False
    """For a measure: that it is the number of moves, which paths and covers can bound."""

    @classmethod
    def together(cls, parts: Sequence[Self]) -> Self:
        """The facts of several rules as one. A bound is its own measure's, so it is left out."""
        return cls(
            pins=[pin for part in parts for pin in part.pins],
            used=[move for part in parts for move in part.used],
            avoided=[move for part in parts for move in part.avoided],
            order=[pair for part in parts for pair in part.order],
            visited=[square for part in parts for square in part.visited],
            one_way=[move for part in parts for move in part.one_way],
            no_open_tour=next(filter(None, (part.no_open_tour for part in parts)), None),
            no_closed_tour=next(filter(None, (part.no_closed_tour for part in parts)), None),
            reads_steps=any(part.reads_steps for part in parts),
            symmetric=all(part.symmetric for part in parts),
            complete=all(part.complete for part in parts),
        )

    @property
    def named(self) -> set[str]:
        """The squares that no tour can leave out."""
        squares = {*self.visited, *(square for _, square in self.pins)}
        for pair in (*self.used, *self.order):
            squares.update(pair)
        return squares
