"""Sweeps that keep no more than `cap` states, and the estimate that their results give.

A run keeps each state with some chance, and divides its count by that chance. So a run is right on
average, and the scatter of several runs tells how far to trust their mean.
"""

import math
import statistics
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from cp_knight.engines.frontier.completions import completion_tables, promises
from cp_knight.engines.frontier.graph import Floats
from cp_knight.engines.frontier.plan import Plan
from cp_knight.engines.frontier.states import advanced
from cp_knight.engines.frontier.storage import States
from cp_knight.engines.frontier.sweep import Capacity, TooManyStatesError, count_loops
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError
from cp_knight.values.result import Estimate

CAPS = (3000, 12_000, 48_000, 192_000, 768_000)
RUNS = 20
FEWEST_RUNS = 8
# Runs that scatter by more than this share of their mean have a tail too heavy for an interval.
MOST_SCATTER = 0.4
LEAST_MARGIN = 0.005
# In states of an exact sweep, which weighs none and is at its peak for only some of its steps.
COST_OF_A_SAMPLED_STATE = 4
MOST_EXACT_STATES = 1_000_000
# Floats hold whole numbers exactly only so far.
LARGEST_EXACT_FLOAT = 2**52

Thinning = Callable[[States, Floats, int], States]
"""Given states, their promises and a cap, the states to keep."""


class Sampler:
    """The capped sweeps of one plan."""

    def __init__(self, plan: Plan, context: Context) -> None:
        self._plan = plan
        self._context = context
        self._tables = completion_tables(plan)

    def estimate(self, caps: tuple[int, ...] = CAPS) -> Estimate:
        """Raise the cap until the runs agree, or until a count is as quick as they would be."""
        for cap in caps:
            found = self._count_if_as_quick(cap) or self.interval(cap)
            if found:
                return found
        raise GaveUpError("the runs disagree too much for an honest interval")

    def interval(self, cap: int) -> Estimate | None:
        """The estimate from runs with one cap, or None as soon as they disagree."""
        runs: list[Fraction] = []
        for done in range(RUNS):
            words = f"run {done + 1} of {RUNS}, with {cap:,} states"
            self._context.progress.update(words, done / RUNS)
            try:
                runs.append(self.one_run(cap))
            except GaveUpError as error:
                if len(runs) < FEWEST_RUNS:
                    raise GaveUpError(f"{error} before {FEWEST_RUNS} runs agreed") from None
                break
            if len(runs) >= FEWEST_RUNS and _scatter(runs) > MOST_SCATTER:
                return None
        return _students_interval(runs)

    def one_run(self, cap: int) -> Fraction:
        """A number that is right on average."""
        return self._capped_sweep(cap, self._fair_sample)

    def lower_bound(self, cap: int) -> int:
        """The loops through the most promising states alone."""
        loops = self._capped_sweep(cap, _most_promising)
        return min(int(loops), LARGEST_EXACT_FLOAT)

    def _count_if_as_quick(self, cap: int) -> Estimate | None:
        """The exact count, unless it turns out to be more work than the runs with this cap."""
        affordable = min(RUNS * cap * COST_OF_A_SAMPLED_STATE, MOST_EXACT_STATES)
        try:
            exact = count_loops(self._plan, self._context, Capacity(most_states=affordable)).total()
        except TooManyStatesError:
            return None
        return Estimate(exact, exact, exact)

    def _capped_sweep(self, cap: int, thinned: Thinning) -> Fraction:
        """A sweep that thins the states whenever they pass the cap."""
        states = States.at_first(self._plan, 1.0)
        # The counts of a large board would pass the largest float, so a power of 2 is kept apart.
        exponent = 0
        for step, table in zip(self._plan.steps, self._tables, strict=True):
            self._context.check()
            states = advanced(states, step)
            if not states.size:
                return Fraction(0)
            if states.size > cap:
                promise = promises(states, table)
                if step.optional:
                    # The loops that have closed are counted already, and must not be gambled with.
                    promise[states.have_closed()] = 1
                states = thinned(states, promise, cap)
            _, shift = math.frexp(states.counts.max())
            states.counts[:] *= 2.0**-shift
            exponent += shift
        return Fraction(states.counts[states.have_closed()].sum()) * Fraction(2) ** exponent

    def _fair_sample(self, states: States, promise: Floats, cap: int) -> States:
        """Keep states with chances that go by promise, and divide each count by its chance."""
        chances = _chances(promise, cap)
        # Lay the chances end to end, and keep those that a comb with teeth 1 apart hits.
        teeth_so_far = np.floor(chances.cumsum() + self._context.chance.random())
        kept = np.diff(teeth_so_far, prepend=0).nonzero()[0]
        mates, notes, counts = states.take(kept)
        return States(mates, notes, counts / chances[kept])


def _most_promising(states: States, promise: Floats, cap: int) -> States:
    return states.take(np.argpartition(promise, -cap)[-cap:])


def _chances(promise: Floats, cap: int) -> Floats:
    """Chances in proportion to promise, but none above 1, that add up to the cap."""
    # If the k most promising are sure to be kept, the others share cap - k places. The right k is
    # the one that leaves the least promise to a place.
    promise_of_the_others = np.sort(promise).cumsum()[-cap:]
    places = np.arange(1, cap + 1)
    promise_to_be_sure = (promise_of_the_others / places).min()
    chances: Floats = np.minimum(promise / promise_to_be_sure, 1)
    return chances


def _scatter(runs: list[Fraction]) -> float:
    """The standard deviation as a share of the mean."""
    mean = statistics.mean(runs)
    if mean == 0:
        return math.inf
    return statistics.stdev(float(run / mean) for run in runs)


def _students_interval(runs: list[Fraction]) -> Estimate:
    """Student's interval, with more room above: the rare runs that a few miss are large ones."""
    mean = statistics.mean(runs)
    scatter = _scatter(runs)
    freedom = len(runs) - 1
    quantile = 1.96 + 2.4 / freedom + 3 / freedom**2  # For 95%, to two decimals.
    below = max(quantile * scatter / math.sqrt(len(runs)), LEAST_MARGIN)
    above = below * (1 + 2 * scatter)
    low = mean * Fraction(1 - below)
    high = mean * Fraction(1 + above)
    return Estimate(round(mean), math.floor(low), math.ceil(high))
