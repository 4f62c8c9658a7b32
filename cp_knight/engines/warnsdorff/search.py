"""One depth-first search from one start, on a stack of its own: tours outgrow Python's."""

import math
from collections.abc import Iterator

import numpy as np

from cp_knight.checker import broken_rule
from cp_knight.engines.warnsdorff.search_space import Ends, SearchSpace
from cp_knight.values.tour import Tour

MOVES_BETWEEN_CHECKS = 1024


class Search:
    """The paths between `ends`. If the end is free, they end near `focus` by preference.

    `hint` has, for some squares, the successor to try first. The head of a path is the square that
    it has reached.
    """

    def __init__(
        self,
        space: SearchSpace,
        ends: Ends,
        focus: int | None = None,
        hint: dict[int, int] | None = None,
    ) -> None:
        self.exhausted = False
        """Whether every path has been tried."""
        self._space = space
        self._neighbours = space.neighbours
        self._ends = ends
        self._hint = hint
        self._path: list[int] = []
        self._visited = bytearray(space.board.area)
        self._ways: list[int] = space.compiled.degrees.tolist()
        """For each square, how many of its neighbours are unvisited or the head."""
        self._last = ends.end
        """The square on which the path has to end, once that is known."""
        self._tie_breaks = _tie_breaks(space, focus if ends.end is None else ends.end)

    def first_tour(self, patience: float) -> Tour | None:
        """A tour, if one turns up within `patience` moves."""
        return next(self.tours(patience), None)

    def tours(self, patience: float = math.inf) -> Iterator[Tour]:
        """Each tour that keeps the rules, until all are seen or `patience` moves are tried."""
        space = self._space
        context = space.context
        # For each step: the squares still to try, best last, and what `_last` was before it.
        stack = [([self._ends.start], self._last)]
        tried = 0
        while stack:
            candidates, self._last = stack[-1]
            if not candidates:
                stack.pop()
                if self._path:
                    self._retreat()
                continue
            if tried % MOVES_BETWEEN_CHECKS == 0:
                context.check()
            if tried >= patience:
                return
            tried += 1
            context.statistics.branches += 1

            can_finish = self._advance(candidates.pop())
            if len(self._path) == space.length:
                tour = self._as_tour()
                if not broken_rule(tour, space.compiled.problem):
                    yield tour
            if can_finish:
                stack.append((self._candidates(), self._last))
            else:
                self._retreat()
        self.exhausted = True

    def _advance(self, square: int) -> bool:
        """Move on, and say whether the path can still be finished."""
        ways = self._ways
        visited = self._visited
        visited[square] = True
        can_finish = True
        if self._path:
            for passed in self._neighbours[self._path[-1]]:
                ways[passed] -= 1
                if visited[passed] or ways[passed] >= 2:
                    continue
                # With one way left a square can only be the last, and only one can be that.
                if self._last is None and self._space.may_end(self._ends.start, passed):
                    self._last = passed
                if passed != self._last or ways[passed] == 0:
                    can_finish = False
        self._path.append(square)
        return can_finish

    def _retreat(self) -> None:
        """Take back the last move."""
        self._visited[self._path.pop()] = False
        if self._path:
            for passed in self._neighbours[self._path[-1]]:
                self._ways[passed] += 1

    def _candidates(self) -> list[int]:
        """The squares that can come next, best last."""
        space = self._space
        visited = self._visited
        head = self._path[-1]
        step = len(self._path) + 1
        reserved = self._last if step < space.length else None
        found = [near for near in self._neighbours[head] if not visited[near] and near != reserved]
        if space.pins:
            found = [near for near in found if space.suits_pins(near, step)]
        if space.earlier_than:
            found = [near for near in found if self._is_in_order(near)]
        if head in space.partners:
            owed = space.partners[head] - {self._before_head()}
            found = [near for near in found if owed <= {near}]
        # Warnsdorff's rule.
        found.sort(key=lambda near: self._ways[near] + self._tie_breaks[near], reverse=True)
        if self._hint:
            hinted = self._hint.get(head)
            found.sort(key=lambda near: near == hinted)
        return found

    def _is_in_order(self, square: int) -> bool:
        """Whether all that has to come before the square has been visited."""
        return all(self._visited[earlier] for earlier in self._space.earlier_than.get(square, ()))

    def _before_head(self) -> int | None:
        """The square from which the tour comes to the head. A loop comes to its start too."""
        if len(self._path) > 1:
            return self._path[-2]
        if self._space.compiled.closed:
            return self._ends.end
        return None

    def _as_tour(self) -> Tour:
        """The finished path. A loop is listed from its least square, unless its start matters."""
        compiled = self._space.compiled
        listing = np.array(self._path)
        if compiled.closed and not compiled.rotates and not self._hint:
            listing = np.roll(listing, -listing.argmin())
        return Tour(compiled.board, listing, compiled.closed)


def _tie_breaks(space: SearchSpace, focus: int | None) -> list[float]:
    """For each square a number below 1, to add to its ways.

    It is least far from the focus, or else the centre, so that what is left stays compact.
    """
    board = space.board
    if focus is None:
        x = (board.width - 1) / 2
        y = (board.height - 1) / 2
    else:
        x, y = divmod(focus, board.height)
    files, ranks = np.divmod(np.arange(board.area), board.height)
    distances = np.hypot(files - x, ranks - y)
    # Up to two squares' worth, so that each search takes its own way.
    noise = np.frombuffer(space.context.chance.randbytes(board.area), dtype=np.uint8) / 128
    values: list[float] = (1 / (2 + distances + noise)).tolist()
    return values
