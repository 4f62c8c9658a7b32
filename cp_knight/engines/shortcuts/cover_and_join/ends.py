"""Where an open tour of a large board ends, if the problem leaves that free."""

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.proofs.colours import possible_ends
from cp_knight.values.board import NOWHERE
from cp_knight.values.squares import Indices


class FreeEnds:
    """Chooses ends, and learns from each failure: an end in a trapped loop sets it free."""

    def __init__(self) -> None:
        self._chosen: list[int] = []
        self._useless: list[int] = []
        self._troubles: list[Indices] = []

    def choose(self, cover: Cover) -> None:
        """Tie each free end to the dummy."""
        self._chosen = []
        for _ in range(cover.compiled.free_ends):
            wanting = cover.wanting()
            possible = possible_ends(cover.board) & cover.may_end()
            possible[self._useless] = False
            near = cover.table[:, [*cover.ends, *wanting[:1]]].ravel()
            preferences = [
                wanting[cover.compiled.degrees[wanting] == 1],
                *(trouble for trouble in self._troubles if not np.isin(cover.ends, trouble).any()),
                wanting,
                near[near != NOWHERE],
                np.flatnonzero(possible),
            ]
            for squares in preferences:
                if (choices := squares[possible[squares]]).size:
                    self._chosen.append(int(choices[cover.context.chance.randrange(choices.size)]))
                    cover.lock(cover.dummy, self._chosen[-1])
                    break

    def learn(self, trouble: Indices) -> None:
        """Note the squares that could not be covered or joined. The latest come first."""
        self._useless += [end for end in self._chosen if end in trouble]
        self._troubles.insert(0, trouble)
