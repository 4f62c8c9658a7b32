"""Step numbers: an integer for each square, which rises by one along every move."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from ortools.sat.python.cp_model import Domain, IntVar

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.circuit import DUMMY, Circuit
from cp_knight.values.context import Context
from cp_knight.values.move_table import distances
from cp_knight.values.squares import Mask

# A domain of every other step is a long list; on a large board it costs more than it saves.
MOST_SQUARES_FOR_PARITY = 1000


class StepEncoding:
    """Where a circuit's listing begins and ends, and its steps. Each is posted on first use."""

    def __init__(
        self,
        circuit: Circuit,
        names: Mapping[int, str],
        compiled: CompiledProblem,
        context: Context,
    ) -> None:
        self._circuit, self._cp, self._names = circuit, circuit.cp, names
        self._compiled, self._context = compiled, context
        self._moves = [
            (a, b, taken) for (a, b), taken in circuit.takes.items() if DUMMY not in (a, b)
        ]

    @property
    def numbered(self) -> bool:
        """Whether anything has asked for a step."""
        return "_numbers" in vars(self)

    def first(self, square: int) -> IntVar:
        """True if the listing begins on the square."""
        return self._firsts[square] if self._compiled.closed else self._circuit.takes[DUMMY, square]

    def last(self, square: int) -> IntVar:
        """True if the listing ends on the square."""
        return self._lasts[square] if self._compiled.closed else self._circuit.takes[square, DUMMY]

    def number(self, square: int) -> IntVar:
        """The square's step."""
        return self._numbers[square]

    @cached_property
    def _firsts(self) -> dict[int, IntVar]:
        return self._mark_one_square("starts at")

    @cached_property
    def _lasts(self) -> dict[int, IntVar]:
        lasts = self._mark_one_square("ends at")
        for a, b, taken in self._moves:
            self._cp.add_bool_or(~taken, ~lasts[a], self.first(b))
            self._cp.add_bool_or(~taken, lasts[a], ~self.first(b))
            self._context.deadline.check()
        return lasts

    @cached_property
    def _numbers(self) -> dict[int, IntVar]:
        cp, compiled = self._cp, self._compiled
        possible = possible_steps(compiled, self._context)
        steps = {}
        for square, name in self._names.items():
            domain = as_domain(possible[square], compiled.skips_squares)
            steps[square] = step = cp.new_int_var_from_domain(domain, f"step {name}")
            cp.add(step == 1).only_enforce_if(self.first(square))
            cp.add(step != 1).only_enforce_if(~self.first(square))
            if compiled.skips_squares:
                cp.add(step == 0).only_enforce_if(self._circuit.skips[square])
            elif not compiled.closed:
                # Implied, but the solver would find it out only with the whole path laid.
                cp.add(step == len(self._names)).only_enforce_if(self.last(square))
                cp.add(step != len(self._names)).only_enforce_if(~self.last(square))
        # Both are implied too, and let the solver count: if 32 squares come first, the rest cannot.
        if compiled.skips_squares:
            length = cp.new_int_var(1, len(steps), "length")
            cp.add(length + sum(self._circuit.skips[square] for square in steps) == len(steps))
            for square, step in steps.items():
                cp.add(step == length).only_enforce_if(self.last(square))
        elif compiled.beyond_facts:
            cp.add_all_different(steps.values())
        for a, b, taken in self._moves:
            # Every move leads to the next step, but for the one that closes the tour.
            if (possible[a, :-1] & possible[b, 1:]).any():
                cp.add(steps[b] == steps[a] + 1).only_enforce_if(taken, ~self.first(b))
            else:
                cp.add_implication(taken, self.first(b))
            self._context.deadline.check()
        return steps

    def _mark_one_square(self, verb: str) -> dict[int, IntVar]:
        marks = {at: self._cp.new_bool_var(f"{verb} {name}") for at, name in self._names.items()}
        self._cp.add_exactly_one(marks.values())
        if self._compiled.skips_squares:
            for square, mark in marks.items():
                self._cp.add_at_most_one(mark, self._circuit.skips[square])
        return marks


def possible_steps(compiled: CompiledProblem, context: Context) -> Mask:
    """`[square, step - 1]`: whether the step is far enough from every clue, and fits in parity."""
    board = compiled.board
    steps = np.arange(1, len(board) + 1)
    possible = np.ones((board.area, len(board)), dtype=bool)
    for step, square in compiled.pins:
        context.deadline.check()
        distance = distances(compiled.table, square)[:, None]
        gaps = np.abs(steps - step)
        if board.two_coloured and len(board) <= MOST_SQUARES_FOR_PARITY:
            possible &= gaps % 2 == distance % 2
        possible &= (np.minimum(gaps, len(board) - gaps) if compiled.closed else gaps) >= distance
        possible[square] &= gaps == 0
    return possible


def as_domain(possible: Mask, may_skip: bool) -> Domain:
    """One square's steps for CP-SAT, with 0 for being left out."""
    runs = np.flatnonzero(np.diff(possible, prepend=False, append=False)).reshape(-1, 2)
    intervals = [[low + 1, high] for low, high in runs.tolist()]
    # An empty domain would make the model invalid, where a lone 0 makes it infeasible.
    return Domain.from_intervals([*intervals, [0, 0]] if may_skip or not intervals else intervals)
