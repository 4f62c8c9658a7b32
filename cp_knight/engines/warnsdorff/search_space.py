"""What all searches of a problem share: its moves, its rules' facts, and the ends to try."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.warnsdorff.beginning import Beginning
from cp_knight.engines.warnsdorff.running_sums import running_sums_of
from cp_knight.values.context import Context
from cp_knight.values.move_table import distances, neighbours_in
from cp_knight.values.squares import Indices


class Endpoints(NamedTuple):
    """Where a search starts, and where it has to end, if that is settled."""

    start: int
    end: int | None
    least: int = 0
    """The search keeps off the squares before this one."""


class Neighbours(dict[int, list[int]]):
    """Each square's neighbours, worked out when first asked for."""

    def __init__(self, table: Indices) -> None:
        self.table = table

    def __missing__(self, square: int) -> list[int]:
        found = neighbours_in(self.table, square)
        self[square] = found
        return found


class SearchSpace:
    """A problem, prepared for searching. A pin is a (step, square) pair, in order of step."""

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self.compiled = compiled
        self.context = context
        self.board = compiled.board
        self.length = len(compiled.board)
        """The number of steps; or the most, if squares may be left out."""
        self.neighbours = Neighbours(compiled.table)
        self.pins = compiled.pins
        self._step_of = {square: step for step, square in self.pins}
        self._distance_to: dict[int, Indices] = {}

        self.named = sorted(compiled.named - self._step_of.keys() - {compiled.last_square})
        """The squares that rules name without a step, and that even a short path has to visit."""
        self._rules_with_allows = [rule.part for rule in compiled.rules if rule.has_allows]
        self._sums = running_sums_of(compiled, context)
        self.prunes = bool(self._rules_with_allows or self._sums)
        """Whether any rule can refuse a beginning, beyond what its facts do."""

        self.partners = defaultdict[int, set[int]](set)
        """For some squares, those to which a rule demands a move."""
        for a, b in compiled.used:
            self.partners[a].add(b)
            self.partners[b].add(a)

        self.earlier_than = defaultdict[int, list[int]](list)
        """For some squares, those that have to be visited first."""
        for earlier, later in compiled.order:
            self.earlier_than[later].append(earlier)

    def new_beginning(self) -> Beginning:
        """An empty path, and the rules that can refuse a step of it."""
        return Beginning(self.board, self._rules_with_allows, self._sums)

    def all_ends(self) -> Iterator[Endpoints]:
        """Endpoints whose searches together meet every listing once; corners first."""
        starts = np.flatnonzero(self.board.present)
        if self.compiled.closed and not self.compiled.rotates:
            return self._loops_from_their_least(starts)
        fewest_moves_first = np.argsort(self.compiled.degrees[starts], kind="stable")
        return self.ends_from(starts[fewest_moves_first])

    def random_ends(self, among: int) -> Endpoints | None:
        """One of the first few ends, with the starts in a random order; None if there are none."""
        chance = self.context.chance
        shuffler = np.random.default_rng(chance.randrange(2**32))
        starts = shuffler.permutation(np.flatnonzero(self.board.present))
        possible = list(islice(self.ends_from(starts), among))
        return chance.choice(possible) if possible else None

    def ends_from(self, squares: Indices) -> Iterator[Endpoints]:
        """Each square that can start a tour, with its end if one is given or the tour closes."""
        for start in self._possible_starts(squares):
            if self.compiled.closed:
                yield from self._ends_of_loops(start)
            else:
                yield Endpoints(start, self.compiled.last_square)

    def suits_pins(self, square: int, step: int) -> bool:
        """Whether the square can be that step, with the next pinned square still in reach."""
        if square in self._step_of:
            return self._step_of[square] == step
        next_pin = self.pin_from(step)
        if next_pin is None:
            return True
        next_step, target = next_pin
        return next_step > step and self.distance(square, target) <= next_step - step

    def pin_from(self, step: int) -> tuple[int, int] | None:
        """The pin of this step, or else the next."""
        place = bisect_left(self.pins, (step, 0))
        return self.pins[place] if place < len(self.pins) else None

    def may_end(self, start: int, square: int) -> bool:
        """Whether a path from `start` can end on the square, going by colour and the last pin."""
        if self.board.two_coloured:
            same_colour = self.board.dark[start] == self.board.dark[square]
            last_step_is_odd = self.length % 2 == 1
            if same_colour != last_step_is_odd:
                return False
        if not self.pins:
            return True
        if square in self._step_of:
            return False
        step, pinned = self.pins[-1]
        return self.distance(square, pinned) <= self.length - step

    def distance(self, square: int, target: int) -> int:
        """The fewest moves between two squares on the empty board."""
        if target not in self._distance_to:
            self._distance_to[target] = distances(self.compiled.table, target, self.context)
        return int(self._distance_to[target][square])

    def _loops_from_their_least(self, squares: Indices) -> Iterator[Endpoints]:
        """A loop is listed from its least square. Unless it skips, that is the board's least."""
        starts = squares if self.compiled.skips_squares else squares[:1]
        for start, end, _ in self.ends_from(starts):
            yield Endpoints(start, end, least=start)

    def _ends_of_loops(self, start: int) -> Iterator[Endpoints]:
        """A loop ends one move from its start."""
        if self.length < 3:
            return
        for end in self.neighbours[start]:
            if self.compiled.last_square in (None, end):
                yield Endpoints(start, end)

    def _possible_starts(self, squares: Indices) -> Iterator[int]:
        """The squares that the colours, the pins and the rules allow as step 1."""
        starts = squares[self.board.present[squares]]
        if self.board.two_coloured:
            starts = self._of_a_colour_to_suit_the_pins(starts)
            if not self.compiled.skips_squares:
                starts = self._of_the_odd_steps_colour(starts)
        if self.pins:
            step, pinned = self.pins[0]
            if step == 1:
                starts = starts[starts == pinned]
        no_steps = self.new_beginning()
        for start in map(int, starts):
            self.context.deadline.check()
            may_be_first = start not in self.earlier_than and self.suits_pins(start, 1)
            if may_be_first and no_steps.allowed_next([start]):
                yield start

    def _of_the_odd_steps_colour(self, squares: Indices) -> Indices:
        """Odd steps share a colour, and they are half of all steps, rounded up."""
        dark = self.board.dark
        dark_squares = np.count_nonzero(dark & self.board.present)
        of_that_colour = np.where(dark[squares], dark_squares, self.length - dark_squares)
        kept: Indices = squares[of_that_colour == (self.length + 1) // 2]
        return kept

    def _of_a_colour_to_suit_the_pins(self, squares: Indices) -> Indices:
        """The start has the colour of each odd step, and not that of any even one."""
        dark = self.board.dark
        colours = {
            dark[pinned] if step % 2 == 1 else not dark[pinned] for step, pinned in self.pins
        }
        for colour in colours:
            squares = squares[dark[squares] == colour]
        return squares
