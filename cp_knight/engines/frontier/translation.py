"""A problem as graphs, whose loops are its tours."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier.dummies import End, with_coloured_dummy, with_dummy
from cp_knight.engines.frontier.ends import Ends
from cp_knight.engines.frontier.graph import Edge, Graph
from cp_knight.engines.frontier.sums import Limit, sums_of
from cp_knight.engines.frontier.symmetry import powers, unchanged_loops
from cp_knight.engines.frontier.twins import Symmetry, demanded, left_after_folding
from cp_knight.engines.frontier.ways import with_ways
from cp_knight.values.board import Board
from cp_knight.values.context import Context


class Translation:
    """A node for each square, an edge for each move, and dummy nodes to close an open tour.

    To make one raises ObstacleError if the problem is beyond the frontier.
    """

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self._compiled = compiled
        self._context = context
        self.ends = Ends(compiled)
        self._sums = sums_of(compiled, context)
        self._squares = _squares_in_order(compiled.board)
        self._node_of = {square: node for node, square in enumerate(self._squares)}

    def graphs(self, unchanged_by: Symmetry | None = None) -> Iterator[Graph]:
        """Between them, a loop for each tour of several squares, however that is listed.

        Given a symmetry of the problem, that is for each tour which it leaves unchanged.
        """
        if self._has_no_loop():
            return
        symmetry = self._symmetry_to_fold_by(unchanged_by)
        if symmetry is None:
            yield with_ways(self._whole_graph(), self._sums, self._context)
            return

        limits = left_after_folding(self._sums.limits, symmetry)
        images = [self._node_of[symmetry[square]] for square in self._squares]
        graph = self._moves
        if not self._compiled.closed:
            # A single dummy, which every symmetry leaves in place.
            graph = with_dummy(graph, self._possible_ends())
            images.append(len(images))
        for folded, more_limits in unchanged_loops(graph, images):
            sums = replace(self._sums, limits=limits + more_limits)
            yield with_ways(folded, sums, self._context)

    def lone_squares(self) -> Counter[int]:
        """The tours of one square, which are no loops, by their value in the census."""
        compiled = self._compiled
        tours = Counter[int]()
        is_too_short = not compiled.skips_squares and len(self._squares) > 1
        if compiled.closed or is_too_short or self._is_refuted():
            return tours

        # On such a tour every term is 0, but for the visit to that square.
        limits = self._sums.limits
        unmet = [limit for limit in limits if not limit.total.must_hold(0, 0)]
        limits_on = defaultdict[tuple[int, ...], list[Limit]](list)
        for limit in limits:
            for term in limit.terms:
                limits_on[term].append(limit)
        measure = self._sums.measure
        for square in filter(self.ends.allow_only, self._squares):
            if all(_holds_on_only(square, each) for each in (*unmet, *limits_on[square,])):
                value = measure.total.start + measure.terms.get((square,), 0) if measure else 0
                tours[value] += 1
        return tours

    def _whole_graph(self) -> Graph:
        if self._compiled.closed:
            return self._moves
        if self._compiled.skips_squares:
            return with_dummy(self._moves, self._possible_ends())
        return with_coloured_dummy(self._moves, self._possible_ends())

    @cached_property
    def _moves(self) -> Graph:
        required = self.ends.required_moves
        edges = []
        for node, square in enumerate(self._squares):
            self._context.deadline.check()
            later = [self._node_of[near] for near in self._compiled.neighbours(square)]
            for other in sorted(other for other in later if other > node):
                move = (min(square, self._squares[other]), max(square, self._squares[other]))
                edges.append(Edge(node, other, move in required, (move,)))

        optional = set[int]()
        if self._compiled.skips_squares:
            optional = {
                self._node_of[square] for square in set(self._squares) - self._compiled.named
            }
        squares: list[tuple[int, ...]] = [(square,) for square in self._squares]
        return Graph(len(self._squares), edges, squares, frozenset(optional))

    def _possible_ends(self) -> list[End]:
        given = self.ends.of_a_path
        return [End(node, required=square in given) for node, square in enumerate(self._squares)]

    def _has_no_loop(self) -> bool:
        """Whether the board is too small, or the facts clash or need a move that does not exist."""
        fewest_squares = 3 if self._compiled.closed else 2
        if len(self._squares) < fewest_squares or self._is_refuted() or self.ends.clash():
            return True
        required = [edge for edge in self._moves.edges if edge.required]
        return len(required) < len(self.ends.required_moves)

    def _is_refuted(self) -> bool:
        """Whether a rule says that there is no tour. It says so only of whole ones."""
        compiled = self._compiled
        proof = compiled.facts.no_closed_tour if compiled.closed else compiled.facts.no_open_tour
        return bool(proof) and not compiled.skips_squares

    def _symmetry_to_fold_by(self, wanted: Symmetry | None) -> Symmetry | None:
        """One fold must serve. A demanded symmetry that it leaves out is kept by its sums."""
        if self._compiled.skips_squares or not self._sums.limits:
            return wanted
        board = self._compiled.board
        moves = sorted(_as_move(board, *edge) for edge in board.edges())
        symmetries = [image.tolist() for image in board.symmetries()]
        moving = [each for each in symmetries if any(each[at] != at for at in self._squares)]
        of_the_rules = demanded(moving, moves, self._sums.limits)
        if of_the_rules and (wanted is None or wanted in powers(of_the_rules)):
            return of_the_rules
        return wanted


def _holds_on_only(square: int, limit: Limit) -> bool:
    added = limit.terms.get((square,), 0)
    return limit.total.must_hold(added, added)


def _as_move(board: Board, a: str, b: str) -> tuple[int, int]:
    low, high = sorted((board.index(a), board.index(b)))
    return low, high


def _squares_in_order(board: Board) -> list[int]:
    """Short line by short line, so that a board and its transpose give the same graph."""
    cells = np.arange(board.area).reshape(board.width, board.height)
    if board.height > board.width:
        cells = cells.T
    return [square for square in cells.ravel().tolist() if board.present[square]]
