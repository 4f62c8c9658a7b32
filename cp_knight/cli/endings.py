"""How a command ends: an exit code for scripts, and perhaps a last word for a person."""

from enum import IntEnum
from typing import NamedTuple

from cp_knight.values.errors import describe
from cp_knight.values.goals import Objective
from cp_knight.values.problem import Problem
from cp_knight.values.result import Outcome, Result, Status


class Exit(IntEnum):
    """The exit codes. Only a proof or a faulty tour gives NO; a crash never does."""

    YES = 0
    NO = 1
    BAD_INPUT = 2
    GAVE_UP = 3
    FAULT = 70
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class Ending(NamedTuple):
    """What every command returns. `main` prints the remark on standard error."""

    code: Exit
    remark: str | None = None


def failure(code: Exit, cause: str) -> Ending:
    """The ending of a command that could not finish. The remark is one line."""
    return Ending(code, f"cp-knight: {' '.join(cause.splitlines())}")


INTERRUPTED = failure(Exit.INTERRUPTED, "interrupted")


def ending_of(outcome: Result | Outcome) -> Ending:
    """The ending that the library's status and reason call for."""
    if outcome.status == Status.IMPOSSIBLE:
        return Ending(Exit.NO, f"impossible: {outcome.reason}")
    if outcome.status == Status.UNKNOWN:
        return Ending(Exit.GAVE_UP, f"gave up: {outcome.reason}")
    return Ending(Exit.YES, outcome.reason)


def ending_of_solve(result: Result, problem: Problem) -> Ending:
    """The same, but with an objective the remark says how good the tour is."""
    if not result.tour or not isinstance(problem.goal, Objective):
        return ending_of(result)
    value = f"{describe(problem.goal.measure)}: {result.objective}"
    if result.status == Status.OPTIMAL:
        return Ending(Exit.YES, f"{value}, proved optimal")
    if result.bound is None:
        return Ending(Exit.YES, f"{value}; {result.reason}")
    return Ending(Exit.YES, f"{value}, bound {result.bound}; {result.reason}")
