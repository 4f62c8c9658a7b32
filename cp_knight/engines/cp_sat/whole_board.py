"""One circuit over the whole board: build, solve, decode. Complete, and it keeps any rule."""

import itertools
from collections.abc import Iterator

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.answer import Answer
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.cp_sat.parameters import LEAN
from cp_knight.engines.cp_sat.runner import attempt
from cp_knight.values.budget import Budget

ROUTE = "circuit"


def attempts(compiled: CompiledProblem, budget: Budget) -> Iterator[Answer | None]:
    """Ever longer attempts on one model. Each settles the problem, or gives None."""
    model = build_model(compiled, budget)
    # Deterministic time, so that a seed repeats its result.
    effort = 0.02 + len(compiled.board) / 4000
    # The full solver is slower to find a tour, but it can count.
    full = {"num_workers": budget.workers or 1}
    for parameters in itertools.cycle([LEAN, LEAN, LEAN, full]):
        limit = effort if parameters is LEAN else 2 * effort
        solution, finished = attempt(model.cp, budget, parameters, limit)
        if solution:
            yield Answer(ROUTE, model.tour_in(solution.values))
        else:
            yield Answer(ROUTE) if finished else None
        effort *= 1.5 if parameters is LEAN else 1
