"""The table of engines, and what each can do. An engine is a module with a function per task."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Literal, Protocol, cast

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.answer import Answer
from cp_knight.values.board import MAX_SQUARES
from cp_knight.values.budget import Budget
from cp_knight.values.errors import InputError, LimitError, describe
from cp_knight.values.tour import Tours

Task = Literal["find", "list", "optimize", "count"]
# CP-SAT has no memory limit of its own, and would find nothing on a larger board anyway.
MAX_CIRCUIT_SQUARES = 10_000
MAX_SEARCH_SQUARES = 2_000_000
MAX_FRONTIER_SQUARES = 10_000
log = logging.getLogger(__name__)


class Functions(Protocol):
    """What an engine's module has, to find, list and optimize. Each may raise GaveUpError."""

    def find(self, compiled: CompiledProblem, budget: Budget) -> Answer:
        """One tour, or a proof that there is none."""

    def every(self, compiled: CompiledProblem, budget: Budget, undirected: bool) -> Tours:
        """Each listing once. If `undirected`, it may leave out the greater of two directions."""

    def improve(self, compiled: CompiledProblem, budget: Budget) -> Iterator[Answer]:
        """Ever better tours and bounds; a tour is optimal when the two meet."""


@dataclass(frozen=True)
class Engine:
    """An engine's tasks, each with the largest board for it."""

    name: str
    most_squares: Mapping[Task, int]
    cannot_keep: Callable[[CompiledProblem], str | None] = lambda _: None
    """The rule of a problem that is beyond the engine, if there is one."""

    def refusal(self, task: Task, compiled: CompiledProblem) -> InputError | None:
        """Why the engine cannot take on a task, known before any work is done."""
        if task not in self.most_squares:
            able = next(other for other in ENGINES.values() if task in other.most_squares)
            return InputError(f"the {self.name} engine cannot {task} tours: use {able.name}")
        if compiled.board.area > (most := self.most_squares[task]):
            return LimitError(
                f"the {self.name} engine can {task} tours up to a limit of {most:,} squares,"
                f" not {compiled.board.area:,}"
            )
        if rule := self.cannot_keep(compiled):
            return InputError(f"the {self.name} engine cannot keep {rule}")
        return None


def _beyond_the_frontier(compiled: CompiledProblem) -> str | None:
    for rule, facts in compiled.problem.facts_by_part:
        if not facts or not facts.complete or facts.order:
            return (
                f"{describe(rule)}: only a start, an end, a beginning, and used and avoided moves"
            )
    # A state knows no step numbers, so pins must come down to used moves and the tour's ends.
    steps, last = compiled.square_at_step.keys(), len(compiled.board)
    firsts = [step for step in steps if step - 1 not in steps]
    if compiled.closed and len(firsts) - (1 in steps and last in steps) > 1:
        return "pinned steps of a closed tour unless they are all in a row"
    if not compiled.closed and len(set(firsts) - {1}) > (last in steps):
        return "pinned steps unless they are in a row from the start, or up to the end"
    return None


ENGINES = {
    engine.name: engine
    for engine in (
        Engine(
            "cp-sat", {"find": MAX_SQUARES, "list": MAX_CIRCUIT_SQUARES, "optimize": MAX_SQUARES}
        ),
        Engine("warnsdorff", {"find": MAX_SEARCH_SQUARES, "list": MAX_SEARCH_SQUARES}),
        Engine("frontier", {"count": MAX_FRONTIER_SQUARES}, _beyond_the_frontier),
    )
}


def or_tools_fault() -> Exception | None:
    """Import OR-Tools, which takes most of a short run. Returns what went wrong, if anything."""
    try:
        import_module("ortools.sat.python.cp_model")
    except (ImportError, OSError) as error:
        if isinstance(error.__cause__, KeyboardInterrupt):
            # Ctrl-C while a compiled module loads comes back wrapped like this.
            raise error.__cause__ from None
        return error
    return None


def load(name: str) -> tuple[str, Functions]:
    """The name and the module of an engine, or of the one that 'auto' stands for."""
    chosen = "cp-sat" if name == "auto" else name
    if chosen == "cp-sat" and (fault := or_tools_fault()):
        if name != "auto":
            raise InputError(f"the cp-sat engine cannot import OR-Tools: {fault}")
        log.warning("OR-Tools cannot be imported (%s); using the warnsdorff engine", fault)
        chosen = "warnsdorff"
    return chosen, cast(Functions, import_module(f"cp_knight.engines.{chosen.replace('-', '_')}"))
