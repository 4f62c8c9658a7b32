"""How the tour's posted variables follow from a window's circuit."""

from collections.abc import Iterator

import numpy as np
from ortools.sat.python.cp_model import IntVar

from cp_knight.engines.shortcuts.local_search.excerpt import Excerpt
from cp_knight.engines.shortcuts.window import Stretch, Window
from cp_knight.values.squares import Move

# A stretch may turn round only if that frees no more posted moves than this.
MOST_MOVES_TO_TURN = 40


class Ties:
    """For a window on some `squares`, in which these `moves` and `edges` are free."""

    def __init__(
        self,
        excerpt: Excerpt,
        window: Window,
        squares: list[int],
        moves: list[Move],
        edges: dict[Move, IntVar],
    ) -> None:
        self._excerpt = excerpt
        self._assignment = excerpt.assignment
        self._demands = excerpt.assignment.demands
        self._posted = self._demands.posted
        self._window = window
        self._cp = window.cp
        self._squares = squares
        self._moves = moves
        self._edges = edges
        self._edges_at: dict[int, dict[int, int]] = {square: {} for square in squares}
        """For each square, the index of its free edge to each neighbour."""
        for (a, b), edge in edges.items():
            self._edges_at[a][b] = self._edges_at[b][a] = edge.index

    def bind_all(self) -> None:
        """Free each posted variable that the window can change, and say how it does."""
        posted, local, circuit = self._posted, self._excerpt.local, self._window.circuit
        for edge, variable in self._edges.items():
            if edge in posted.edges:
                local[posted.edges[edge]] = variable.index
        for move in self._moves:
            if move in posted.moves:
                local[posted.moves[move]] = circuit.takes[move].index
        for square in self._squares:
            if square in posted.visits:
                self._cp.add_exactly_one(self._free(posted.visits[square]), circuit.skips[square])
            if square in self._demands.bends_at:
                self._free_bends(square)
        self._free_directions()
        if posted.steps:
            self._free_steps()

    def _free(self, variable: int) -> IntVar:
        """A tour variable that the circuit does not have. It may have been freed before."""
        local = self._excerpt.local.get(variable)
        if local is None:
            local = self._excerpt.free(variable)
        return self._cp.get_int_var_from_proto_index(local)

    def _free_bends(self, square: int) -> None:
        """A bend is made if both its edges are. An edge that leaves the window stays as it is."""
        # There are many of these, so they go by index. A clause is a list of literals.
        free = self._edges_at[square]
        neighbours = self._assignment.neighbours_on_the_tour(square)
        fixed = [near for near in neighbours if near not in free]
        if len(fixed) == 2:
            return
        available = {*free, *fixed}
        bends = []
        for a, c, variable in self._demands.bends_at[square]:
            if a not in available or c not in available:
                continue
            if fixed and fixed[0] not in (a, c):
                continue  # The square keeps an edge that is not one of the bend's.
            bend = self._excerpt.free(variable)
            edges = [free[near] for near in (a, c) if near in free]
            self._excerpt.add_clause([bend, *(~edge for edge in edges)])
            if self._demands.objective:
                bends.append((a, c, bend))
            else:
                # Clauses are quicker, and mending needs no bound.
                for edge in edges:
                    self._excerpt.add_clause([~bend, edge])
        self._bound_bends(bends, free)

    def _bound_bends(self, bends: list[tuple[int, int, int]], edges: dict[int, int]) -> None:
        """Inequalities, so that they go into the linear relaxation, which they make tight."""
        for near, edge in edges.items():
            with_it = [bend for a, c, bend in bends if near in (a, c)]
            without_it = [bend for a, c, bend in bends if near not in (a, c)]
            if with_it:
                # sum(with_it) <= edge
                weights = [1] * len(with_it)
                self._excerpt.add_linear([*with_it, edge], [*weights, -1], [-1, 0])
            if without_it:
                # sum(without_it) + edge <= 1
                weights = [1] * len(without_it)
                self._excerpt.add_linear([*without_it, edge], [*weights, 1], [0, 1])

    def _free_directions(self) -> None:
        """The posted moves on a stretch turn round with it."""
        posted, window = self._posted, self._window
        if window.stretches and not posted.moves and not posted.steps:
            # Nothing can tell a loop from its reverse, so the search need see only one of them.
            self._cp.add(window.forwards(min(window.stretches)) == 1)
        for node, stretch in window.stretches.items():
            moves = list(self._posted_moves_on(stretch))
            if len(moves) > MOST_MOVES_TO_TURN or self._assignment.is_locked(
                stretch.leaves, stretch.returns
            ):
                self._cp.add(window.forwards(node) == 1)
                continue
            for a, b in moves:
                if (a, b) in posted.moves:
                    self._cp.add(self._free(posted.moves[a, b]) == window.forwards(node))
                if (b, a) in posted.moves:
                    self._cp.add(self._free(posted.moves[b, a]) == window.backwards(node))

    def _posted_moves_on(self, stretch: Stretch) -> Iterator[Move]:
        """The moves that a rule may have asked about, up to one more than may turn round."""
        if not self._posted.moves:
            return
        path = np.concatenate([[stretch.leaves], stretch.between, [stretch.returns]])
        is_posted = self._demands.on_a_move[path[:-1]] & self._demands.on_a_move[path[1:]]
        is_posted |= (path[:-1] == self._posted.dummy) | (path[1:] == self._posted.dummy)
        for place in np.flatnonzero(is_posted)[: MOST_MOVES_TO_TURN + 1].tolist():
            yield int(path[place]), int(path[place + 1])

    def _free_steps(self) -> None:
        """Number the nodes along the circuit. A stretch has the step of its first square."""
        cp, posted, window = self._cp, self._posted, self._window
        most = len(posted.board)
        number = {node: cp.new_int_var(0, most + 1, "") for node in window.circuit.skips}
        cp.add(number[posted.dummy] == 0)
        for (a, b), taken in window.circuit.takes.items():
            if b != posted.dummy:
                length = len(window.stretches[a].between) if a in window.stretches else 1
                cp.add(number[b] == number[a] + length).only_enforce_if(taken)

        for square in self._squares:
            if square in posted.steps:
                cp.add(number[square] == 0).only_enforce_if(window.circuit.skips[square])
                cp.add(self._free(posted.steps[square]) == number[square])
        for node, stretch in window.stretches.items():
            for place in np.flatnonzero(self._demands.numbered[stretch.between]).tolist():
                step = self._free(posted.steps[int(stretch.between[place])])
                # Backwards, the square is as far from the beginning as it now is from the end.
                shift = len(stretch.between) - 1 - 2 * place
                cp.add(step == number[node] + place + shift * window.backwards(node))
