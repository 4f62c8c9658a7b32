"""Steering: take a tour that ignores the rules on steps, and change it until it keeps them.

A pin is a square that is fixed to a step.

1. `short_paths`: pins that are few steps apart are joined at once, by moves that then stay.
2. Another route finds a tour with those moves, whatever steps it gives the squares.
3. `changes`: the reversals and useful splices that turn this tour into another are listed.
4. `descent`: one is made, mostly that which misses the pins and the order by least. Then 3 again.

A tour that comes no nearer is given up for a new one. Failing here proves nothing.
"""

from dataclasses import replace
from itertools import islice, pairwise

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts.guesses import Solving, admits, solved
from cp_knight.engines.shortcuts.steering.descent import Descent
from cp_knight.engines.shortcuts.steering.short_paths import Path, short_paths
from cp_knight.rules.derived import KeepsFacts
from cp_knight.values.context import Context
from cp_knight.values.facts import LAST_STEP, AllFacts
from cp_knight.values.problem import Problem

ROUTE = "steering"
RESTARTS = 24
TRIES_FOR_A_FIRST_TOUR = 4
CHANGES_IN_A_TRY = 40
# Tries in a row that may bring a tour no nearer, before it is given up for another.
IDLE_TRIES = 2


def can_steer(compiled: CompiledProblem) -> bool:
    """Whether there is something to steer by, and no rule that the facts do not state."""
    if compiled.skips_squares or not compiled.facts.complete or len(compiled.board) < 4:
        return False
    pinned_midway = any(1 < step < len(compiled.board) for step, _ in compiled.pins)
    return pinned_midway or bool(compiled.order)


def tries(compiled: CompiledProblem, context: Context, solving: Solving) -> Tries:
    """Steer one tour after another."""
    for restart in range(RESTARTS):
        # Changes seldom make a stretch run straight, so three times in four lay short ones first.
        paths = [] if restart % 4 == 3 else short_paths(compiled, context)
        if paths is None:
            continue
        relaxed = _relaxed(compiled, paths)
        # On a narrow board an open tour tends to run from end to end, but the pins may need it to
        # go out and return. A closed tour does that, so one time in three begin with one.
        to_begin = replace(relaxed, closed=compiled.closed or restart % 3 == 1)
        # These are tries for one tour: `solved` ends when it has that.
        for first in islice(solved(to_begin, context, solving), TRIES_FOR_A_FIRST_TOUR):
            if first and first.tour:
                descent = Descent(first.tour, CompiledProblem(relaxed, context), compiled, context)
                yield from _steer(descent, context)
            yield None


def _relaxed(compiled: CompiledProblem, paths: list[Path]) -> Problem:
    """The problem without step numbers: what the facts and the paths say of moves and ends."""
    board = compiled.board
    square_at_step = dict(compiled.square_at_step)
    used = set(compiled.used)
    for path in paths:
        square_at_step.update(path)
        used.update(pairwise(path.values()))

    ends = [] if compiled.closed else [1, len(board)]
    facts = AllFacts(
        pins=[
            (1 if step == 1 else LAST_STEP, board.name(square_at_step[step]))
            for step in ends
            if step in square_at_step
        ],
        used=[(board.name(a), board.name(b)) for a, b in sorted(used)],
        avoided=compiled.facts.avoided,
    )
    return Problem(board, compiled.closed, [KeepsFacts(facts)])


def _steer(descent: Descent, context: Context) -> Tries:
    """Change one tour until it keeps the rules, or has stopped coming nearer."""
    idle_tries = 0
    while idle_tries < IDLE_TRIES:
        improvements_before = descent.improvements
        for _ in range(CHANGES_IN_A_TRY):
            if tour := descent.step():
                if admits(descent.wanted, tour, context):
                    yield Answer(ROUTE, tour)
                return
        context.progress.update(f"steering, {descent.nearest:.0f} from the goal")
        if descent.improvements > improvements_before:
            idle_tries = 0
        else:
            idle_tries += 1
        yield None
