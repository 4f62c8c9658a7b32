"""What a rule may ask of a model. A subclass makes the variables, and knows squares by index."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from cp_knight.values.context import Deadline
from cp_knight.values.errors import as_step
from cp_knight.values.problem import Problem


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


class Questions(ABC):
    """The methods of `Model`. Each reads the squares' names, takes a note, and lends a variable."""

    def __init__(self, problem: Problem, cp: CpModel, never: IntVar, deadline: Deadline) -> None:
        self.board = problem.board
        self.closed = problem.closed
        self.skips_squares = problem.skips_squares
        self.cp = cp
        self.reads = Reads()
        self.lent: dict[int, Domain] | None = None
        """While a user's rule posts itself: the domain that each variable had when it was lent."""
        self._never = never
        self._always: IntVar | None = None
        self._deadline = deadline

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

    def _index(self, square: str) -> int:
        """Every question passes here, and so is held to the deadline."""
        self._deadline.check()
        return self.board.index(square)

    def _lend(self, variable: IntVar) -> IntVar:
        if self.lent is not None and variable.index not in self.lent:
            self.lent[variable.index] = variable.domain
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
