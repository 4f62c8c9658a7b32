"""Arguments that settle "impossible" at once, each with a sentence for a person.

They argue from the `numbering` of steps, from `colours`, from a board of `four_lines`, and from the
`moves` that squares have. The last of them follows forced moves, by `forcing`.
"""

from cp_knight.compiled import CompiledProblem
from cp_knight.proofs import colours, four_lines, moves, numbering
from cp_knight.values.context import Context


def _stated_by_a_rule(compiled: CompiledProblem, context: Context) -> str | None:
    facts = compiled.facts
    return facts.no_closed_tour if compiled.closed else facts.no_open_tour


# Each may assume that those before it found nothing.
ON_ANY_PATH = [numbering.too_few_squares, numbering.pinned_twice, numbering.circular_order]
ON_A_PATH_THAT_SKIPS = [moves.missing_move, moves.pins_too_far_apart]
ON_A_FULL_TOUR = [
    colours.unequal_colours,
    colours.pin_on_wrong_colour,
    four_lines.side_of_four,
    four_lines.pin_on_wrong_line,
    _stated_by_a_rule,
    moves.missing_move,
    moves.pins_too_far_apart,
    moves.dead_ends,
    moves.one_way_dead_ends,
    moves.unreachable_squares,
    moves.forced_moves_fail,
]


def refute(compiled: CompiledProblem, context: Context) -> str | None:
    """Why the problem has no tour, if a quick argument shows it. None proves nothing."""
    further = ON_A_PATH_THAT_SKIPS if compiled.skips_squares else ON_A_FULL_TOUR
    for proof in ON_ANY_PATH + further:
        if reason := proof(compiled, context):
            return reason
    return None
