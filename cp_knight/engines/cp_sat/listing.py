"""Every tour: CP-SAT enumerates the whole-board model, with one worker.

It enumerates solutions, and one tour can have several: a rule may add variables that the moves do
not fix, and some parameters make the solver repeat itself.
"""

from collections.abc import Generator
from contextlib import closing

import numpy as np
from ortools.sat.python.cp_model import CpModel

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.cp_sat.step_booleans import StepBooleans, number_worth_making
from cp_knight.engines.cp_sat.step_numbers import StepNumbers
from cp_knight.engines.cp_sat.symmetry_breaking import keep_one_direction
from cp_knight.engines.cp_sat.variables import Steps, TourModel
from cp_knight.or_tools.parameters import LEAN
from cp_knight.or_tools.runner import Run, Solution
from cp_knight.values.context import Context
from cp_knight.values.tour import Tour, Tours

ENUMERATE = {**LEAN, "enumerate_all_solutions": True}
# The solutions to a tour at which it is cheaper to forbid the tours so far, and begin again.
MOST_REPEATS = 10


def every(compiled: CompiledProblem, context: Context, undirected: bool = False) -> Tours:
    """Each listing once, whatever the rules have posted and the user has set."""
    model = build_model(compiled, context, _encoding(compiled, context))
    if undirected:
        keep_one_direction(model, model.cp)

    options = context.options
    if compiled.is_all_ours and not options.parameters and not options.hint:
        # Each tour has one solution, so none needs remembering.
        with closing(_solutions(model.cp, context)) as solutions:
            for solution in solutions:
                yield model.tour_in(solution.values)
        return

    yield from _without_repeats(model, context)
    if options.parameters:
        # That no tour was missed rests on our own parameters alone.
        with context.without_parameters():
            yield from _without_repeats(model, context)


def _encoding(compiled: CompiledProblem, context: Context) -> type[Steps]:
    """Numbers list quickly where tours are easy to find. In a larger puzzle they are not."""
    squares = len(compiled.board)
    is_a_large_puzzle = squares > 64 and len(compiled.pins) >= squares / 12
    if is_a_large_puzzle and number_worth_making(compiled, context):
        return StepBooleans
    return StepNumbers


def _without_repeats(model: TourModel, context: Context) -> Tours:
    """List the tours in rounds. After each round, the model forbids the tours that it gave."""
    loose = set[int]()
    held = dict[int, int]()
    while True:
        seen = set[Tour]()
        stalled_at = yield from _round(model, held, seen, loose, context)
        for tour in seen:
            model.cp.add_bool_or([~literal for literal in model.literals_of(tour)])
        if stalled_at:
            # With the loose variables held, the next round has fewer solutions to each tour.
            held = {index: int(stalled_at.values[index]) for index in loose}
        elif held:
            held = {}
        else:
            return


def _round(
    model: TourModel, held: dict[int, int], seen: set[Tour], loose: set[int], context: Context
) -> Generator[Tour, None, Solution | None]:
    """Yield the tours with some variables `held`. Returns the solution at which repeats took over.

    Adds each tour to `seen`, and to `loose` each variable that varies within one tour.
    """
    cp = model.cp.clone()
    for index, value in held.items():
        cp.add(cp.get_int_var_from_proto_index(index) == value)

    previous_tour, previous = None, None
    with closing(_solutions(cp, context)) as solutions:
        for number, solution in enumerate(solutions):
            tour = model.tour_in(solution.values)
            if tour not in seen:
                seen.add(tour)
                yield tour
            elif previous and tour == previous_tour:
                loose.update(np.flatnonzero(solution.values != previous.values).tolist())
            if number > MOST_REPEATS * len(seen):
                return solution
            previous_tour, previous = tour, solution
    return None


def _solutions(cp: CpModel, context: Context) -> Generator[Solution, None, None]:
    """Every solution of a model, or else GaveUpError."""
    with Run(cp, context, ENUMERATE) as run:
        yield from run.solutions()
    run.give_up_if_limited()
    if not run.finished:
        raise context.deadline.out_of_time()
