"""Where a listing begins and ends: at the dummy, or else at a marked place on the loop."""

from collections.abc import Mapping
from functools import cached_property

from ortools.sat.python.cp_model import IntVar

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.circuit import DUMMY, Circuit
from cp_knight.values.context import Context


class Ends:
    """A circuit's first and last squares. A loop gets its marks when they are first asked for."""

    def __init__(
        self,
        circuit: Circuit,
        names: Mapping[int, str],
        compiled: CompiledProblem,
        context: Context,
    ) -> None:
        self.circuit = circuit
        self.names = names
        self.compiled = compiled
        self.context = context
        self.are_marked = False
        """Whether the tour is a loop that has got its marks."""

    def first(self, square: int) -> IntVar:
        """True if the listing begins on the square."""
        if self.compiled.closed:
            return self._firsts[square]
        return self.circuit.takes[DUMMY, square]

    def last(self, square: int) -> IntVar:
        """True if the listing ends on the square."""
        if self.compiled.closed:
            return self._lasts[square]
        return self.circuit.takes[square, DUMMY]

    @cached_property
    def _firsts(self) -> dict[int, IntVar]:
        self.are_marked = True
        return self._mark_one_square("starts at")

    @cached_property
    def _lasts(self) -> dict[int, IntVar]:
        """The last square is the one that the first follows."""
        cp = self.circuit.cp
        lasts = self._mark_one_square("ends at")
        for (a, b), taken in self.circuit.takes.items():
            cp.add_bool_or(~taken, ~lasts[a], self.first(b))
            cp.add_bool_or(~taken, lasts[a], ~self.first(b))
            self.context.deadline.check()
        return lasts

    def _mark_one_square(self, verb: str) -> dict[int, IntVar]:
        cp = self.circuit.cp
        marks = {square: cp.new_bool_var(f"{verb} {name}") for square, name in self.names.items()}
        cp.add_exactly_one(marks.values())
        if self.compiled.skips_squares:
            for square, mark in marks.items():
                cp.add_at_most_one(mark, self.circuit.skips[square])
        return marks
