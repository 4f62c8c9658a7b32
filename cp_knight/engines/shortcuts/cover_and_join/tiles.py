"""A first cover: the board as if it were whole, cut into blocks with a closed tour on each."""

from itertools import product

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat import whole_board
from cp_knight.proofs import refute
from cp_knight.rules import Use
from cp_knight.values.board import NOWHERE, Board
from cp_knight.values.context import Context
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices

SHORTEST_SIDE, LONGEST_SIDE = 10, 30


def lay_tiles(compiled: CompiledProblem, context: Context) -> Indices:
    """Each square's two neighbours on its block's tour. A block without a tour is left bare."""
    board = compiled.board
    links = np.full((board.area + 1, 2), NOWHERE, dtype=np.int32)
    # A leaper has no closed tour on a square with a shorter side.
    side = max(2 * sum(board.leaper), SHORTEST_SIDE)
    # Blocks on a thin strip have no room for doors, and the flow alone does better.
    if side > LONGEST_SIDE or min(board.width, board.height) <= sum(board.leaper):
        return links
    file, rank = divmod(
        min(compiled.ends, default=context.chance.randrange(board.area)), board.height
    )
    cuts = product(_cuts(board.width, side, file), _cuts(board.height, side, rank))
    for (width, lefts), (height, bottoms) in cuts:
        block = CompiledProblem(_block_problem(Board(width, height, leaper=board.leaper)))
        if refute(block, context):
            continue
        answer = next(whole_board.attempts(block, context))
        if answer and answer.tour:
            files, ranks = np.divmod(answer.tour.indices, height)
            corners = np.add.outer(lefts * board.height, bottoms).reshape(-1, 1)
            loops = corners + (files * board.height + ranks)
            links[loops, 0], links[loops, 1] = np.roll(loops, 1, axis=1), np.roll(loops, -1, axis=1)
    return links


def _cuts(length: int, side: int, focus: int) -> list[tuple[int, Indices]]:
    """Each block length along one side, with where such blocks begin.

    The block at `focus` takes the remainder. On an odd board it has no closed tour, and an end
    inside it spares the flow a way across the board.
    """
    count, rest = divmod(length, side)
    begins = np.arange(count, dtype=np.int32) * side
    if count <= 1 or not rest:
        return [(side, begins)] if count > 1 else [(length, np.zeros(1, dtype=np.int32))]
    wide = min(focus // side, count - 1)
    begins[wide + 1 :] += rest
    return [(side, np.delete(begins, wide)), (side + rest, begins[wide : wide + 1])]


def _block_problem(block: Board) -> Problem:
    """A closed tour with two doors, so that a swap can join it to the blocks above and beside it.

    Those have a corner next to this block, and a corner's moves are forced. A door is a move
    that runs parallel to one of them, one leap away.
    """
    short, long = block.leaper
    right = [(block.width - long, short), (block.width - long + short, short + long)]
    top = [(short, block.height - long), (short + long, block.height - long + short)]
    doors = [[block.square_at(*point) for point in door] for door in (right, top)]
    return Problem(block, closed=True, rules=[Use(a, b) for a, b in doors if a and b])
