"""Which way to one tour: a circuit over the whole board, or small circuits joined."""

import logging

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.answer import Answer
from cp_knight.engines.cp_sat import large, whole_board
from cp_knight.values.budget import Budget
from cp_knight.values.errors import GaveUpError

# Up to here one circuit is the quicker way.
SMALL_BOARD = 400
log = logging.getLogger(__name__)


def find(compiled: CompiledProblem, budget: Budget) -> Answer:
    """Try the routes from the quickest to the surest."""
    attempts = whole_board.attempts(compiled, budget)
    if compiled.board.area <= SMALL_BOARD and (answer := next(attempts)):
        return answer
    if large.can_keep(compiled):
        log.info("covering the board with loops, to join them")
        if answer := large.find(compiled, budget):
            return answer
        if compiled.board.area > MAX_CIRCUIT_SQUARES:
            raise GaveUpError(
                "the loops that cover the board could not be joined, and it is too large for"
                " one circuit; another seed may do better"
            )
        log.info("the loops could not be joined; solving one circuit over the whole board")
    return next(filter(None, attempts))
