"""The sums that rules have posted, as a path grows: can each of them still come out right?

Each step settles some variables. A move from b to c, say, makes edge(b, c) 1, and the edges that b
has passed over 0. That narrows the range in which a sum can end, and once the range holds no total
that the sum allows, the search turns back. What is no sum waits for the finished tour.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context

if TYPE_CHECKING:
    from cp_knight.posting.constraints import Sum
    from cp_knight.posting.posted import Posted

Settled = tuple[int, int]
"""A variable and its value."""


@dataclass(slots=True, eq=False)
class _Total:
    """The range in which one sum can still end."""

    allowed: list[tuple[int, int]]
    open_conditions: int
    """How many of its conditions are not known to hold."""
    least: int = 0
    most: int = 0
    rising: int = 0
    falling: int = 0
    """The positive and the negative weights on the steps of squares that are still to come."""

    def can_hold(self, steps_taken: int) -> bool:
        """Each of those squares comes after the steps that are taken."""
        if self.open_conditions:
            return True
        least = self.least + self.rising * steps_taken
        most = self.most + self.falling * steps_taken
        return any(low <= most and least <= high for low, high in self.allowed)


def running_sums_of(compiled: CompiledProblem, context: Context) -> RunningSums | None:
    """Those of the rules that are written once. Any other is left to its second half."""
    rules = [rule for rule in compiled.rules if rule.rest and not rule.has_second_half]
    if not rules:
        return None
    from cp_knight.posting.constraints import Sum  # noqa: PLC0415
    from cp_knight.posting.posted import Posted  # noqa: PLC0415

    posted = Posted(rules, None, compiled.problem, context, only_the_rest=True)
    sums = [constraint for constraint in posted.constraints if isinstance(constraint, Sum)]
    return RunningSums(sums, posted, compiled) if sums else None


class RunningSums:
    """They follow one depth-first search at a time."""

    def __init__(self, sums: list[Sum], posted: Posted, compiled: CompiledProblem) -> None:
        self._domains = posted.domains
        self._answers = _Answers(posted, compiled.closed)
        # A square that may be left out can still have step 0, however long the path is.
        self._steps = set() if compiled.skips_squares else set(posted.steps.values())
        self._terms_on = defaultdict[int, list[tuple[_Total, int]]](list)
        self._conditions_on = defaultdict[Settled, list[_Total]](list)
        self._on_steps = list[_Total]()
        """The totals that each step narrows, wherever it goes."""
        self._trail = list[list[Settled]]()
        """What each step of the path has settled."""
        self._is_settled = set[int]()
        for constraint in sums:
            self._watch(constraint)

    def _watch(self, constraint: Sum) -> None:
        total = _Total(constraint.intervals, open_conditions=0)
        for literal in constraint.conditions:
            variable, wanted = (literal, 1) if literal >= 0 else (~literal, 0)
            if self._domains[variable] != (wanted, wanted):
                total.open_conditions += 1
                self._conditions_on[variable, wanted].append(total)
        for variable, weight in constraint.terms.items():
            self._terms_on[variable].append((total, weight))
            self._open(total, variable, weight, sign=1)
        if total.rising or total.falling:
            self._on_steps.append(total)

    def allowed_next(self, path: Sequence[int], candidates: list[int]) -> list[int]:
        """Those that leave each sum in reach. It has been asked about the path but for its head."""
        while self._trail and len(self._trail) >= len(path):
            self._take_back()
        if path:
            self._take(path[-3:], len(path))

        allowed = []
        for square in candidates:
            narrowed = self._take([*path[-2:], square], len(path) + 1)
            if all(total.can_hold(len(path) + 1) for total in (*narrowed, *self._on_steps)):
                allowed.append(square)
            self._take_back()
        return allowed

    def _take(self, last_squares: Sequence[int], step: int) -> list[_Total]:
        """Settle what a step does. Returns the totals that it has narrowed."""
        settled = []
        narrowed = []
        for variable, value in self._answers.after(last_squares, step):
            if variable not in self._is_settled:
                self._is_settled.add(variable)
                settled.append((variable, value))
                narrowed += self._apply(variable, value, sign=1)
        self._trail.append(settled)
        return narrowed

    def _take_back(self) -> None:
        for variable, value in self._trail.pop():
            self._is_settled.remove(variable)
            self._apply(variable, value, sign=-1)

    def _apply(self, variable: int, value: int, sign: int) -> list[_Total]:
        """Put a value in place of a variable's range; or if `sign` is -1, undo that."""
        totals = []
        for total, weight in self._terms_on.get(variable, ()):
            self._open(total, variable, weight, -sign)
            total.least += sign * weight * value
            total.most += sign * weight * value
            totals.append(total)
        for total in self._conditions_on.get((variable, value), ()):
            total.open_conditions -= sign
            totals.append(total)
        return totals

    def _open(self, total: _Total, variable: int, weight: int, sign: int) -> None:
        """Add a term that could be anything in its domain; or if `sign` is -1, take it away."""
        domain = self._domains[variable]
        low, high = sorted((weight * domain[0], weight * domain[-1]))
        total.least += sign * low
        total.most += sign * high
        if variable in self._steps and weight > 0:
            total.rising += sign * weight
        elif variable in self._steps:
            total.falling += sign * weight


