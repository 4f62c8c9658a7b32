"""One window on the current tour, with the posted variables and constraints that it touches."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from ortools.sat.python.cp_model import IntVar

from cp_knight.engines.shortcuts.local_search.assignment import LEFT_OUT, Assignment
from cp_knight.engines.shortcuts.local_search.bare_model import Move
from cp_knight.engines.shortcuts.local_search.excerpt import Excerpt
from cp_knight.engines.shortcuts.window import Stretch, Window, moves_among, stretches_of
from cp_knight.values.squares import Indices

# A stretch may turn round only if that frees no more posted moves than this.
MOST_MOVES_TO_TURN = 40
OWN_VARIABLES_FOR_EACH_FREE_ONE = 30


def movable(squares: list[int], assignment: Assignment) -> list[int]:
    """Those of the squares that a window on them could change: with a move inside it, or none."""
    length = len(assignment.loop)
    places = assignment.places[squares].tolist()
    inside = set(places)
    if not assignment.posted.compiled.closed:
        inside.add(int(assignment.places[assignment.posted.dummy]))
    return [
        square
        for square, place in zip(squares, places, strict=True)
        if place == LEFT_OUT or (place + 1) % length in inside or (place - 1) % length in inside
    ]


class Subproblem:
    """The best way to redo some movable squares. With a broken constraint, best is least slack.

    An end among the squares is free to move. A closed tour keeps its first and last squares.
    """

    def __init__(self, assignment: Assignment, squares: list[int], may_break: bool) -> None:
        self.assignment = assignment
        self.squares = squares
        self._posted = posted = assignment.posted
        self._nodes = [*squares, posted.dummy] if posted.has_a_start else squares
        self._moves = self._free_moves()

        places = sorted(set(assignment.places[self._nodes].tolist()) - {LEFT_OUT})
        stretches = stretches_of(assignment.loop, places, self._is_locked)
        self.window = Window(self._nodes, self._moves, stretches, posted.compiled.skips_squares)
        self.cp = self.window.cp
        self.edges = self._new_edges()
        """The Boolean of each move between two of the squares, in either direction."""
        self._state_degrees()

        self.excerpt = Excerpt(assignment, self.cp)
        self._free_tour_variables()
        self._free_own_variables()
        self.excerpt.copy(self.excerpt.touched(), may_break=may_break)

        if assignment.broken:
            self._objective = dict.fromkeys(self.excerpt.slacks, 1)
            self._before = self.excerpt.shortfall
        else:
            self._objective = self.excerpt.objective()
            self._before = self.excerpt.cost()

    def minimize(self, *, may_worsen: bool = False) -> None:
        """Post the objective, which as a rule must be no worse than it is."""
        if self._objective:
            objective = self.cp.proto.objective
            objective.vars.extend(list(self._objective))
            objective.coeffs.extend(list(self._objective.values()))
            if not may_worsen:
                objective.domain.extend([-(2**62), self._before])

    def hint_at_the_tour(self) -> None:
        """Have the solver begin with the moves as they are."""
        takes = self.window.circuit.takes
        self._hint({taken: self._is_made(*arc) for arc, taken in takes.items()})

    def hint_at(self, edges: set[Move]) -> None:
        """Have the solver begin with these edges."""
        self._hint({variable: edge in edges for edge, variable in self.edges.items()})

    def _hint(self, values: dict[IntVar, bool]) -> None:
        hint = self.cp.proto.solution_hint
        hint.vars.extend([variable.index for variable in values])
        hint.values.extend([int(value) for value in values.values()])

    def is_used(self, edge: Move) -> bool:
        """Whether the tour has an edge now."""
        return self._is_made(*edge) or self._is_made(*edge[::-1])

    def edges_in(self, solution: Indices) -> set[Move]:
        """The edges that a solution takes."""
        return {edge for edge, variable in self.edges.items() if solution[variable.index]}

    def gain(self, solution: Indices) -> int:
        """By how much a solution is better."""
        return self._before - sum(
            weight * int(solution[at]) for at, weight in self._objective.items()
        )

    def apply(self, solution: Indices) -> None:
        """Make a solution the current tour."""
        self.excerpt.apply(solution)
        self.assignment.set_loop(self.window.loop_in(solution))

    # The window.

    def _free_moves(self) -> list[Move]:
        dummy, assignment = self._posted.dummy, self.assignment
        moves = moves_among(self.squares, self._posted.compiled.table)
        if not self._posted.has_a_start:
            return moves
        place = int(assignment.places[dummy])
        ends = set(assignment.loop.take([place - 1, place + 1], mode="wrap").tolist())
        if self._posted.compiled.closed:
            return [move for move in moves if set(move) != ends]
        if ends.intersection(self.squares):
            moves += [(dummy, square) for square in self.squares]
            moves += [(square, dummy) for square in self.squares]
        return moves

    def _is_locked(self, a: int, b: int) -> bool:
        return self._posted.compiled.closed and self._posted.dummy in (a, b)

    def _is_made(self, a: int, b: int) -> bool:
        """Whether the tour now goes from one node of the window to another."""
        stretches, places = self.window.stretches, self.assignment.places
        if b in stretches:
            return stretches[b].leaves == a
        if a in stretches:
            return stretches[a].returns == b
        return bool(
            places[a] != LEFT_OUT and places[b] == (places[a] + 1) % len(self.assignment.loop)
        )

    def _new_edges(self) -> dict[Move, IntVar]:
        dummy = self._posted.dummy
        return {(a, b): self.window.circuit.new_edge(a, b) for a, b in self._moves if a < b < dummy}

    def _state_degrees(self) -> None:
        """The circuit implies that a square has two moves, but saying so speeds the search."""
        circuit, dummy = self.window.circuit, self._posted.dummy
        at: dict[int, list[IntVar]] = {square: [] for square in self.squares}
        for (a, b), edge in self.edges.items():
            at[a].append(edge)
            at[b].append(edge)
        stretches = self.window.stretches.values()
        taken = Counter(end for each in stretches for end in (each.leaves, each.returns))

        has_a_free_end = (dummy, self.squares[0]) in self._moves
        for square, moves in at.items():
            if has_a_free_end:
                moves += [circuit.takes[dummy, square], circuit.takes[square, dummy]]
            self.cp.add(sum(moves, 2 * circuit.skips[square]) == 2 - taken[square])
        if self._posted.has_a_start:
            self.cp.add(circuit.skips[dummy] == 0)

    # The posted variables.

    def _free_tour_variables(self) -> None:
        posted, local, circuit = self._posted, self.excerpt.local, self.window.circuit
        for edge, variable in self.edges.items():
            if edge in posted.edges:
                local[posted.edges[edge]] = variable.index
        for move in self._moves:
            if move in posted.moves:
                local[posted.moves[move]] = circuit.takes[move].index
        for square in self.squares:
            if square in posted.visits:
                self.cp.add_exactly_one(self._free(posted.visits[square]), circuit.skips[square])
        self._free_directions()
        if posted.steps:
            self._free_steps()

    def _free(self, variable: int) -> IntVar:
        """A tour variable that the circuit does not have. It may have been freed before."""
        local = self.excerpt.local.get(variable)
        if local is None:
            local = self.excerpt.free(variable)
        return self.cp.get_int_var_from_proto_index(local)

    def _free_directions(self) -> None:
        """The posted moves on a stretch turn round with it."""
        posted, window = self._posted, self.window
        if window.stretches and not posted.moves and not posted.steps:
            # Nothing can tell a loop from its reverse, so the search need see only one of them.
            self.cp.add(window.forwards(min(window.stretches)) == 1)
        for node, stretch in window.stretches.items():
            moves = list(self._posted_moves_on(stretch))
            if len(moves) > MOST_MOVES_TO_TURN or self._is_locked(stretch.leaves, stretch.returns):
                self.cp.add(window.forwards(node) == 1)
                continue
            for a, b in moves:
                if (a, b) in posted.moves:
                    self.cp.add(self._free(posted.moves[a, b]) == window.forwards(node))
                if (b, a) in posted.moves:
                    self.cp.add(self._free(posted.moves[b, a]) == window.backwards(node))

    def _posted_moves_on(self, stretch: Stretch) -> Iterator[Move]:
        """The moves that a rule may have asked about, up to one more than may turn round."""
        if not self._posted.moves:
            return
        path = np.concatenate([[stretch.leaves], stretch.between, [stretch.returns]])
        is_posted = self._posted.on_a_move[path[:-1]] & self._posted.on_a_move[path[1:]]
        is_posted |= (path[:-1] == self._posted.dummy) | (path[1:] == self._posted.dummy)
        for place in np.flatnonzero(is_posted)[: MOST_MOVES_TO_TURN + 1].tolist():
            yield int(path[place]), int(path[place + 1])

    def _free_steps(self) -> None:
        """Number the nodes along the circuit. A stretch has the step of its first square."""
        cp, posted, window = self.cp, self._posted, self.window
        most = len(posted.compiled.board)
        number = {node: cp.new_int_var(0, most + 1, "") for node in window.circuit.skips}
        cp.add(number[posted.dummy] == 0)
        for (a, b), taken in window.circuit.takes.items():
            if b != posted.dummy:
                length = len(window.stretches[a].between) if a in window.stretches else 1
                cp.add(number[b] == number[a] + length).only_enforce_if(taken)

        for square in self.squares:
            if square in posted.steps:
                cp.add(number[square] == 0).only_enforce_if(window.circuit.skips[square])
                cp.add(self._free(posted.steps[square]) == number[square])
        for node, stretch in window.stretches.items():
            for place in np.flatnonzero(posted.numbered[stretch.between]).tolist():
                step = self._free(posted.steps[int(stretch.between[place])])
                # Backwards, the square is as far from the beginning as it now is from the end.
                shift = len(stretch.between) - 1 - 2 * place
                cp.add(step == number[node] + place + shift * window.backwards(node))

    def _free_own_variables(self) -> None:
        free = list(self.excerpt.local)
        most = OWN_VARIABLES_FOR_EACH_FREE_ONE * (len(free) + len(self.squares))
        for variable in self.assignment.index.with_followers(free, most)[len(free) :]:
            self.excerpt.free(variable)
