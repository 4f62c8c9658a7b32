"""The one place that runs CP-SAT, and owns its threads, limits and statuses."""

import atexit
import math
import queue
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from ortools.sat.python import cp_model

from cp_knight.values.budget import Budget
from cp_knight.values.errors import EngineError, RuleError
from cp_knight.values.squares import Indices

Parameters = Mapping[str, object]

# Finds tours many times faster than the defaults, but now and then loses its way for good,
# and cannot count. So it gets short attempts.
LEAN: Parameters = {
    "num_workers": 1,
    "cp_model_presolve": False,
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    # Without this every seed would give the same tour.
    "preferred_variable_order": cp_model.SatParameters.IN_RANDOM_ORDER,
}
# Without presolve the linear relaxation holds just the inequalities on edges, and not the
# circuit's directed arcs. That makes it small enough to solve at every node.
SMALL_RELAXATION: Parameters = {
    "cp_model_presolve": False,
    "linearization_level": 1,
    "cut_level": 0,
    "add_lp_constraints_lazily": False,
}
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Solution:
    """The value of each variable, by its index, and of the objective's terms."""

    values: Indices
    cost: int


class Run(cp_model.CpSolverSolutionCallback):
    """One search: `with Run(...) as run: for solution in run.solutions(): ...`.

    The solver works in a thread of its own, so that the caller's can take Ctrl-C. Leaving the
    `with` block stops it. `effort` limits its deterministic time.
    """

    def __init__(
        self, cp: cp_model.CpModel, budget: Budget, parameters: Parameters, effort: float = math.inf
    ) -> None:
        super().__init__()
        self.finished = False
        """Whether the search ran to its end: the solutions are all, or the last is the best."""
        self.bound: float = -math.inf
        self._cp, self._budget = cp, budget
        self._solver = solver = cp_model.CpSolver()
        solver.parameters.catch_sigint_signal = False
        solver.parameters.random_seed = budget.random.randrange(2**31)
        solver.parameters.max_time_in_seconds = budget.remaining
        solver.parameters.max_deterministic_time = effort
        # The gap is measured in doubles, which cannot tell large costs apart.
        solver.parameters.absolute_gap_limit = 0
        for name, value in parameters.items():
            setattr(solver.parameters, name, value)
        self._terms = np.zeros((2, 0), np.int64)
        if cp.has_objective():
            self._terms = np.array(
                [[*cp.proto.objective.vars], [*cp.proto.objective.coeffs]], np.int64
            )
            solver.best_bound_callback = self._raise_bound
        # Bounded, so that a slow reader holds the solver back and memory stays constant.
        self._messages = queue.Queue[Solution | BaseException | cp_model.CpSolverStatus](64)
        self._stopping, self._ended = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._solve, name="cp-sat", daemon=True)

    def __enter__(self) -> Self:
        self._budget.check()
        _running.add(self)
        self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def solutions(self, wait: bool = True) -> Iterator[Solution]:
        """Each solution until the search ends; without `wait`, just those that are ready."""
        while wait or not self._messages.empty():
            try:
                message = self._messages.get(timeout=POLL_SECONDS)
            except queue.Empty:
                self._budget.check()
                continue
            if isinstance(message, BaseException):
                raise message
            if not isinstance(message, Solution):
                self._conclude(message)
                return
            yield message
            self._budget.check()

    def stop(self) -> None:
        """End the search and wait for its thread."""
        self._stopping.set()
        # A stop that arrives before the search has begun is lost, so repeat it.
        while self._thread.is_alive() and not self._ended.is_set():
            self._solver.stop_search()
            self._ended.wait(POLL_SECONDS)
        if self._thread.is_alive():
            self._thread.join()
        _running.discard(self)
        # The callback refers back to this run; without it the model is freed at once.
        self._solver.best_bound_callback = None

    def _conclude(self, status: cp_model.CpSolverStatus) -> None:
        if status == cp_model.MODEL_INVALID:
            if cause := self._cp.validate():
                raise RuleError(f"a rule made the model invalid: {cause.splitlines()[0]}")
            raise EngineError(f"CP-SAT refused its parameters: {self._solver.solution_info()}")
        self.finished = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            self.bound = max(self.bound, self._solver.response_proto.inner_objective_lower_bound)

    def _raise_bound(self, bound: float) -> None:
        if abs(bound) < 2**53:  # Beyond that, a double may have been rounded up.
            self.bound = max(self.bound, round(bound))

    def _solve(self) -> None:
        try:
            status = self._solver.solve(self._cp, self)
            self._budget.branches += self._solver.num_branches
            self._send(status)
        except BaseException as error:
            self._send(error)
        finally:
            self._ended.set()

    def on_solution_callback(self) -> None:
        """Called in the solver's thread."""
        # The solution is a view that dies with its response: hold the one while copying the other.
        response = self.response_proto
        values = np.fromiter(response.solution, np.int64, len(response.solution))
        variables, weights = self._terms
        self._send(Solution(values, int(values[variables] @ weights)))

    def _send(self, message: Solution | BaseException | cp_model.CpSolverStatus) -> None:
        while not self._stopping.is_set():
            with suppress(queue.Full):
                self._messages.put(message, timeout=POLL_SECONDS)
                return


_running = set[Run]()


@atexit.register
def _stop_abandoned_runs() -> None:
    """A solver thread that outlives the interpreter would abort the process."""
    for run in list(_running):
        run.stop()


def attempt(
    cp: cp_model.CpModel, budget: Budget, parameters: Parameters, effort: float = math.inf
) -> tuple[Solution | None, bool]:
    """The last solution of one search, if any, and whether the search ran to its end."""
    last = None
    with Run(cp, budget, parameters, effort) as run:
        for last in run.solutions():  # noqa: B007
            pass
    return last, run.finished
