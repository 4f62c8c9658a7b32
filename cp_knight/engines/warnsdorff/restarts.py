"""Short searches in many styles, for rules that Warnsdorff's count of moves knows nothing of.

Under such a rule the fatal turn comes long before the dead end, out of backtracking's reach. So
each search here is given up soon. Half of them begin along a part of the longest path so far, so
that a hard stretch need be got through only once. None of them proves anything.
"""

from itertools import cycle, pairwise

from cp_knight.engines.warnsdorff.search import Search, Style, TieBreak
from cp_knight.engines.warnsdorff.search_space import SearchSpace
from cp_knight.engines.warnsdorff.skipping import new_search
from cp_knight.values.tour import Tour

STYLES = [
    Style(ties=TieBreak.OUTSIDE_FIRST),
    Style(ties=TieBreak.OUTSIDE_FIRST, looks_ahead=True, wanders=True),
    Style(ties=TieBreak.BY_CHANCE, looks_ahead=True),
    Style(ties=TieBreak.TOWARDS_ANY_SQUARE, wanders=True),
    Style(ties=TieBreak.TOWARDS_ANY_SQUARE, looks_ahead=True),
]
MOVES_FOR_EACH_SQUARE = 1.25
SHARE_ALONG_THE_LONGEST = 0.5
# The longest path may be doomed from its first step.
TRIES_BEFORE_FORGETTING = 40


class Restarts:
    """An endless series of tries."""

    def __init__(self, space: SearchSpace) -> None:
        self._space = space
        self._styles = cycle(STYLES)
        self._best: Search | None = None
        self._tries_since_best = 0

    def first_tour(self, patience: float) -> Tour | None:
        """A tour, if one turns up within about `patience` moves."""
        while patience > 0:
            search = self._next_search()
            if search is None:
                return None
            moves = MOVES_FOR_EACH_SQUARE * self._space.length
            tour = search.first_tour(moves)
            if tour is not None:
                return tour
            self._remember(search)
            patience -= moves
        return None

    def _next_search(self) -> Search | None:
        chance = self._space.context.chance
        style = next(self._styles)
        if self._best and chance.random() < SHARE_ALONG_THE_LONGEST:
            # Going back 1 to 10 steps is as likely as 10 to 100.
            steps_back = round(len(self._best.path) ** chance.random())
            kept = self._best.path[:-steps_back]
            return new_search(self._space, self._best.ends, style, dict(pairwise(kept)))
        # So that a loop may come home by any leap.
        ends = self._space.random_ends(among=len(self._space.board.leaps))
        return new_search(self._space, ends, style) if ends else None

    def _remember(self, search: Search) -> None:
        self._tries_since_best += 1
        is_stale = self._tries_since_best > TRIES_BEFORE_FORGETTING
        if self._best is None or is_stale or len(search.path) > len(self._best.path):
            self._best = search
            self._tries_since_best = 0
