"""Steps as Booleans: one for each step and each square on which that step could be.

This encoding is large, but it shows the solver which squares compete for a step. That is what
solves a puzzle with many clues. `step_numbers` has the other.
"""

import numpy as np
from ortools.sat.python.cp_model import IntVar

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.ends import Ends
from cp_knight.engines.cp_sat.possible_steps import possible_steps
from cp_knight.engines.cp_sat.step_numbers import as_domain
from cp_knight.engines.posted_rules import posted_if_possible
from cp_knight.engines.sizes import MAX_CIRCUIT_SQUARES
from cp_knight.values.context import Context
from cp_knight.values.move_table import move_table, neighbours_in

MOST_BOOLEANS = 60_000


def number_worth_making(compiled: CompiledProblem, context: Context) -> int | None:
    """How many Booleans this encoding would make; None if too many, or if nothing needs them."""
    if compiled.board.area > MAX_CIRCUIT_SQUARES:
        return None
    # With a clue in every few steps there are few Booleans. With less, do not even count them.
    if len(compiled.board) ** 2 / (len(compiled.pins) + 1) > 10 * MOST_BOOLEANS:
        return None
    if compiled.pins_form_one_run and not _asks_by_step(compiled, context):
        return None
    number = int(np.count_nonzero(possible_steps(compiled, context)))
    return number if number <= MOST_BOOLEANS else None


def _asks_by_step(compiled: CompiledProblem, context: Context) -> bool:
    """Whether a rule asks where the tour is at some step."""
    parts = compiled.problem.facts_by_part
    if all(facts and not facts.reads_steps for _, facts in parts):
        return False
    posted = posted_if_possible(compiled, context)
    return bool(posted and posted.is_at)


class StepBooleans:
    """Posts the Booleans on a circuit."""

    def __init__(self, ends: Ends) -> None:
        self._ends = ends
        self._circuit = ends.circuit
        self._cp = ends.circuit.cp
        self._constraints = self._cp.proto.constraints
        self._compiled = ends.compiled
        self._last_step = len(ends.names)
        self._possible = possible_steps(ends.compiled, ends.context)
        table = move_table(ends.compiled.board)
        self._neighbours = {square: neighbours_in(table, square) for square in ends.names}
        self._at = [self._new_booleans(step) for step in range(self._last_step + 1)]
        """For each step, its Booleans by square."""
        self._numbers: dict[int, IntVar] = {}

        self._one_to_one()
        self._tie_to_the_ends()
        for step in range(1, self._last_step):
            ends.context.deadline.check()
            self._tie_to_the_moves(step)
        if self._compiled.board.two_coloured and not self._compiled.pins:
            self._alternate_colours()

    def at(self, step: int, square: int) -> IntVar:
        """True if the tour is on the square at this step."""
        return self._at[step].get(square, self._circuit.never)

    def number(self, square: int) -> IntVar:
        """The step whose Boolean is true, or 0 if the square is left out."""
        if square not in self._numbers:
            domain = as_domain(self._possible[:, square], self._compiled.skips_squares)
            number = self._cp.new_int_var_from_domain(domain, f"step {self._ends.names[square]}")
            self._cp.add(number == 0).only_enforce_if(self._circuit.skips[square])
            for step in self._steps_of(square):
                self._cp.add(number == step).only_enforce_if(self.at(step, square))
                self._cp.add(number != step).only_enforce_if(~self.at(step, square))
            self._numbers[square] = number
        return self._numbers[square]

    def _new_booleans(self, step: int) -> dict[int, IntVar]:
        squares = np.flatnonzero(self._possible[step]).tolist()
        names = self._ends.names
        return {at: self._cp.new_bool_var(f"step {step} at {names[at]}") for at in squares}

    def _steps_of(self, square: int) -> list[int]:
        steps: list[int] = np.flatnonzero(self._possible[:, square]).tolist()
        return steps

    def _one_to_one(self) -> None:
        """Each square that is visited has one step, and each step that is taken one square."""
        for square in self._ends.names:
            steps = [self.at(step, square) for step in self._steps_of(square)]
            self._cp.add_exactly_one(self._circuit.skips[square], *steps)
        for squares in self._at[1:]:
            if self._compiled.skips_squares:
                self._cp.add_at_most_one(squares.values())
            else:
                self._cp.add_exactly_one(squares.values())

    def _tie_to_the_ends(self) -> None:
        for square in self._ends.names:
            self._cp.add(self.at(1, square) == self._ends.first(square))
            if not self._compiled.skips_squares:
                self._cp.add(self.at(self._last_step, square) == self._ends.last(square))

    def _tie_to_the_moves(self, step: int) -> None:
        """What holds between a step and the next. A path that may stop early need not have one."""
        takes = self._circuit.takes
        here = self._at[step]
        following = self._at[step + 1]
        for b, is_at_b in following.items():
            self._tie(is_at_b, [(takes[a, b], here.get(a)) for a in self._neighbours[b]])
        if not self._compiled.skips_squares:
            for a, is_at_a in here.items():
                self._tie(is_at_a, [(takes[a, b], following.get(b)) for b in self._neighbours[a]])

    def _tie(self, is_there: IntVar, ways: list[tuple[IntVar, IntVar | None]]) -> None:
        """A way is a move, and the Boolean of the step at its other end, if that could be there."""
        others = [other for _, other in ways if other is not None]
        self._add_clause(~is_there.index, *(other.index for other in others))
        for taken, other in ways:
            if other is None:
                self._add_clause(~is_there.index, ~taken.index)
            else:
                self._add_clause(~is_there.index, ~taken.index, other.index)

    def _add_clause(self, *literals: int) -> None:
        """`add_bool_or` by index, which is three times as quick. `~index` is the negation."""
        self._constraints.add().bool_or.literals.extend(literals)

    def _alternate_colours(self) -> None:
        """The odd steps share a colour. A clue would say which; without one, a Boolean does."""
        dark = self._compiled.board.dark
        odd_are_dark = self._cp.new_bool_var("odd steps are dark")
        for step, squares in enumerate(self._at):
            for square, is_there in squares.items():
                if dark[square] == (step % 2 == 1):
                    self._cp.add_implication(is_there, odd_are_dark)
                else:
                    self._cp.add_implication(is_there, ~odd_are_dark)
