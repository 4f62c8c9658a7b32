"""Rules about single moves, in either direction."""

from collections.abc import Iterator
from dataclasses import dataclass

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import AllFacts, Facts
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.squares import tidy_name
from cp_knight.values.tour import Tour


@built_in
@dataclass(frozen=True)
class Use:
    """The tour moves between these two squares."""

    a: str
    b: str

    def constrain(self, model: Model) -> None:
        model.cp.add(model.edge(self.a, self.b) == 1)

    def violations(self, tour: Tour) -> Iterator[str]:
        if not tour.uses(self.a, self.b):
            yield f"the tour never moves between {self.a} and {self.b}"

    def facts(self, board: Board) -> Facts:
        return Facts(used=[_legal_move(board, self.a, self.b)], complete=True)

    def __str__(self) -> str:
        return f"--use {self.a}-{self.b}"


@built_in
@dataclass(frozen=True)
class Avoid:
    """The tour visits these two squares, but never moves between them."""

    a: str
    b: str

    def constrain(self, model: Model) -> None:
        model.cp.add_bool_and(
            model.visits(self.a), model.visits(self.b), ~model.edge(self.a, self.b)
        )

    def violations(self, tour: Tour) -> Iterator[str]:
        for square in (self.a, self.b):
            if not tour.step(square):
                yield f"{square} is never visited"
        if tour.uses(self.a, self.b):
            yield f"{self.a} is step {tour.step(self.a)} and {self.b} is step {tour.step(self.b)}"

    def facts(self, board: Board) -> Facts:
        move = _legal_move(board, self.a, self.b)
        return AllFacts(avoided=[move], visited=move, complete=True)

    def __str__(self) -> str:
        return f"--avoid {self.a}-{self.b}"


def _legal_move(board: Board, a: str, b: str) -> tuple[str, str]:
    board.index(b)  # Refuses a square that is not on the board, as `neighbours` does.
    if tidy_name(b) not in board.neighbours(a):
        raise InputError(f"{a} and {b} are not a {board.piece}'s move apart")
    return a, b
