"""`solve`: one tour, the best one if there is a goal."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Unpack

from cp_knight.engines.answer import Answer
from cp_knight.solving.advice import advice
from cp_knight.solving.call import Call, Limits
from cp_knight.solving.clash import explain, sentence
from cp_knight.solving.first import lesser_tours
from cp_knight.values.errors import GaveUpError, RuleError, describe
from cp_knight.values.goals import First
from cp_knight.values.problem import Problem
from cp_knight.values.result import Interrupted, Result, Status


def solve(problem: Problem, *, engine: str = "auto", **limits: Unpack[Limits]) -> Result:
    """Find a verified tour, prove that there is none, or give up at the time limit.

    `engine` is 'auto', 'cp-sat' or 'warnsdorff'. The other keywords are `time_limit` (60 seconds,
    or None), `seed`, `workers`, `progress`, `parameters`, `log` and `hint`. Ctrl-C raises
    `Interrupted`, with the best so far.
    """
    call = Call(problem, engine, **limits)
    result = Result(status=Status.UNKNOWN)

    def stamped(result: Result) -> Result:
        effort = call.budget.statistics
        result = replace(result, branches=effort.branches, statistics=asdict(effort))
        return replace(result, engine=call.engine_name, seconds=call.budget.seconds)

    def cut_short(cause: str) -> Result:
        reason = f"not proved optimal: {cause}" if result.tour and problem.goal else cause
        return stamped(result if result.reason else replace(result, reason=reason))

    try:
        for answer in _answers(call):
            result = _result(answer, problem)
            if not answer.tour:
                # The verdict stands already, whatever becomes of the search for a better reason.
                reason, clash = explain(answer, call)
                result = replace(result, reason=reason, clash=clash)
    except GaveUpError as error:
        return cut_short(str(error) + ("" if result.tour else advice(call)))
    except KeyboardInterrupt:
        raise Interrupted(cut_short("interrupted")) from None
    if problem.goal and result.tour:
        result = replace(result, status=Status.OPTIMAL, bound=result.objective)
    return stamped(result)


def _answers(call: Call) -> Iterator[Answer]:
    """Verified answers, each better than the last. If they end by themselves, it is the best."""
    compiled, goal = call.compiled, call.compiled.problem.goal
    if isinstance(goal, First):
        yield from lesser_tours(call)
    elif goal is None:
        yield call.decide(compiled)
    elif proof := call.prove(compiled):
        yield proof
    else:
        for answer in call.engine_for("optimize", compiled).improve(compiled, call.budget):
            if answer.tour:
                call.verify(answer.tour, compiled)
                if (value := goal.value(answer.tour)) != answer.objective:
                    raise RuleError(
                        f"the two halves of {describe(goal.measure)} disagree: on one tour,"
                        f" expression gives {answer.objective} and value gives {value}"
                    )
                bound = "" if answer.bound is None else f", bound {answer.bound}"
                call.budget.state = f"best {answer.objective}{bound}"
            yield answer


def _result(answer: Answer, problem: Problem) -> Result:
    if answer.tour is None:
        reason, clash = sentence(problem, problem.rules, answer), problem.rules
        return Result(status=Status.IMPOSSIBLE, reason=reason, clash=(*clash,), route=answer.route)
    return Result(
        status=Status.FOUND,
        tour=answer.tour,
        route=answer.route,
        objective=answer.objective,
        bound=answer.bound,
    )
