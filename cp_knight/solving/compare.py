"""`compare`: each engine at one problem, once or over several seeds."""

from collections.abc import Iterator
from typing import Unpack

from cp_knight.engines import ENGINES, load
from cp_knight.solving.call import Call, Limits
from cp_knight.solving.solve import solve
from cp_knight.values.board import whole_number
from cp_knight.values.errors import EngineError, InputError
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
    Call(problem, "auto", **limits)  # Refuses bad arguments before they pass for an engine's.
    finders = [name for name, engine in ENGINES.items() if "find" in engine.most_squares]
    runs = [list(_runs(problem, engine, seeds, limits)) for engine in finders]
    results = [result for row in runs for result in row]
    if any(r.tour for r in results) and any(r.status == Status.IMPOSSIBLE for r in results):
        verdicts = ", ".join(dict.fromkeys(f"{r.engine} says {r.status}" for r in results))
        raise EngineError(f"the engines disagree: {verdicts}; cp-knight audit can test the rules")
    return runs


def _runs(problem: Problem, engine: str, seeds: int, limits: Limits) -> Iterator[Result]:
    first = limits.get("seed", 0)
    for seed in range(first, first + seeds):
        try:
            load(engine)  # Importing is not solving, so it stays off the clock.
            yield solve(problem, engine=engine, **(limits | {"seed": seed}))
        except InputError as error:
            yield Result(status=Status.UNKNOWN, reason=str(error), engine=engine)
