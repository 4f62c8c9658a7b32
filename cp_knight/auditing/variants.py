"""Tours that are one easy change away from a tour, found without a solver."""

from functools import lru_cache
from itertools import pairwise, product
from random import Random

import numpy as np

from cp_knight.values.board import Board
from cp_knight.values.move_table import move_table, neighbours_in
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour


def rotated(tour: Tour, places: int) -> Tour:
    """A closed tour, listed from a later square."""
    return Tour(tour.board, np.roll(tour.indices, -places), tour.closed)


def reverse(tour: Tour) -> Tour:
    """The same line, drawn from its other end."""
    return Tour(tour.board, tour.indices[::-1], tour.closed)


def images(tour: Tour) -> list[Tour]:
    """The tour under each flip or turn that takes the board onto itself."""
    return [Tour(tour.board, image[tour.indices], tour.closed) for image in _images(tour.board)]


@lru_cache(maxsize=1)
def _images(board: Board) -> list[Indices]:
    """Worked out here and not taken from the solver, whose use of them is what is on trial."""
    files, ranks = np.divmod(np.arange(board.area), board.height)
    flips = list(product([files, board.width - 1 - files], [ranks, board.height - 1 - ranks]))
    if board.width == board.height and board.wrap != "cylinder":
        flips += [(y, x) for x, y in flips]
    places = [x * board.height + y for x, y in flips[1:]]
    return [place for place in places if board.present[place[board.present]].all()]


class Variants:
    """Random small changes to the tours of a board."""

    def __init__(self, board: Board, may_skip: bool, chance: Random) -> None:
        table = move_table(board)
        self._next_to = [neighbours_in(table, square) for square in range(board.area)]
        self._may_skip, self._chance = may_skip, chance

    def of(self, tour: Tour) -> Tour:
        """Mostly the tour with a stretch reversed; now and then moved as a whole."""
        luck, squares = self._chance.random(), tour.indices.tolist()
        if luck < 0.05:
            return self._chance.choice([reverse(tour), *images(tour)])
        if luck < 0.2 and squares[0] in self._next_to[squares[-1]]:
            return rotated(tour, self._chance.choice([1, -1, self._chance.randrange(len(tour))]))
        # Either end of an open tour can move, and the same code serves for both.
        way = self._chance.choice([1, -1])
        for _ in range(20):
            if changed := self._changed(squares[::way], tour.closed):
                return Tour(tour.board, np.array(changed[::way]), tour.closed)
        return tour

    def _changed(self, squares: list[int], closed: bool) -> list[int] | None:
        """Cut the tour after one square, and go on from there to another neighbour."""
        last = len(squares) - 1
        if closed or self._chance.random() < 0.7:
            cut = self._chance.randint(0, last)
            target = self._chance.choice(self._next_to[squares[cut]] or [squares[cut]])
        else:
            target = squares[last]
            beside = self._chance.choice(self._next_to[target] or [target])
            cut = squares.index(beside) if beside in squares else last
        head, tail = squares[: cut + 1], squares[cut + 1 :]
        if target in tail[1:]:
            length = tail.index(target) + 1
            stretch, rest = tail[:length], tail[length:]
            options = [head + stretch[::-1] + rest]
            options += [head + tail[length - 1 :]] if self._may_skip else []
        elif self._may_skip:
            options = [head, *([[*head, target, *tail[1:]]] if target not in squares else [])]
        else:
            return None
        changed = self._chance.choice(options)
        return changed if changed != squares and self._is_path(changed, closed) else None

    def _is_path(self, squares: list[int], closed: bool) -> bool:
        walk = [*squares, squares[0]] if closed else squares
        enough = len(squares) >= 3 or not closed
        return enough and all(b in self._next_to[a] for a, b in pairwise(walk))
