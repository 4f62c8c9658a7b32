"""Sweeps that keep no more than `cap` states, and the estimate that their results give."""

import math
import random
import statistics
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from cp_knight.engines.frontier.graph import Floats
from cp_knight.engines.frontier.outlook import promises
from cp_knight.engines.frontier.plan import Plan
from cp_knight.engines.frontier.states import States, advanced
from cp_knight.engines.frontier.sweep import ENOUGH_TO_FORECAST, count_loops_within
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError
from cp_knight.values.result import Estimate

FIRST_CAP, LAST_CAP = 3000, 800_000
RUNS, FEWEST_RUNS = 20, 8
# Runs that scatter by more than this share of their mean have a tail too heavy for an interval.
MOST_SCATTER = 0.4
LEAST_MARGIN = 0.005
# In states of an exact sweep, which weighs none and is at its peak for only some of its steps.
COST_OF_A_SAMPLED_STATE = 4

Thinning = Callable[[States, Floats, int], States]


def lower_bound(plan: Plan, cap: int, context: Context) -> int:
    """The loops through the most promising states alone."""
    # Floats hold whole numbers exactly only so far.
    return min(int(_capped_sweep(plan, cap, _the_best, context)), 2**52)


def one_run(plan: Plan, cap: int, context: Context) -> Fraction:
    """A number that is right on average."""
    return _capped_sweep(plan, cap, partial(_a_fair_sample, chance=context.chance), context)


def estimate(plan: Plan, context: Context, cap: int = FIRST_CAP) -> Estimate:
    """Raise the cap until the runs agree, or until a count is as quick as they would be."""
    while cap <= LAST_CAP:
        affordable = min(RUNS * cap * COST_OF_A_SAMPLED_STATE, ENOUGH_TO_FORECAST)
        exact = count_loops_within(plan, affordable, context)
        if exact is not None:
            return Estimate(exact, exact, exact)
        runs: list[Fraction] = []
        while len(runs) < FEWEST_RUNS or _scatter(runs) <= MOST_SCATTER:
            if len(runs) == RUNS:
                return _interval(runs)
            context.progress.update(
                f"run {len(runs) + 1} of {RUNS}, with {cap:,} states", len(runs) / RUNS
            )
            try:
                runs.append(one_run(plan, cap, context))
            except GaveUpError as error:
                if len(runs) < FEWEST_RUNS:
                    raise GaveUpError(f"{error} before {FEWEST_RUNS} runs agreed") from None
                return _interval(runs)
        cap *= 4
    raise GaveUpError("the runs disagree too much for an honest interval")


def _scatter(runs: list[Fraction]) -> float:
    """The standard deviation as a share of the mean."""
    mean = statistics.mean(runs)
    return statistics.stdev(float(run / mean) for run in runs) if mean else math.inf


def _interval(runs: list[Fraction]) -> Estimate:
    """Student's interval, with more room above: the rare runs that a few miss are large ones."""
    mean, scatter, freedom = statistics.mean(runs), _scatter(runs), len(runs) - 1
    student = 1.96 + 2.4 / freedom + 3 / freedom**2  # The quantile for 95%, to two decimals.
    margin = max(student * scatter / math.sqrt(len(runs)), LEAST_MARGIN)
    low, high = mean * Fraction(1 - margin), mean * Fraction(1 + margin * (1 + 2 * scatter))
    return Estimate(round(mean), math.floor(low), math.ceil(high))


def _capped_sweep(plan: Plan, cap: int, thinned: Thinning, context: Context) -> Fraction:
    states = States.at_first(plan.slots, 1.0)
    exponent = 0
    for step, outlook in zip(plan.steps, plan.outlooks, strict=True):
        context.check()
        states = advanced(states, step)
        if not states.size:
            return Fraction(0)
        if states.size > cap:
            states = thinned(states, promises(states, outlook), cap)
        # The counts of a large board would pass the largest float.
        _, shift = math.frexp(states.counts.max())
        states.counts[:] *= 2.0**-shift
        exponent += shift
    return Fraction(states.counts.sum()) * Fraction(2) ** exponent


def _the_best(states: States, promise: Floats, cap: int) -> States:
    return states.take(np.argpartition(promise, -cap)[-cap:])


def _a_fair_sample(states: States, promise: Floats, cap: int, chance: random.Random) -> States:
    """Keep states with chances that go by promise, and divide each kept count by its chance."""
    # If the k most promising are sure to be kept, the others share cap - k places.
    sure_from = (np.sort(promise).cumsum()[-cap:] / np.arange(1, cap + 1)).min()
    chances = np.minimum(promise / sure_from, 1)
    # Lay the chances end to end, and keep those that a comb with teeth 1 apart hits.
    kept = np.diff(np.floor(chances.cumsum() + chance.random()), prepend=0).nonzero()[0]
    mates, counts = states.take(kept)
    return States(mates, counts / chances[kept])
