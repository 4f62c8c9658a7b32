"""One circuit over the whole board: build, solve, decode. Complete, and it keeps any rule."""

import itertools

from cp_knight.checker import is_valid
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.answer import Answer, Tries
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.cp_sat.parameters import EAGER, LEAN
from cp_knight.engines.cp_sat.runner import attempt
from cp_knight.values.budget import Budget
from cp_knight.values.protocols import is_built_in
from cp_knight.values.tour import Tour

ROUTE = "circuit"
# Up to here one circuit is the quickest way to a tour.
SMALL_BOARD = 400


def attempts(compiled: CompiledProblem, budget: Budget) -> Tries:
    """Ever longer attempts on one model. Each settles the problem, or gives None."""
    model = build_model(compiled, budget)
    # Deterministic time, so that a seed repeats its result.
    effort = 0.02 + len(compiled.board) / 4000
    if model.steps.numbered:
        # Here the solver has much to learn, and each new attempt forgets it.
        effort = max(effort, 0.2)
    # The full solver is slower to find a tour, but it can count.
    full = {"num_workers": budget.workers or 1}
    for parameters in itertools.cycle([LEAN, EAGER, LEAN, full]):
        limit = 2 * effort if parameters is full else effort
        solution, finished = attempt(model.cp, budget, parameters, limit)
        if solution:
            yield Answer(ROUTE, model.tour_in(solution.values))
        else:
            yield Answer(ROUTE) if finished else None
        effort *= 1 if parameters is full else 1.5


def admits(compiled: CompiledProblem, tour: Tour, budget: Budget) -> bool:
    """Whether a shortcut's tour is valid, and also suits users' `constrain`, which it never saw."""
    if not is_valid(tour, compiled.problem):
        return False
    if all(map(is_built_in, compiled.unstated)) or compiled.board.area > MAX_CIRCUIT_SQUARES:
        return True
    model = build_model(compiled, budget)
    model.cp.add_bool_and(model.literals_of(tour))
    return attempt(model.cp, budget, LEAN)[0] is not None
