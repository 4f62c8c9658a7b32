"""Tours that are one easy change away from a tour, found without a solver."""

from functools import lru_cache
from itertools import pairwise
from random import Random

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.move_table import move_table, neighbours_in
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

# Of all variants, the share that is a flip or turn; and the share that is that or a rotation.
SHARE_OF_IMAGES = 0.05
SHARE_MOVED_AS_A_WHOLE = 0.2
SHARE_OF_RANDOM_CUTS = 0.7
TRIES_AT_A_CHANGE = 20


def images(tour: Tour) -> list[Tour]:
    """The tour under each flip or turn that takes the board onto itself."""
    board = tour.board
    return [Tour(board, image[tour.indices], tour.closed) for image in _flips_and_turns(board)]


@lru_cache(maxsize=1)
def _flips_and_turns(board: Board) -> list[Indices]:
    """The board's symmetries but for the identity. They are asked for with every tour."""
    return board.symmetries()[1:]


class Variants:
    """Random small changes to the tours of a board."""

    def __init__(self, board: Board, may_skip: bool, chance: Random) -> None:
        table = move_table(board)
        self._next_to = [neighbours_in(table, square) for square in range(board.area)]
        self._may_skip = may_skip
        self._chance = chance

    def of(self, tour: Tour) -> Tour:
        """Mostly the tour with a stretch reversed; now and then moved as a whole."""
        luck = self._chance.random()
        squares = tour.indices.tolist()
        if luck < SHARE_OF_IMAGES:
            return self._chance.choice([tour.backwards(), *images(tour)])
        ends_meet = squares[0] in self._next_to[squares[-1]]
        if luck < SHARE_MOVED_AS_A_WHOLE and ends_meet:
            return tour.rotated(self._chance.choice([1, -1, self._chance.randrange(len(tour))]))
        # Either end of an open tour can move: read backwards, the start is the end.
        way = self._chance.choice([1, -1])
        for _ in range(TRIES_AT_A_CHANGE):
            if changed := self._changed(squares[::way], tour.closed):
                return Tour(tour.board, np.array(changed[::way]), tour.closed)
        return tour

    def _changed(self, squares: list[int], closed: bool) -> list[int] | None:
        """Cut the tour after one square, and go on from there to another neighbour."""
        cut, target = self._cut_and_target(squares, closed)
        options = self._ways_on(squares[: cut + 1], target, squares[cut + 1 :])
        if not options:
            return None
        changed = self._chance.choice(options)
        if changed != squares and self._is_path(changed, closed):
            return changed
        return None

    def _cut_and_target(self, squares: list[int], closed: bool) -> tuple[int, int]:
        """The place after which to cut, and the square to go on to."""
        last = len(squares) - 1
        if closed or self._chance.random() < SHARE_OF_RANDOM_CUTS:
            cut = self._chance.randint(0, last)
            return cut, self._any_neighbour(squares[cut])
        # A cut beside the end of an open tour always leaves a way on: to that end.
        end = squares[last]
        beside = self._any_neighbour(end)
        cut = squares.index(beside) if beside in squares else last
        return cut, end

    def _ways_on(self, head: list[int], target: int, tail: list[int]) -> list[list[int]]:
        """Orders of squares that begin with the head. They need not be paths."""
        ways = []
        if target in tail[1:]:
            place = tail.index(target)
            skipped = tail[:place]
            rest = tail[place + 1 :]
            ways.append([*head, target, *reversed(skipped), *rest])
            if self._may_skip:
                ways.append([*head, target, *rest])
        elif self._may_skip:
            ways.append(head)
            if target not in head and target not in tail:
                ways.append([*head, target, *tail[1:]])
        return ways

    def _any_neighbour(self, square: int) -> int:
        """Or the square itself, if it has none."""
        return self._chance.choice(self._next_to[square] or [square])

    def _is_path(self, squares: list[int], closed: bool) -> bool:
        if closed and len(squares) < 3:
            return False
        walk = [*squares, squares[0]] if closed else squares
        return all(b in self._next_to[a] for a, b in pairwise(walk))
