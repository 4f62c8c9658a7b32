"""One circuit over the whole board: build, solve, decode. Complete, and it keeps any rule."""

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.cp_sat.step_booleans import StepBooleans, number_worth_making
from cp_knight.engines.cp_sat.step_numbers import StepNumbers
from cp_knight.engines.cp_sat.variables import Steps, TourModel
from cp_knight.engines.engine import Answer, Tries
from cp_knight.or_tools.parameters import (
    BRIEF,
    EAGER,
    EAGER_IN_ORDER,
    IN_ORDER,
    LEAN,
    Parameters,
)
from cp_knight.or_tools.runner import attempt
from cp_knight.values.context import Context
from cp_knight.values.tour import Tour

ROUTE = "circuit"
# Up to here one circuit is the quickest way to a tour.
SMALL_BOARD = 400


def attempts(
    compiled: CompiledProblem, context: Context, encoding: type[Steps] = StepNumbers
) -> Tries:
    """Ever longer attempts on one model. Each settles the problem, or gives None."""
    model = build_model(compiled, context, encoding)
    # Effort is CP-SAT's deterministic time, so that a seed repeats its result.
    effort = 0.02 + len(model.board) / 4000
    quick_ways = [LEAN, EAGER, LEAN]
    # With its own settings the solver is slower to find a tour, but better at proofs.
    thorough: Parameters = {"num_workers": context.options.workers or 1}
    # With steps the solver has much to learn, and each new attempt forgets it.
    if encoding is StepBooleans:
        effort = 1.0
        # A puzzle nearly always has a solution. A rule that is said by step may well need a proof.
        quick_ways = [IN_ORDER, EAGER_IN_ORDER, BRIEF] if compiled.pins else [IN_ORDER]
        thorough = {**thorough, "cp_model_presolve": False}
    elif model.reads.numbers:
        effort = max(effort, 0.2)
    elif compiled.needs_mending:
        # Nothing is known of a user's rule, so its searches differ more from one another.
        quick_ways = [LEAN, IN_ORDER, thorough, EAGER]

    while True:
        for parameters in quick_ways:
            yield _solve(model, context, parameters, effort)
            effort *= 1.5
        yield _solve(model, context, thorough, 2 * effort)


def quick_tour_by_step(compiled: CompiledProblem, context: Context, effort: float) -> Tour | None:
    """A tour from one short attempt with steps as Booleans, if there are not too many of those."""
    if not number_worth_making(compiled, context):
        return None
    answer = _solve(build_model(compiled, context, StepBooleans), context, IN_ORDER, effort)
    return answer.tour if answer else None


def _solve(
    model: TourModel, context: Context, parameters: Parameters, effort: float
) -> Answer | None:
    solution, finished = attempt(model.cp, context, parameters, effort)
    if solution:
        return Answer(ROUTE, model.tour_in(solution.values))
    if finished:
        return Answer(ROUTE, tour=None)
    return None
