"""One window on the current tour, with the posted variables and constraints that it touches."""

from collections import Counter

from ortools.sat.python.cp_model import IntVar

from cp_knight.engines.shortcuts.local_search.assignment import LEFT_OUT, Assignment
from cp_knight.engines.shortcuts.local_search.excerpt import Excerpt
from cp_knight.engines.shortcuts.local_search.ties import Ties
from cp_knight.engines.shortcuts.window import Window, moves_among, stretches_of
from cp_knight.values.limits import LARGEST_BOUND
from cp_knight.values.squares import Indices, Move

OWN_VARIABLES_FOR_EACH_FREE_ONE = 30


def movable(squares: list[int], assignment: Assignment) -> list[int]:
    """Those of the squares that a window on them could change: with a move inside it, or none."""
    length = len(assignment.loop)
    places = assignment.places[squares].tolist()
    inside = set(places)
    if not assignment.demands.compiled.closed:
        inside.add(int(assignment.places[assignment.demands.dummy]))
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
        self._demands = demands = assignment.demands
        self._nodes = [*squares, demands.dummy] if demands.has_a_start else squares
        self._moves = self._free_moves()

        places = sorted(set(assignment.places[self._nodes].tolist()) - {LEFT_OUT})
        stretches = stretches_of(assignment.loop, places, assignment.is_locked)
        self.window = Window(self._nodes, self._moves, stretches, demands.compiled.skips_squares)
        self.cp = self.window.cp
        self.edges = self._new_edges()
        """The Boolean of each move between two of the squares, in either direction."""
        self._state_degrees()

        self.excerpt = Excerpt(assignment, self.cp)
        Ties(self.excerpt, self.window, squares, self._moves, self.edges).bind_all()
        self._free_own_variables()
        self.excerpt.copy(self.excerpt.touched(), may_break=may_break)

        if assignment.broken:
            self._objective = self.excerpt.slacks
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
                objective.domain.extend([-LARGEST_BOUND, min(self._before, LARGEST_BOUND)])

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

    def _free_moves(self) -> list[Move]:
        dummy, assignment = self._demands.dummy, self.assignment
        moves = moves_among(self.squares, self._demands.compiled.table)
        if not self._demands.has_a_start:
            return moves
        place = int(assignment.places[dummy])
        ends = set(assignment.loop.take([place - 1, place + 1], mode="wrap").tolist())
        if self._demands.compiled.closed:
            return [move for move in moves if set(move) != ends]
        if ends.intersection(self.squares):
            moves += [(dummy, square) for square in self.squares]
            moves += [(square, dummy) for square in self.squares]
        return moves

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
        dummy = self._demands.dummy
        return {(a, b): self.window.circuit.new_edge(a, b) for a, b in self._moves if a < b < dummy}

    def _state_degrees(self) -> None:
        """The circuit implies that a square has two moves, but saying so speeds the search."""
        circuit, dummy = self.window.circuit, self._demands.dummy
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
        if self._demands.has_a_start:
            self.cp.add(circuit.skips[dummy] == 0)

    def _free_own_variables(self) -> None:
        free = list(self.excerpt.local)
        most = OWN_VARIABLES_FOR_EACH_FREE_ONE * (len(free) + len(self.squares))
        for variable in self.assignment.index.with_followers(free, most)[len(free) :]:
            self.excerpt.free(variable)
