"""The way from a problem to a checked answer: quick proofs, then an engine, then the checker."""

import logging
from collections.abc import Callable
from functools import cached_property
from typing import TypedDict, Unpack

from cp_knight.checker import broken_rule, route_fault
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES, Engine, load
from cp_knight.engines.answer import Answer
from cp_knight.proofs import refute
from cp_knight.values.budget import Budget
from cp_knight.values.errors import EngineError, InputError, RuleError, describe
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, suggestion

PROOF = "proof"
log = logging.getLogger(__name__)


class Limits(TypedDict, total=False):
    """The keywords, besides `engine`, that every solving function takes."""

    time_limit: float | None
    """Seconds for the whole call: 60 by default, None for no limit."""
    seed: int
    """0 by default. With one worker, the same seed gives the same tour."""
    workers: int | None
    """CP-SAT's threads. By default one, but every core, up to 8, for an objective."""
    progress: Callable[[str], None] | None
    """Called very often, in the caller's thread, with a few words on the work so far."""


class Solver:
    """An engine and a budget, for one call of a public function."""

    def __init__(self, problem: Problem, engine: str, **limits: Unpack[Limits]) -> None:
        if not isinstance(problem, Problem):
            raise InputError(f"{quoted(problem)} is not a Problem, such as Problem(Board(8, 8))")
        choices = ("auto", *ENGINES)
        if engine not in choices:
            raise InputError(f"{quoted(engine)} is not an engine; {suggestion(engine, choices)}")
        self._asked_for = engine
        self.engine_name = ENGINES[0] if engine == "auto" else engine
        self.budget = Budget(**limits)

    @cached_property
    def engine(self) -> Engine:
        """Loaded on first use, so that a quick proof never waits for OR-Tools."""
        self.engine_name, engine = load(self._asked_for)
        log.info("engine: %s", self.engine_name)
        return engine

    def prove(self, problem: Problem) -> Answer | None:
        """The answer of the quick proofs, if they have one."""
        reason = refute(CompiledProblem(problem), self.budget)
        return Answer(PROOF, reason=reason) if reason else None

    def decide(self, problem: Problem) -> Answer:
        """A verified tour or a proof that there is none, whatever the goal."""
        answer = self.prove(problem) or self.engine.find(problem, self.budget)
        if answer.tour:
            self.verify(answer.tour, problem)
        return answer

    def verify(self, tour: Tour, problem: Problem) -> None:
        """Raise unless the checker accepts an engine's tour."""
        if fault := route_fault(tour, problem.skips_squares):
            raise EngineError(f"the {self.engine_name} engine made a wrong tour: {fault}")
        if broken := broken_rule(tour, problem):
            raise RuleError(
                f"the two halves of {describe(broken[0])} disagree: constrain allows a tour of"
                f" which violations says: {broken[1]}"
            )
