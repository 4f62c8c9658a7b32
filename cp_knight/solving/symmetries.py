"""The symmetries of a problem, which `distinct` counts by."""

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.rules import Magic, Symmetry
from cp_knight.values.errors import InputError, describe
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

# Every flip and turn keeps these rules, but for what `_tells_ranks_from_files` finds.
KNOWN_RULES = (Symmetry, Magic)


def symmetries(compiled: CompiledProblem) -> list[Indices]:
    """The turns and reflections that leave the holes and the rules as they are; the identity first.

    Each maps indices. One counts too if the rules are as they were once tours are reversed.
    """
    if doubt := _doubt(compiled):
        raise InputError(f"counting distinct tours has no clear meaning here: {doubt}")
    board = compiled.board
    cells = np.arange(board.area).reshape(board.width, board.height)
    turns = (0, 2) if _tells_ranks_from_files(compiled) else (0, 1, 2, 3)
    images = (np.rot90(side, quarters) for side in (cells, cells[::-1]) for quarters in turns)
    maps = [image.ravel() for image in images if image.shape == cells.shape]
    as_stated, kept = _rules_under(maps[0], compiled, reverse=False), dict[bytes, Indices]()
    for image in maps:
        rules = (_rules_under(image, compiled, reverse) for reverse in (False, True))
        if board.present[image[board.present]].all() and as_stated in rules:
            # On a board as thin as one line, two maps may move every square alike.
            kept.setdefault(image[board.present].tobytes(), image)
    return list(kept.values())


def class_of(tour: Tour, maps: list[Indices]) -> bytes:
    """The same for two tours exactly if a map takes the moves of one to those of the other."""
    return min(np.sort(_numbered(image[tour.walk], len(image))).tobytes() for image in maps)


def _numbered(walk: Indices, area: int) -> Indices:
    """A number for each move, the same in both directions."""
    moves: Indices = np.minimum(walk[:-1], walk[1:]) * area + np.maximum(walk[:-1], walk[1:])
    return moves


def _tells_ranks_from_files(compiled: CompiledProblem) -> bool:
    """Whether the sums must be equal along one kind of line only."""
    lines = {rule.lines for rule in compiled.problem.rules if type(rule) is Magic}
    return lines in ({"ranks"}, {"files"})


def _doubt(compiled: CompiledProblem) -> str | None:
    if compiled.board.wrap:
        return f"a {compiled.board.wrap} can also be shifted, which may or may not be meant"
    for rule, facts in compiled.problem.facts_by_part:
        stated = facts and (facts.complete or facts.symmetric)
        if not stated and type(rule) not in KNOWN_RULES:
            return (
                f"{describe(rule)} does not state how it treats a tour's mirror images; if it"
                " treats them alike, let its facts(board) return Facts(symmetric=True)"
            )
    if compiled.rotates:
        reader = describe(compiled.step_readers[0])
        return f"{reader} tells the rotations of a closed tour apart, but they are all one loop"
    return None


def _rules_under(image: Indices, compiled: CompiledProblem, reverse: bool) -> tuple[object, ...]:
    """The facts that the images of the tours keep, read forwards or backwards."""
    board, last = compiled.board, len(compiled.board)
    avoided = [(board.index(a), board.index(b)) for a, b in compiled.facts.avoided]
    return (
        {(last + 1 - step if reverse else step, image[square]) for step, square in compiled.pins},
        {(image[b], image[a]) if reverse else (image[a], image[b]) for a, b in compiled.order},
        {frozenset((image[a], image[b])) for a, b in compiled.used},
        {frozenset((image[a], image[b])) for a, b in avoided},
    )
