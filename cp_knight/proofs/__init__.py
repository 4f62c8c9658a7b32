"""Counting arguments that settle "impossible" at once, each with a sentence for a person."""

from cp_knight.compiled import CompiledProblem
from cp_knight.proofs import colours, moves, steps
from cp_knight.values.context import Context


def _stated_by_a_rule(compiled: CompiledProblem, context: Context) -> str | None:
    facts = compiled.facts
    return facts.no_closed_tour if compiled.closed else facts.no_open_tour


# Each may assume that those before it found nothing.
ON_ANY_PATH = [steps.too_few_squares, steps.pinned_twice, steps.circular_order]
ON_A_FULL_TOUR = [
    colours.unequal_colours,
    colours.pin_on_wrong_colour,
    colours.side_of_four,
    colours.pin_on_wrong_line,
    _stated_by_a_rule,
    moves.missing_move,
    moves.pins_too_far_apart,
    moves.dead_ends,
    moves.unreachable_squares,
    moves.forced_moves_fail,
]


def refute(compiled: CompiledProblem, context: Context) -> str | None:
    """Why the problem has no tour, if a quick argument shows it. None proves nothing."""
    proofs = ON_ANY_PATH if compiled.skips_squares else ON_ANY_PATH + ON_A_FULL_TOUR
    for proof in proofs:
        if reason := proof(compiled, context):
            return reason
    return None
