"""The model that rules and measures post to for windows: variables, and no circuit."""

from typing import NoReturn

from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, as_step
from cp_knight.values.move_table import move_table

Move = tuple[int, int]


class BareModel:
    """A `Model` with nothing in it but the tour's variables that a rule asks for.

    Nothing ties them to one another: their values will come from a tour. The start and the end are
    moves from and to the dummy, whose number is the board's area.
    """

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self.board = compiled.board
        self.closed = compiled.closed
        self.skips_squares = compiled.skips_squares
        self.cp = CpModel()
        self.edges: dict[Move, IntVar] = {}
        self.moves: dict[Move, IntVar] = {}
        self.visited: dict[int, IntVar] = {}
        self.steps: dict[int, IntVar] = {}
        self._is_at: dict[tuple[int, int], IntVar] = {}
        self._never = self.cp.new_int_var(0, 0, "")
        self._always = self.cp.new_int_var(1, 1, "")
        self._landings = move_table(self.board).T.tolist()
        self._deadline = context.deadline

    def move(self, a: str, b: str) -> IntVar:
        return self._if_a_move(self.moves, self._index(a), self._index(b))

    def edge(self, a: str, b: str) -> IntVar:
        one, other = self._index(a), self._index(b)
        return self._if_a_move(self.edges, min(one, other), max(one, other))

    def starts_at(self, square: str) -> IntVar:
        return self._boolean(self.moves, (self.board.area, self._index(square)))

    def ends_at(self, square: str) -> IntVar:
        return self._boolean(self.moves, (self._index(square), self.board.area))

    def visits(self, square: str) -> IntVar:
        index = self._index(square)
        if not self.skips_squares:
            return self._always
        if index not in self.visited:
            self.visited[index] = self.cp.new_bool_var("")
        return self.visited[index]

    def step(self, square: str) -> IntVar:
        index = self._index(square)
        if index not in self.steps:
            least = 0 if self.skips_squares else 1
            self.steps[index] = self.cp.new_int_var(least, len(self.board), "")
        return self.steps[index]

    def at(self, step: int, square: str) -> IntVar:
        step = as_step(step)
        number = self.step(square)
        if not 1 <= step <= len(self.board):
            return self._never
        if (step, number.index) not in self._is_at:
            is_there = self.cp.new_bool_var("")
            self.cp.add(number == step).only_enforce_if(is_there)
            self.cp.add(number != step).only_enforce_if(~is_there)
            self._is_at[step, number.index] = is_there
        return self._is_at[step, number.index]

    def decode(self, solver: CpSolver | CpSolverSolutionCallback) -> NoReturn:
        raise InputError("decode is for the model that build_model returns")

    def _if_a_move(self, known: dict[Move, IntVar], a: int, b: int) -> IntVar:
        return self._boolean(known, (a, b)) if b in self._landings[a] else self._never

    def _boolean(self, known: dict[Move, IntVar], move: Move) -> IntVar:
        if move not in known:
            known[move] = self.cp.new_bool_var("")
        return known[move]

    def _index(self, square: str) -> int:
        self._deadline.check()
        return self.board.index(square)
