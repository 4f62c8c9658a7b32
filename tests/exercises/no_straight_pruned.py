"""The tour turns on every square, with an `allows` that takes the search to a large board."""

import bends
from no_straight import NoStraight

from cp_knight import Board, Problem


class NoStraightPruned(NoStraight):
    def allows(self, beginning):
        if len(beginning) < 3:
            return True
        return bends.product(beginning.board, *beginning[-3:]) != bends.STRAIGHT


problem = Problem(Board(20), rules=[NoStraightPruned()])
