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
        """Tie each end that is still free to the dummy, and mend what that breaks."""
        self._chosen = [end for end in cover.ends if end not in cover.compiled.ends]
        for _ in range(cover.compiled.free_ends - len(self._chosen)):
            end = self._next_end(cover)
            if end is not None:
                self._chosen.append(end)
                cover.lock(cover.dummy, end)
        cover.fill()

    def learn(self, trouble: Indices) -> None:
        """Note the squares that could not be covered or joined. The latest come first."""
        self._useless += [end for end in self._chosen if end in trouble]
        self._troubles.insert(0, trouble)

    def _next_end(self, cover: Cover) -> int | None:
        """A random square from the best kind of place that has a possible one."""
        possible = possible_ends(cover.board) & cover.may_end()
        possible[self._useless] = False

        wanting = cover.wanting()
        dead_ends = wanting[cover.compiled.degrees[wanting] == 1]
        troubles_without_an_end = [
            trouble for trouble in self._troubles if not np.isin(cover.ends, trouble).any()
        ]
        # Near the other end or a square that lacks a link, the flow has least to mend.
        landings = cover.table[:, [*cover.ends, *wanting[:1]]].ravel()
        nearby = landings[landings != NOWHERE]
        anywhere = np.flatnonzero(possible)

        for squares in (dead_ends, *troubles_without_an_end, wanting, nearby, anywhere):
            choices = squares[possible[squares]]
            if choices.size:
                return int(choices[cover.context.chance.randrange(choices.size)])
        return None
