"""One depth-first search from one start, on a stack of its own: tours outgrow Python's."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from cp_knight.checker.rules import keeps_rules
from cp_knight.engines.warnsdorff.search_space import Endpoints, SearchSpace
from cp_knight.values.tour import Tour

MOVES_BETWEEN_CHECKS = 1024


class TieBreak(Enum):
    """How to choose among squares with equally many onward moves."""

    OUTSIDE_FIRST = auto()
    """The furthest from the end, or else from the centre, so that what is left stays compact."""
    TOWARDS_ANY_SQUARE = auto()
    """The same, with a random square in place of the centre."""
    BY_CHANCE = auto()


@dataclass(frozen=True)
class Style:
    """The order in which a search tries moves. It never changes which tours there are to find."""

    ties: TieBreak = TieBreak.OUTSIDE_FIRST
    looks_ahead: bool = False
    """Whether to count as onward moves only those that the rules allow."""
    wanders: bool = False
    """Whether a path that may leave squares out takes in all that it can."""
    keeps_start: bool = False
    """Whether a loop is listed as it was found, though no rule depends on where it begins."""


class Search:
    """The tours of all squares between `ends`.

    `hint` has, for some squares, the successor to try first. The head of a path is the square that
    it has reached.
    """

    def __init__(
        self, space: SearchSpace, ends: Endpoints, style: Style, hint: dict[int, int]
    ) -> None:
        self.exhausted = False
        """Whether every path has been tried."""
        self.ends = ends
        self._beginning = space.new_beginning()
        self.path = self._beginning.squares
        self._space = space
        self._neighbours = space.neighbours
        self._style = style
        self._hint = hint
        self._prunes = space.prunes
        self._visited = bytearray(space.board.area)
        self._ways: list[int] = space.compiled.degrees.tolist()
        """For each square, how many of its neighbours are unvisited or the head."""
        self._last = ends.end
        """The square on which the path has to end, once that is known."""
        self._earliest_end = space.length
        """The first step at which it may go there."""
        self._tie_breaks = _tie_breaks(space, style.ties, ends.end)

    def first_tour(self, patience: float) -> Tour | None:
        """A tour, if one turns up within `patience` moves."""
        return next(self.tours(patience), None)

    def tours(self, patience: float = math.inf) -> Iterator[Tour]:
        """Each tour that keeps the rules, until all are seen or `patience` moves are tried."""
        space = self._space
        context = space.context
        # For each step: the squares still to try, best last, and what `_last` was before it.
        stack = [([self.ends.start], self._last)]
        tried = 0
        while stack:
            candidates, self._last = stack[-1]
            if not candidates:
                stack.pop()
                if self.path:
                    self._retreat()
                continue
            if tried % MOVES_BETWEEN_CHECKS == 0:
                context.check()
            if tried >= patience:
                return
            tried += 1
            context.statistics.branches += 1

            can_finish = self._advance(candidates.pop())
            if self._is_finished():
                context.deadline.check()  # A user's code may be slow.
                tour = self._as_tour()
                if keeps_rules(tour, space.compiled.problem, context):
                    yield tour
            if can_finish:
                stack.append((self._candidates(), self._last))
            else:
                self._retreat()
        self.exhausted = True

    def _is_finished(self) -> bool:
        """Whether the path is ready for the rules' verdict."""
        return len(self.path) == self._space.length

    def _advance(self, square: int) -> bool:
        """Move on, and say whether the path can still be finished."""
        ways = self._ways
        visited = self._visited
        visited[square] = True
        can_finish = True
        if self.path:
            for passed in self._neighbours[self.path[-1]]:
                ways[passed] -= 1
                if visited[passed] or ways[passed] >= 2:
                    continue
                # With one way left a square can only be the last, and only one can be that.
                if self._last is None and self._space.may_end(self.ends.start, passed):
                    self._last = passed
                if passed != self._last or ways[passed] == 0:
                    can_finish = False
        self.path.append(square)
        return can_finish

    def _retreat(self) -> None:
        """Take back the last move."""
        self._visited[self.path.pop()] = False
        if self.path:
            for passed in self._neighbours[self.path[-1]]:
                self._ways[passed] += 1

    def _candidates(self) -> list[int]:
        """The squares that can come next, best last."""
        space = self._space
        visited = self._visited
        head = self.path[-1]
        step = len(self.path) + 1
        reserved = self._last if step < self._earliest_end else None
        found = [near for near in self._neighbours[head] if not visited[near] and near != reserved]
        if space.pins:
            found = [near for near in found if space.suits_pins(near, step)]
        if space.earlier_than:
            found = [near for near in found if self._is_in_order(near)]
        if head in space.partners:
            owed = space.partners[head] - {self._before_head()}
            found = [near for near in found if owed <= {near}]
        if self._prunes:
            space.context.deadline.check()
            found = self._beginning.allowed_next(found)
        if len(found) > 1:
            found.sort(key=self._cost_of_squares(), reverse=True)
        if self._hint:
            hinted = self._hint.get(head)
            found.sort(key=lambda near: near == hinted)
        return found

    def _cost_of_squares(self) -> Callable[[int], float]:
        """How to rank the squares that can come next. The cheapest is tried first."""
        follows_hint = self.path[-1] in self._hint
        if self._style.looks_ahead and self._prunes and not follows_hint:
            return self._allowed_onward_moves
        return self._onward_moves

    def _onward_moves(self, square: int) -> float:
        """Warnsdorff's rule."""
        return self._ways[square] + self._tie_breaks[square]

    def _allowed_onward_moves(self, square: int) -> float:
        """The same, on the board as the rules would leave it after a move to the square."""
        onward = [near for near in self._neighbours[square] if not self._visited[near]]
        self.path.append(square)
        allowed = self._beginning.allowed_next(onward)
        self.path.pop()
        return len(allowed) + self._tie_breaks[square]

    def _is_in_order(self, square: int) -> bool:
        """Whether all that has to come before the square has been visited."""
        return all(self._visited[earlier] for earlier in self._space.earlier_than.get(square, ()))

    def _before_head(self) -> int | None:
        """The square from which the tour comes to the head. A loop comes to its start too."""
        if len(self.path) > 1:
            return self.path[-2]
        if self._space.compiled.closed:
            return self.ends.end
        return None

    def _as_tour(self) -> Tour:
        """The finished path. A loop is listed from its least square, unless its start matters."""
        compiled = self._space.compiled
        listing = np.array(self.path)
        if compiled.closed and not compiled.rotates and not self._style.keeps_start:
            listing = np.roll(listing, -listing.argmin())
        return Tour(compiled.board, listing, compiled.closed)


def _tie_breaks(space: SearchSpace, ties: TieBreak, end: int | None) -> list[float]:
    """For each square a number below 1, to add to its ways."""
    board = space.board
    chance = space.context.chance
    if ties == TieBreak.BY_CHANCE:
        return [chance.random() for _ in range(board.area)]

    focus = end
    if ties == TieBreak.TOWARDS_ANY_SQUARE and end is None:
        focus = chance.randrange(board.area)
    if focus is None:
        x = (board.width - 1) / 2
        y = (board.height - 1) / 2
    else:
        x, y = divmod(focus, board.height)
    files, ranks = np.divmod(np.arange(board.area), board.height)
    distances = np.hypot(files - x, ranks - y)
    # Up to two squares' worth, so that each search takes its own way.
    noise = np.frombuffer(chance.randbytes(board.area), dtype=np.uint8) / 128
    values: list[float] = (1 / (2 + distances + noise)).tolist()
    return values
