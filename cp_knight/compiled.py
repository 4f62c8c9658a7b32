"""A problem as proofs and engines read it: its moves, and what its rules fix, by index."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from cp_knight.posting.completing import completed_records, reads_steps, with_posting
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.facts import LAST_STEP, AllFacts
from cp_knight.values.move_table import move_table, neighbours_in
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyMeasure
from cp_knight.values.record import Record, record_of_a_measure
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour


class CompiledProblem:
    """Made once for a problem. A square is its index, and a pin is a (step, square) pair.

    Its `rules` are the problem's records, completed by what users' rules post, unless others are
    given.
    """

    def __init__(
        self,
        problem: Problem,
        context: Context,
        census: AnyMeasure | None = None,
        rules: list[Record] | None = None,
    ) -> None:
        self.problem = problem
        self.board = problem.board
        self.closed = problem.closed
        self.skips_squares = problem.skips_squares
        self.census = None if census is None else record_of_a_measure(census, problem.board)
        """The measure by which a count is to sort the tours."""
        self.rules = completed_records(problem, context) if rules is None else rules
        self.facts = AllFacts.together([rule.facts for rule in self.rules])
        self._context = context

        self.pins = sorted(set(self._pins()))
        self.square_at_step = dict(self.pins)
        self.start = self.square_at_step.get(1)
        self.end = self.square_at_step.get(len(self.board))
        index = self.board.index
        self.order = [(index(earlier), index(later)) for earlier, later in self.facts.order]

    def _pins(self) -> Iterator[tuple[int, int]]:
        for step, square in self.facts.pins:
            if step != LAST_STEP:
                yield step, self.board.index(square)
            elif not self.skips_squares:
                # Otherwise the number of the last step is not known.
                yield len(self.board), self.board.index(square)

    @cached_property
    def last_square(self) -> int | None:
        """The square that a rule puts last. Unlike `end`, it is known even if its step is not."""
        for step, square in self.facts.pins:
            if step == LAST_STEP:
                return self.board.index(square)
        return self.end

    @property
    def needs_mending(self) -> bool:
        """Whether some rule says what only windows and the circuit can keep."""
        return any(rule.is_to_be_mended for rule in self.rules)

    @property
    def is_all_ours(self) -> bool:
        """Whether the rules and the goal's measure are all built in."""
        measure = self.problem.measure_record
        return all(rule.is_ours for rule in self.rules) and (measure is None or measure.is_ours)

    @property
    def is_symmetric(self) -> bool:
        """Whether they all state that they treat a tour and its mirror images alike."""
        measure = self.problem.measure_record
        return self.facts.symmetric and (measure is None or measure.facts.symmetric)

    @property
    def measure_facts(self) -> AllFacts:
        """What the goal's measure has stated about itself."""
        measure = self.problem.measure_record
        return measure.facts if measure else AllFacts()

    @cached_property
    def in_full(self) -> "CompiledProblem":
        """The same, with the rules read that were left unread. What a count means depends on it."""
        rules = [with_posting(rule, self.problem, self._context) for rule in self.rules]
        if rules == self.rules:
            return self
        return CompiledProblem(self.problem, self._context, rules=rules)

    @cached_property
    def step_readers(self) -> list[Record]:
        """The rules, and the measure, to which it matters where a loop's listing begins."""
        readers = [rule for rule in self.rules if rule.facts.reads_steps]
        if not readers:
            readers = [rule for rule in self.in_full.rules if rule.may_read_steps]
        measure = self.problem.measure_record
        if not readers and measure and reads_steps(measure, self.problem, self._context):
            readers = [measure]
        return readers

    @property
    def rotates(self) -> bool:
        """Whether the tour is closed and each of its rotations is a listing of its own."""
        return self.closed and bool(self.step_readers)

    @property
    def ends(self) -> list[int]:
        """The given ends of an open tour."""
        if self.closed:
            return []
        return [end for end in (self.start, self.end) if end is not None]

    @property
    def free_ends(self) -> int:
        """How many ends are still to be chosen."""
        return 0 if self.closed else 2 - len(self.ends)

    @cached_property
    def used(self) -> list[tuple[int, int]]:
        """The moves that a rule demands, by name or by pinning two steps in a row."""
        moves = [(self.board.index(a), self.board.index(b)) for a, b in self.facts.used]
        for step, square in self.pins:
            following = 1 if self.closed and step == len(self.board) else step + 1
            if following in self.square_at_step:
                moves.append((square, self.square_at_step[following]))
        return sorted({(min(move), max(move)) for move in moves})

    @property
    def pins_form_one_run(self) -> bool:
        """Whether the pins come down to used moves and ends, and so need no step numbers.

        A loop can be turned to suit any one run of steps. An open tour is a loop through step 0,
        the dummy, so its one run has to pass through there.
        """
        steps = set(self.square_at_step)
        period = len(self.board)
        if not self.closed:
            steps.add(0)
            period += 1
        steps = {step % period for step in steps}
        first_steps = [step for step in steps if (step - 1) % period not in steps]
        return len(first_steps) <= 1

    def both_ways(self, tour: Tour) -> Iterator[Tour]:
        """A tour and its reverse. A loop is turned to suit the first pin, or else the order."""
        for way in (tour, tour.backwards()):
            if self.closed and self.pins:
                yield way.rotated_to(*self.pins[0])
            elif self.closed and self.order:
                yield way.rotated_to(1, self._earliest())
            else:
                yield way

    def _earliest(self) -> int:
        """A square that the order puts before some other, and after none."""
        later = {square for _, square in self.order}
        return min((square for square, _ in self.order), key=lambda square: square in later)

    @cached_property
    def table(self) -> Indices:
        """The move table, without avoided moves."""
        return move_table(self.board, self.facts.avoided)

    @cached_property
    def one_way(self) -> set[tuple[int, int]]:
        """The moves of the table that are banned from their first square to their second."""
        banned = {(self.board.index(a), self.board.index(b)) for a, b in self.facts.one_way}
        return {(a, b) for a, b in banned if b in self.neighbours(a)}

    @cached_property
    def named(self) -> set[int]:
        """The squares that no tour can leave out."""
        return set(map(self.board.index, self.facts.named))

    @cached_property
    def degrees(self) -> Indices:
        """How many moves each square has."""
        degrees = np.zeros(self.board.area, dtype=np.int16)
        for landings in self.table:
            degrees += landings != NOWHERE
        return degrees

    def neighbours(self, square: int) -> list[int]:
        """The squares one allowed move away."""
        return neighbours_in(self.table, square)
