"""Paths whose drawn line never crosses itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from cp_knight.measures.crossings import crossing_edges, crossing_moves, refuse_if_wrapped
from cp_knight.values.board import Board
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Model, trusted
from cp_knight.values.tour import Tour

Move = tuple[int, int]
MOST_PAIRS_REMEMBERED = 50_000


@trusted
@dataclass(frozen=True)
class Uncrossed:
    """No move crosses another."""

    def constrain(self, model: Model) -> None:
        for one, other in crossing_edges(model.board):
            model.cp.add_at_most_one(model.edge(*one), model.edge(*other))

    def violations(self, tour: Tour) -> Iterator[str]:
        """Only one crossing, since a tour of a large board has millions."""
        firsts = []
        for steps, other_steps in crossing_moves(tour):
            first = min(zip(steps.tolist(), other_steps.tolist(), strict=True))
            firsts.append(sorted(first))
        if firsts:
            one, other = min(firsts)
            yield f"{_move_from(one, tour)} crosses {_move_from(other, tour)}"

    def allows(self, beginning: Tour) -> bool:
        """Whether the last move crosses none before it."""
        if len(beginning) < 3:
            return True
        *earlier, last = pairwise(beginning.indices.tolist())
        cross = _crossing_test(beginning.board)
        return not any(cross(move, last) for move in reversed(earlier))

    def facts(self, board: Board) -> Facts:
        refuse_if_wrapped(board)
        return Facts(symmetric=True)

    def __str__(self) -> str:
        return "--uncrossed"


def _move_from(step: int, tour: Tour) -> str:
    return f"{tour[step - 1]}-{tour[step % len(tour)]} from step {step}"


@lru_cache(maxsize=1)
def _crossing_test(board: Board) -> Callable[[Move, Move], bool]:
    """Whether two moves cross. A search asks about the same pairs again and again."""

    @lru_cache(maxsize=MOST_PAIRS_REMEMBERED)
    def cross(one: Move, other: Move) -> bool:
        files = [square // board.height for square in (*one, *other)]
        ranks = [square % board.height for square in (*one, *other)]
        if _lie_apart(*files) or _lie_apart(*ranks):
            return False
        # Neither place nor direction matters, so the slow test sees each figure once, in a corner.
        corner = min(files) * board.height + min(ranks)
        moves = sorted((min(move) - corner, max(move) - corner) for move in (one, other))
        return _cross_in_a_listing(board, *moves)

    return cross


def _lie_apart(a: int, b: int, c: int, d: int) -> bool:
    """Whether the stretch from a to b has no point in common with that from c to d."""
    return max(a, b) < min(c, d) or max(c, d) < min(a, b)


@lru_cache(maxsize=MOST_PAIRS_REMEMBERED)
def _cross_in_a_listing(board: Board, one: Move, other: Move) -> bool:
    """By the test for finished tours, on four squares: the moves are those from steps 1 and 3."""
    listing = Tour(board, np.array([*one, *other]))
    return any(np.any(abs(steps - others) == 2) for steps, others in crossing_moves(listing))
