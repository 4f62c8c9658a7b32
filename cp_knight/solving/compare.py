"""`compare`: each engine at one problem, once or over several seeds."""

from typing import Unpack

from cp_knight.engines import ENGINES
from cp_knight.engines.engine import Engine
from cp_knight.solving.call import Call
from cp_knight.solving.keywords import Limits
from cp_knight.solving.solve import solve
from cp_knight.values.errors import EngineError, InputError, whole_number
from cp_knight.values.problem import Problem
from cp_knight.values.result import Result, Status


def compare(problem: Problem, **limits: Unpack[Limits]) -> list[Result]:
    """Solve with each engine in turn, each with the whole time limit.

    An engine that cannot take the problem gives an unknown result that says why.
    """
    return [result for [result] in runs_by_engine(problem, 1, limits)]


def runs_by_engine(problem: Problem, seeds: int, limits: Limits) -> list[list[Result]]:
    """For each engine that can find a tour, its results for so many seeds from the given one."""
    whole_number(seeds, 1, "the number of seeds")
    if "engine" in limits:
        raise InputError("compare runs every engine, so it takes no keyword 'engine'")
    Call("find", problem, "auto", **limits)  # Refuses bad arguments before an engine can.

    first = limits.get("seed", 0)
    runs = []
    for engine in ENGINES.values():
        if "find" in engine.most_squares:
            each_seed = range(first, first + seeds)
            runs.append([_run(problem, engine, limits | {"seed": seed}) for seed in each_seed])
    _refuse_if_at_odds([result for row in runs for result in row])
    return runs


def _run(problem: Problem, engine: Engine, limits: Limits) -> Result:
    engine.load()  # Importing is not solving, so it stays off the clock.
    try:
        return solve(problem, engine=engine.name, **limits)
    except InputError as error:
        return Result(status=Status.UNKNOWN, reason=str(error), engine=engine.name)


def _refuse_if_at_odds(results: list[Result]) -> None:
    found = any(result.tour for result in results)
    refuted = any(result.status == Status.IMPOSSIBLE for result in results)
    if found and refuted:
        verdicts = dict.fromkeys(f"{result.engine} says {result.status}" for result in results)
        raise EngineError(
            f"the engines disagree: {', '.join(verdicts)}; cp-knight audit can test the rules"
        )
