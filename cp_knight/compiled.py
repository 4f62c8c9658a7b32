"""A problem as proofs and engines read it: its moves, and what its rules fix, by index."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from cp_knight.values.board import NOWHERE
from cp_knight.values.facts import LAST_STEP
from cp_knight.values.move_table import move_table, neighbours_in
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyMeasure, AnyRule, is_tailored
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

Observer = Callable[["CompiledProblem"], list[object]]
"""Finds out which rules ask a model for steps or ends."""


class CompiledProblem:
    """Made once for a problem. A square is its index, and a pin is a (step, square) pair."""

    def __init__(
        self, problem: Problem, observe: Observer | None = None, census: AnyMeasure | None = None
    ) -> None:
        self.problem = problem
        self.census = census
        """The measure by which a count is to sort the tours."""
        self.board = problem.board
        self.closed = problem.closed
        self.skips_squares = problem.skips_squares
        self.facts = problem.facts
        self._observe = observe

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

    @cached_property
    def beyond_facts(self) -> list[AnyRule]:
        """The rules that say more than their facts do."""
        stated = zip(self.problem.rules, self.problem.facts_by_part, strict=False)
        return [rule for rule, (_, facts) in stated if not (facts and facts.complete)]

    @cached_property
    def to_mend(self) -> list[AnyRule]:
        """Those of them that no shortcut knows: only what they post says what they mean."""
        return [rule for rule in self.beyond_facts if not is_tailored(rule)]

    @cached_property
    def pruning_rules(self) -> list[AnyRule]:
        """The rules that can refuse the beginning of a tour, by their `allows`."""
        return [rule for rule in self.problem.rules if hasattr(rule, "allows")]

    @cached_property
    def step_readers(self) -> list[object]:
        """The rules to which it matters where the listing of a closed tour begins."""
        parts = self.problem.facts_by_part
        if self.facts.reads_steps:
            return [part for part, facts in parts if facts and facts.reads_steps]
        without_facts = [part for part, facts in parts if facts is None]
        if self._observe and (without_facts or self.to_mend):
            return self._observe(self)
        return without_facts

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
    def degrees(self) -> Indices:
        """How many moves each square has."""
        degrees = np.zeros(self.board.area, dtype=np.int16)
        for landings in self.table:
            degrees += landings != NOWHERE
        return degrees

    def neighbours(self, square: int) -> list[int]:
        """The squares one allowed move away."""
        return neighbours_in(self.table, square)
