"""The exact count: every state through every step, in parts that fit the processor's cache."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from cp_knight.engines.frontier.plan import Plan
from cp_knight.engines.frontier.states import States, advanced, hashes
from cp_knight.engines.frontier.steps import Step
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError
from cp_knight.values.squares import Indices

# For the states before and after a step. The rest of 4 GB is room to work in.
MAX_BYTES = 3_500_000_000
PART_SIZE, MOST_PARTS = 30_000, 400
MOST_THREADS = 4
# With fewer states than this, the order's guesses say little about those to come.
ENOUGH_TO_FORECAST = 1_000_000


def count_loops(plan: Plan, context: Context) -> int:
    """The number of loops, each counted as its sign."""
    parts, guesses, work_done = [States.at_first(plan.slots, 1)], plan.order.guesses, 0.0
    pool = ThreadPoolExecutor(context.options.threads(MOST_THREADS))
    try:
        for number, step in enumerate(plan.steps):
            size = sum(part.size for part in parts)
            if not size:
                return 0
            context.progress.update(f"{size:,} states", work_done / plan.order.cost)
            context.check()
            if size >= ENOUGH_TO_FORECAST:
                # On the way up, the states grow about as the square of the guesses.
                growth = (max(guesses[number - 1 :]) / guesses[number - 1]) ** 2
                _check_memory(2 * growth * sum(map(_bytes, parts)))
            if size <= PART_SIZE:
                parts = [advanced(States.together(parts), step)]
            else:
                piles = min(size // PART_SIZE + 1, MOST_PARTS)
                parts = _advanced_in_piles(parts, step, piles, pool, context)
            work_done += guesses[number]
    finally:
        pool.shutdown(cancel_futures=True)
    return plan.choices.sign * sum(sum(part.counts.tolist()) for part in parts)


def count_loops_within(plan: Plan, most_states: int, context: Context) -> int | None:
    """The same number, or None as soon as it takes more states than these."""
    states = States.at_first(plan.slots, 1)
    for step in plan.steps:
        context.progress.update(f"{states.size:,} states", None)
        context.check()
        states = advanced(states, step)
        if not states.size:
            return 0
        if states.size > most_states:
            return None
    total: int = sum(states.counts.tolist())
    return plan.choices.sign * total


def _advanced_in_piles(
    parts: list[States], step: Step, piles: int, pool: ThreadPoolExecutor, context: Context
) -> list[States]:
    """Deal the states so that those that will merge share a pile, and advance each pile alone."""
    cuts, after, held = [], [], sum(map(_bytes, parts))
    for cut in pool.map(partial(_deal, step=step, piles=piles), parts):
        context.check()
        cuts.append(cut)

    def advance(pile: int) -> States:
        shares = (
            States(mates[cut[pile] : cut[pile + 1]], counts[cut[pile] : cut[pile + 1]])
            for (mates, counts), cut in zip(parts, cuts, strict=True)
        )
        return advanced(States.together(shares), step)

    for part in pool.map(advance, range(piles)):
        context.check()
        _check_memory(held := held + _bytes(part))
        after.append(part)
    return after


def _deal(part: States, step: Step, piles: int) -> Indices:
    """Sort a part by pile, in place, and return where each pile begins."""
    # States that merge had the same needs in every slot that the step does not touch.
    needs = part.needs()
    needs[:, [step.slot, *step.edges_ahead]] = 0
    pile = ((hashes(needs) >> 32) * piles >> 32).astype(np.uint16)
    rows = np.argsort(pile, kind="stable")
    part.mates[:], part.counts[:] = part.take(rows)
    return np.searchsorted(pile[rows], np.arange(piles + 1))


def _bytes(part: States) -> int:
    # Python's integers live outside the array, each rounded up to 16 bytes.
    boxed = sys.getsizeof(part.counts[0]) + 16 if part.size and part.counts.dtype == object else 0
    return part.mates.nbytes + part.counts.nbytes + part.size * boxed


def _check_memory(needed: float) -> None:
    if needed > MAX_BYTES:
        raise GaveUpError("an exact count would not fit in 4 GB")
