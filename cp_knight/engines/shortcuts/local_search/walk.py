"""The walk from tour to tour: solve a window, keep what is no worse, and adapt the next."""

from collections import deque
from dataclasses import dataclass
from typing import Self

from cp_knight.engines.shortcuts.cover_and_join.cheapest import Cheapest
from cp_knight.engines.shortcuts.local_search.assignment import Assignment
from cp_knight.engines.shortcuts.local_search.places import Place, Places
from cp_knight.engines.shortcuts.local_search.subproblem import Subproblem, movable
from cp_knight.or_tools.parameters import BRIEF, CIRCUIT_CUTS, QUIET, SMALL_RELAXATION, Parameters
from cp_knight.or_tools.runner import Run, Solution, attempt
from cp_knight.values.context import Context

ROUTE = "windows"
# The deterministic time for one window.
EFFORT = 0.04
EFFORT_FROM_A_HINT = EFFORT / 4
FEWEST_SQUARES = 16
FIRST_SQUARES = 40
MOST_SQUARES = 100
# To move on among equally good tours, a window must give up one of so many edges.
EDGES_TO_KICK = 12
IDLE_BEFORE_ENDS_MOVE = 5
IDLE_BEFORE_URGENCY = 5
# After so many idle windows for each square, the search takes a worse tour to get out of its rut.
PATIENCE = 0.5


@dataclass
class WindowStyle:
    """A way to solve windows, the size that it can manage, and how it has fared of late."""

    parameters: Parameters
    size: float = FIRST_SQUARES
    gains: float = 1.0
    effort: float = EFFORT

    @property
    def promise(self) -> float:
        """It rises steeply with the gain for its effort, so the better style gets most turns."""
        return ((self.gains + 0.2) / self.effort) ** 2

    def learn(self, gain: int, effort: float, finished: bool, most_squares: int) -> None:
        """Grow after a search that ran to its end, and shrink after one that did not."""
        self.gains = 0.95 * self.gains + max(gain, 0)
        self.effort = 0.95 * self.effort + effort + EFFORT / 4
        self.size *= 1.05 if finished else 0.9
        self.size = min(max(self.size, FEWEST_SQUARES), most_squares)


@dataclass(frozen=True)
class _Pending:
    """A window that is being solved, for the tour as it was after so many `changes`."""

    subproblem: Subproblem
    run: Run
    style: WindowStyle
    changes: int


