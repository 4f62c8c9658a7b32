"""Sharing the work between windows, which find better tours, and the provers of the whole model."""

import itertools
from collections.abc import Iterable, Iterator

from cp_knight.checker.rules import disagreement, objective_of
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.best_tour.best import Best
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.cp_sat.proving import BY_CORES, BY_CUTS, BY_RELAXATION, Provers
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts.cover_and_join.cheapest import Cheapest
from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.engines.shortcuts.local_search.assignment import Assignment, best_assignment
from cp_knight.engines.shortcuts.local_search.demands import Demands
from cp_knight.engines.shortcuts.local_search.walk import EFFORT, ROUTE, Walk
from cp_knight.or_tools.parameters import Parameters
from cp_knight.or_tools.runner import InvalidModelError
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError, RuleError, describe
from cp_knight.values.goals import Objective
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed

MOST_CORES_BY_DEFAULT = 8
# Each tour that is handed on gets checked, which on so many squares costs as much as a window.
SQUARES_FOR_A_WINDOW_BETWEEN_ANSWERS = 400


def _ways_to_prove(compiled: CompiledProblem, costs: Costs | None) -> list[Parameters]:
    """Cores suit counts, and get nowhere with weights. Cuts pay where the circuit is what binds."""
    if costs and costs.are_weights:
        return [BY_CUTS]
    if costs and costs.of_moves.any() and compiled.facts.complete:
        return [BY_CUTS, BY_CORES]
    return [BY_RELAXATION, BY_CORES]


class Improver:
    """Works on a best tour until it is proved."""

    def __init__(
        self,
        demands: Demands,
        goal: Objective,
        best: Best,
        costs: Costs | None,
        cheapest: Cheapest | None,
        context: Context,
    ) -> None:
        self._demands = demands
        self._compiled = demands.compiled
        self._goal = goal
        self._best = best
        self._cheapest = cheapest
        self._ways = _ways_to_prove(demands.compiled, costs)
        self._context = context
        self._workers = context.options.threads(MOST_CORES_BY_DEFAULT)
        self._walk: Walk | None = None
        self._found: tuple[Tour, int] | None = None
        """The best that the windows have found, with its score, if it is not yet handed on."""

    def answers(self) -> Iterator[Answer]:
        """An answer for each better tour or bound. One that is cut short still gives its best."""
        try:
            self._begin_windows()
            yield self._best.answer()
            yield from self._windows_alone()
            if not self._best.is_proved:
                yield from self._with_provers()
        except (GaveUpError, KeyboardInterrupt):
            yield from self._hand_on()
            raise
        finally:
            self._end_windows()

    def _begin_windows(self) -> None:
        """Put the best tour to the model, which also holds the measure's halves together."""
        tour = self._best.tour
        assert tour is not None
        demands = self._demands
        assignment = best_assignment(demands, tour, self._context)
        if assignment is None or assignment.score != self._best.score:
            raise self._disagreement(tour, assignment.score if assignment else None)
        self._walk = Walk(assignment, self._context, self._workers, self._cheapest)
        self._best.raise_bound(demands.least_score)

    def _windows_alone(self) -> Iterator[Answer]:
        """The larger the board, the less hope there is in the provers, and the longer they wait."""
        area = self._compiled.board.area
        patience = area // 100 if BY_CUTS in self._ways else (area // 100) ** 2
        while self._walk and not self._best.is_proved:
            if area <= MAX_CIRCUIT_SQUARES and self._walk.idle >= patience:
                return
            yield from self._windows(1 + area // SQUARES_FOR_A_WINDOW_BETWEEN_ANSWERS)

    def _with_provers(self) -> Iterator[Answer]:
        if self._compiled.board.area > MAX_CIRCUIT_SQUARES:
            raise GaveUpError(
                "no window could be built, and the board is too large for one circuit"
            )
        with Provers(self._compiled, self._context) as provers:
            turns = self._side_by_side(provers) if self._workers > 1 else self._in_turns(provers)
            for answer in turns:
                yield answer
                if self._best.is_proved:
                    return

    def _side_by_side(self, provers: Provers) -> Iterator[Answer]:
        provers.start(self._ways, int(self._best.score), self._workers - 1)
        if self._walk:
            self._walk.workers = 1
        while True:
            yield from self._take(provers.found(), provers)
            provers.give_up_if_limited()
            if self._walk:
                yield from self._windows(1)
            else:
                provers.wait_a_moment()

    def _in_turns(self, provers: Provers) -> Iterator[Answer]:
        """One worker takes turns by deterministic time, so that a seed repeats its result."""
        for turn in itertools.count():
            effort = 4**turn
            for way in self._ways:
                yield from self._take(
                    provers.take_a_turn(way, int(self._best.score), effort), provers
                )
                provers.give_up_if_limited()
                for _ in range(round(effort / EFFORT)):
                    yield from self._windows(1)

    def _take(self, found: Iterable[tuple[Tour, int]], provers: Provers) -> Iterator[Answer]:
        """The provers' tours and bound. The windows go on from a better tour."""
        is_better = False
        for tour, score in found:
            if self._best.offer(tour, self._at_its_best(tour, score), whole_board.ROUTE):
                is_better = True
                yield self._best.answer()
        if self._best.raise_bound(provers.bound):
            yield self._best.answer()
        if is_better and self._walk and self._best.tour:
            demands = self._walk.assignment.demands
            if assignment := best_assignment(demands, self._best.tour, self._context):
                self._walk.move_to(assignment)

    def _windows(self, number: int) -> Iterator[Answer]:
        """Solve so many, and hand on their best tour if it is the best of all."""
        if self._walk is None:
            return
        try:
            for _ in range(number):
                if self._walk.step():
                    self._note(self._walk.assignment)
        except InvalidModelError:
            # The problem's own model is valid, so the provers can go on without windows.
            yield from self._hand_on()
            self._end_windows()
        yield from self._hand_on()

    def _note(self, assignment: Assignment) -> None:
        if assignment.score < (self._found[1] if self._found else self._best.score):
            self._found = assignment.tour, assignment.score

    def _hand_on(self) -> Iterator[Answer]:
        if self._found is None:
            return
        (tour, score), self._found = self._found, None
        if self._best.offer(tour, self._at_its_best(tour, score), ROUTE):
            yield self._best.answer()

    def _at_its_best(self, tour: Tour, score: int) -> int:
        """A search may leave a measure's own variables worse than the tour allows."""
        goal = self._goal
        measure = self._compiled.problem.measure_record
        if measure and measure.has_second_half:
            return score
        value = objective_of(goal, tour, self._compiled.problem, self._context)
        return min(score, goal.sign * value)

    def _disagreement(self, tour: Tour, score: int | None) -> RuleError:
        if score is None:
            parts = [*map(str, self._compiled.rules), describe(self._goal.measure)]
            return RuleError(
                f"the two halves of {listed(parts, 'or')} disagree: the model refuses {tour!r}"
            )
        sign = self._goal.sign
        return disagreement(self._goal.measure, sign * score, sign * int(self._best.score))

    def _end_windows(self) -> None:
        if self._walk:
            self._walk.stop()
            self._walk = None
