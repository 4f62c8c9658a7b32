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
from typing import NamedTuple, Self

import numpy as np
from ortools.sat.python import cp_model

from cp_knight.or_tools.parameters import Parameters, configured
from cp_knight.or_tools.user_parameters import LIMITS
from cp_knight.values.context import Context
from cp_knight.values.errors import EngineError, GaveUpError, RuleError
from cp_knight.values.squares import Indices
from cp_knight.values.words import listed

POLL_SECONDS = 0.05
SECONDS_TO_STOP = 1.0
# So that a slow reader holds the solver back, and memory stays constant.
MOST_WAITING_MESSAGES = 64


class InvalidModelError(RuleError):
    """CP-SAT does not take a model, as when its numbers could overflow."""


@dataclass(frozen=True)
class Solution:
    """The value of each variable, by its index, and the sum of the objective's terms."""

    values: Indices
    cost: int


class Attempt(NamedTuple):
    """The last solution of a search, if any, and whether the search ran to its end."""

    solution: Solution | None
    finished: bool


Message = Solution | str | BaseException | cp_model.CpSolverStatus
"""From the solver's thread: a solution, a line of the log, an error, or at last the status."""


def attempt(
    cp: cp_model.CpModel, context: Context, parameters: Parameters, effort: float = math.inf
) -> Attempt:
    """One search, for at most `effort` in CP-SAT's deterministic time."""
    with Run(cp, context, parameters, effort) as run:
        return run.outcome()


