"""The one place that runs CP-SAT, and owns its threads, limits and statuses."""

import atexit
import logging
import math
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from ortools.sat.python import cp_model

from cp_knight.engines.cp_sat.parameters import LIMITS, Parameters, configured
from cp_knight.values.budget import Budget
from cp_knight.values.errors import EngineError, GaveUpError, RuleError
from cp_knight.values.squares import Indices
from cp_knight.values.words import listed

POLL_SECONDS = 0.05
SECONDS_TO_STOP = 1.0


@dataclass(frozen=True)
class Solution:
    """The value of each variable, by its index, and of the objective's terms."""

    values: Indices
    cost: int


Message = Solution | str | BaseException | cp_model.CpSolverStatus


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
        self._cp, self._budget, self._effort = cp, budget, effort
        self._status: cp_model.CpSolverStatus | None = None
        self._solver = solver = configured(cp, budget, parameters, effort)
        if solver.parameters.log_search_progress:
            solver.log_callback = self._send
        self._terms = np.zeros((2, 0), np.int64)
        if cp.has_objective():
            self._terms = np.array(
                [[*cp.proto.objective.vars], [*cp.proto.objective.coeffs]], np.int64
            )
            solver.best_bound_callback = self._raise_bound
        # Bounded, so that a slow reader holds the solver back and memory stays constant.
        self._messages = queue.Queue[Message](64)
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
            if isinstance(message, Solution):
                yield message
            elif not isinstance(message, str):
                self._conclude(message)
                return
            elif write := self._budget.tuning.log:
                write(message)
            self._budget.check()

    def stop(self) -> None:
        """End the search and wait for its thread."""
        self._stopping.set()
        # Some parameters make CP-SAT deaf to a stop. Its thread is then left behind.
        patience = SECONDS_TO_STOP if self._budget.tuning.parameters else math.inf
        began = time.monotonic()
        # A stop that arrives before the search has begun is lost, so repeat it.
        while self._thread.is_alive() and time.monotonic() - began < patience:
            self._solver.stop_search()
            if self._ended.wait(POLL_SECONDS):
                self._thread.join()
        if self._thread.is_alive():
            self._budget.tell("under these parameters CP-SAT does not stop", logging.WARNING)
        _running.discard(self)
        # The callbacks refer back to this run; without them the model is freed at once.
        self._solver.best_bound_callback = self._solver.log_callback = None

    def give_up_if_limited(self) -> None:
        """Raise if one of the user's own limits has ended the search: another would end so too."""
        limits = [name for name in self._budget.tuning.parameters if name.startswith(LIMITS)]
        if limits and self._status is not None and not self.finished and self._budget.remaining:
            ours = "max_deterministic_time" not in limits
            if not (ours and self._solver.deterministic_time >= self._effort):
                raise GaveUpError(f"the search stopped at the parameter {listed(limits, 'or')}")

    def _conclude(self, status: cp_model.CpSolverStatus) -> None:
        if status == cp_model.MODEL_INVALID:
            if cause := self._cp.validate():
                raise RuleError(f"a rule made the model invalid: {cause.splitlines()[0]}")
            raise EngineError(f"CP-SAT refused its parameters: {self._solver.solution_info()}")
        self._status, parameters = status, self._solver.parameters
        # OPTIMAL is also the status at a gap limit, or after a first solution that was asked for.
        early = parameters.stop_after_first_solution or (
            self._cp.has_objective()
            and (parameters.relative_gap_limit or parameters.absolute_gap_limit)
        )
        self.finished = status == cp_model.INFEASIBLE or (status == cp_model.OPTIMAL and not early)
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            self.bound = max(self.bound, self._solver.response_proto.inner_objective_lower_bound)

    def _raise_bound(self, bound: float) -> None:
        if abs(bound) < 2**53:  # Beyond that, a double may have been rounded up.
            self.bound = max(self.bound, round(bound))

    def _solve(self) -> None:
        try:
            status = self._solver.solve(self._cp, self)
            tally = self._budget.statistics
            tally.solves += 1
            tally.branches += self._solver.num_branches
            tally.conflicts += self._solver.num_conflicts
            tally.deterministic_time += self._solver.deterministic_time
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

    def _send(self, message: Message) -> None:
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
    if last is None:
        run.give_up_if_limited()
    return last, run.finished
