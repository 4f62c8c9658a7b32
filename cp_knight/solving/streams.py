"""`tours`, and what all questions about every tour share."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeVar, Unpack

import numpy as np

from cp_knight.checker import is_valid
from cp_knight.solving.call import Call, Limits
from cp_knight.values.board import whole_number
from cp_knight.values.errors import GaveUpError, InputError, describe
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour, Tours
from cp_knight.values.words import counted, quoted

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
    call = call_without_goal(problem, engine, limits)
    check_listing_options(undirected, limit)
    return tallied(listings(call, undirected), "tour", limit, call)


def call_without_goal(problem: Problem, engine: str, limits: Limits) -> Call:
    """A call for a question about all tours."""
    call = Call(problem, engine, **limits)
    if problem.goal:
        raise InputError("a goal picks one tour, so it has no meaning for count, list or starts")
    return call


def check_listing_options(undirected: bool, limit: int | None) -> None:
    """Refuse values that make no sense."""
    if not isinstance(undirected, int | np.bool_ | None):
        raise InputError(f"undirected is True or False, not {quoted(undirected)}")
    if limit is not None:
        whole_number(limit, 1, "the limit")


def tallied(
    items: Generator[Item, None, None], noun: str, limit: int | None, call: Call
) -> Generator[Item, None, None]:
    """Keep count: for the limit, for the progress line, and for the error if time runs out."""
    found = 0
    try:
        with closing(items):
            for found, item in enumerate(items, start=1):
                call.budget.state = f"{counted(found, noun)} so far"
                yield item
                if found == limit:
                    return
    except GaveUpError as cause:
        error = GaveUpError(f"{cause} after {counted(found, noun)}; there may be more")
        error.found = found
        raise error from None


def listings(call: Call, undirected: bool) -> Tours:
    """Each listing of the call's problem, verified."""
    compiled, problem = call.compiled, call.compiled.problem
    if call.prove(compiled):
        return
    engine = call.engine_for("list", compiled)
    tell_of_rotations(call)
    # Finding has proofs and restarts that enumerating lacks, so it settles the first tour.
    if (first := call.find(compiled).tour) is None:
        return
    # The reverse of a loop keeps one step in place, so that a rule like --start allows both.
    shift = 2 * min(compiled.square_at_step, default=1) - 1 if compiled.closed else 0

    def lesser_direction(tour: Tour) -> Tour:
        backwards = np.roll(tour.indices[::-1], shift) if shift else tour.indices[::-1]
        if backwards.tolist() >= tour.indices.tolist():
            return tour
        reverse = Tour(tour.board, backwards, tour.closed)
        return reverse if is_valid(reverse, problem) else tour

    with closing(engine.every(compiled, call.budget, undirected)) as others:
        yield (first := lesser_direction(first) if undirected else first)
        for tour in others:
            call.verify(tour, compiled)
            if tour != first and (not undirected or lesser_direction(tour) is tour):
                yield tour


def tell_of_rotations(call: Call) -> None:
    """Log whether each rotation of a closed tour counts, and why."""
    compiled, tell = call.compiled, call.budget.tell
    if compiled.rotates:
        reader = describe(compiled.step_readers[0])
        tell(f"each rotation of a closed tour counts as a listing, as {reader} reads steps or ends")
    elif compiled.closed:
        tell("a closed tour is listed from its least square, as no rule reads steps or ends")
