"""Large boards: cover the squares with loops, then join the loops.

1. `tiles`: CP-SAT finds a circuit for each shape of block, and copies of them fill the board.
2. `cover`: a flow mends what holes, ends and rules have broken, until each square has two moves.
3. `free_ends`: the ends that the problem leaves free are chosen, and the flow mends again.
4. `swaps`: where two loops run side by side, exchanging two moves joins them.
5. `windows`: CP-SAT finds a circuit through the surroundings of each loop that is left.

Where moves have `costs`, the `cheapest` cover takes the place of the tiles. It is a minimum-cost
flow in a `network`, with few `returns`. Stages 4 and 5 then choose the cheapest joins.

An open tour is a loop through the dummy, as in the whole-board model. Failing here proves
nothing; only `flow_proofs` may say that there is no tour.
"""

import logging

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts.cover_and_join import flow_proofs
from cp_knight.engines.shortcuts.cover_and_join.cheapest import Cheapest
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.free_ends import FreeEnds
from cp_knight.engines.shortcuts.cover_and_join.loops import Loops
from cp_knight.engines.shortcuts.cover_and_join.swaps import join_by_swaps
from cp_knight.engines.shortcuts.cover_and_join.tiles import tiled_cover
from cp_knight.engines.shortcuts.cover_and_join.windows import join_in_windows
from cp_knight.values.context import Context
from cp_knight.values.piece import changes_colour
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted

ROUTE = "cover-and-join"
TRIES = 6
log = logging.getLogger(__name__)


def can_keep(compiled: CompiledProblem) -> bool:
    """Whether the rules say no more than this route can honour, on a board that it suits."""
    board = compiled.board
    only_moves_and_ends = (
        compiled.facts.complete and compiled.pins_form_one_run and not compiled.facts.order
    )
    can_change_colour = any(map(changes_colour, board.shapes))
    return (
        only_moves_and_ends and can_change_colour and not compiled.skips_squares and len(board) >= 3
    )


def find(
    compiled: CompiledProblem, context: Context, cheapest: Cheapest | None = None
) -> Answer | None:
    """A tour, a proof from the flow, or None. The quick proofs must have found nothing."""
    ends = FreeEnds()
    for failures in range(TRIES):
        if cheapest:
            cover = cheapest.as_a_cover(compiled, context, keeps_ends=not failures)
        else:
            cover = tiled_cover(compiled, context, failures)
        if reason := flow_proofs.too_few_moves(cover):
            return Answer(flow_proofs.ROUTE, reason=reason)
        ends.choose(cover)
        loops = join(cover)
        if loops is None:
            ends.learn(cover.wanting())
            continue
        smallest = loops.smallest()
        if len(loops.by_label) == 1:
            return Answer(ROUTE, tour_along(smallest, cover))
        if reason := flow_proofs.no_way_out(cover, loops):
            return Answer(flow_proofs.ROUTE, reason=reason)
        ends.learn(smallest[smallest != cover.dummy])
    return None


def join(cover: Cover) -> Loops | None:
    """The loops that are left after swaps and windows. None if the cover is not complete."""
    if not cover.is_complete():
        return None
    loops = join_by_swaps(cover)
    log.info("%s after swaps", counted(len(loops.by_label), "loop"))
    join_in_windows(loops, cover)
    return loops


def tour_along(loop: Indices, cover: Cover) -> Tour:
    """Cut a loop open at the place, and run it in the direction, that suit the pins."""
    compiled = cover.compiled
    ways = compiled.both_ways(Tour(compiled.board, _cut_open(loop, cover), compiled.closed))
    forwards = next(ways)
    if _keeps_pins(forwards, compiled):
        return forwards
    return next(ways)


def _cut_open(loop: Indices, cover: Cover) -> Indices:
    """A loop's squares: from the lowest if the tour is closed, and else from the dummy."""
    if cover.compiled.closed:
        return np.roll(loop, -np.argmin(loop))
    after_the_dummy = np.argmax(loop == cover.dummy) + 1
    nodes = np.roll(loop, -after_the_dummy)
    squares: Indices = nodes[nodes != cover.dummy]
    return squares


def _keeps_pins(tour: Tour, compiled: CompiledProblem) -> bool:
    # The last pin is the end, also of a loop that is short of the whole board.
    return all(tour.indices[min(step, len(tour)) - 1] == square for step, square in compiled.pins)
