"""The way from a problem to a checked answer: compile, quick proofs, an engine, the checker."""

import logging
from functools import cached_property
from typing import Unpack

from cp_knight.checker import verify
from cp_knight.checker.rules import judge_with
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES, choose, first_choice, refusal
from cp_knight.engines.engine import Answer, Engine, Task
from cp_knight.posting.completing import completed_records
from cp_knight.proofs import refute
from cp_knight.solving.keywords import Keywords, context_for
from cp_knight.values.errors import InputError, expect
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyMeasure
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, suggestion

PROOF = "proof"


class Call:
    """One call of a public function, for a task: its compiled problem, engine and context."""

    def __init__(
        self, task: Task, problem: Problem, engine: str, **keywords: Unpack[Keywords]
    ) -> None:
        expect(problem, Problem, "Problem(Board(8, 8))")
        choices = ("auto", *ENGINES)
        if not isinstance(engine, str) or engine not in choices:
            raise InputError(f"{quoted(engine)} is not an engine; {suggestion(engine, choices)}")
        self.asked = engine
        self.context = context_for(keywords, problem.board)
        self.problem = problem
        self.census: AnyMeasure | None = None
        """The measure by which a count is to sort the tours."""

        self.engine = first_choice(task, engine)
        """The engine that has worked last, or else the one that would begin."""
        # Any other objection waits, since a quick proof may settle the problem.
        if task not in self.engine.most_squares:
            self._refuse_if_unable(task, self.compiled)

    @cached_property
    def compiled(self) -> CompiledProblem:
        """Not before it is needed: that runs users' rules, so it may take long or give up."""
        return self.compile(self.problem, self.census)

    def compile(self, problem: Problem, census: AnyMeasure | None = None) -> CompiledProblem:
        """The call's problem, or one that the call derives from it."""
        context = self.context
        is_large = problem.board.area > MAX_CIRCUIT_SQUARES
        if is_large and not all(rule.is_ours for rule in problem.records):
            # Posting takes long there, so first see whether a quick proof can do without it.
            as_stated = CompiledProblem(problem, context, census, problem.records)
            if refute(as_stated, context):
                return as_stated
        # If the search went by `constrain` too, its agreement with the model would prove less.
        rules = completed_records(problem, context, by_halves=self.asked == "warnsdorff")
        compiled = CompiledProblem(problem, context, census, rules)
        for measure in (compiled.census, problem.measure_record):
            if measure and not measure.has_second_half and not is_large:
                judge_with(measure, problem, context)  # It may turn out to be no measure at all.
        return compiled

    def engine_for(
        self, task: Task, compiled: CompiledProblem, *, needs_tours: bool = False
    ) -> Engine:
        """An engine that is ready for the task; if it `needs_tours`, not one that only counts."""
        if not needs_tours:
            self.engine = choose(task, compiled, self.context, self.asked)
        elif first_choice(task, self.asked).lists:
            self.engine = first_choice(task, self.asked)
        else:
            self.engine = first_choice("list")
        self._load_engine()
        self._refuse_if_unable(task, compiled)
        return self.engine

    def _load_engine(self) -> None:
        """Not before it is needed, so that a quick proof never waits for OR-Tools."""
        tell = self.context.progress.tell
        if fault := self.engine.load():
            if self.asked == self.engine.name:
                raise InputError(f"the {self.asked} engine cannot import OR-Tools: {fault}")
            notice = f"OR-Tools cannot be imported ({fault}); using the warnsdorff engine"
            tell(notice, logging.WARNING)
            self.engine = ENGINES["warnsdorff"]

        tell(f"engine: {self.engine.name}")
        options = self.context.options
        if self.engine.name != "cp-sat" and (options.parameters or options.log):
            notice = f"the {self.engine.name} engine has no use for CP-SAT's parameters or log"
            tell(notice, logging.WARNING)

    def _refuse_if_unable(self, task: Task, compiled: CompiledProblem) -> None:
        if error := refusal(self.engine, task, compiled, self.context):
            raise error

    def prove(self, compiled: CompiledProblem) -> Answer | None:
        """The answer of the quick proofs, if they have one."""
        reason = refute(compiled, self.context)
        return Answer(PROOF, reason=reason) if reason else None

    def find(self, compiled: CompiledProblem) -> Answer:
        """The engine's verified tour, or its proof that there is none."""
        answer = self.engine_for("find", compiled, needs_tours=True).find(compiled, self.context)
        if answer.tour:
            self.verify(answer.tour, compiled)
        return answer

    def decide(self, compiled: CompiledProblem) -> Answer:
        """A verified tour or a proof that there is none, whatever the goal."""
        return self.prove(compiled) or self.find(compiled)

    def verify(self, tour: Tour, compiled: CompiledProblem) -> None:
        """Raise unless the checker accepts an engine's tour."""
        verify(tour, compiled.problem, self.context, f"the {self.engine.name} engine")
