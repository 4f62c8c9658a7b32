"""One depth-first search from one start, on a stack of its own: tours outgrow Python's."""

import math
from collections.abc import Iterator

import numpy as np

from cp_knight.checker import broken_rule
from cp_knight.engines.warnsdorff.terrain import Terrain
from cp_knight.values.tour import Tour


class Search:
    """The paths from `start`, to `end` if there is one, or else by preference to `focus`.

    `hint` has, for some squares, the successor to try first.
    """

    def __init__(
        self,
        terrain: Terrain,
        start: int,
        end: int | None,
        focus: int | None = None,
        hint: dict[int, int] | None = None,
    ) -> None:
        self.terrain, self.start, self.end, self.hint = terrain, start, end, hint
        self.neighbours = terrain.neighbours
        self.path: list[int] = []
        self.visited = bytearray(terrain.board.area)
        self.ways: list[int] = terrain.degrees.tolist()
        """For each square, its neighbours that are unvisited or the path's head."""
        self.tie_break = self._tie_breaks(focus if end is None else end)
        self.exhausted = False

    def tours(self, patience: float = math.inf) -> Iterator[Tour]:
        """Each tour that keeps the rules, until all are seen or `patience` moves are tried."""
        terrain, path, context = self.terrain, self.path, self.terrain.context
        problem = terrain.compiled.problem
        # For each step: the squares still to try, best last, and the square that must end the tour.
        stack = [([self.start], self.end)]
        tried = 0
        while stack:
            candidates, last = stack[-1]
            if not candidates:
                stack.pop()
                if path:
                    self._retreat()
                continue
            if tried % 1024 == 0:
                context.check()
            if tried >= patience:
                return
            tried += 1
            context.statistics.branches += 1
            alive, last = self._advance(candidates.pop(), last)
            if len(path) == terrain.length:
                listing = np.array(path)
                if problem.closed and not terrain.compiled.rotates and not self.hint:
                    listing = np.roll(listing, -listing.argmin())
                tour = Tour(terrain.board, listing, problem.closed)
                if not broken_rule(tour, problem):
                    yield tour
            stack.append((self._candidates(last) if alive else [], last))
        self.exhausted = True

    def _advance(self, square: int, last: int | None) -> tuple[bool, int | None]:
        """Move on. Says whether the path can still be finished, and where it must then end."""
        ways, visited, alive = self.ways, self.visited, True
        visited[square] = True
        for passed in self.neighbours[self.path[-1]] if self.path else ():
            ways[passed] -= 1
            if not visited[passed] and ways[passed] < 2:
                # With one way left a square can only be the last, and only one can be that.
                if last is None and self.terrain.may_end(self.start, passed):
                    last = passed
                alive = alive and ways[passed] == 1 and passed == last
        self.path.append(square)
        return alive, last

    def _retreat(self) -> None:
        self.visited[self.path.pop()] = False
        for passed in self.neighbours[self.path[-1]] if self.path else ():
            self.ways[passed] += 1

    def _candidates(self, last: int | None) -> list[int]:
        terrain, visited, head = self.terrain, self.visited, self.path[-1]
        step = len(self.path) + 1
        reserved = last if step < terrain.length else None
        found = [near for near in self.neighbours[head] if not visited[near] and near != reserved]
        if terrain.pins:
            found = [near for near in found if terrain.suits_pins(near, step)]
        if terrain.earlier_than:
            waits = terrain.earlier_than
            found = [near for near in found if all(visited[e] for e in waits.get(near, ()))]
        if head in terrain.partners:
            came_from = self.path[-2] if step > 2 else self.end if terrain.compiled.closed else None
            owed = terrain.partners[head] - {came_from}
            found = [near for near in found if owed <= {near}]
        # Warnsdorff's rule.
        found.sort(key=lambda near: self.ways[near] + self.tie_break[near], reverse=True)
        if self.hint:
            hinted = self.hint.get(head)
            found.sort(key=lambda near: near == hinted)
        return found

    def _tie_breaks(self, focus: int | None) -> list[float]:
        """Below 1, and least far from the focus, or else the centre: what is left stays compact."""
        board, chance = self.terrain.board, self.terrain.context.chance
        x, y = (board.width - 1) / 2, (board.height - 1) / 2
        if focus is not None:
            x, y = divmod(focus, board.height)
        files, ranks = np.divmod(np.arange(board.area), board.height)
        noise = np.frombuffer(chance.randbytes(board.area), dtype=np.uint8) / 128
        values: list[float] = (1 / (2 + np.hypot(files - x, ranks - y) + noise)).tolist()
        return values
