"""The model that rules post to so as to be read back: the tour's variables, and no circuit."""

from collections.abc import Callable
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, IntVar

from cp_knight.or_tools.messages import numbers_in
from cp_knight.posting.questions import Questions
from cp_knight.values.context import Deadline
from cp_knight.values.problem import Problem

Intervals = tuple[int, ...]
"""A domain: the least and the greatest value of each of its intervals."""

BOOLEAN = (0, 1)
VARIABLES_BETWEEN_GLANCES = 20_000


class Question(NamedTuple):
    """What a tour variable stands for: a method of the model, and its arguments."""

    method: str
    squares: tuple[int, ...]
    step: int | None = None


class BareModel(Questions):
    """A `Model` with nothing in it but the variables that are asked for.

    Nothing ties them to one another: their values will come from a tour. A rule's other variables
    are its *own*. Of the problem it takes the board, and whether tours are closed or skip squares.
    """

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        cp = CpModel()
        super().__init__(problem, cp, cp.new_int_var(0, 0, "never"), deadline)
        self.questions: dict[int, Question] = {}
        """What each tour variable stands for, by its index."""
        self.variables: dict[Question, int] = {}
        """The other way round."""
        self.domains: list[Intervals] = []
        """Those of all variables, by index, as of the last `note_domains`."""
        self.glance: Callable[[], None] | None = None
        """Called now and then while a rule posts itself, which it may stop by raising."""
        self._steps = (0 if self.skips_squares else 1, len(self.board))
        self._shifts = {self.board.wrapped(x, y) for x, y in self.board.leaps}

    def note_domains(self) -> None:
        """Take in those of the variables that have been made since."""
        variables = self.cp.proto.variables
        for index in range(len(self.domains), len(variables)):
            if index in self.questions:
                self.domains.append(self._domain_of(self.questions[index]))
            else:
                self.domains.append(numbers_in(variables[index].domain))

    def is_own(self, variable: int) -> bool:
        """Whether it is neither a tour variable nor a constant."""
        domain = self.domains[variable]
        return variable not in self.questions and domain[0] != domain[-1]

    def _is_a_move(self, a: int, b: int) -> bool:
        file, rank = divmod(a, self.board.height)
        to_file, to_rank = divmod(b, self.board.height)
        return a != b and self.board.wrapped(to_file - file, to_rank - rank) in self._shifts

    def _move(self, a: int, b: int) -> IntVar:
        return self._variable(Question("move", (a, b)))

    def _edge(self, low: int, high: int) -> IntVar:
        return self._variable(Question("edge", (low, high)))

    def _bend(self, low: int, middle: int, high: int) -> IntVar:
        return self._variable(Question("bend", (low, middle, high)))

    def _visits(self, square: int) -> IntVar:
        return self._variable(Question("visits", (square,)))

    def _starts_at(self, square: int) -> IntVar:
        return self._variable(Question("starts_at", (square,)))

    def _ends_at(self, square: int) -> IntVar:
        return self._variable(Question("ends_at", (square,)))

    def _step(self, square: int) -> IntVar:
        return self._variable(Question("step", (square,)))

    def _at(self, step: int, square: int) -> IntVar:
        self._step(square)  # Windows tell where the tour is at a step from the square's number.
        return self._variable(Question("at", (square,), step))

    def _variable(self, question: Question) -> IntVar:
        if question in self.variables:
            return IntVar(self.cp.proto, self.variables[question])
        least, most = self._domain_of(question)
        variable = self.cp.new_int_var(least, most, "")
        index = variable.index
        self.variables[question] = index
        self.questions[index] = question
        if self.glance and len(self.questions) % VARIABLES_BETWEEN_GLANCES == 0:
            self.glance()
        return variable

    def _domain_of(self, question: Question) -> tuple[int, int]:
        return self._steps if question.method == "step" else BOOLEAN
