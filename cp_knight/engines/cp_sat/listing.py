"""Every tour: CP-SAT enumerates the whole-board model, with one worker."""

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.cp_sat.parameters import LEAN
from cp_knight.engines.cp_sat.runner import Run
from cp_knight.engines.cp_sat.twins import keep_one_direction
from cp_knight.values.budget import Budget
from cp_knight.values.protocols import is_built_in
from cp_knight.values.tour import Tour, Tours

# The solutions to a tour at which it is cheaper to forbid the tours so far, and begin again.
MOST_REPEATS = 10


def every(compiled: CompiledProblem, budget: Budget, undirected: bool = False) -> Tours:
    """Each listing once, however many solutions a rule's own variables give it."""
    model = build_model(compiled, budget)
    if undirected:
        keep_one_direction(model, model.cp)
    may_repeat = not all(map(is_built_in, compiled.problem.rules))
    loose, held = set[int](), dict[int, int]()
    while True:
        # Each round lists the tours with the loose variables held, or else all that are left.
        cp, seen, before = model.cp.clone() if held else model.cp, set[Tour](), None
        for index, value in held.items():
            cp.add(cp.get_int_var_from_proto_index(index) == value)
        with Run(cp, budget, {**LEAN, "enumerate_all_solutions": True}) as run:
            for number, solution in enumerate(run.solutions()):
                if (tour := model.tour_in(solution.values)) not in seen:
                    seen.update([tour] if may_repeat else [])
                    yield tour
                elif before and before[0] == tour:
                    loose.update(np.flatnonzero(solution.values != before[1]).tolist())
                if number > MOST_REPEATS * len(seen) > 0:
                    held = {index: int(solution.values[index]) for index in loose}
                    break
                before = tour, solution.values
            else:
                run.give_up_if_limited()
                if not run.finished:
                    raise budget.out_of_time()
                if not held:
                    return
                held = {}
        for tour in seen:
            model.cp.add_bool_or([~literal for literal in model.literals_of(tour)])
