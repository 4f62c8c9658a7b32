"""The best tour: lower the score and raise the bound, until the two meet.

1. `known_bound` and `first_tours` give a bound and some tours, before the measure is posted.
2. `weights` reads what it charges for moves. The cheapest cover by loops is then a better bound,
   and `cheap_tours` joins its loops.
3. `improving`: windows go on from the `best` tour, while provers work on the whole model.
"""

from collections.abc import Iterator

from cp_knight.checker.rules import objective_of
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.best_tour.best import Best
from cp_knight.engines.best_tour.cheap_tours import cheap_tours
from cp_knight.engines.best_tour.first_tours import first_tours
from cp_knight.engines.best_tour.improving import Improver
from cp_knight.engines.best_tour.known_bound import known_bound
from cp_knight.engines.best_tour.weights import costs_in
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts.cover_and_join.cheapest import cheapest_covers
from cp_knight.engines.shortcuts.local_search.demands import Demands
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError, LimitError
from cp_knight.values.goals import Objective
from cp_knight.values.limits import MAX_WINDOWS_SQUARES


def improve(compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
    """An answer for each better tour or bound, until the two meet or there is no tour."""
    goal = compiled.problem.goal
    assert isinstance(goal, Objective)
    area = compiled.board.area
    # The number of moves is often settled by the first tours, on a board of any size.
    if area > MAX_WINDOWS_SQUARES and not compiled.measure_facts.counts_moves:
        raise LimitError(
            f"a measure can be optimized up to a limit of {MAX_WINDOWS_SQUARES:,} squares,"
            f" not {area:,}"
        )

    best = Best(goal)

    def offer(answer: Answer) -> Iterator[Answer]:
        assert answer.tour is not None
        value = objective_of(goal, answer.tour, compiled.problem, context)
        if best.offer(answer.tour, goal.sign * value, answer.route):
            yield best.answer()

    best.raise_bound(known_bound(compiled, goal, context))
    for answer in first_tours(compiled, goal, context):
        if answer.tour is None:
            yield answer
            return
        yield from offer(answer)
        # A user's measure is not taken at its word before its other half has had a say.
        if best.is_proved and compiled.is_all_ours:
            return

    if area > MAX_WINDOWS_SQUARES:
        raise GaveUpError("the board is too large for the windows that could improve on it")
    demands = Demands(compiled, context)
    tightest = None
    costs = costs_in(demands)
    if costs:
        for cheapest in cheapest_covers(compiled, costs, context):
            if tightest and cheapest.bound < tightest.bound:
                continue
            tightest = cheapest
            if best.raise_bound(cheapest.bound):
                yield best.answer()
            if not best.is_proved:
                for answer in cheap_tours(compiled, cheapest, context):
                    yield from offer(answer)
    yield from Improver(demands, goal, best, costs, tightest, context).answers()
