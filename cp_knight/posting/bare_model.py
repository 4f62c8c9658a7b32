"""The model that rules post to so as to be read back: the tour's variables, and no circuit."""

from typing import NoReturn, TypeVar

from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar
from ortools.sat.python.cp_model_helper import CpModelProto

from cp_knight.posting.questions import Questions
from cp_knight.values.context import Deadline
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem

Move = tuple[int, int]
Bend = tuple[int, int, int]
Key = TypeVar("Key", int, Move, Bend)


class WatchedCp(CpModel):
    """A rule that opens the proto may be looking for the circuit's variables, and miss them."""

    def __init__(self) -> None:
        super().__init__()
        self.was_opened = False

    @property
    def proto(self) -> CpModelProto:
        self.was_opened = True
        return super().proto


class BareModel(Questions):
    """A `Model` with nothing in it but the variables that are asked for, by their indices.

    Nothing ties them to one another: their values will come from a tour. The start and the end are
    moves from and to the dummy, whose number is the board's area.
    """

    cp: WatchedCp

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        cp = WatchedCp()
        super().__init__(problem, cp, cp.new_int_var(0, 0, "never"), deadline)
        self.moves: dict[Move, int] = {}
        self.edges: dict[Move, int] = {}
        self.bends: dict[Bend, int] = {}
        self.visited: dict[int, int] = {}
        self.steps: dict[int, int] = {}
        self.is_at: dict[tuple[int, int], int] = {}
        """By step and square."""
        self._shifts = {self.board.wrapped(x, y) for x, y in self.board.leaps}

    def decode(self, solver: CpSolver | CpSolverSolutionCallback) -> NoReturn:
        raise InputError("decode is for the model that build_model returns")

    def _is_a_move(self, a: int, b: int) -> bool:
        file, rank = divmod(a, self.board.height)
        to_file, to_rank = divmod(b, self.board.height)
        return a != b and self.board.wrapped(to_file - file, to_rank - rank) in self._shifts

    def _move(self, a: int, b: int) -> IntVar:
        return self._variable(self.moves, (a, b))

    def _edge(self, low: int, high: int) -> IntVar:
        return self._variable(self.edges, (low, high))

    def _bend(self, low: int, middle: int, high: int) -> IntVar:
        return self._variable(self.bends, (low, middle, high))

    def _visits(self, square: int) -> IntVar:
        return self._variable(self.visited, square)

    def _starts_at(self, square: int) -> IntVar:
        return self._variable(self.moves, (self.board.area, square))

    def _ends_at(self, square: int) -> IntVar:
        return self._variable(self.moves, (square, self.board.area))

    def _step(self, square: int) -> IntVar:
        least = 0 if self.skips_squares else 1
        return self._variable(self.steps, square, least, len(self.board))

    def _at(self, step: int, square: int) -> IntVar:
        """It is tied to the square's step, so that a window need number only the squares."""
        is_new = (step, square) not in self.is_at
        is_there = self._variable(self.is_at, (step, square))
        if is_new:
            self.cp.add(self._step(square) == step).only_enforce_if(is_there)
            self.cp.add(self._step(square) != step).only_enforce_if(~is_there)
        return is_there

    def _variable(self, known: dict[Key, int], key: Key, least: int = 0, most: int = 1) -> IntVar:
        if key in known:
            return IntVar(self.cp.model_proto, known[key])
        variable = self.cp.new_int_var(least, most, "")
        known[key] = variable.index
        return variable
