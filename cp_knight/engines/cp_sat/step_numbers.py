"""Steps as numbers: an integer for each square, which rises by one along every move.

This encoding is small, and good at comparisons such as "before". `step_booleans` has the other.
"""

import numpy as np
from ortools.sat.python.cp_model import Domain, IntVar

from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.ends import Ends
from cp_knight.engines.cp_sat.possible_steps import possible_steps
from cp_knight.values.squares import Mask

# A domain of every other step is a long list; on a large board it costs more than it saves.
MOST_SQUARES_FOR_PARITY = 1000


class StepNumbers:
    """Posts the numbers on a circuit."""

    def __init__(self, ends: Ends) -> None:
        self._ends = ends
        self._circuit = ends.circuit
        self._cp = ends.circuit.cp
        self._compiled = ends.compiled
        self._possible = possible_steps(ends.compiled, ends.context)
        self._numbers = {square: self._new_number(square) for square in ends.names}
        self._booleans: dict[tuple[int, int], IntVar] = {}

        self._begin_with_one()
        self._rise_along_moves()
        self._state_what_is_implied()

    def number(self, square: int) -> IntVar:
        """The square's step, or 0 if it is left out."""
        return self._numbers[square]

    def at(self, step: int, square: int) -> IntVar:
        """True if the square's number is this step."""
        if not self._possible[step, square]:
            return self._circuit.never
        if (step, square) not in self._booleans:
            is_there = self._cp.new_bool_var(f"step {step} at {self._ends.names[square]}")
            self._cp.add(self._numbers[square] == step).only_enforce_if(is_there)
            self._cp.add(self._numbers[square] != step).only_enforce_if(~is_there)
            self._booleans[step, square] = is_there
        return self._booleans[step, square]

    def _new_number(self, square: int) -> IntVar:
        self._ends.context.deadline.check()
        domain = as_domain(self._possible[:, square], self._compiled.skips_squares)
        return self._cp.new_int_var_from_domain(domain, f"step {self._ends.names[square]}")

    def _begin_with_one(self) -> None:
        for square, number in self._numbers.items():
            self._cp.add(number == 1).only_enforce_if(self._ends.first(square))
            self._cp.add(number != 1).only_enforce_if(~self._ends.first(square))
            if self._compiled.skips_squares:
                self._cp.add(number == 0).only_enforce_if(self._circuit.skips[square])

    def _rise_along_moves(self) -> None:
        """Every move leads to the next step, but for the one that closes the tour."""
        numbers = self._numbers
        steps_of = np.ascontiguousarray(self._possible.T)
        for (a, b), taken in self._circuit.takes.items():
            if DUMMY in (a, b):
                continue
            self._ends.context.deadline.check()
            closes = self._ends.first(b)
            if (steps_of[a, :-1] & steps_of[b, 1:]).any():
                self._cp.add(numbers[b] == numbers[a] + 1).only_enforce_if(taken, ~closes)
            else:
                self._cp.add_implication(taken, closes)

    def _state_what_is_implied(self) -> None:
        """The solver would find these out only with the whole path laid."""
        cp = self._cp
        squares = len(self._numbers)
        if self._compiled.skips_squares:
            length = cp.new_int_var(1, squares, "length")
            cp.add(length + sum(self._circuit.skips[each] for each in self._numbers) == squares)
            for square, number in self._numbers.items():
                cp.add(number == length).only_enforce_if(self._ends.last(square))
            return

        if not self._compiled.closed:
            for square, number in self._numbers.items():
                cp.add(number == squares).only_enforce_if(self._ends.last(square))
                cp.add(number != squares).only_enforce_if(~self._ends.last(square))
        if not self._compiled.facts.complete:
            # If 32 squares have the first 32 steps, the rest cannot.
            cp.add_all_different(self._numbers.values())


def as_domain(steps: Mask, may_skip: bool) -> Domain:
    """One square's possible steps for CP-SAT, with 0 for being left out."""
    steps = steps.copy()
    if len(steps) > MOST_SQUARES_FOR_PARITY:
        steps[1:-1] |= steps[:-2] & steps[2:]
    # An empty domain would make the model invalid, where a lone 0 makes it infeasible.
    steps[0] = may_skip or not steps.any()
    runs = np.flatnonzero(np.diff(steps, prepend=False, append=False)).reshape(-1, 2)
    return Domain.from_intervals([[begin, end - 1] for begin, end in runs.tolist()])
