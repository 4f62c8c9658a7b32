"""The model that `build_model` hands to a user, who solves it and has it decode the solution."""

from dataclasses import replace

import numpy as np
from ortools.sat.python.cp_model import CpSolver, CpSolverSolutionCallback

from cp_knight.checker import verify
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import refuse_if_too_large, state_the_problem
from cp_knight.engines.cp_sat.step_numbers import StepNumbers
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.or_tools.parameters import BRIEF
from cp_knight.or_tools.runner import attempt
from cp_knight.posting.calling import Expression, run_measure, run_rule
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, RuleError
from cp_knight.values.record import Record
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed


class UsersModel(TourModel):
    """The rules run on this model itself, so that the variables which they keep are of it."""

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        refuse_if_too_large(compiled.board)
        super().__init__(compiled, context, StepNumbers)
        state_the_problem(self, context)

        self._written_once = [rule for rule in compiled.rules if not rule.has_second_half]
        others = [rule.part for rule in compiled.rules if rule.has_second_half]
        self._by_second_halves = replace(compiled.problem, rules=others)
        self._as_built = self.cp.clone()
        self._as_built.proto.clear_objective()
        self._was_marked = self.ends.are_marked

    def post_rule(self, rule: Record) -> None:
        run_rule(rule, self)

    def post_measure(self, measure: Record) -> Expression:
        return run_measure(measure, self)

    def decode(self, solver: CpSolver | CpSolverSolutionCallback) -> Tour:
        tour = self.tour_in(self._values_from(solver))
        verify(tour, self._by_second_halves, Context(), "the model")
        if self._written_once and not self._has_a_solution_with(tour):
            names = listed(map(str, self._written_once), "or")
            raise RuleError(f"the solver's tour breaks {names}: has it solved another model?")
        return tour

    def _values_from(self, solver: CpSolver | CpSolverSolutionCallback) -> Indices:
        try:
            # The solution is a view that dies with its response, so hold on to that.
            response = solver.response_proto
        except (AttributeError, RuntimeError):
            raise InputError("decode takes the CpSolver that has solved this model") from None
        values = np.fromiter(response.solution, np.int64)
        if not values.size:
            raise InputError(f"the solver has no solution of this model: {response.status.name}")
        # Variables that were made after the solve have no values, and the tour needs none of them.
        if not self._last_needed() < len(values) <= len(self.cp.proto.variables):
            raise InputError(
                "the solver has no solution of this model: it has solved another,"
                " or steps came later"
            )
        return values

    def _last_needed(self) -> int:
        """The highest index of a variable that `tour_in` reads."""
        if self.ends.are_marked:
            return self.ends.first(max(self.names)).index
        return self.circuit.never.index  # It is made just after the arcs.

    def _has_a_solution_with(self, tour: Tour) -> bool:
        """To judge such rules in any other way would be to run them a second time."""
        literals = self.literals_of(tour)
        if self.ends.are_marked and not self._was_marked:
            literals = literals[1:]  # The user has asked for the start since.
        cp = self._as_built.clone()
        cp.proto.constraints.add().bool_and.literals.extend([each.index for each in literals])
        solution, _ = attempt(cp, Context(), BRIEF)
        return solution is not None
