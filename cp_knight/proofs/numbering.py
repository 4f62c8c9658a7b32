"""Arguments from step numbers alone."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.facts import LAST_STEP


def too_few_squares(compiled: CompiledProblem, context: Context) -> str | None:
    """A loop is more than there and back."""
    if compiled.closed and len(compiled.board) < 3:
        return f"a closed tour needs three squares, and the board has {len(compiled.board)}"
    return None


def pinned_twice(compiled: CompiledProblem, context: Context) -> str | None:
    """A step has one square, and a square one step."""
    name = compiled.board.name
    step_of: dict[int, int] = {}
    for step, square in compiled.pins:
        other = compiled.square_at_step[step]
        if other != square:
            return f"step {step} cannot be on both {name(square)} and {name(other)}"
        if square in step_of:
            return f"{name(square)} cannot be both step {step_of[square]} and step {step}"
        step_of[square] = step
    lasts = {compiled.board.index(at) for step, at in compiled.facts.pins if step == LAST_STEP}
    if len(lasts) > 1:
        return f"the last step cannot be on both {name(min(lasts))} and {name(max(lasts))}"
    return None


def circular_order(compiled: CompiledProblem, context: Context) -> str | None:
    """No square comes before itself, before the start or after the end."""
    board = compiled.board
    earlier_than = defaultdict(list)
    for earlier, later in compiled.order:
        if later == compiled.start:
            return f"nothing comes before the start, {board.name(later)}"
        if earlier == compiled.last_square:
            return f"nothing comes after the end, {board.name(earlier)}"
        earlier_than[later].append(earlier)
    for (_, earlier), (_, later) in pairwise(compiled.pins):
        earlier_than[later].append(earlier)
    try:
        TopologicalSorter(earlier_than).prepare()
    except CycleError as error:
        return "the order goes in a circle: " + " before ".join(map(board.name, error.args[1]))
    return None