class Run(cp_model.CpSolverSolutionCallback):
    """One search: `with Run(...) as run: for solution in run.solutions(): ...`.

    The solver works in a thread of its own, so that the caller's can take Ctrl-C. Leaving the
    `with` block stops it. `effort` limits its deterministic time.
    """

    def __init__(
        self,
        cp: cp_model.CpModel,
        context: Context,
        parameters: Parameters,
        effort: float = math.inf,
    ) -> None:
        super().__init__()
        self.finished = False
        """Whether the search ran to its end: the solutions are all, or the last is the best."""
        self.bound: float = -math.inf
        """No solution costs less."""
        self.has_ended = False

        self._cp = cp
        self._context = context
        self._effort = effort
        self._solver = configured(cp, context, parameters, effort)
        if self._solver.parameters.log_search_progress:
            self._solver.log_callback = self._send
        self._cost_variables = self._cost_weights = np.zeros(0, np.int64)
        if cp.has_objective():
            self._cost_variables = np.array(list(cp.proto.objective.vars), np.int64)
            self._cost_weights = np.array(list(cp.proto.objective.coeffs), np.int64)
            self._solver.best_bound_callback = self._raise_bound

        self._messages = queue.Queue[Message](MOST_WAITING_MESSAGES)
        self._stopping = threading.Event()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._solve, name="cp-sat", daemon=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def start(self) -> None:
        """Begin the search, for a caller that will `stop` it by itself."""
        self._context.check()
        _running.add(self)
        self._thread.start()

    @property
    def effort_spent(self) -> float:
        """The deterministic time of a search that has ended."""
        return self._solver.deterministic_time

    def solutions(self, wait: bool = True) -> Iterator[Solution]:
        """Each solution until the search ends; without `wait`, just those that are ready."""
        while not self.has_ended and (wait or not self._messages.empty()):
            with suppress(queue.Empty):
                message = self._messages.get(timeout=POLL_SECONDS)
                if isinstance(message, Solution):
                    yield message
                else:
                    self._take(message)
            if not self.has_ended:
                self._context.check()

    def outcome(self) -> Attempt:
        """Wait for the end of the search."""
        last = None
        for solution in self.solutions():
            last = solution
        if last is None:
            self.give_up_if_limited()
        return Attempt(last, self.finished)

    def give_up_if_limited(self) -> None:
        """Raise if one of the user's own limits has ended the search: another would end so too."""
        limits = [name for name in self._context.options.parameters if name.startswith(LIMITS)]
        ended_early = self.has_ended and not self.finished
        if not limits or not ended_early or not self._context.deadline.remaining:
            return
        used_our_effort = self.effort_spent >= self._effort
        if "max_deterministic_time" in limits or not used_our_effort:
            raise GaveUpError(f"the search stopped at the parameter {listed(limits, 'or')}")

    def stop(self) -> None:
        """End the search and wait for its thread."""
        self._stopping.set()
        # Some parameters make CP-SAT deaf to a stop. Its thread is then left behind.
        patience = SECONDS_TO_STOP if self._context.options.parameters else math.inf
        began = time.monotonic()
        # A stop that arrives before the search has begun is lost, so repeat it.
        while self._thread.is_alive() and time.monotonic() - began < patience:
            self._solver.stop_search()
            if self._stopped.wait(POLL_SECONDS):
                self._thread.join()
        if self._thread.is_alive():
            notice = "under these parameters CP-SAT does not stop"
            self._context.progress.tell(notice, logging.WARNING)
        _running.discard(self)
        # The callbacks refer back to this run; without them the model is freed at once.
        self._solver.best_bound_callback = self._solver.log_callback = None

    def _take(self, message: str | BaseException | cp_model.CpSolverStatus) -> None:
        if isinstance(message, BaseException):
            raise message
        if not isinstance(message, str):
            self._conclude(message)
        elif write := self._context.options.log:
            write(message)

    def _conclude(self, status: cp_model.CpSolverStatus) -> None:
        if status == cp_model.MODEL_INVALID:
            refuse_if_invalid(self._cp)
            raise EngineError(f"CP-SAT refused its parameters: {self._solver.solution_info()}")
        self.has_ended = True
        if status == cp_model.INFEASIBLE:
            self.finished = True
        elif status == cp_model.OPTIMAL:
            self.finished = not self._may_stop_early()
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            self.bound = max(self.bound, self._solver.response_proto.inner_objective_lower_bound)

    def _may_stop_early(self) -> bool:
        """OPTIMAL is also the status at a gap limit, or after a first solution, if so asked."""
        parameters = self._solver.parameters
        has_a_gap_limit = bool(parameters.relative_gap_limit or parameters.absolute_gap_limit)
        return parameters.stop_after_first_solution or (
            self._cp.has_objective() and has_a_gap_limit
        )

    # The rest runs in the solver's thread.

    def _solve(self) -> None:
        try:
            status = self._solver.solve(self._cp, self)
            statistics = self._context.statistics
            statistics.solves += 1
            statistics.branches += self._solver.num_branches
            statistics.conflicts += self._solver.num_conflicts
            statistics.deterministic_time += self._solver.deterministic_time
            self._send(status)
        except BaseException as error:
            self._send(error)
        finally:
            self._stopped.set()

    def on_solution_callback(self) -> None:
        """Called by CP-SAT."""
        # The solution is a view that dies with its response: hold the one while copying the other.
        response = self.response_proto
        values = np.fromiter(response.solution, np.int64, len(response.solution))
        self._send(Solution(values, int(values[self._cost_variables] @ self._cost_weights)))

    def _raise_bound(self, bound: float) -> None:
        if abs(bound) < 2**53:  # Beyond that, a double may have been rounded up.
            self.bound = max(self.bound, round(bound))

    def _send(self, message: Message) -> None:
        while not self._stopping.is_set():
            with suppress(queue.Full):
                self._messages.put(message, timeout=POLL_SECONDS)
                return


def refuse_if_invalid(cp: cp_model.CpModel) -> None:
    """Raise if CP-SAT would not take a model. Our own part of it is always valid."""
    if cause := cp.validate():
        raise InvalidModelError(f"a rule made the model invalid: {cause.splitlines()[0]}")


_running = set[Run]()


@atexit.register
def _stop_abandoned_runs() -> None:
    """A solver thread that outlives the interpreter would abort the process."""
    for run in list(_running):
        run.stop()
