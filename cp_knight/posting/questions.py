"""What a rule may ask of a model. A subclass makes the variables, and knows squares by index."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, Domain, IntVar

from cp_knight.values.context import Deadline
from cp_knight.values.errors import InputError, as_step
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour


@dataclass
class Reads:
    """What has been asked of a model."""

    anything: bool = False
    direction: bool = False
    """Which way the tour runs."""
    steps: bool = False
    """Steps or ends, which tell where the listing of a loop begins."""
    numbers: bool = False
    """Step numbers."""

    def note_end(self) -> None:
        """A rule has asked where the listing begins or ends."""
        self.direction = True
        self.steps = True

    def note_number(self) -> None:
        """A rule has asked for a step number."""
        self.note_end()
        self.numbers = True


class Questions(ABC):
    """The methods of `Model`. Each reads the squares' names, takes a note, and lends a variable."""

    def __init__(self, problem: Problem, cp: CpModel, never: IntVar, deadline: Deadline) -> None:
        self.board = problem.board
        self.closed = problem.closed
        self.skips_squares = problem.skips_squares
        self.cp = cp
        self.reads = Reads()
        self.deadline = deadline
        self._never = never
        self._always: IntVar | None = None
        self._lent: dict[int, Domain] | None = None
        """While domains are guarded: the one that each variable had when it was lent."""

    @contextmanager
    def guarding_domains(self) -> Iterator[None]:
        """`with_domain` replaces a domain. Our variables are shared, so make it a constraint."""
        self._lent = lent = dict[int, Domain]()
        try:
            yield
        finally:
            self._lent = None
        for index, as_lent in lent.items():
            variable = self.cp.get_int_var_from_proto_index(index)
            wanted = variable.domain
            if wanted.flattened_intervals() != as_lent.flattened_intervals():
                self.cp.add_linear_expression_in_domain(variable.with_domain(as_lent), wanted)

    def move(self, a: str, b: str) -> IntVar:
        self.reads.direction = True
        one, other = self._index(a), self._index(b)
        if not self._is_a_move(one, other):
            return self._lend(self._never)
        return self._lend(self._move(one, other))

    def edge(self, a: str, b: str) -> IntVar:
        low, high = sorted((self._index(a), self._index(b)))
        if not self._is_a_move(low, high):
            return self._lend(self._never)
        return self._lend(self._edge(low, high))

    def bend(self, a: str, b: str, c: str) -> IntVar:
        low, high = sorted((self._index(a), self._index(c)))
        middle = self._index(b)
        if low == high or not self._is_a_move(low, middle) or not self._is_a_move(middle, high):
            return self._lend(self._never)
        return self._lend(self._bend(low, middle, high))

    def visits(self, square: str) -> IntVar:
        index = self._index(square)
        if self.skips_squares:
            return self._lend(self._visits(index))
        if self._always is None:
            self._always = self.cp.new_int_var(1, 1, "always")
        return self._lend(self._always)

    def starts_at(self, square: str) -> IntVar:
        self.reads.note_end()
        return self._lend(self._starts_at(self._index(square)))

    def ends_at(self, square: str) -> IntVar:
        self.reads.note_end()
        return self._lend(self._ends_at(self._index(square)))

    def step(self, square: str) -> IntVar:
        self.reads.note_number()
        return self._lend(self._step(self._index(square)))

    def at(self, step: int, square: str) -> IntVar:
        self.reads.note_number()
        step = as_step(step)
        index = self._index(square)
        if not 1 <= step <= len(self.board):
            return self._lend(self._never)
        return self._lend(self._at(step, index))

    def decode(self, solver: CpSolver | CpSolverSolutionCallback) -> Tour:
        raise InputError("decode is for the model that build_model returns")

    def _index(self, square: str) -> int:
        """Every question passes here, and so is held to the deadline."""
        self.deadline.check()
        return self.board.index(square)

    def _lend(self, variable: IntVar) -> IntVar:
        self.reads.anything = True
        if self._lent is not None and variable.index not in self._lent:
            self._lent[variable.index] = variable.domain
        return variable

    @abstractmethod
    def _is_a_move(self, a: int, b: int) -> bool: ...

    @abstractmethod
    def _move(self, a: int, b: int) -> IntVar: ...

    @abstractmethod
    def _edge(self, low: int, high: int) -> IntVar: ...

    @abstractmethod
    def _bend(self, low: int, middle: int, high: int) -> IntVar: ...

    @abstractmethod
    def _visits(self, square: int) -> IntVar: ...

    @abstractmethod
    def _starts_at(self, square: int) -> IntVar: ...

    @abstractmethod
    def _ends_at(self, square: int) -> IntVar: ...

    @abstractmethod
    def _step(self, square: int) -> IntVar: ...

    @abstractmethod
    def _at(self, step: int, square: int) -> IntVar: ...
