"""Large boards: cover the squares with loops, then join the loops.

1. `tiles`: CP-SAT finds a circuit for each shape of block, and copies of them fill the board.
2. `cover`: a flow mends what holes, ends and rules have broken, until each square has two moves.
3. `swaps`: where two loops run side by side, exchanging two moves joins them.
4. `windows`: CP-SAT finds a circuit through the surroundings of each loop that is left.

An open tour is a loop through the dummy, as in the whole-board model. Failing here proves
nothing; only `flow_proofs` may say that there is no tour.
"""

import logging

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.engines.shortcuts.cover_and_join import flow_proofs
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.ends import FreeEnds
from cp_knight.engines.shortcuts.cover_and_join.swaps import join_by_swaps
from cp_knight.engines.shortcuts.cover_and_join.tiles import lay_tiles
from cp_knight.engines.shortcuts.cover_and_join.windows import join_in_windows
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted

ROUTE = "cover-and-join"
TRIES = 6
log = logging.getLogger(__name__)


def can_keep(compiled: CompiledProblem) -> bool:
    """Whether the rules say no more than this route can honour, on a board that it suits."""
    board = compiled.board
    return (
        compiled.pins_form_one_run
        and compiled.facts.complete
        and not compiled.facts.order
        and not compiled.skips_squares
        and len(board) >= 3
        and sum(board.leaper) % 2 == 1
    )


def find(compiled: CompiledProblem, context: Context) -> Answer | None:
    """A tour, a proof from the flow, or None. The quick proofs must have found nothing."""
    ends = FreeEnds()
    for failures in range(TRIES):
        cover = Cover(compiled, lay_tiles(compiled, context), context, failures)
        cover.fill()
        if reason := flow_proofs.too_few_moves(cover):
            return Answer(flow_proofs.ROUTE, reason=reason)
        ends.choose(cover)
        cover.fill()
        if (trouble := cover.wanting()).size == 0 and len(cover.ends) == (
            0 if compiled.closed else 2
        ):
            loops = join_by_swaps(cover)
            log.info("%s after swaps", counted(len(loops.by_label), "loop"))
            if join_in_windows(loops, cover):
                return Answer(
                    ROUTE,
                    Tour(compiled.board, listing_of(loops.smallest(), cover), compiled.closed),
                )
            if reason := flow_proofs.no_way_out(cover, loops):
                return Answer(flow_proofs.ROUTE, reason=reason)
            trouble = loops.smallest()
        ends.learn(trouble[trouble != cover.dummy])
    return None


def listing_of(loop: Indices, cover: Cover) -> Indices:
    """Cut a loop open at the place, and run it in the direction, that suit the pins."""
    compiled = cover.compiled
    step, anchor = (
        min(compiled.pins, default=(1, loop.min())) if compiled.closed else (0, cover.dummy)
    )
    for direction in (loop, loop[::-1]):
        turned = np.roll(direction, step - 1 - np.argmax(direction == anchor))
        listing: Indices = turned[turned != cover.dummy]
        # The last pin is the end, also of a loop that is short of the whole board.
        if all(listing[min(step, len(listing)) - 1] == square for step, square in compiled.pins):
            break
    return listing
