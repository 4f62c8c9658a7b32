"""`tours`, `count` and `starts`: questions about all tours, answered as a stream."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import TypeVar, Unpack

import numpy as np

from cp_knight.checker import is_valid
from cp_knight.compiled import CompiledProblem
from cp_knight.rules import Start
from cp_knight.solving.solver import Limits, Solver
from cp_knight.values.board import whole_number
from cp_knight.values.errors import GaveUpError, InputError
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour, Tours
from cp_knight.values.words import counted

Item = TypeVar("Item")


def tours(
    problem: Problem,
    *,
    undirected: bool = False,
    limit: int | None = None,
    engine: str = "auto",
    **limits: Unpack[Limits],
) -> Tours:
    """Each listing once, verified, as it is found; at most `limit` of them.

    `undirected` gives a tour and its reverse as one. The time limit raises GaveUpError.
    """
    solver = _solver_without_goal(problem, engine, limits)
    if limit is not None:
        whole_number(limit, 1, "the limit")
    return _tallied(_listings(problem, undirected, solver), "tour", limit, solver)


def count(
    problem: Problem,
    *,
    undirected: bool = False,
    limit: int | None = None,
    engine: str = "auto",
    **limits: Unpack[Limits],
) -> int:
    """How many listings `tours` gives. A count cut short by time raises GaveUpError instead."""
    found = tours(problem, undirected=undirected, limit=limit, engine=engine, **limits)
    with closing(found):
        return sum(1 for _ in found)


def starts(
    problem: Problem, *, engine: str = "auto", **limits: Unpack[Limits]
) -> Generator[str, None, None]:
    """Each square from which a tour exists, in order. The time limit raises GaveUpError."""
    solver = _solver_without_goal(problem, engine, limits)
    return _tallied(_starts(problem, solver), "start", None, solver)


def _solver_without_goal(problem: Problem, engine: str, limits: Limits) -> Solver:
    solver = Solver(problem, engine, **limits)
    if problem.goal:
        raise InputError("a goal picks one tour, so it has no meaning for count, list or starts")
    return solver


def _tallied(
    items: Generator[Item, None, None], noun: str, limit: int | None, solver: Solver
) -> Generator[Item, None, None]:
    """Keep count: for the limit, for the progress line, and for the error if time runs out."""
    found = 0
    try:
        with closing(items):
            for found, item in enumerate(items, start=1):
                solver.budget.state = f"{counted(found, noun)} so far"
                yield item
                if found == limit:
                    return
    except GaveUpError as cause:
        error = GaveUpError(f"{cause} after {counted(found, noun)}; there may be more")
        error.found = found
        raise error from None


def _listings(problem: Problem, undirected: bool, solver: Solver) -> Tours:
    # Finding has proofs and restarts that enumerating lacks, so it settles the first tour.
    first = solver.decide(problem).tour
    if first is None:
        return
    pinned_steps = [step for step, _ in CompiledProblem(problem).pins]
    # The reverse of a loop keeps one step in place, so that a rule like --start allows both.
    pivots = (pinned_steps if problem.rotates else [1]) if problem.closed else []
    shift = 2 * pivots[0] - 1 if pivots else 0

    def lesser_direction(tour: Tour) -> Tour:
        backwards = np.roll(tour.indices[::-1], shift) if shift else tour.indices[::-1]
        if backwards.tolist() >= tour.indices.tolist():
            return tour
        reverse = Tour(tour.board, backwards, tour.closed)
        return reverse if is_valid(reverse, problem) else tour

    with closing(solver.engine.every(problem, solver.budget, undirected)) as others:
        yield (first := lesser_direction(first) if undirected else first)
        for tour in others:
            solver.verify(tour, problem)
            if tour != first and (not undirected or lesser_direction(tour) is tour):
                yield tour


def _starts(problem: Problem, solver: Solver) -> Generator[str, None, None]:
    board, any_tour = problem.board, solver.decide(problem).tour
    if any_tour is None:
        return
    known = np.zeros(board.area, dtype=bool)

    def note(tour: Tour) -> None:
        """Mark its start, and those of the valid tours that are a few easy changes away."""
        known[tour.indices[0]] = True
        pending = deque([tour], maxlen=64)
        while pending:
            solver.budget.check()
            for variant in _variants(pending.pop()):
                if not known[variant[0]] and is_valid(
                    changed := Tour(board, variant, problem.closed), problem
                ):
                    known[variant[0]] = True
                    pending.append(changed)

    note(any_tour)
    for index in map(int, np.flatnonzero(board.present)):
        solver.budget.check()
        square = board.name(index)
        if not known[index] and (tour := solver.decide(problem.with_rules(Start(square))).tour):
            note(tour)
        if known[index]:
            yield square


def _variants(tour: Tour) -> Iterator[Indices]:
    """Listings with another start that are often tours too, and far cheaper than solving."""
    indices = tour.indices
    yield np.roll(indices, -1)
    yield indices[::-1]
    # If the start can move to a later square, the stretch before that square can be reversed.
    for neighbour in tour.board.neighbours(tour[0]):
        place = tour.step(neighbour) - 1
        yield np.concatenate([indices[:place][::-1], indices[place:]])
