"""A problem as a graph, and how many listings each of the graph's loops stands for."""

from functools import cached_property

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier.graph import Edge, End, Graph, with_coloured_dummy, with_dummy


class Translation:
    """The squares as nodes, numbered so that a board and its transpose give the same graph."""

    def __init__(self, compiled: CompiledProblem) -> None:
        self.compiled, board = compiled, compiled.board
        cells = np.arange(board.area).reshape(board.width, board.height)
        squares = (cells.T if board.height > board.width else cells).ravel()
        self.node_of: dict[int, int] = {
            square: node for node, square in enumerate(squares[board.present[squares]].tolist())
        }

    @cached_property
    def _moves(self) -> Graph:
        used, node_of = set(self.compiled.used), self.node_of
        edges = [
            Edge(node_of[a], node_of[b], required=(min(a, b), max(a, b)) in used)
            for a in node_of
            for b in self.compiled.neighbours(a)
            if node_of[a] < node_of[b]
        ]
        return Graph(len(node_of), sorted(edges))

    @cached_property
    def _ends(self) -> list[End]:
        given = self.compiled.ends
        return [End(node, square in given) for square, node in self.node_of.items()]

    def graph(self) -> Graph:
        """The graph with a loop for each tour, whichever way and from wherever that is listed."""
        return self._moves if self.compiled.closed else with_coloured_dummy(self._moves, self._ends)

    def symmetric_graph(self) -> Graph:
        """The same loops, with a single dummy, which every symmetry leaves in place."""
        return self._moves if self.compiled.closed else with_dummy(self._moves, self._ends)

    def evident_count(self) -> int | None:
        """The number of tours, where the graph would not tell it."""
        compiled, pins = self.compiled, self.compiled.pins
        stated = compiled.facts.no_closed_tour if compiled.closed else compiled.facts.no_open_tour
        pins_clash = any(len(set(column)) < len(pins) for column in zip(*pins, strict=True))
        move_missing = sum(edge.required for edge in self._moves.edges) < len(compiled.used)
        if stated or pins_clash or move_missing or (compiled.closed and len(self.node_of) < 3):
            return 0
        return 1 if len(self.node_of) == 1 else None

    def listings_per_tour(self, undirected: bool) -> int:
        """Its directions and rotations, as far as the pins leave them free."""
        compiled, squares = self.compiled, len(self.node_of)
        # One pinned square of a loop leaves both ways round; any other pins leave one direction.
        both_ways = squares > 1 and len(compiled.pins) <= (1 if compiled.closed else 0)
        rotations = squares if compiled.rotates and not compiled.pins else 1
        return rotations * (2 if both_ways and not undirected else 1)
