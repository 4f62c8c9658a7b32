"""`solve`: one tour, the best one if there is a goal.

least_listing  the goal `First`, step by step
advice         what to try after giving up
"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Unpack

from cp_knight.checker.rules import disagreement, objective_of
from cp_knight.engines.engine import Answer
from cp_knight.solving.call import Call
from cp_knight.solving.clash import explain, sentence
from cp_knight.solving.keywords import Keywords
from cp_knight.solving.one_tour.advice import advice
from cp_knight.solving.one_tour.least_listing import lesser_tours
from cp_knight.values.errors import GaveUpError
from cp_knight.values.goals import First, Objective
from cp_knight.values.problem import Problem
from cp_knight.values.result import Interrupted, Result, Status


def solve(problem: Problem, *, engine: str = "auto", **keywords: Unpack[Keywords]) -> Result:
    """Find a verified tour, prove that there is none, or give up at the time limit.

    `engine` is 'auto', 'cp-sat' or 'warnsdorff'. The other keywords are `time_limit` (60 seconds,
    or None), `seed`, `workers`, `progress`, `parameters`, `log` and `hint`. Ctrl-C raises
    `Interrupted`, with the best so far.
    """
    return result_of_a_call(Call("find", problem, engine, **keywords))


def result_of_a_call(call: Call) -> Result:
    """The same, for a call that is made ready."""
    problem = call.problem
    result = Result(status=Status.UNKNOWN)
    try:
        for answer in _answers(call):
            result = _result_of(answer, problem)
            if not answer.tour:
                # The verdict stands already, whatever becomes of the search for a better reason.
                reason, clash = explain(answer, call)
                result = replace(result, reason=reason, clash=clash)
    except GaveUpError as error:
        cause = str(error) if result.tour else f"{error}{advice(call)}"
        return _cut_short(result, cause, call)
    except KeyboardInterrupt:
        raise Interrupted(_cut_short(result, "interrupted", call)) from None

    if problem.goal and result.tour:
        result = replace(result, status=Status.OPTIMAL, bound=result.objective)
    return _with_effort(result, call)


def _answers(call: Call) -> Iterator[Answer]:
    """Verified answers, each better than the last. If they end by themselves, it is the best."""
    goal = call.compiled.problem.goal
    if goal is None:
        yield call.decide(call.compiled)
    elif isinstance(goal, First):
        yield from lesser_tours(call)
    else:
        yield from _better_tours(goal, call)


def _better_tours(goal: Objective, call: Call) -> Iterator[Answer]:
    compiled = call.compiled
    if proof := call.prove(compiled):
        yield proof
        return

    for answer in call.engine_for("optimize", compiled).improve(compiled, call.context):
        if answer.tour:
            call.verify(answer.tour, compiled)
            value = objective_of(goal, answer.tour, compiled.problem, call.context)
            if value != answer.objective:
                raise disagreement(goal.measure, answer.objective or 0, value)
            bound = "" if answer.bound is None else f", bound {answer.bound}"
            call.context.progress.update(f"best {value}{bound}")
        yield answer


def _result_of(answer: Answer, problem: Problem) -> Result:
    if answer.tour is None:
        return Result(
            status=Status.IMPOSSIBLE,
            reason=sentence(problem, problem.rules, answer),
            clash=tuple(problem.rules),
            route=answer.route,
        )
    return Result(
        status=Status.FOUND,
        tour=answer.tour,
        route=answer.route,
        objective=answer.objective,
        bound=answer.bound,
    )


def _cut_short(result: Result, cause: str, call: Call) -> Result:
    """The best that is known when the work has to stop."""
    if result.bound is not None and result.bound == result.objective:
        return _with_effort(replace(result, status=Status.OPTIMAL), call)
    if result.tour and call.problem.goal:
        cause = f"not proved optimal: {cause}"
    return _with_effort(replace(result, reason=result.reason or cause), call)


def _with_effort(result: Result, call: Call) -> Result:
    statistics = call.context.statistics
    return replace(
        result,
        engine=call.engine.name,
        seconds=call.context.deadline.seconds,
        branches=statistics.branches,
        statistics=asdict(statistics),
    )
