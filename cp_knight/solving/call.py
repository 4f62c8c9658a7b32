"""The way from a problem to a checked answer: compile, quick proofs, an engine, the checker."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from typing import TypedDict, Unpack, cast

from cp_knight.checker import verify
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES, Functions, Task, load
from cp_knight.engines.answer import Answer
from cp_knight.proofs import refute
from cp_knight.solving.observe import step_readers
from cp_knight.values.budget import DEFAULT_TIME_LIMIT, Budget
from cp_knight.values.errors import InputError, expect
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.tuning import Tuning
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
    parameters: Mapping[str, object] | None
    """CP-SAT's parameters by name. They win over ours, unless an answer could be wrong."""
    log: Callable[[str], object] | None
    """Called, in the caller's thread, with each message of CP-SAT's search log."""
    hint: Tour | Sequence[str] | None
    """A tour, or its beginning, to start from."""


class Call:
    """One call of a public function: its compiled problem, its engine and its budget."""

    def __init__(self, problem: Problem, engine: str, **limits: Unpack[Limits]) -> None:
        expect(problem, Problem, "Problem(Board(8, 8))")
        choices = ("auto", *ENGINES)
        if not isinstance(engine, str) or engine not in choices:
            raise InputError(f"{quoted(engine)} is not an engine; {suggestion(engine, choices)}")
        for keyword in limits.keys() - (known := Limits.__annotations__.keys()):
            raise InputError(f"there is no keyword {quoted(keyword)}; {suggestion(keyword, known)}")
        self._asked_for = engine
        self.engine_name = "cp-sat" if engine == "auto" else engine
        time_limit, seed = limits.get("time_limit", DEFAULT_TIME_LIMIT), limits.get("seed", 0)
        self.budget = Budget(time_limit, seed, limits.get("workers"), limits.get("progress"))
        self.budget.tuning = _tuning(problem, limits)
        self.compiled = self.compile(problem)
        if "find" not in ENGINES[self.engine_name].most_squares:
            raise InputError(f"the {engine} engine only counts; choose auto, cp-sat or warnsdorff")

    def compile(self, problem: Problem) -> CompiledProblem:
        """The call's problem, or one that the call derives from it."""
        return CompiledProblem(problem, lambda compiled: step_readers(compiled, self.budget))

    def engine_for(self, task: Task, compiled: CompiledProblem) -> Functions:
        """The engine, if it can take on the task."""
        functions = self._functions
        if refusal := ENGINES[self.engine_name].refusal(task, compiled):
            raise refusal
        return functions

    @cached_property
    def _functions(self) -> Functions:
        """Loaded on first use, so that a quick proof never waits for OR-Tools."""
        self.engine_name, functions = load(self._asked_for)
        log.info("engine: %s", self.engine_name)
        tuning = self.budget.tuning
        if self.engine_name != "cp-sat" and (tuning.parameters or tuning.log):
            log.warning("the %s engine has no use for CP-SAT's parameters or log", self.engine_name)
        return functions

    def prove(self, compiled: CompiledProblem) -> Answer | None:
        """The answer of the quick proofs, if they have one."""
        reason = refute(compiled, self.budget)
        return Answer(PROOF, reason=reason) if reason else None

    def find(self, compiled: CompiledProblem) -> Answer:
        """The engine's verified tour, or its proof that there is none."""
        answer = self.engine_for("find", compiled).find(compiled, self.budget)
        if answer.tour:
            self.verify(answer.tour, compiled)
        return answer

    def decide(self, compiled: CompiledProblem) -> Answer:
        """A verified tour or a proof that there is none, whatever the goal."""
        return self.prove(compiled) or self.find(compiled)

    def verify(self, tour: Tour, compiled: CompiledProblem) -> None:
        """Raise unless the checker accepts an engine's tour."""
        verify(tour, compiled.problem, f"the {self.engine_name} engine")


def _tuning(problem: Problem, limits: Limits) -> Tuning:
    parameters, write, hint = limits.get("parameters"), limits.get("log"), limits.get("hint")
    if parameters is not None:
        expect(parameters, Mapping, "parameters={'linearization_level': 2}")
    if write is not None and not callable(write):
        raise InputError(f"log must be a function, such as print, not {quoted(write)}")
    if hint is not None and not (isinstance(hint, Tour) and hint.board == problem.board):
        try:
            hint = Tour(problem.board, hint)
        except InputError as error:
            raise InputError(f"the hint does not fit: {error}") from None
    if parameters:
        load("cp-sat")
        parameters = import_module("cp_knight.engines.cp_sat.parameters").checked(parameters)
    return Tuning(cast(Mapping[str, str], parameters or {}), write, hint)
