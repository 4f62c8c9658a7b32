"""Proving an optimum: searches of the whole model raise the bound, and may find better tours."""

import math
import time
from collections.abc import Iterator
from typing import Self

from ortools.sat.python.cp_model import LP_SEARCH, CpModel

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.cp_sat.symmetry_breaking import keep_one_direction, keep_one_image
from cp_knight.or_tools.parameters import CIRCUIT_CUTS, SMALL_RELAXATION, Parameters
from cp_knight.or_tools.runner import POLL_SECONDS, Run
from cp_knight.values.context import Context
from cp_knight.values.limits import LARGEST_BOUND
from cp_knight.values.tour import Tour

# The relaxation bounds turns well and crossings badly; with unsatisfiable cores it is the reverse.
BY_RELAXATION: Parameters = SMALL_RELAXATION
BY_CORES: Parameters = {**SMALL_RELAXATION, "optimize_with_core": True, "linearization_level": 0}
BY_CUTS: Parameters = {**CIRCUIT_CUTS, "search_branching": LP_SEARCH}


class Provers:
    """Ways to prove, on one model. A score is the objective, with the goal's sign."""

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self._model = build_model(compiled, context)
        self._context = context
        self._runs = list[Run]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for run in self._runs:
            run.stop()

    @property
    def bound(self) -> float:
        """No tour scores less."""
        return max((run.bound for run in self._runs), default=-math.inf) + self._model.constant

    def start(self, ways: list[Parameters], most: int, workers: int) -> None:
        """Run some in the background, on the tours that score no more than a known one."""
        cp = self._narrowed(most)
        alone = [way for way in ways if way is not BY_RELAXATION]
        # Several workers choose their own settings, so only the relaxation gets the spare ones.
        spare = workers - len(alone)
        if spare > 0 or BY_RELAXATION in ways:
            self._begin(cp, {**BY_RELAXATION, "num_workers": max(spare, 1)})
        for way in alone:
            self._begin(cp, {**way, "num_workers": 1})

    def found(self) -> Iterator[tuple[Tour, int]]:
        """The tours that they have found since, each with its score."""
        for run in self._runs:
            for solution in run.solutions(wait=False):
                yield self._model.tour_in(solution.values), solution.cost + self._model.constant

    def wait_a_moment(self) -> None:
        """For a caller that has nothing else to do."""
        time.sleep(POLL_SECONDS)
        self._context.check()

    def take_a_turn(self, way: Parameters, most: int, effort: float) -> Iterator[tuple[Tour, int]]:
        """Run one for a while instead, and wait for it."""
        run = self._begin(self._narrowed(most), {**way, "num_workers": 1}, effort)
        for solution in run.solutions():
            yield self._model.tour_in(solution.values), solution.cost + self._model.constant
        run.stop()

    def give_up_if_limited(self) -> None:
        """Raise if one of the user's own limits has ended a search."""
        for run in self._runs:
            run.give_up_if_limited()

    def _begin(self, cp: CpModel, parameters: Parameters, effort: float = math.inf) -> Run:
        run = Run(cp, self._context, parameters, effort)
        self._runs.append(run)
        run.start()
        return run

    def _narrowed(self, most: int) -> CpModel:
        """A copy with nothing that scores more, and just one of a tour's reverse and images."""
        cp = self._model.cp.clone()
        objective = cp.proto.objective
        objective.offset = 0
        objective.scaling_factor = 1
        objective.domain.extend([-LARGEST_BOUND, most - self._model.constant])
        keep_one_direction(self._model, cp)
        keep_one_image(self._model, cp)
        return cp
