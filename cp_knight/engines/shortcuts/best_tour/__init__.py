"""The best tour: neighbourhood search lowers the cost while a prover raises the bound."""

import itertools
import math
from collections.abc import Iterator

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.cp_sat.model import build_model, refuse_if_too_large
from cp_knight.engines.cp_sat.parameters import LEAN, SMALL_RELAXATION, Parameters
from cp_knight.engines.cp_sat.proving import for_proving, restricted
from cp_knight.engines.cp_sat.runner import Run, Solution, attempt
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.engines.cp_sat.whole_board import ROUTE
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts.best_tour.first_tours import first_tours
from cp_knight.engines.shortcuts.best_tour.neighbourhoods import Neighbourhoods
from cp_knight.engines.shortcuts.cover_and_join.longest import most_moves
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError, RuleError, describe
from cp_knight.values.goals import Objective
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed

MOST_CORES_BY_DEFAULT = 8
# The relaxation bounds turns well and crossings badly; with unsatisfiable cores it is the reverse.
BY_CORES: Parameters = {**SMALL_RELAXATION, "optimize_with_core": True, "linearization_level": 0}


def improve(compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
    """An answer for each better tour or bound, until the two meet or there is no tour."""
    goal = compiled.problem.goal
    assert isinstance(goal, Objective)
    # With the goal's sign, so that less is better and the bound rises.
    best, least = None, math.inf
    facts = compiled.problem.measure_facts
    stated = facts.least if goal.sign > 0 else facts.most
    if compiled.skips_squares:
        # A longest path may be proved without the model, even on a board too large for one.
        stated = most_moves(compiled, context)
    else:
        refuse_if_too_large(compiled.board)
    bound = -math.inf if stated is None else goal.sign * stated

    def standing(route: str) -> Answer:
        # A bound that a tour beats is wrong, whoever gave it.
        shown = goal.sign * int(bound) if -math.inf < bound <= least else None
        return Answer(route, best, objective=goal.sign * int(least), bound=shown)

    for answer in first_tours(compiled, context):
        if answer.tour is None:
            yield answer
            return
        if (value := goal.sign * goal.value(answer.tour)) < least:
            best, least = answer.tour, value
            yield standing(answer.route)
            if least == bound and compiled.skips_squares:
                return
    assert best is not None
    if compiled.board.area > MAX_CIRCUIT_SQUARES:
        raise GaveUpError("the board is too large for the one circuit that could settle it")
    model = build_model(compiled, context)

    first = _solution_for(best, model, context)
    constant = goal.sign * model.constant
    # This answer lets the layer above compare the measure's two halves.
    least, bound = first.cost + constant, bound if bound <= least else -math.inf
    bound = max(bound, _least_cost(model) + constant)
    yield standing(ROUTE)
    for solution, proved in _search(model, first, context) if bound < least else ():
        if solution.cost + constant < least or proved + constant > bound:
            best, least = model.tour_in(solution.values), solution.cost + constant
            bound = max(bound if bound <= least else -math.inf, proved + constant)
            yield standing(ROUTE)
            if bound == least:
                return


def _least_cost(model: TourModel) -> int:
    """The bound that the domains of the objective's terms give."""
    proto = model.cp.proto
    terms = zip(proto.objective.coeffs, proto.objective.vars, strict=True)
    return sum(min(weight * end for end in proto.variables[at].domain) for weight, at in terms)


def _solution_for(tour: Tour, model: TourModel, context: Context) -> Solution:
    """The values that all variables take on a given tour."""
    fixed = restricted(model, (literal.index for literal in model.literals_of(tour)))
    solution, finished = attempt(fixed, context, LEAN)
    if not solution and not finished:
        raise context.deadline.out_of_time()
    if solution is None:
        parts = [describe(part) for part, _ in model.compiled.problem.facts_by_part]
        raise RuleError(
            f"the two halves of {listed(parts, 'or')} disagree: the model refuses {tour!r}"
        )
    return solution


def _search(
    model: TourModel, first: Solution, context: Context
) -> Iterator[tuple[Solution, float]]:
    """The best solution and a bound, over and over, from the prover and the neighbourhoods."""
    near = Neighbourhoods(model, first, context)
    workers = context.options.threads(MOST_CORES_BY_DEFAULT)
    if workers > 1:
        cp = for_proving(model, first)
        with (
            Run(cp, context, {**SMALL_RELAXATION, "num_workers": max(workers - 2, 1)}) as one,
            Run(cp, context, {**BY_CORES, "num_workers": 1}) as other,
        ):
            while True:
                near.offer(itertools.chain(one.solutions(wait=False), other.solutions(wait=False)))
                yield near.best, max(one.bound, other.bound)
                one.give_up_if_limited()
                other.give_up_if_limited()
                near.step()
    # One worker takes turns, by deterministic time so that a seed repeats its result.
    for effort in (4**turn for turn in itertools.count()):
        for kind in (SMALL_RELAXATION, BY_CORES):
            cp = for_proving(model, near.best)
            with Run(cp, context, {**kind, "num_workers": 1}, effort) as prover:
                for solution in prover.solutions():
                    near.offer([solution])
                    yield near.best, -math.inf
            yield near.best, prover.bound
            prover.give_up_if_limited()
            for _ in range(round(effort / near.effort)):
                near.step()
                yield near.best, -math.inf
