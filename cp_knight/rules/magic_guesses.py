"""Structure that some magic tours have, and that makes them far easier to find."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from cp_knight.rules.symmetry import Symmetry
from cp_knight.values.board import Board
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.tour import Tour

# Which of a 4x4 block's four loops of knight's moves each square is on, by rank and file.
LOOP_IN_BLOCK = (
    (0, 2, 1, 3),
    (1, 3, 0, 2),
    (2, 0, 3, 1),
    (3, 1, 2, 0),
)


@built_in
@dataclass(frozen=True)
class Quartes:
    """Steps 4k+1 to 4k+4, a "quarte", go round one of the four loops of a 4x4 block.

    Each loop has one square in every rank and file of its block, so the sums nearly even out.
    """

    def constrain(self, model: Model) -> None:
        cp = model.cp
        board = model.board
        for loop in _loops(board):
            quarte = cp.new_int_var(0, len(board) // 4 - 1, f"quarte of {loop[0]}")
            moves = [(a, b) for a in loop for b in board.neighbours(a)]
            cp.add(sum(model.move(a, b) for a, b in moves if b in loop) == 3)
            for square in loop:
                place = cp.new_int_var(1, 4, f"place of {square}")
                cp.add(model.step(square) == 4 * quarte + place)
                for other in sorted(set(board.neighbours(square)) - set(loop)):
                    cp.add(place == 4).only_enforce_if(model.move(square, other))
                    cp.add(place == 1).only_enforce_if(model.move(other, square))

    def violations(self, tour: Tour) -> Iterator[str]:
        for loop in _loops(tour.board):
            if len({(tour.step(square) - 1) // 4 for square in loop}) > 1:
                yield f"the loop of {loop[0]} is not one quarte"


def _loops(board: Board) -> list[list[str]]:
    """The squares of each loop of each block."""
    loops = defaultdict(list)
    for square in board.squares:
        file, rank = board.coordinates(square)
        loops[file // 4, rank // 4, LOOP_IN_BLOCK[rank % 4][file % 4]].append(square)
    return list(loops.values())


@built_in
@dataclass(frozen=True)
class HalfATourApart:
    """Opposite squares are half a closed tour apart."""

    def constrain(self, model: Model) -> None:
        cp = model.cp
        squares = model.board.squares
        Symmetry("half-turn").constrain(model)
        half = len(squares) // 2
        for a, b in zip(squares[:half], reversed(squares), strict=False):
            later = cp.new_bool_var(f"{a} after {b}")
            cp.add(model.step(a) - model.step(b) == half).only_enforce_if(later)
            cp.add(model.step(b) - model.step(a) == half).only_enforce_if(~later)

    def violations(self, tour: Tour) -> Iterator[str]:
        opposite_steps = tour.steps[tour.board.turned(2)]
        if (abs(tour.steps - opposite_steps) != len(tour) // 2).any():
            yield "some opposite squares are not half a tour apart"
