"""The best tour: from good `first_tours`, windows lower the score while provers raise the bound."""

from collections.abc import Iterator

from cp_knight.checker.rules import objective_of
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts.best_tour.best import Best
from cp_knight.engines.shortcuts.best_tour.first_tours import first_tours, known_bound
from cp_knight.engines.shortcuts.best_tour.improving import Improver
from cp_knight.engines.sizes import MAX_WINDOWS_SQUARES
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError, LimitError
from cp_knight.values.goals import Moves, Objective


def improve(compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
    """An answer for each better tour or bound, until the two meet or there is no tour."""
    goal = compiled.problem.goal
    assert isinstance(goal, Objective)
    area = compiled.board.area
    # The number of moves is often settled by the first tours, on a board of any size.
    if area > MAX_WINDOWS_SQUARES and goal.measure != Moves():
        raise LimitError(
            f"a measure can be optimized up to a limit of {MAX_WINDOWS_SQUARES:,} squares,"
            f" not {area:,}"
        )

    best = Best(goal)
    best.raise_bound(known_bound(compiled, goal, context))
    for answer in first_tours(compiled, goal, context):
        if answer.tour is None:
            yield answer
            return
        value = objective_of(goal, answer.tour, compiled.problem, context)
        if best.offer(answer.tour, goal.sign * value, answer.route):
            yield best.answer()
        # A user's measure is not taken at its word before its other half has had a say.
        if best.is_proved and not compiled.problem.untrusted:
            return

    if area > MAX_WINDOWS_SQUARES:
        raise GaveUpError("the board is too large for the windows that could improve on it")
    yield from Improver(compiled, goal, best, context).answers()
