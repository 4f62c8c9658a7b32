"""`tours`: every tour of a problem, each verified as it is found."""

from contextlib import closing
from hashlib import blake2b
from typing import Unpack

from cp_knight.checker import is_valid
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Task
from cp_knight.rules.derived import OtherThan
from cp_knight.solving.every_tour.inquiry import Inquiry, Stream
from cp_knight.solving.keywords import Keywords
from cp_knight.values.errors import true_or_false
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour, Tours

# Their fingerprints take about 100 MB.
MOST_TOURS_REMEMBERED = 1_000_000


def tours(
    problem: Problem,
    *,
    undirected: bool = False,
    limit: int | None = None,
    engine: str = "auto",
    **keywords: Unpack[Keywords],
) -> Tours:
    """Each listing once, verified, as it is found; at most `limit` of them.

    `undirected` gives a tour and its reverse as one. The time limit raises GaveUpError.
    """
    return stream_of_tours(problem, undirected, limit, engine, keywords).items()


def stream_of_tours(
    problem: Problem, undirected: bool, limit: int | None, engine: str, keywords: Keywords
) -> Stream[Tour]:
    """The same, with an outcome at the end."""
    inquiry = Inquiry("list", problem, engine, keywords, limit)
    undirected = true_or_false(undirected, "undirected")
    return Stream(listings(inquiry, "list", undirected), "tour", inquiry)


def listings(inquiry: Inquiry, task: Task, undirected: bool) -> Tours:
    """Each listing of the problem, verified."""
    compiled = inquiry.compiled
    if inquiry.is_refuted():
        return
    engine = inquiry.engine_for(task, compiled, needs_tours=True)
    inquiry.settle_rotations()

    # Finding has proofs and restarts that enumerating lacks, so it settles the first tour.
    answer = inquiry.find(compiled)
    if answer.tour is None:
        inquiry.proof = answer
        return
    first = answer.tour
    if compiled.closed and not compiled.rotates:
        # A shortcut or a hint may have begun the loop anywhere.
        first = first.rotated_to(1, int(first.indices.min()))
    if undirected:
        first = _lesser_direction(first, inquiry)
    yield first

    known = [first]
    if _is_a_puzzle(compiled) and not undirected:
        # Whether there is a second tour is often the whole question, and as hard as the first.
        second = inquiry.find(inquiry.compile(compiled.problem.with_rules(OtherThan(first)))).tour
        if second is None:
            return
        known.append(second)
        yield second

    others = _verified(engine.every(compiled, inquiry.context, undirected), inquiry)
    if undirected:
        others = _one_of_each_pair(others, inquiry)
    with closing(others):
        for tour in others:
            if tour not in known:
                yield tour


def _verified(found: Tours, inquiry: Inquiry) -> Tours:
    with closing(found):
        for tour in found:
            inquiry.verify(tour, inquiry.compiled)
            yield tour


def _one_of_each_pair(found: Tours, inquiry: Inquiry) -> Tours:
    """The lesser of a tour and its reverse, as soon as either is found.

    A search may find nothing but greater ones for years, so waiting for the lesser will not do.
    It needs no memory, though, and takes over when that is full.
    """
    given = set[bytes]()
    with closing(found):
        for tour in found:
            lesser = _lesser_direction(tour, inquiry)
            fingerprint = blake2b(lesser.indices.tobytes(), digest_size=16).digest()
            if fingerprint in given:
                continue
            if len(given) < MOST_TOURS_REMEMBERED:
                given.add(fingerprint)
                yield lesser
            elif lesser is tour:
                yield tour


def _is_a_puzzle(compiled: CompiledProblem) -> bool:
    """Whether there are clues that only step variables can keep, on a board that can be listed."""
    return not compiled.pins_form_one_run and compiled.board.area <= MAX_CIRCUIT_SQUARES


def _lesser_direction(tour: Tour, inquiry: Inquiry) -> Tour:
    """The tour, or its reverse if that is the lesser listing and keeps the rules too."""
    compiled = inquiry.compiled
    reverse = reverse_of(tour, compiled)
    is_lesser = reverse.indices.tolist() < tour.indices.tolist()
    if is_lesser and is_valid(reverse, compiled.problem, inquiry.context):
        return reverse
    return tour


def reverse_of(tour: Tour, compiled: CompiledProblem) -> Tour:
    """That of a loop keeps one step in place, so that a rule like --start allows both."""
    if not compiled.closed:
        return tour.backwards()
    return tour.backwards().rotated(1 - 2 * _earliest_given_step(tour, compiled))


def _earliest_given_step(tour: Tour, compiled: CompiledProblem) -> int:
    """The earliest step whose square a rule gives, or else the first."""
    compiled = compiled.in_full
    if compiled.pins:
        return min(compiled.square_at_step)
    if compiled.last_square is not None:
        return len(tour)
    return 1
