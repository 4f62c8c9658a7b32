"""The variables of a whole problem, in the words that rules use: squares, moves, steps."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from ortools.sat.python.cp_model import IntVar

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.bends import Bends
from cp_knight.engines.cp_sat.circuit import DUMMY, Circuit
from cp_knight.engines.cp_sat.ends import Ends
from cp_knight.engines.cp_sat.step_booleans import StepBooleans
from cp_knight.engines.cp_sat.step_numbers import StepNumbers
from cp_knight.posting.calling import Expression, run_measure, run_rule
from cp_knight.posting.completing import refuse_hidden_steps
from cp_knight.posting.copying import Copier
from cp_knight.posting.once import measure_posting, rule_posting
from cp_knight.posting.posting import Posting
from cp_knight.posting.questions import Questions
from cp_knight.rules.derived import KeepsFacts
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.move_table import move_table
from cp_knight.values.record import Record
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

Steps = StepNumbers | StepBooleans


class TourModel(Questions):
    """The `Model` with the circuit in it.

    Helper variables are made on first use, so a plain tour pays for none. The moves fix each of
    them, so that enumeration meets every tour once.
    """

    def __init__(self, compiled: CompiledProblem, context: Context, encoding: type[Steps]) -> None:
        board = compiled.board
        self.compiled = compiled
        self.names = dict(zip(np.flatnonzero(board.present).tolist(), board.squares, strict=True))

        # Avoided moves stay in, so that it is a rule's own `constrain` that takes them out.
        self._landings = move_table(board).T.tolist()
        moves = self._moves(context)
        self.circuit = Circuit(
            self.names, moves, closed=compiled.closed, may_skip=compiled.skips_squares
        )
        super().__init__(compiled.problem, self.circuit.cp, self.circuit.never, context.deadline)
        self.ends = Ends(self.circuit, self.names, compiled, context)
        self.copier = Copier(self)
        self._context = context
        self._encoding = encoding

        self.constant = 0
        """The objective's constant term, exactly, with the goal's sign."""
        self._edges: dict[tuple[int, int], IntVar] = {}
        self._bends: dict[int, Bends] = {}
        self._visited: dict[int, IntVar] = {}

    def post_rule(self, rule: Record) -> None:
        """A built-in rule posts itself. Of a user's, post its facts and a copy of the rest."""
        if rule.is_ours:
            run_rule(rule, self)
            return
        if rule.posted:
            # As a fact, a start that was spelled `step == 1` needs no step numbers.
            KeepsFacts(rule.posted).constrain(self)
        self._copy(rule, rule_posting(rule, self.compiled.problem, self._context))

    def post_measure(self, measure: Record) -> Expression:
        """The same for a measure. Returns its expression."""
        if measure.is_ours:
            return run_measure(measure, self)
        posting = measure_posting(measure, self.compiled.problem, self._context)
        self._copy(measure, posting)
        return self.copier.expression(posting)

    def _copy(self, record: Record, posting: Posting) -> None:
        if self.closed:
            refuse_hidden_steps(record, posting.reads.steps)
        if posting.reads.steps:
            self.reads.note_end()
        self.copier.copy(posting, posting.rest(record))

    def _moves(self, context: Context) -> Iterator[tuple[int, int]]:
        """A piece with many leaps has a million, so the circuit gets them under the deadline."""
        for square in self.names:
            context.deadline.check()
            yield from ((square, near) for near in self._landings[square] if near != NOWHERE)

    def _is_a_move(self, a: int, b: int) -> bool:
        return (a, b) in self.circuit.takes

    def _move(self, a: int, b: int) -> IntVar:
        return self.circuit.takes[a, b]

    def _edge(self, low: int, high: int) -> IntVar:
        if (low, high) not in self._edges:
            name = f"edge {self.names[low]}-{self.names[high]}"
            self._edges[low, high] = self.circuit.new_edge(low, high, name)
        return self._edges[low, high]

    def _bend(self, low: int, middle: int, high: int) -> IntVar:
        if middle not in self._bends:
            neighbours = [near for near in self._landings[middle] if near != NOWHERE]
            edges = {near: self._edge(min(near, middle), max(near, middle)) for near in neighbours}
            self._bends[middle] = Bends(
                self.cp,
                edges,
                self.names,
                middle,
                may_stop=not self.closed,
                may_skip=self.skips_squares,
            )
        return self._bends[middle].between(low, high)

    def _visits(self, square: int) -> IntVar:
        if square not in self._visited:
            self._visited[square] = self.cp.new_bool_var(f"visits {self.names[square]}")
            self.cp.add_exactly_one(self._visited[square], self.circuit.skips[square])
        return self._visited[square]

    def _starts_at(self, square: int) -> IntVar:
        return self.ends.first(square)

    def _ends_at(self, square: int) -> IntVar:
        return self.ends.last(square)

    def _step(self, square: int) -> IntVar:
        return self._steps.number(square)

    def _at(self, step: int, square: int) -> IntVar:
        return self._steps.at(step, square)

    def tour_in(self, values: Indices) -> Tour:
        """The tour in a solution, not yet verified."""
        listing = self.circuit.decode(values)
        tour = Tour(self.board, np.array(listing), self.closed)
        if self.ends.are_marked:
            is_first = [values[self.ends.first(square).index] for square in listing]
            return tour.rotated(is_first.index(1))
        return tour

    def literals_of(self, tour: Tour) -> list[IntVar]:
        """The Booleans that are all true on this listing, and on no other."""
        squares = tour.indices.tolist()
        nodes = [*squares, squares[0]] if self.closed else [DUMMY, *squares, DUMMY]
        arcs = [self.circuit.takes[arc] for arc in pairwise(nodes)]
        return [self.ends.first(squares[0]), *arcs] if self.ends.are_marked else arcs

    @cached_property
    def _steps(self) -> Steps:
        return self._encoding(self.ends)
