"""The exact count: every state through every step, in piles that fit the processor's cache."""

import math
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from cp_knight.engines.frontier.plan import Plan, Step
from cp_knight.engines.frontier.states import States, advanced, hashes
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError
from cp_knight.values.squares import Indices

MOST_PILES = 400
MOST_THREADS = 4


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


def count_loops(plan: Plan, context: Context, capacity: Capacity = FULL_CAPACITY) -> int:
    """The number of loops, each counted as its sign."""
    sweep = _Sweep(plan, context, capacity)
    guesses = plan.order.guesses
    whole_work = plan.order.cost
    work_done = 0.0
    try:
        for number, step in enumerate(plan.steps):
            context.progress.update(f"{sweep.size:,} states", work_done / whole_work)
            context.check()
            if sweep.size >= capacity.states_to_forecast:
                sweep.forecast_memory(guesses[number - 1 :])
            sweep.advance(step)
            if sweep.size == 0:
                return 0
            if sweep.size > capacity.most_states:
                raise TooManyStatesError
            work_done += guesses[number]
    finally:
        sweep.close()
    return plan.graph.sign * sweep.total()


class _Sweep:
    """The states between two steps, in one pile or several."""

    def __init__(self, plan: Plan, context: Context, capacity: Capacity) -> None:
        self._context = context
        self._capacity = capacity
        self._piles = [States.at_first(plan.slots, 1)]
        self._pool = ThreadPoolExecutor(context.options.threads(MOST_THREADS))

    @property
    def size(self) -> int:
        """The number of states."""
        return sum(pile.size for pile in self._piles)

    def total(self) -> int:
        """The sum of their counts."""
        return sum(sum(pile.counts.tolist()) for pile in self._piles)

    def advance(self, step: Step) -> None:
        """Take every state through a step."""
        if self.size <= self._capacity.states_in_a_pile:
            self._piles = [advanced(States.together(self._piles), step)]
        else:
            self._piles = self._advanced_in_piles(step)

    def forecast_memory(self, guesses: list[float]) -> None:
        """Give up now if the peak will not fit. `guesses` begin with that for these states."""
        # On the way up, the states grow about as the square of the guesses.
        growth = (max(guesses) / guesses[0]) ** 2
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
            shares = []
            for old, cuts in zip(self._piles, all_cuts, strict=True):
                rows = slice(cuts[number], cuts[number + 1])
                shares.append(States(old.mates[rows], old.counts[rows]))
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
    # So states that will merge agree on all other needs.
    needs = states.needs()
    needs[:, [step.slot, *step.edges_ahead]] = 0
    # The high half of a hash, as a fraction of 2**32, picks the pile.
    high_halves = hashes(needs) >> 32
    piles = ((high_halves * new_piles) >> 32).astype(np.uint16)
    rows = np.argsort(piles, kind="stable")
    in_order = states.take(rows)
    states.mates[:] = in_order.mates
    states.counts[:] = in_order.counts
    return np.searchsorted(piles[rows], np.arange(new_piles + 1))


def _bytes(states: States) -> int:
    """The memory that states take."""
    size = states.mates.nbytes + states.counts.nbytes
    if states.size and states.counts.dtype == object:
        # Python's integers live outside the array, each rounded up to 16 bytes.
        size += states.size * (sys.getsizeof(states.counts[0]) + 16)
    return size
