"""One circuit over the whole board: build, solve, decode. Complete, and it keeps any rule."""

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.cp_sat.parameters import EAGER, LEAN, Parameters
from cp_knight.engines.cp_sat.runner import attempt
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.engines.engine import Answer, Tries
from cp_knight.values.context import Context
from cp_knight.values.tour import Tour

ROUTE = "circuit"
# Up to here one circuit is the quickest way to a tour.
SMALL_BOARD = 400


def attempts(compiled: CompiledProblem, context: Context) -> Tries:
    """Ever longer attempts on one model. Each settles the problem, or gives None."""
    model = build_model(compiled, context)
    # Effort is CP-SAT's deterministic time, so that a seed repeats its result.
    effort = 0.02 + len(compiled.board) / 4000
    if model.steps.numbered:
        # Here the solver has much to learn, and each new attempt forgets it.
        effort = max(effort, 0.2)

    while True:
        for parameters in (LEAN, EAGER, LEAN):
            yield _solve(model, context, parameters, effort)
            effort *= 1.5
        # With its own settings the solver is slower to find a tour, but better at proofs.
        yield _solve(model, context, {"num_workers": context.options.workers or 1}, 2 * effort)


def _solve(
    model: TourModel, context: Context, parameters: Parameters, effort: float
) -> Answer | None:
    solution, finished = attempt(model.cp, context, parameters, effort)
    if solution:
        return Answer(ROUTE, model.tour_in(solution.values))
    if finished:
        return Answer(ROUTE, tour=None)
    return None


def score_of(tour: Tour, compiled: CompiledProblem, context: Context) -> int | None:
    """The model's objective on a tour, with the goal's sign. None if the model refuses the tour."""
    model = build_model(compiled, context)
    model.cp.add_bool_and(model.literals_of(tour))
    solution, finished = attempt(model.cp, context, LEAN)
    if solution:
        return solution.cost + model.constant
    if not finished:
        raise context.deadline.out_of_time()
    return None
