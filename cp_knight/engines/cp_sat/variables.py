"""The variables of a whole problem, in the words that rules use: squares, moves, steps."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from ortools.sat.python.cp_model import CpSolver, CpSolverSolutionCallback, IntVar

from cp_knight.checker import verify
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.circuit import DUMMY, Circuit
from cp_knight.engines.cp_sat.steps import StepEncoding
from cp_knight.values.board import NOWHERE
from cp_knight.values.budget import Budget
from cp_knight.values.errors import InputError
from cp_knight.values.move_table import move_table
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour


@dataclass
class Reads:
    """What the rules have asked of a model, beyond the drawn line."""

    direction: bool = False
    steps_by: list[object] = field(default_factory=list)
    """The rules that asked for steps or ends."""
    numbers_by: list[object] = field(default_factory=list)
    """Those of them that asked for step numbers."""
    reader: object = None
    """The rule that is being posted."""

    def note(self, *, direction: bool, steps: bool) -> None:
        """Record one question."""
        self.direction |= direction or steps
        if steps and not (self.steps_by and self.steps_by[-1] is self.reader):
            self.steps_by.append(self.reader)


class TourModel:
    """The `Model` that rules post to.

    Helper variables are made on first use, so a plain tour pays for none. The moves fix each of
    them, so that enumeration meets every tour once.
    """

    def __init__(self, compiled: CompiledProblem, budget: Budget) -> None:
        self.compiled, self._budget = compiled, budget
        self.board = board = compiled.board
        self.closed, self.skips_squares = compiled.closed, compiled.skips_squares
        self.names = dict(zip(np.flatnonzero(board.present).tolist(), board.squares, strict=True))
        self._indices = {name: index for index, name in self.names.items()}
        # Avoided moves stay in, so that it is a rule's own `constrain` that takes them out.
        landings = move_table(board).T.tolist()
        moves = [(a, b) for a in self.names for b in landings[a] if b != NOWHERE]
        self.circuit = Circuit(self.names, moves, closed=self.closed, may_skip=self.skips_squares)
        self.cp = self.circuit.cp
        self.reads = Reads()
        self.constant = 0
        """The objective's constant term, exactly."""
        self.steps = StepEncoding(self.circuit, self.names, compiled, budget)
        self._edges: dict[tuple[int, int], IntVar] = {}
        self._visits: dict[int, IntVar] = {}

    def move(self, a: str, b: str) -> IntVar:
        arc = self._read(a, direction=True), self._read(b)
        return self.circuit.takes.get(arc, self.circuit.never)

    def edge(self, a: str, b: str) -> IntVar:
        low, high = sorted((self._read(a), self._read(b)))
        takes = self.circuit.takes
        if (low, high) in takes and (low, high) not in self._edges:
            edge = self.cp.new_bool_var(f"edge {self.names[low]}-{self.names[high]}")
            self._edges[low, high] = edge
            # Clauses, not a sum: they keep the directed arcs out of the linear relaxation,
            # which makes proving an optimum several times as fast.
            there, back = takes[low, high], takes[high, low]
            self.cp.add_bool_or(there, back, ~edge)
            self.cp.add_bool_or(~there, ~back)
            self.cp.add_bool_and(~there, ~back).only_enforce_if(~edge)
        return self._edges.get((low, high), self.circuit.never)

    def visits(self, square: str) -> IntVar:
        index = self._read(square)
        if not self.skips_squares:
            return self._always
        if index not in self._visits:
            self._visits[index] = self.cp.new_bool_var(f"visits {self.names[index]}")
            self.cp.add_exactly_one(self._visits[index], self.circuit.skips[index])
        return self._visits[index]

    def starts_at(self, square: str) -> IntVar:
        return self.steps.first(self._read(square, steps=True))

    def ends_at(self, square: str) -> IntVar:
        return self.steps.last(self._read(square, steps=True))

    def step(self, square: str) -> IntVar:
        if not any(rule is self.reads.reader for rule in self.reads.numbers_by[-1:]):
            self.reads.numbers_by.append(self.reads.reader)
        return self.steps.number(self._read(square, steps=True))

    def decode(self, solver: CpSolver | CpSolverSolutionCallback) -> Tour:
        try:
            # The solution is a view that dies with its response, so hold on to that.
            response = solver.response_proto
        except (AttributeError, RuntimeError):
            raise InputError("decode takes the CpSolver that has solved this model") from None
        values = np.fromiter(response.solution, np.int64)
        # Variables that were made after the solve have no values, and the tour needs none of them.
        last = self.steps.first(max(self.names)).index if self.rotates else len(self.circuit.takes)
        if not last < len(values) <= len(self.cp.proto.variables):
            cause = (
                "it has solved another, or steps came later"
                if values.size
                else response.status.name
            )
            raise InputError(f"the solver has no solution of this model: {cause}")
        return verify(self.tour_in(values), self.compiled.problem, "the model")

    def tour_in(self, values: Indices) -> Tour:
        """The tour in a solution, not yet verified."""
        listing = self.circuit.decode(values)
        if self.rotates:
            first = [values[self.steps.first(square).index] for square in listing].index(1)
            listing = listing[first:] + listing[:first]
        return Tour(self.board, np.array(listing), self.closed)

    def literals_of(self, tour: Tour) -> list[IntVar]:
        """The Booleans that are all true on this listing, and on no other."""
        squares = tour.indices.tolist()
        nodes = [*squares, squares[0]] if self.closed else [DUMMY, *squares, DUMMY]
        arcs = [self.circuit.takes[arc] for arc in pairwise(nodes)]
        return [self.steps.first(squares[0]), *arcs] if self.rotates else arcs

    @property
    def rotates(self) -> bool:
        """Whether the loop has a marked first square."""
        return self.closed and bool(self.reads.steps_by)

    @cached_property
    def _always(self) -> IntVar:
        return self.cp.new_int_var(1, 1, "always")

    def _read(self, square: str, *, direction: bool = False, steps: bool = False) -> int:
        """Every question of a rule passes here: it is recorded, and held to the deadline."""
        self._budget.check_deadline()
        self.reads.note(direction=direction, steps=steps)
        return self._indices[square] if square in self._indices else self.board.index(square)