class Walk:
    """`with Walk(...) as walk: walk.step()`. It solves `workers` windows at a time.

    Given the `cheapest` cover, it looks where the tour costs more than that does.
    """

    def __init__(
        self,
        assignment: Assignment,
        context: Context,
        workers: int = 1,
        cheapest: Cheapest | None = None,
    ) -> None:
        self.assignment = assignment
        self.workers = workers
        self.idle = 0
        """The windows since the last gain."""
        self._context = context
        self._cheapest = cheapest
        self._places = Places(assignment, context.chance)
        # Whether a linear relaxation pays depends on the rule or measure.
        self._styles = [
            WindowStyle({**BRIEF, **QUIET}),
            WindowStyle({**BRIEF, **SMALL_RELAXATION, **QUIET}),
        ]
        if (
            cheapest
            and cheapest.costs.are_weights
            and not assignment.demands.compiled.skips_squares
        ):
            self._styles = [WindowStyle({**BRIEF, **CIRCUIT_CUTS, **QUIET})]
        self._pending = deque[_Pending]()
        self._changes = 0
        self._least_shortfall = assignment.shortfall
        self._idle_since_worsening = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Drop the windows that are being solved."""
        while self._pending:
            self._pending.pop().run.stop()

    def move_to(self, assignment: Assignment) -> None:
        """Go on from another tour."""
        self.stop()
        self.assignment = assignment
        self._places = Places(assignment, self._context.chance)

    def step(self) -> bool:
        """Finish one window. True if that has brought a gain."""
        self._context.check()
        for _ in range(self.workers - len(self._pending)):
            self._begin_somewhere()
        gained = bool(self._pending) and self._finish_the_oldest()
        if self._least_shortfall:
            # What is urgent may have been mended at the cost of more, and that is no gain yet.
            gained = self.assignment.shortfall < self._least_shortfall
            self._least_shortfall = min(self._least_shortfall, self.assignment.shortfall)
        self.idle = 0 if gained else self.idle + 1
        self._idle_since_worsening = 0 if gained else self._idle_since_worsening + 1
        return gained

    def _begin_somewhere(self) -> None:
        is_stuck = self.idle > 0
        style = self._style(is_stuck)
        place = self._place(int(style.size), is_stuck)
        subproblem = self._subproblem(place.squares, may_break=is_stuck)
        if subproblem is None:
            return

        may_worsen = self._idle_since_worsening > PATIENCE * len(self.assignment.loop)
        if may_worsen:
            self._idle_since_worsening = 0
        if is_stuck or not self.assignment.broken:
            self._kick(subproblem, place, 1 if may_worsen else EDGES_TO_KICK)
        subproblem.hint_at_the_tour()
        self._begin(subproblem, style, may_worsen)

    def _style(self, is_stuck: bool) -> WindowStyle:
        if self.assignment.broken and not is_stuck:
            return self._styles[0]  # While every window mends something, the cheaper will do.
        [style] = self._context.chance.choices(self._styles, [s.promise for s in self._styles])
        return style

    def _place(self, size: int, is_stuck: bool) -> Place:
        if not self.assignment.broken:
            return self._places.round_a_cost(size, self._cheapest)
        is_open = not self.assignment.demands.compiled.closed
        if is_open and self.idle >= IDLE_BEFORE_ENDS_MOVE and self._context.chance.random() < 0.5:
            return self._places.from_an_end(size)
        return self._places.round_a_fault(size, with_a_patch=is_stuck)

    def _subproblem(self, squares: list[int], may_break: bool) -> Subproblem | None:
        squares = movable(squares, self.assignment)
        if not (self.assignment.places[squares] >= 0).any():
            return None
        return Subproblem(self.assignment, squares, may_break and bool(self.assignment.broken))

    def _kick(self, subproblem: Subproblem, place: Place, number: int) -> None:
        """Rule out the tour as it is: change the edge that is at fault, or else one of a few."""
        edges = subproblem.edges
        aimed_at = (min(place.target), max(place.target))
        if aimed_at in edges:
            subproblem.cp.add(edges[aimed_at] != subproblem.is_used(aimed_at))
            return
        used = [edge for edge in edges if subproblem.is_used(edge)]
        if used:
            some = self._context.chance.sample(used, min(number, len(used)))
            subproblem.cp.add_bool_or([~edges[edge] for edge in some])

    def _begin(self, subproblem: Subproblem, style: WindowStyle, may_worsen: bool = False) -> None:
        subproblem.minimize(may_worsen=may_worsen)
        run = Run(subproblem.cp, self._context, style.parameters, EFFORT)
        self._pending.append(_Pending(subproblem, run, style, self._changes))
        run.start()

    def _finish_the_oldest(self) -> bool:
        """Taking them in order, and not as they end, lets a seed repeat."""
        oldest = self._pending[0]
        solution, finished = oldest.run.outcome()
        oldest.run.stop()
        self._pending.popleft()

        subproblem = oldest.subproblem
        gain = subproblem.gain(solution.values) if solution else 0
        # While nothing is gained, larger windows are allowed.
        oldest.style.learn(gain, oldest.run.effort_spent, finished, MOST_SQUARES + self.idle)
        if gain <= 0 and self.idle >= IDLE_BEFORE_URGENCY:
            self._raise_urgencies(subproblem)
        if solution is None:
            return False
        if oldest.changes == self._changes:
            self._apply(subproblem, solution)
            return gain > 0
        return gain > 0 and self._solve_again(subproblem, solution, oldest.style)

    def _raise_urgencies(self, subproblem: Subproblem) -> None:
        """Sooner or later it then pays to mend a stubborn fault, though that breaks others."""
        assignment = self.assignment
        for constraint in subproblem.excerpt.touched():
            if constraint in assignment.broken:
                assignment.urgencies[constraint] = assignment.urgencies.get(constraint, 1) + 1

    def _solve_again(self, outdated: Subproblem, good: Solution, style: WindowStyle) -> bool:
        """Another window has changed the tour meanwhile, so a good solution is only a hint now."""
        subproblem = self._subproblem(outdated.squares, may_break=False)
        if subproblem is None:
            return False
        subproblem.hint_at(outdated.edges_in(good.values))
        subproblem.minimize()
        solution, _ = attempt(subproblem.cp, self._context, style.parameters, EFFORT_FROM_A_HINT)
        if solution is None:
            return False
        self._apply(subproblem, solution)
        return subproblem.gain(solution.values) > 0

    def _apply(self, subproblem: Subproblem, solution: Solution) -> None:
        subproblem.apply(solution.values)
        self._changes += 1
