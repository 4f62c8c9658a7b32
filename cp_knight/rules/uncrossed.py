"""Paths whose drawn line never crosses itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from cp_knight.measures.crossings import Point, crossing_edges, crossing_moves, refuse_if_wrapped
from cp_knight.values.board import Board
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.tour import Tour


@built_in
@dataclass(frozen=True)
class Uncrossed:
    """No move crosses another."""

    def constrain(self, model: Model) -> None:
        for one, other in crossing_edges(model.board, model.edge):
            model.cp.add_at_most_one(model.edge(*one), model.edge(*other))

    def violations(self, tour: Tour) -> Iterator[str]:
        """Only one crossing, since a tour of a large board has millions."""
        pairs = [batch.an_early_pair() for batch in crossing_moves(tour) if batch.count()]
        if pairs:
            one, other = min(pairs)
            yield f"{_move_from(one, tour)} crosses {_move_from(other, tour)}"

    def allows(self, beginning: Tour) -> bool:
        """Whether the last move crosses none before it."""
        if len(beginning) < 3:
            return True
        height = beginning.board.height
        points = [divmod(square, height) for square in beginning.indices.tolist()]
        # The latest moves are the nearest, and so the likeliest to be crossed.
        (c, d), *earlier = pairwise(reversed(points))
        return not any(_cross(a, b, c, d) for a, b in earlier)

    def facts(self, board: Board) -> Facts:
        refuse_if_wrapped(board)
        return Facts(symmetric=True)

    def __str__(self) -> str:
        return "--uncrossed"


def _move_from(step: int, tour: Tour) -> str:
    return f"{tour[step - 1]}-{tour[step % len(tour)]} from step {step}"


def _cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether the segments a-b and c-d meet, other than at an end of both."""
    side_of_a = _side(a, c, d)
    side_of_b = _side(b, c, d)
    if side_of_a * side_of_b > 0:
        return False
    if side_of_a == side_of_b == 0:
        # On one line, points sort by their place along it. Each must begin before the other ends.
        return min(a, b) < max(c, d) and min(c, d) < max(a, b)
    if a in (c, d) or b in (c, d):
        return False
    return _side(c, a, b) * _side(d, a, b) <= 0


def _side(point: Point, start: Point, end: Point) -> int:
    """Positive for a point left of the line from start to end, negative right of it, 0 on it."""
    x, y = point
    start_x, start_y = start
    end_x, end_y = end
    return (end_x - start_x) * (y - start_y) - (end_y - start_y) * (x - start_x)
