"""The engines, and the choice among them.

`cp_sat` is the model, and `shortcuts` are its clients. `routes` chooses among those for one tour,
and `best_tour` for a goal: together they are the engine cp-sat. `warnsdorff` searches and
`frontier` counts, and neither shares any logic with the model. Each is imported only when it is
used, since imports are most of a short run.
"""

# ruff: noqa: PLC0415

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import ClassVar

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer, CountQuery, Engine, Task
from cp_knight.or_tools import import_fault
from cp_knight.values.board import MAX_SQUARES
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES, MAX_FRONTIER_SQUARES, MAX_SEARCH_SQUARES
from cp_knight.values.result import Estimate
from cp_knight.values.tour import Tours

log = logging.getLogger(__name__)


class CpSat(Engine):
    """The constraint model, with its shortcuts for large boards."""

    name = "cp-sat"
    most_squares: ClassVar[Mapping[Task, int]] = {
        "find": MAX_SQUARES,
        "optimize": MAX_SQUARES,
        "list": MAX_CIRCUIT_SQUARES,
        "count": MAX_CIRCUIT_SQUARES,
        "count distinct": MAX_CIRCUIT_SQUARES,
    }

    def load(self) -> Exception | None:
        return import_fault()

    def find(self, compiled: CompiledProblem, context: Context) -> Answer:
        from cp_knight.engines import routes

        # On a small board, `routes` begins with the plain model: see `cp_sat/whole_board.py`.
        return routes.find(compiled, context)

    def every(self, compiled: CompiledProblem, context: Context, undirected: bool) -> Tours:
        from cp_knight.engines.cp_sat import listing

        return listing.every(compiled, context, undirected)

    def improve(self, compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
        from cp_knight.engines import best_tour

        return best_tour.improve(compiled, context)


class Warnsdorff(Engine):
    """The contest's own backtracking search."""

    name = "warnsdorff"
    most_squares: ClassVar[Mapping[Task, int]] = {
        "find": MAX_SEARCH_SQUARES,
        "optimize": MAX_SEARCH_SQUARES,
        "list": MAX_SEARCH_SQUARES,
        "count": MAX_SEARCH_SQUARES,
        "count distinct": MAX_SEARCH_SQUARES,
    }

    def find(self, compiled: CompiledProblem, context: Context) -> Answer:
        from cp_knight.engines import warnsdorff

        return warnsdorff.find(compiled, context)

    def every(self, compiled: CompiledProblem, context: Context, undirected: bool) -> Tours:
        from cp_knight.engines import warnsdorff

        return warnsdorff.every(compiled, context)

    def improve(self, compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
        from cp_knight.engines import warnsdorff

        return warnsdorff.improve(compiled, context)


class Frontier(Engine):
    """Counting by dynamic programming, which never sees a tour."""

    name = "frontier"
    most_squares: ClassVar[Mapping[Task, int]] = {
        "count": MAX_FRONTIER_SQUARES,
        "count distinct": MAX_FRONTIER_SQUARES,
        "estimate": MAX_FRONTIER_SQUARES,
    }

    def cannot_keep(self, task: Task, compiled: CompiledProblem, context: Context) -> str | None:
        from cp_knight.engines import frontier

        return frontier.obstacle(compiled, context, distinct=task == "count distinct")

    def count(self, compiled: CompiledProblem, context: Context, query: CountQuery) -> Counter[int]:
        from cp_knight.engines import frontier

        return frontier.count(compiled, context, query)

    def estimate(self, compiled: CompiledProblem, context: Context, undirected: bool) -> Estimate:
        from cp_knight.engines import frontier

        return frontier.estimate(compiled, context, undirected)


ENGINES = {engine.name: engine for engine in (CpSat(), Warnsdorff(), Frontier())}


def first_choice(task: Task, asked: str = "auto") -> Engine:
    """The engine that was asked for, or else the first with the task. Nothing is imported yet."""
    if asked != "auto":
        return ENGINES[asked]
    return next(engine for engine in ENGINES.values() if task in engine.most_squares)


def choose(task: Task, compiled: CompiledProblem, context: Context, asked: str = "auto") -> Engine:
    """The same; but counting without listing is far quicker, where an engine can keep the rules."""
    first = first_choice(task, asked)
    if asked != "auto" or not first.lists:
        return first
    for engine in ENGINES.values():
        if task in engine.most_squares and not engine.lists:
            reason = refusal(engine, task, compiled, context)
            if reason is None:
                return engine
            context.progress.tell(f"the tours are listed, as {reason}")
    return first


def refusal(
    engine: Engine, task: Task, compiled: CompiledProblem, context: Context
) -> InputError | None:
    """Why an engine cannot take on a task, known before it begins."""
    if task not in engine.most_squares:
        able = next(other for other in ENGINES.values() if task in other.most_squares)
        return InputError(f"the {engine.name} engine cannot {task} tours: use {able.name}")
    if compiled.board.area > engine.most_squares[task]:
        return LimitError(
            f"the {engine.name} engine can {task} tours up to a limit of"
            f" {engine.most_squares[task]:,} squares, not {compiled.board.area:,}"
        )
    if beyond := engine.cannot_keep(task, compiled, context):
        return InputError(f"the {engine.name} engine cannot keep {beyond}")
    return None
