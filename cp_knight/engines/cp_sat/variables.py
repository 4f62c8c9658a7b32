"""The variables of a whole problem, in the words that rules use: squares, moves, steps."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from ortools.sat.python.cp_model import CpSolver, CpSolverSolutionCallback, IntVar

from cp_knight.checker import verify
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.circuit import DUMMY, Circuit
from cp_knight.engines.cp_sat.ends import Ends
from cp_knight.engines.cp_sat.step_booleans import StepBooleans
from cp_knight.engines.cp_sat.step_numbers import StepNumbers
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, as_step
from cp_knight.values.move_table import move_table
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

Steps = StepNumbers | StepBooleans


@dataclass
class Reads:
    """What the rules have asked of a model, beyond the drawn line."""

    reader: object = None
    """The rule that is being posted."""
    direction: bool = False
    """Whether any has asked which way the tour runs."""
    steps_by: list[object] = field(default_factory=list)
    """The rules that asked for steps or ends."""
    numbers_by: list[object] = field(default_factory=list)
    """Those of them that asked for step numbers."""
    by_step: bool = False
    """Whether any has asked where the tour is at some step."""

    def note_end(self) -> None:
        """The rule has asked where the listing begins or ends."""
        self.direction = True
        self._add_reader_to(self.steps_by)

    def note_number(self) -> None:
        """The rule has asked for a step number."""
        self.note_end()
        self._add_reader_to(self.numbers_by)

    def _add_reader_to(self, readers: list[object]) -> None:
        if not readers or readers[-1] is not self.reader:
            readers.append(self.reader)


class TourModel:
    """The `Model` that rules post to.

    Helper variables are made on first use, so a plain tour pays for none. The moves fix each of
    them, so that enumeration meets every tour once.
    """

    def __init__(self, compiled: CompiledProblem, context: Context, encoding: type[Steps]) -> None:
        self.compiled = compiled
        self.board = board = compiled.board
        self.closed = compiled.closed
        self.skips_squares = compiled.skips_squares
        self.names = dict(zip(np.flatnonzero(board.present).tolist(), board.squares, strict=True))

        # Avoided moves stay in, so that it is a rule's own `constrain` that takes them out.
        landings = move_table(board).T.tolist()
        moves = [(a, b) for a in self.names for b in landings[a] if b != NOWHERE]
        self.circuit = Circuit(self.names, moves, closed=self.closed, may_skip=self.skips_squares)
        self.cp = self.circuit.cp
        self.ends = Ends(self.circuit, self.names, compiled, context)
        self._encoding = encoding

        self.reads = Reads()
        self.constant = 0
        """The objective's constant term, exactly, with the goal's sign."""
        self._deadline = context.deadline
        self._edges: dict[tuple[int, int], IntVar] = {}
        self._visits: dict[int, IntVar] = {}

    def move(self, a: str, b: str) -> IntVar:
        self.reads.direction = True
        return self.circuit.takes.get((self._index(a), self._index(b)), self.circuit.never)

    def edge(self, a: str, b: str) -> IntVar:
        low, high = sorted((self._index(a), self._index(b)))
        if (low, high) not in self.circuit.takes:
            return self.circuit.never
        if (low, high) not in self._edges:
            name = f"edge {self.names[low]}-{self.names[high]}"
            self._edges[low, high] = self.circuit.new_edge(low, high, name)
        return self._edges[low, high]

    def visits(self, square: str) -> IntVar:
        index = self._index(square)
        if not self.skips_squares:
            return self._always
        if index not in self._visits:
            self._visits[index] = self.cp.new_bool_var(f"visits {self.names[index]}")
            self.cp.add_exactly_one(self._visits[index], self.circuit.skips[index])
        return self._visits[index]

    def starts_at(self, square: str) -> IntVar:
        self.reads.note_end()
        return self.ends.first(self._index(square))

    def ends_at(self, square: str) -> IntVar:
        self.reads.note_end()
        return self.ends.last(self._index(square))

    def step(self, square: str) -> IntVar:
        self.reads.note_number()
        return self._steps.number(self._index(square))

    def at(self, step: int, square: str) -> IntVar:
        self.reads.note_number()
        self.reads.by_step = True
        step = as_step(step)
        index = self._index(square)
        if not 1 <= step <= len(self.board):
            return self.circuit.never
        return self._steps.at(step, index)

    def decode(self, solver: CpSolver | CpSolverSolutionCallback) -> Tour:
        try:
            # The solution is a view that dies with its response, so hold on to that.
            response = solver.response_proto
        except (AttributeError, RuntimeError):
            raise InputError("decode takes the CpSolver that has solved this model") from None
        values = np.fromiter(response.solution, np.int64)
        if not values.size:
            raise InputError(f"the solver has no solution of this model: {response.status.name}")
        # Variables that were made after the solve have no values, and the tour needs none of them.
        if not self._last_needed() < len(values) <= len(self.cp.proto.variables):
            raise InputError(
                "the solver has no solution of this model: it has solved another,"
                " or steps came later"
            )
        return verify(self.tour_in(values), self.compiled.problem, "the model")

    def _last_needed(self) -> int:
        """The highest index of a variable that `tour_in` reads."""
        if self.rotates:
            return self.ends.first(max(self.names)).index
        return len(self.circuit.takes)

    def tour_in(self, values: Indices) -> Tour:
        """The tour in a solution, not yet verified."""
        listing = self.circuit.decode(values)
        tour = Tour(self.board, np.array(listing), self.closed)
        if self.rotates:
            is_first = [values[self.ends.first(square).index] for square in listing]
            return tour.rotated(is_first.index(1))
        return tour

    def literals_of(self, tour: Tour) -> list[IntVar]:
        """The Booleans that are all true on this listing, and on no other."""
        squares = tour.indices.tolist()
        nodes = [*squares, squares[0]] if self.closed else [DUMMY, *squares, DUMMY]
        arcs = [self.circuit.takes[arc] for arc in pairwise(nodes)]
        return [self.ends.first(squares[0]), *arcs] if self.rotates else arcs

    @property
    def rotates(self) -> bool:
        """Whether the loop has a marked first square."""
        return self.closed and bool(self.reads.steps_by)

    @cached_property
    def _steps(self) -> Steps:
        return self._encoding(self.ends)

    @cached_property
    def _always(self) -> IntVar:
        return self.cp.new_int_var(1, 1, "always")

    def _index(self, square: str) -> int:
        """Every question of a rule passes here, and so is held to the deadline."""
        self._deadline.check()
        return self.board.index(square)
