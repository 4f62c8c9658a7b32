"""Steering: take a tour that ignores the rules on steps, and change it until it keeps them.

Pins and order say how far a tour is from keeping them. For a user's rule without such facts, the
number of its violations has to do.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts.guesses import Solving, admits, solved
from cp_knight.engines.shortcuts.steering.descent import Descent
from cp_knight.engines.shortcuts.steering.short_paths import short_paths
from cp_knight.rules import Avoid, End, Start, Use
from cp_knight.values.context import Context
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Rule, is_trusted

ROUTE = "steering"
RESTARTS = 24
TRIES_FOR_A_FIRST_TOUR = 4
CHANGES_IN_A_TRY = 40
# Tries in a row that bring the tour no nearer, before it is given up for another.
PATIENCE, PATIENCE_WITHOUT_FACTS = 2, 25


def can_steer(compiled: CompiledProblem, context: Context) -> bool:
    """Whether there is something to steer by, and no rule on the shape of the whole tour."""
    unstated = compiled.beyond_facts
    if compiled.skips_squares or len(compiled.board) < 4 or any(map(is_trusted, unstated)):
        return False
    if unstated:
        # The model must confirm the tour; and someone who tunes the solver wants it to search.
        return compiled.board.area <= MAX_CIRCUIT_SQUARES and not context.options.parameters
    return bool(compiled.order) or any(1 < step < len(compiled.board) for step, _ in compiled.pins)


def tries(compiled: CompiledProblem, context: Context, solving: Solving) -> Tries:
    """Steer one tour after another."""
    for restart in range(RESTARTS):
        # Changes seldom make a stretch run straight, so lay the short ones first, mostly.
        if (paths := [] if restart % 4 == 3 else short_paths(compiled, context)) is None:
            continue
        relaxed = Problem(compiled.board, compiled.closed, list(_on_moves(compiled, paths)))
        # On a strip, only a loop goes there and back, so start from one now and then.
        begun = replace(relaxed, closed=compiled.closed or restart % 3 == 1)
        for first in itertools.islice(solved(begun, context, solving), TRIES_FOR_A_FIRST_TOUR):
            if first and first.tour:
                descent = Descent(first.tour, CompiledProblem(relaxed), compiled, context)
                yield from _steer(descent, compiled, context)
            yield None


def _steer(descent: Descent, compiled: CompiledProblem, context: Context) -> Tries:
    idle = 0
    while idle < (PATIENCE if descent.nearest[0] else PATIENCE_WITHOUT_FACTS):
        nearest = descent.nearest
        for _ in range(CHANGES_IN_A_TRY):
            context.check()
            if tour := descent.step():
                if admits(compiled, tour, context):
                    yield Answer(ROUTE, tour)
                return
        context.progress.update(
            f"steering, {descent.nearest[0] or descent.nearest[1]:.0f} from the goal"
        )
        idle = 0 if descent.nearest < nearest else idle + 1
        yield None


def _on_moves(compiled: CompiledProblem, paths: list[dict[int, int]]) -> Iterator[Rule]:
    """What the facts and the laid paths say of moves and of an open tour's ends."""
    name, square_at = compiled.board.name, dict(compiled.square_at_step)
    moves = set(compiled.used)
    for path in paths:
        square_at |= path
        moves |= set(itertools.pairwise(path.values()))
    yield from (Use(name(a), name(b)) for a, b in sorted(moves))
    yield from (Avoid(a, b) for a, b in compiled.facts.avoided)
    for step, rule in ((1, Start), (len(compiled.board), End)):
        if step in square_at and not compiled.closed:
            yield rule(name(square_at[step]))
