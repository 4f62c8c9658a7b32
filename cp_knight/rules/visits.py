"""Rules about when squares are visited."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, whole_number
from cp_knight.values.facts import LAST_STEP, Facts
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.tour import Tour


@built_in
@dataclass(frozen=True)
class Start:
    """The tour begins on this square."""

    square: str

    def constrain(self, model: Model) -> None:
        model.cp.add(model.starts_at(self.square) == 1)

    def violations(self, tour: Tour) -> Iterator[str]:
        if tour.step(self.square) != 1:
            yield f"the tour starts on {tour[0]}"

    def facts(self, board: Board) -> Facts:
        return Facts(pins=[(1, self.square)], complete=True)

    def __str__(self) -> str:
        return f"--start {self.square}"


@built_in
@dataclass(frozen=True)
class End:
    """The tour's last square is this one."""

    square: str

    def constrain(self, model: Model) -> None:
        model.cp.add(model.ends_at(self.square) == 1)

    def violations(self, tour: Tour) -> Iterator[str]:
        if tour.step(self.square) != len(tour):
            yield f"the tour ends on {tour[-1]}"

    def facts(self, board: Board) -> Facts:
        return Facts(pins=[(LAST_STEP, self.square)], complete=True)

    def __str__(self) -> str:
        return f"--end {self.square}"


@built_in
@dataclass(frozen=True)
class At:
    """This step, counted from 1, is on this square."""

    step: int
    square: str

    def constrain(self, model: Model) -> None:
        model.cp.add(model.at(self.step, self.square) == 1)

    def violations(self, tour: Tour) -> Iterator[str]:
        if len(tour) < self.step:
            yield f"the tour ends at step {len(tour)}"
        elif tour.step(self.square) != self.step:
            yield f"step {self.step} is on {tour[self.step - 1]}"

    def facts(self, board: Board) -> Facts:
        return Facts(pins=[(whole_number(self.step, 1, "a step"), self.square)], complete=True)

    def __str__(self) -> str:
        return f"--at {self.step}={self.square}"


@built_in
@dataclass(frozen=True, init=False)
class Begin:
    """The tour's first squares are these. Unlike `At`, it needs no step variables."""

    squares: tuple[str, ...]

    def __init__(self, *squares: str) -> None:
        vars(self).update(squares=squares)

    def constrain(self, model: Model) -> None:
        moves = [model.move(a, b) for a, b in pairwise(self.squares)]
        model.cp.add_bool_and(model.starts_at(self.squares[0]), *moves)
        # The move that closes a tour is none of its steps.
        model.cp.add_bool_and([~model.starts_at(square) for square in self.squares[1:]])

    def violations(self, tour: Tour) -> Iterator[str]:
        for step, square in enumerate(self.squares, start=1):
            yield from At(step, square).violations(tour)

    def facts(self, board: Board) -> Facts:
        if not self.squares:
            raise InputError("name at least one square")
        return Facts(pins=list(enumerate(self.squares, start=1)), complete=True)

    def __str__(self) -> str:
        names = [*map(str, self.squares)]
        if len(names) > 8:
            names = [*names[:3], "...", *names[-3:]]
        return "--begin " + ",".join(names)


@built_in
@dataclass(frozen=True)
class Before:
    """The tour visits one square earlier than another."""

    earlier: str
    later: str

    def constrain(self, model: Model) -> None:
        model.cp.add(model.visits(self.earlier) == 1)
        model.cp.add(model.step(self.earlier) < model.step(self.later))

    def violations(self, tour: Tour) -> Iterator[str]:
        first = tour.step(self.earlier)
        second = tour.step(self.later)
        if not first:
            yield f"{self.earlier} is never visited"
        elif not second:
            yield f"{self.later} is never visited"
        elif first > second:
            yield f"{self.earlier} is step {first}, after {self.later} at step {second}"

    def facts(self, board: Board) -> Facts:
        return Facts(order=[(self.earlier, self.later)], complete=True)

    def __str__(self) -> str:
        return f"--before {self.earlier},{self.later}"
