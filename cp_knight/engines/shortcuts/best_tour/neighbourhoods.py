"""Neighbourhood search: keep most of a tour's moves, and let CP-SAT redo those round one place."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cp_knight.engines.cp_sat.parameters import LEAN, QUIET, SMALL_RELAXATION, Parameters
from cp_knight.engines.cp_sat.proving import restricted
from cp_knight.engines.cp_sat.runner import Solution, attempt
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.values.context import Context

# Idle sweeps over the whole tour before the search accepts a worse one, to get out of a rut.
PATIENCE = 10


@dataclass
class Style:
    """A way to solve neighbourhoods, how many moves it can redo in one step, and its successes."""

    parameters: Parameters
    size: float = 30
    gains: int = 1


class Neighbourhoods:
    """A walk from tour to tour, and the best solution that it has seen."""

    def __init__(self, model: TourModel, first: Solution, context: Context) -> None:
        self.model, self.context, board = model, context, model.board
        self.best = self._current = first
        self.effort = 0.02 + len(board) / 6000
        """The deterministic time of one step."""
        # Whether a relaxation pays depends on the measure, so favour the style that gains more.
        self._styles = [Style(LEAN), Style({**LEAN, **SMALL_RELAXATION})]
        self._idle_moves = 0
        self._chance = np.random.default_rng(context.chance.randrange(2**32))
        edges = list(board.edges())
        self._edge_variables = np.array([model.edge(*edge).index for edge in edges], dtype=int)
        ends = np.array([[board.coordinates(square) for square in edge] for edge in edges])
        self._middles = ends.reshape(-1, 2, 2).mean(axis=1)

    def offer(self, solutions: Iterable[Solution]) -> None:
        """Move to any of these that is the best so far."""
        for solution in solutions:
            if solution.cost < self.best.cost:
                self.best = self._current = solution

    def step(self) -> None:
        """Solve one neighbourhood of the current tour."""
        current, edges = self._current, self._edges_from_a_random_place()
        [style] = self.context.chance.choices(self._styles, [style.gains for style in self._styles])
        kept = edges[int(style.size) :]
        if kicked := self._idle_moves > PATIENCE * len(edges):
            cp = restricted(self.model, kept + [~edge for edge in edges[:1]])
        else:
            cp = restricted(self.model, kept, hint=current)
        solution, finished = attempt(cp, self.context, {**style.parameters, **QUIET}, self.effort)

        self._idle_moves += int(style.size)
        style.size = min(max(style.size * (1.05 if finished else 0.9), 4), len(edges) + 4)
        if solution and (kicked or solution.cost <= current.cost):
            improved = solution.cost < current.cost
            style.gains += improved
            self._idle_moves = 0 if kicked or improved else self._idle_moves
            self._current = solution
            self.offer([solution])

    def _edges_from_a_random_place(self) -> list[int]:
        """The variables of the tour's edges, nearest first, in an ellipse of a random shape."""
        taken = np.flatnonzero(self._current.values[self._edge_variables])
        if not taken.size:
            return []
        offsets = self._middles[taken] - self._middles[self._chance.choice(taken)]
        distances = np.hypot(offsets[:, 0] * 2 ** self._chance.uniform(-1.5, 1.5), offsets[:, 1])
        distances += self._chance.uniform(size=len(taken))
        edges: list[int] = self._edge_variables[taken[np.argsort(distances)]].tolist()
        return edges
