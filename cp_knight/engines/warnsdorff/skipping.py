"""The search where squares may be left out: any path may be a tour, and no square is a dead end.

What prunes it instead is that the squares which the rules name have to stay in reach.
"""

from collections.abc import Callable
from heapq import heappop, heappush

from cp_knight.engines.warnsdorff.search import Search, Style
from cp_knight.engines.warnsdorff.search_space import Endpoints, SearchSpace

FEWEST_SQUARES_IN_A_LOOP = 3


def new_search(
    space: SearchSpace, ends: Endpoints, style: Style, hint: dict[int, int] | None = None
) -> Search:
    """The kind of search that the problem needs."""
    kind = SkippingSearch if space.compiled.skips_squares else Search
    return kind(space, ends, style, hint or {})


class SkippingSearch(Search):
    """The paths between `ends`, of any length. Its target is the next square that it owes."""

    def __init__(
        self, space: SearchSpace, ends: Endpoints, style: Style, hint: dict[int, int]
    ) -> None:
        super().__init__(space, ends, style, hint)
        self._visited[: ends.least] = bytes([True]) * ends.least
        self._last_pinned_step = max(space.compiled.square_at_step, default=1)
        self._earliest_end = self._last_pinned_step
        if space.compiled.closed:
            self._earliest_end = max(self._earliest_end, FEWEST_SQUARES_IN_A_LOOP)

    def _is_finished(self) -> bool:
        return self._target() is None

    def _advance(self, square: int) -> bool:
        if self.path:
            for passed in self._neighbours[self.path[-1]]:
                self._ways[passed] -= 1
        self._visited[square] = True
        self.path.append(square)
        if square == self.ends.end:
            return False
        owed = {self._target(), self.ends.end}
        return all(self._can_reach(target) for target in owed if target is not None)

    def _cost_of_squares(self) -> Callable[[int], float]:
        """Make straight for the target, unless there are steps to use up on the way."""
        target = self._target()
        has_steps_to_fill = len(self.path) < self._last_pinned_step
        if target is None or has_steps_to_fill or self._style.wanders:
            return super()._cost_of_squares()
        return lambda square: self._space.distance(square, target) + self._tie_breaks[square]

    def _target(self) -> int | None:
        """The next pinned square; or else the nearest that a rule names; or else the end."""
        space = self._space
        head = self.path[-1]
        end = self.ends.end
        if pin := space.pin_from(len(self.path) + 1):
            return pin[1]
        owed = [square for square in space.named if not self._visited[square] and square != end]
        due = [square for square in owed if self._is_in_order(square)] or owed
        if due:
            return min(due, key=lambda square: space.distance(head, square))
        return None if head == end else end

    def _can_reach(self, target: int) -> bool:
        """Whether unvisited squares lead from the head to the target. The nearest go first."""
        head = self.path[-1]
        seen = {head}
        pending = [(0, head)]
        while pending:
            _, square = heappop(pending)
            for near in self._neighbours[square]:
                if self._visited[near] or near in seen:
                    continue
                if near == target:
                    return True
                seen.add(near)
                if near != self.ends.end:
                    heappush(pending, (self._space.distance(near, target), near))
            self._space.context.deadline.check()
        return False
