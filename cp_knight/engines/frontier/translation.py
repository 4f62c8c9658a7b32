"""A problem as a graph, and how many listings each of the graph's loops stands for."""

from functools import cached_property

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier.graph import Edge, End, Graph, with_coloured_dummy, with_dummy
from cp_knight.values.board import Board
from cp_knight.values.squares import Indices


class Translation:
    """A node for each square, an edge for each move, and dummy nodes to close an open tour."""

    def __init__(self, compiled: CompiledProblem) -> None:
        self._compiled = compiled
        self._squares = _squares_in_order(compiled.board)
        self._node_of = {square: node for node, square in enumerate(self._squares)}

    def graph(self) -> Graph:
        """The graph with a loop for each tour, whichever way and from wherever that is listed."""
        if self._compiled.closed:
            return self._moves
        return with_coloured_dummy(self._moves, self._ends())

    def symmetric_graph(self) -> Graph:
        """The same loops, with a single dummy, which every symmetry leaves in place."""
        if self._compiled.closed:
            return self._moves
        return with_dummy(self._moves, self._ends())

    def node_images(self, symmetry: Indices) -> list[int]:
        """Where a symmetry of the squares takes each node of `symmetric_graph`."""
        images = [self._node_of[int(symmetry[square])] for square in self._squares]
        if not self._compiled.closed:
            dummy = len(self._squares)
            images.append(dummy)
        return images

    def evident_count(self) -> int | None:
        """The number of tours, where the graph would not tell it."""
        if self._rules_leave_no_tour():
            return 0
        if self._compiled.closed and len(self._squares) < 3:
            return 0
        if len(self._squares) == 1:
            return 1
        return None

    def listings_per_tour(self, undirected: bool) -> int:
        """Its directions and rotations, as far as the pins leave them free."""
        listings = 1
        if self._compiled.rotates and not self._compiled.pins:
            listings *= len(self._squares)
        if not undirected and self._runs_both_ways():
            listings *= 2
        return listings

    @cached_property
    def _moves(self) -> Graph:
        used = set(self._compiled.used)
        edges = []
        for node, square in enumerate(self._squares):
            for neighbour in self._compiled.neighbours(square):
                other = self._node_of[neighbour]
                if node < other:
                    move = (min(square, neighbour), max(square, neighbour))
                    edges.append(Edge(node, other, required=move in used))
        return Graph(len(self._squares), sorted(edges))

    def _ends(self) -> list[End]:
        given = self._compiled.ends
        return [End(node, required=square in given) for node, square in enumerate(self._squares)]

    def _rules_leave_no_tour(self) -> bool:
        """Whether a rule says so, two pins clash, or a move that must be used does not exist."""
        compiled = self._compiled
        proof = compiled.facts.no_closed_tour if compiled.closed else compiled.facts.no_open_tour
        if proof:
            return True
        steps = {step for step, _ in compiled.pins}
        squares = {square for _, square in compiled.pins}
        if len(steps) < len(compiled.pins) or len(squares) < len(compiled.pins):
            return True
        required = [edge for edge in self._moves.edges if edge.required]
        return len(required) < len(compiled.used)

    def _runs_both_ways(self) -> bool:
        """One pinned square of a loop leaves both ways round; any other pins leave only one."""
        if len(self._squares) == 1:
            return False
        if self._compiled.closed:
            return len(self._compiled.pins) <= 1
        return not self._compiled.pins


def _squares_in_order(board: Board) -> list[int]:
    """Short line by short line, so that a board and its transpose give the same graph."""
    cells = np.arange(board.area).reshape(board.width, board.height)
    if board.height > board.width:
        cells = cells.T
    return [square for square in cells.ravel().tolist() if board.present[square]]
