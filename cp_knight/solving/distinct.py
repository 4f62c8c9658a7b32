"""Distinct tours: the symmetries of a problem, and the classes into which they sort its tours."""

from contextlib import closing
from hashlib import blake2b

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES
from cp_knight.engines.sizes import MAX_WINDOWS_SQUARES
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, RuleError, describe
from cp_knight.values.facts import LAST_STEP, FactsOfOneAxis
from cp_knight.values.problem import Problem, facts_of
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour, Tours


def refuse_if_unclear(compiled: CompiledProblem, context: Context) -> None:
    """Raise unless it is known which symmetries the problem has."""
    if doubt := _doubt(compiled, context):
        raise InputError(f"counting distinct tours has no clear meaning here: {doubt}")


def symmetries(compiled: CompiledProblem) -> list[Indices]:
    """The turns and reflections that leave the holes and the rules as they are; the identity first.

    Each maps indices. One counts too if the rules are as they were once tours are reversed.
    """
    board = compiled.board
    one_axis = any(isinstance(facts, FactsOfOneAxis) for _, facts in compiled.problem.facts_by_part)
    images = board.symmetries(may_swap_axes=not one_axis)

    as_stated = _facts_under(images[0], compiled, reverse=False)
    kept = dict[bytes, Indices]()
    for image in images:
        forwards = _facts_under(image, compiled, reverse=False)
        backwards = _facts_under(image, compiled, reverse=True)
        if as_stated in (forwards, backwards):
            # On a board as thin as one line, two maps may move every square alike.
            kept.setdefault(image[board.present].tobytes(), image)
    return list(kept.values())


def _doubt(compiled: CompiledProblem, context: Context) -> str | None:
    problem = compiled.problem
    if compiled.board.wrap:
        return f"a {compiled.board.wrap} can also be shifted, which may or may not be meant"
    for rule, facts in problem.facts_by_part:
        is_stated = facts and (
            facts.complete or facts.symmetric or isinstance(facts, FactsOfOneAxis)
        )
        if not is_stated and not _posts_symmetrically([rule], None, problem, context):
            return _not_known_to_be_symmetric(rule)
    if compiled.census is not None:
        facts = facts_of(compiled.census, compiled.board)
        is_stated = facts and facts.symmetric
        if not is_stated and not _posts_symmetrically([], compiled.census, problem, context):
            return _not_known_to_be_symmetric(compiled.census)
    if compiled.rotates:
        reader = describe(compiled.step_readers[0])
        return f"{reader} tells the rotations of a closed tour apart, but they are all one loop"
    return None


def _posts_symmetrically(
    rules: list[object], measure: object, problem: Problem, context: Context
) -> bool:
    """Whether every symmetry of the board takes what they post to itself."""
    if problem.board.area > MAX_WINDOWS_SQUARES or ENGINES["cp-sat"].load():
        return False
    from cp_knight.posting.images import is_unchanged  # noqa: PLC0415
    from cp_knight.posting.remembering import posted_by  # noqa: PLC0415

    try:
        posted = posted_by(rules, measure, problem, context)
    except RuleError as error:
        # A rule that is meant for the search alone need not have a `constrain` that runs.
        if not error.__cause__:
            raise
        return False
    return all(is_unchanged(posted, image) for image in problem.board.symmetries()[1:])


def _not_known_to_be_symmetric(part: object) -> str:
    return (
        f"{describe(part)} does not state how it treats a tour's mirror images, and what it posts"
        " does not show that it treats them alike; if it does, let its facts(board) return"
        " Facts(symmetric=True)"
    )


def _facts_under(image: Indices, compiled: CompiledProblem, reverse: bool) -> tuple[object, ...]:
    """The facts that the images of the tours keep, read forwards or backwards."""
    board = compiled.board
    pins = {(step, image[square]) for step, square in compiled.pins}
    if compiled.skips_squares and compiled.last_square is not None:
        pins.add((LAST_STEP, image[compiled.last_square]))
    order = {(image[earlier], image[later]) for earlier, later in compiled.order}
    if reverse:
        pins = {(_step_in_reverse(step, compiled), square) for step, square in pins}
        order = {(later, earlier) for earlier, later in order}
    used = {frozenset((image[a], image[b])) for a, b in compiled.used}
    avoided = {
        frozenset(image[[board.index(a), board.index(b)]]) for a, b in compiled.facts.avoided
    }
    return pins, order, used, avoided


def _step_in_reverse(step: int, compiled: CompiledProblem) -> int:
    """Where tours differ in length, it can only be counted from the end: -1, -2 and so on."""
    if compiled.skips_squares:
        return -step
    return len(compiled.board) + 1 - step


def one_of_each_class(tours: Tours, compiled: CompiledProblem) -> Tours:
    """The tours whose drawing is new, and is no image of an earlier one."""
    seen = set[bytes]()
    images = list[Indices]()
    with closing(tours):
        for tour in tours:
            # Not before there is a tour, as a board may be too large for either.
            images = images or symmetries(compiled)
            least_drawing = min(_drawing(tour, image) for image in images)
            digest = blake2b(least_drawing, digest_size=16).digest()
            if digest not in seen:
                seen.add(digest)
                yield tour


def _drawing(tour: Tour, image: Indices) -> bytes:
    """The moves of a tour's image, whatever their order and direction."""
    walk = image[tour.walk].astype(np.int64)
    if len(walk) == 1:
        # A lone square is drawn as a move to itself.
        walk = np.repeat(walk, 2)
    moves = np.minimum(walk[:-1], walk[1:]) * len(image) + np.maximum(walk[:-1], walk[1:])
    return np.sort(moves).tobytes()
