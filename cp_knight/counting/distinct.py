"""Distinct tours by listing. Two are one if a symmetry of the board matches their drawings."""

from collections.abc import Iterator
from contextlib import closing
from hashlib import blake2b

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, describe
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour, Tours


def refuse_if_unclear(compiled: CompiledProblem) -> None:
    """Raise unless it is plain which tours are one."""
    if compiled.board.wrap:
        doubt = f"a {compiled.board.wrap} can also be shifted, which may or may not be meant"
    elif compiled.rotates:
        rule = describe(compiled.step_readers[0])
        doubt = f"{rule} tells the rotations of a closed tour apart, but they are all one loop"
    else:
        return
    raise InputError(f"counting distinct tours has no clear meaning here: {doubt}")


def one_of_each_class(tours: Tours, board: Board) -> Tours:
    """The tours whose drawing is new, and is no image of an earlier one."""
    seen = set[bytes]()
    symmetries = list[Indices]()
    with closing(tours):
        for tour in tours:
            # Not before there is a tour, as a board may be too large for either.
            symmetries = symmetries or board.symmetries()
            least_drawing = min(_drawing(tour, image) for image in symmetries)
            digest = blake2b(least_drawing, digest_size=16).digest()
            if digest not in seen:
                seen.add(digest)
                yield tour


def images_of(tour: Tour) -> Iterator[Tour]:
    """The tour under each turn or reflection, as it would be listed."""
    for symmetry in tour.board.symmetries()[1:]:
        image = Tour(tour.board, symmetry[tour.indices], tour.closed)
        if tour.closed:
            image = image.rotated_to(1, int(image.indices.min()))
        yield image


def _drawing(tour: Tour, image: Indices) -> bytes:
    """The moves of a tour's image, whatever their order and direction."""
    walk = image[tour.walk].astype(np.int64)
    if len(walk) == 1:
        # A lone square is drawn as a move to itself.
        walk = np.repeat(walk, 2)
    moves = np.minimum(walk[:-1], walk[1:]) * len(image) + np.maximum(walk[:-1], walk[1:])
    return np.sort(moves).tobytes()
