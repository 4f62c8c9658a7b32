"""A first cover: the board as if it were whole, cut into blocks with a closed tour on each."""

from itertools import product
from typing import NamedTuple

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.proofs import refute
from cp_knight.rules import Use
from cp_knight.values.board import NOWHERE, Board
from cp_knight.values.context import Context
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

SHORTEST_SIDE = 10
LONGEST_SIDE = 30


class Spans(NamedTuple):
    """Along one side of the board, the blocks of one length."""

    length: int
    begins: Indices


def tiled_cover(compiled: CompiledProblem, context: Context, failures: int = 0) -> Cover:
    """The tiles, mended as far as the flow can before any free end is chosen."""
    cover = Cover(compiled, _lay_tiles(compiled, context), context, failures)
    cover.fill()
    return cover


def _lay_tiles(compiled: CompiledProblem, context: Context) -> Indices:
    """Each square's two neighbours on its block's tour. A block without a tour is left bare."""
    board = compiled.board
    links = np.full((board.area + 1, 2), NOWHERE, dtype=np.int32)
    # A leaper has no closed tour on a square with a shorter side.
    reach = max(map(sum, board.shapes))
    side = max(2 * reach, SHORTEST_SIDE)
    # Blocks on a thin strip have no room for doors, and the flow alone does better.
    if side > LONGEST_SIDE or min(board.width, board.height) <= reach:
        return links
    anywhere = context.chance.randrange(board.area)
    file, rank = divmod(min(compiled.ends, default=anywhere), board.height)
    for across, up in product(_spans(board.width, side, file), _spans(board.height, side, rank)):
        tour = _tour_of(Board(across.length, up.length, leaper=board.leaper), context)
        if tour is None:
            continue
        files, ranks = np.divmod(tour.indices, up.length)
        from_corner = files * board.height + ranks
        corners = np.add.outer(across.begins * board.height, up.begins)
        # One row for each block of this shape.
        loops = corners.reshape(-1, 1) + from_corner
        links[loops, 0] = np.roll(loops, 1, axis=1)
        links[loops, 1] = np.roll(loops, -1, axis=1)
    return links


def _tour_of(block: Board, context: Context) -> Tour | None:
    """The tour that a first attempt finds on a block."""
    context.check()
    compiled = CompiledProblem(_block_problem(block), context)
    if refute(compiled, context):
        return None
    answer = next(whole_board.attempts(compiled, context))
    return answer.tour if answer else None


def _spans(length: int, side: int, focus: int) -> list[Spans]:
    """Each block length along one side, with where such blocks begin.

    The block at `focus` takes the remainder. On an odd board it has no closed tour, and an end
    inside it spares the flow a way across the board.
    """
    count, rest = divmod(length, side)
    if count <= 1:
        return [Spans(length, np.zeros(1, dtype=np.int32))]
    begins = np.arange(count, dtype=np.int32) * side
    if rest == 0:
        return [Spans(side, begins)]
    wide = min(focus // side, count - 1)
    begins[wide + 1 :] += rest
    return [Spans(side, np.delete(begins, wide)), Spans(side + rest, begins[[wide]])]


def _block_problem(block: Board) -> Problem:
    """A closed tour with two doors, so that a swap can join it to the blocks above and beside it.

    Those have a corner next to this block, and a corner's moves are forced. A door is a move
    that runs parallel to one of them, one leap away. A piece with several leaps has a choice in
    the corner, so it is held to the moves of its first.
    """
    short, long = block.shapes[0]
    right = [(block.width - long, short), (block.width - long + short, short + long)]
    top = [(short, block.height - long), (short + long, block.height - long + short)]
    moves = [right, top]
    if len(block.shapes) > 1:
        moves += [[(0, 0), (short, long)], [(0, 0), (long, short)]]
    named = [[block.square_at(*point) for point in move] for move in moves]
    return Problem(block, closed=True, rules=[Use(a, b) for a, b in named if a and b])