class _Answers:
    """The posted variables by the square whose arrival, or departure, settles them."""

    def __init__(self, posted: Posted, closed: bool) -> None:
        self._closed = closed
        self._dummy = posted.dummy
        self._visits = posted.visits
        self._steps = posted.steps
        self._moves_to = defaultdict[int, list[tuple[int, int]]](list)
        self._moves_from = defaultdict[int, list[tuple[int, int]]](list)
        for (a, b), variable in posted.moves.items():
            self._moves_to[b].append((a, variable))
            self._moves_from[a].append((b, variable))
        self._edges_at = defaultdict[int, list[tuple[int, int]]](list)
        for (a, b), variable in posted.edges.items():
            self._edges_at[a].append((b, variable))
            self._edges_at[b].append((a, variable))
        self._bends_at = defaultdict[int, list[tuple[set[int], int]]](list)
        for (a, b, c), variable in posted.bends.items():
            self._bends_at[b].append(({a, c}, variable))
        self._squares_for = defaultdict[int, list[tuple[int, int]]](list)
        self._steps_for = defaultdict[int, list[tuple[int, int]]](list)
        for (step, square), variable in posted.is_at.items():
            self._squares_for[step].append((square, variable))
            self._steps_for[square].append((step, variable))

    def after(self, last_squares: Sequence[int], step: int) -> Iterator[Settled]:
        """What is settled once a path has taken this step, given its last three squares at most."""
        *_, before, left, square = (self._dummy, self._dummy, *last_squares)
        yield from self._on_arriving(left, square, step)
        for other, variable in self._moves_from.get(left, ()):
            yield variable, int(other == square)
        if step == 1:
            return

        # The start of a loop has one more move to come.
        is_finished = step > 2 or not self._closed
        for other, variable in self._edges_at.get(left, ()):
            if is_finished or other == square:
                yield variable, int(other in (before, square))
        if is_finished:
            for ends, variable in self._bends_at.get(left, ()):
                yield variable, int(ends == {before, square})

    def _on_arriving(self, left: int, square: int, step: int) -> Iterator[Settled]:
        if square in self._visits:
            yield self._visits[square], 1
        if square in self._steps:
            yield self._steps[square], step
        for other, variable in self._squares_for.get(step, ()):
            yield variable, int(other == square)
        for other_step, variable in self._steps_for.get(square, ()):
            yield variable, int(other_step == step)
        if step > 1 or not self._closed:
            for other, variable in self._moves_to.get(square, ()):
                yield variable, int(other == left)
