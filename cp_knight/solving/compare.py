"""`compare`: each engine at one problem, and where the results of two formulations differ."""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import NamedTuple, Unpack

from cp_knight.checker.rules import broken_rule, objective_of
from cp_knight.engines import ENGINES
from cp_knight.engines.engine import Engine
from cp_knight.solving.call import Call
from cp_knight.solving.keywords import Keywords
from cp_knight.solving.one_tour import result_of_a_call
from cp_knight.values.context import Context
from cp_knight.values.errors import EngineError, InputError, UnusableError, describe, whole_number
from cp_knight.values.goals import Objective
from cp_knight.values.problem import Problem
from cp_knight.values.result import Result, Status
from cp_knight.values.tour import Tour


def compare(problem: Problem, **keywords: Unpack[Keywords]) -> list[Result]:
    """Solve with each engine in turn, each with the whole time limit.

    An engine that cannot take the problem gives an unknown result that says why.
    """
    return [result for [result] in runs_by_engine(problem, 1, keywords, Context())]


def runs_by_engine(
    problem: Problem, seeds: int, keywords: Keywords, shared: Context
) -> list[list[Result]]:
    """For each engine that can find a tour, its results for so many seeds from the given one.

    The runs leave what the rules post in the `shared` context, so that all are of one problem.
    """
    whole_number(seeds, 1, "the number of seeds")
    if "engine" in keywords:
        raise InputError("compare runs every engine, so it takes no keyword 'engine'")
    Call("find", problem, "auto", **keywords)  # Refuses bad arguments before an engine can.

    first = keywords.get("seed", 0)
    runs = []
    for engine in ENGINES.values():
        if "find" in engine.most_squares:
            each_seed = range(first, first + seeds)
            runs.append(
                [_run(problem, engine, keywords | {"seed": seed}, shared) for seed in each_seed]
            )
    _refuse_if_at_odds([result for row in runs for result in row], problem)
    return runs


def _run(problem: Problem, engine: Engine, keywords: Keywords, shared: Context) -> Result:
    engine.load()  # Importing is not solving, so it stays off the clock.
    try:
        call = Call("find", problem, engine.name, **keywords)
        call.context.postings = shared.postings
        return result_of_a_call(call)
    except UnusableError:
        raise  # That is the user's slip, and no limit of this engine.
    except InputError as error:
        return Result(status=Status.UNKNOWN, reason=str(error), engine=engine.name)


def _refuse_if_at_odds(results: list[Result], problem: Problem) -> None:
    if any(_contradicts(one, other, problem) for one, other in permutations(results, 2)):
        verdicts = dict.fromkeys(map(_verdict_of, results))
        raise EngineError(
            f"the engines disagree: {', '.join(verdicts)}; cp-knight audit can test the rules"
        )


def _contradicts(one: Result, other: Result, problem: Problem) -> bool:
    """Whether the one has a tour that the other has proved not to exist."""
    if not one.tour:
        return False
    if other.status == Status.IMPOSSIBLE:
        return True
    goal = problem.goal
    if not isinstance(goal, Objective) or one.objective is None or other.bound is None:
        return False
    return goal.sign * one.objective < goal.sign * other.bound


def _verdict_of(result: Result) -> str:
    value = "" if result.objective is None else f" with {result.objective}"
    return f"{result.engine} says {result.status}{value}"


class Formulation(NamedTuple):
    """A model's problem, and the results of all its runs."""

    name: str
    problem: Problem
    results: list[Result]
    context: Context
    """It has what the rules have posted in those runs."""

    @property
    def tours(self) -> list[Tour]:
        """Those that its runs found."""
        return [result.tour for result in self.results if result.tour]


def differences(formulations: list[Formulation]) -> Iterator[str]:
    """For each two that prove not to state the same problem, the plainest sign of that."""
    for one, other in combinations(formulations, 2):
        if difference := _difference(one, other):
            yield difference


def _difference(one: Formulation, other: Formulation) -> str | None:
    # Each may assume that those before it found nothing, either way round.
    signs = (_other_question, _no_tour, _other_goal, _beaten_bound, _refused_tour, _other_value)
    for sign in signs:
        if difference := sign(one, other) or sign(other, one):
            return difference
    return None


def _other_question(one: Formulation, other: Formulation) -> str | None:
    if one.problem.board != other.problem.board:
        return f"{one.name} and {other.name} have different boards or pieces"
    if one.problem.closed and not other.problem.closed:
        return f"{one.name} asks for a closed tour, and {other.name} for an open one"
    if one.problem.skips_squares and not other.problem.skips_squares:
        return f"{one.name} may leave squares out, and {other.name} may not"
    return None


def _no_tour(one: Formulation, other: Formulation) -> str | None:
    if one.tours and any(result.status == Status.IMPOSSIBLE for result in other.results):
        return f"{one.name} has a tour, but {other.name} is proved to have none"
    return None


def _other_goal(one: Formulation, other: Formulation) -> str | None:
    if _direction(one.problem) != _direction(other.problem):
        return f"{one.name} and {other.name} have different goals"
    return None


def _direction(problem: Problem) -> object:
    """A goal without its measure, which two formulations will write in two ways."""
    return problem.goal.sign if isinstance(problem.goal, Objective) else problem.goal


def _beaten_bound(one: Formulation, other: Formulation) -> str | None:
    goal = one.problem.goal
    reached = [result.objective for result in one.results if result.objective is not None]
    bounds = [result.bound for result in other.results if result.bound is not None]
    if not isinstance(goal, Objective) or not reached or not bounds:
        return None
    best = min(reached, key=lambda value: goal.sign * value)
    bound = max(bounds, key=lambda value: goal.sign * value)
    if goal.sign * best < goal.sign * bound:
        return f"{one.name} reaches {best}, but {other.name} is proved to do no better than {bound}"
    return None


def _refused_tour(one: Formulation, other: Formulation) -> str | None:
    for tour in one.tours:
        if broken := broken_rule(tour, other.problem, other.context):
            rule, how = broken
            return f"a tour of {one.name} breaks {describe(rule)} of {other.name}: {how}"
    return None


def _other_value(one: Formulation, other: Formulation) -> str | None:
    goal = other.problem.goal
    if not isinstance(goal, Objective):
        return None
    for result in one.results:
        if not result.tour:
            continue
        value = objective_of(goal, result.tour, other.problem, other.context)
        if value != result.objective:
            return f"one tour measures {result.objective} in {one.name} and {value} in {other.name}"
    return None
