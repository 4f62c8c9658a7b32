"""The exact count: every state through every step, in piles that fit the processor's cache."""

import math
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from cp_knight.engines.frontier.budget import Budget
from cp_knight.engines.frontier.graph import Floats
from cp_knight.engines.frontier.plan import Plan, Step
from cp_knight.engines.frontier.states import advanced
from cp_knight.engines.frontier.storage import States, hashes
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError
from cp_knight.values.squares import Indices

MOST_PILES = 400
MOST_THREADS = 4
# A budget ends the growth of the states sooner than the guesses say, so the forecast waits longer.
PATIENCE_WITH_PRICES = 10


@dataclass(frozen=True)
class Capacity:
    """How much a sweep may hold."""

    most_states: float = math.inf
    most_bytes: int = 3_500_000_000
    """For the states before and after a step. The rest of 4 GB is room to work in."""
    states_in_a_pile: int = 30_000
    states_to_forecast: int = 1_000_000
    """With fewer states than this, the order's guesses say little about those to come."""


FULL_CAPACITY = Capacity()


class TooManyStatesError(Exception):
    """A sweep has passed the `most_states` that its caller allowed."""


def count_loops(
    plan: Plan, context: Context, capacity: Capacity = FULL_CAPACITY, budget: Budget | None = None
) -> Counter[int]:
    """The number of loops with each value of the census. Without one, they all have 0."""
    sweep = _Sweep(plan, context, capacity)
    guesses = np.array(plan.order.guesses)
    whole_work = plan.order.cost
    work_done = 0.0
    states_to_forecast = capacity.states_to_forecast
    if plan.graph.has_prices:
        states_to_forecast *= PATIENCE_WITH_PRICES
    try:
        for number, step in enumerate(plan.steps):
            context.progress.update(f"{sweep.size:,} states", work_done / whole_work)
            context.check()
            if sweep.size >= states_to_forecast:
                sweep.forecast_memory(guesses[number - 1 :])
            sweep.advance(step)
            if sweep.size == 0:
                return Counter()
            if sweep.size > capacity.most_states:
                raise TooManyStatesError
            if budget:
                steps_as_wide = np.count_nonzero(guesses[number + 1 :] >= guesses[number])
                budget.spend_on_a_step(sweep.size, int(steps_as_wide))
            work_done += float(guesses[number])
    finally:
        sweep.close()
    return sweep.census(plan)


class _Sweep:
    """The states between two steps, in one pile or several."""

    def __init__(self, plan: Plan, context: Context, capacity: Capacity) -> None:
        self._context = context
        self._capacity = capacity
        self._piles = [States.at_first(plan, 1)]
        self._pool = ThreadPoolExecutor(context.options.threads(MOST_THREADS))

    @property
    def size(self) -> int:
        """The number of states."""
        return sum(pile.size for pile in self._piles)

    def census(self, plan: Plan) -> Counter[int]:
        """The loops, after the last step."""
        return States.together(self._piles).census(plan)

    def advance(self, step: Step) -> None:
        """Take every state through a step."""
        if self.size <= self._capacity.states_in_a_pile:
            self._piles = [advanced(States.together(self._piles), step)]
        else:
            self._piles = self._advanced_in_piles(step)

    def forecast_memory(self, guesses: Floats) -> None:
        """Give up now if the peak will not fit. `guesses` begin with that for these states."""
        # On the way up, the states grow about as the square of the guesses.
        growth = (guesses.max() / guesses[0]) ** 2
        peak = growth * sum(map(_bytes, self._piles))
        # A step holds the states before it and those after.
        self._check_memory(2 * peak)

    def close(self) -> None:
        """Stop the threads."""
        self._pool.shutdown(cancel_futures=True)

    def _advanced_in_piles(self, step: Step) -> list[States]:
        """Deal the states so that those that will merge share a pile, and advance each alone."""
        new_piles = min(self.size // self._capacity.states_in_a_pile + 1, MOST_PILES)
        held = sum(map(_bytes, self._piles))
        deal = partial(_deal, step=step, new_piles=new_piles)
        all_cuts = []
        for cuts in self._pool.map(deal, self._piles):
            self._context.check()
            all_cuts.append(cuts)

        def gather_and_advance(number: int) -> States:
            olds = zip(self._piles, all_cuts, strict=True)
            shares = [old.between(cuts[number], cuts[number + 1]) for old, cuts in olds]
            return advanced(States.together(shares), step)

        after = []
        for pile in self._pool.map(gather_and_advance, range(new_piles)):
            self._context.check()
            held += _bytes(pile)
            self._check_memory(held)
            after.append(pile)
        return after

    def _check_memory(self, needed: float) -> None:
        if needed > self._capacity.most_bytes:
            raise GaveUpError("an exact count would not fit in 4 GB")


def _deal(states: States, step: Step, new_piles: int) -> Indices:
    """Sort states by their new pile, in place, and return the rows at which to cut them."""
    # A step can change any slot's mate, but only the needs of its own slot and the linked ones.
    # So states that will merge agree on all other needs, and on the notes that it leaves alone.
    needs = states.needs()
    needs[:, [step.slot, *step.edges_ahead]] = 0
    notes = states.notes.copy()
    if step.entry:
        notes[:, step.entry.columns] = 0
    # The high half of a hash, as a fraction of 2**32, picks the pile.
    high_halves = hashes(needs, notes) >> 32
    piles = ((high_halves * new_piles) >> 32).astype(np.uint16)
    rows = np.argsort(piles, kind="stable")
    for array, in_order in zip(states, states.take(rows), strict=True):
        array[:] = in_order
    return np.searchsorted(piles[rows], np.arange(new_piles + 1))


def _bytes(states: States) -> int:
    """The memory that states take."""
    size = sum(array.nbytes for array in states)
    if states.size and states.counts.dtype == object:
        # Python's integers live outside the array, each rounded up to 16 bytes.
        size += states.size * (sys.getsizeof(states.counts[0]) + 16)
    return size
