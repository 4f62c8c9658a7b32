"""A problem as graphs, whose loops are its tours."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier.dummies import PathEnd, with_coloured_dummy, with_dummy
from cp_knight.engines.frontier.folding import (
    demanded,
    left_after_folding,
    powers,
    unchanged_loops,
)
from cp_knight.engines.frontier.given_steps import GivenSteps
from cp_knight.engines.frontier.graph import Edge, Graph, Hop
from cp_knight.engines.frontier.requirements import Requirements, requirements_of
from cp_knight.engines.frontier.sums import Limit, Permutation, Sums, Term, sums_of
from cp_knight.engines.frontier.ways import with_ways
from cp_knight.values.board import Board
from cp_knight.values.context import Context
from cp_knight.values.move_table import move_table, neighbours_in


class Translation:
    """A node for each square, an edge for each move, and dummy nodes to close an open tour.

    To make one raises ObstacleError if the problem is beyond the frontier.
    """

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self.compiled = compiled
        self._context = context
        self.steps = GivenSteps(compiled)
        self._sums = sums_of(compiled, context)
        self.is_directed = self._sums.is_directed
        """If so, a tour and its reverse are two loops. Otherwise they are one."""
        self.requirements = requirements_of(compiled, self.steps, self._sums)
        self._squares = _squares_in_order(compiled.board)
        self._node_of = {square: node for node, square in enumerate(self._squares)}

    def graphs(
        self, requirements: Requirements, unchanged_by: Permutation | None = None
    ) -> Iterator[Graph]:
        """Between them, a loop for each tour of several squares that meets the requirements.

        Given a symmetry of the board, that is for each one whose drawing it leaves unchanged.
        """
        if self._has_no_loop(requirements):
            return
        graph = self._graph_of_moves(requirements)
        ends = [
            PathEnd(node, square in requirements.ends) for square, node in self._node_of.items()
        ]
        sums = Sums(requirements.limits, requirements.measure)
        symmetry = self._symmetry_to_fold_by(unchanged_by, sums.limits)
        if symmetry is None:
            yield with_ways(self._closed_up(graph, ends), sums, self.is_directed, self._context)
            return

        limits = left_after_folding(sums.limits, symmetry)
        images = [self._node_of[symmetry[square]] for square in self._squares]
        if not self.compiled.closed:
            # A single dummy, which every symmetry leaves in place.
            graph = with_dummy(graph, ends)
            images.append(len(images))
        for folded, more_limits in unchanged_loops(graph, tuple(images)):
            folded_sums = replace(sums, limits=limits + more_limits)
            yield with_ways(folded, folded_sums, self.is_directed, self._context)

    def lone_squares(self) -> Counter[int]:
        """The tours of one square, which are no loops, by their value in the census."""
        compiled = self.compiled
        tours = Counter[int]()
        is_too_short = not compiled.skips_squares and len(self._squares) > 1
        if compiled.closed or is_too_short or self._is_refuted():
            return tours

        # On such a tour every term is 0, but for the visit to that square.
        limits = self._sums.limits
        unmet = [limit for limit in limits if not limit.total.must_hold(0, 0)]
        limits_on = defaultdict[Term, list[Limit]](list)
        for limit in limits:
            for term in limit.terms:
                limits_on[term].append(limit)
        measure = self._sums.measure
        for square in filter(self.steps.allow_only, self._squares):
            visit = Term("visits", (square,))
            if all(_holds_on_only(visit, each) for each in (*unmet, *limits_on[visit])):
                value = measure.total.start + measure.terms.get(visit, 0) if measure else 0
                tours[value] += 1
        return tours

    @cached_property
    def symmetries(self) -> list[Permutation]:
        """The board's, with the identity first. Two that move every square alike are one."""
        board = self.compiled.board
        in_place = np.arange(board.area)
        images = [np.where(board.present, image, in_place) for image in board.symmetries()]
        return list(dict.fromkeys(tuple(image.tolist()) for image in images))

    @cached_property
    def _hops(self) -> list[Hop]:
        """Each move of the board, from its earlier node to its later."""
        table = move_table(self.compiled.board)
        hops = []
        for node, square in enumerate(self._squares):
            self._context.deadline.check()
            others = sorted(self._node_of[near] for near in neighbours_in(table, square))
            hops += [(square, self._squares[other]) for other in others if other > node]
        return hops

    def _graph_of_moves(self, requirements: Requirements) -> Graph:
        edges = []
        for a, b in self._hops:
            term = Term.edge(a, b)
            if term not in requirements.avoided:
                is_used = term in requirements.used
                edges.append(Edge(self._node_of[a], self._node_of[b], is_used, ((a, b),)))

        optional = set[int]()
        if self.compiled.skips_squares:
            optional = {
                self._node_of[square] for square in set(self._squares) - self.compiled.named
            }
        squares: list[tuple[int, ...]] = [(square,) for square in self._squares]
        return Graph(len(self._squares), edges, squares, frozenset(optional))

    def _closed_up(self, graph: Graph, ends: list[PathEnd]) -> Graph:
        if self.compiled.closed:
            return graph
        if self.compiled.skips_squares:
            return with_dummy(graph, ends)
        return with_coloured_dummy(graph, ends)

    def _has_no_loop(self, requirements: Requirements) -> bool:
        """Whether the board is too small, or the facts clash or need a move that does not exist."""
        fewest_squares = 3 if self.compiled.closed else 2
        if len(self._squares) < fewest_squares or self._is_refuted() or self.steps.clash():
            return True
        allowed = {Term.edge(*hop) for hop in self._hops} - requirements.avoided
        return len(requirements.ends) > 2 or not requirements.used <= allowed

    def _is_refuted(self) -> bool:
        """Whether a rule says that there is no tour. It says so only of whole ones."""
        compiled = self.compiled
        proof = compiled.facts.no_closed_tour if compiled.closed else compiled.facts.no_open_tour
        return bool(proof) and not compiled.skips_squares

    def _symmetry_to_fold_by(
        self, wanted: Permutation | None, limits: list[Limit]
    ) -> Permutation | None:
        """One fold must serve. A demanded symmetry that it leaves out is kept by its sums."""
        if self.compiled.skips_squares or not limits:
            return wanted
        of_the_rules = demanded(self.symmetries[1:], self._hops, limits)
        if of_the_rules and (wanted is None or wanted in powers(of_the_rules)):
            return of_the_rules
        return wanted


def _holds_on_only(visit: Term, limit: Limit) -> bool:
    added = limit.terms.get(visit, 0)
    return limit.total.must_hold(added, added)


def _squares_in_order(board: Board) -> list[int]:
    """Short line by short line, so that a board and its transpose give the same graph."""
    cells = np.arange(board.area).reshape(board.width, board.height)
    if board.height > board.width:
        cells = cells.T
    return [square for square in cells.ravel().tolist() if board.present[square]]
