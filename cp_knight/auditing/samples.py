"""The tours for a trial: all of them if they are few, and otherwise those at the rule's edge."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice

from cp_knight.auditing.alone import Alone
from cp_knight.auditing.probes import Probes
from cp_knight.auditing.trial import Trial
from cp_knight.auditing.variants import Variants, images, reverse, rotated
from cp_knight.auditing.verdicts import listings
from cp_knight.checker import path_fault
from cp_knight.solving.call import Call
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import is_trusted
from cp_knight.values.tour import Tour

# Only a board this small is listed, and only if it proves to have so few listings.
MOST_SQUARES_TO_LIST = 30
MOST_SQUARES_TO_LIST_PATHS = 16
MOST_LISTINGS = 7000
# A puzzle has a built-in rule for each clue, and those have tests of their own.
ROUNDS, ROUNDS_IF_BUILT_IN, ROUNDS_IF_IN_DOUBT = 64, 12, 32
ROUNDS_BEFORE_A_SOLVE = 8
STEPS_IN_A_WALK = 40


class Samples:
    """The tours of a problem without rules."""

    def __init__(self, bare: Problem, call: Call, hint: Tour | None) -> None:
        self._call, self._chance = call, call.context.chance
        self._variants = Variants(bare.board, bare.skips_squares, self._chance)
        self.tours = [Tour(bare.board, hint.indices, bare.closed)] if hint else []
        """Every listing if `are_all`, and else a few to begin with."""
        if hint and (fault := path_fault(self.tours[0], bare.skips_squares)):
            raise InputError(f"an audit's hint must be a whole tour, but {fault}")
        any_tour = call.decide(call.compile(bare)).tour
        self.are_all = False
        most_squares = MOST_SQUARES_TO_LIST_PATHS if bare.skips_squares else MOST_SQUARES_TO_LIST
        if any_tour and len(bare.board) <= most_squares:
            with closing(listings(Alone(bare, call.context))) as found:
                every = list(islice(_with_rotations(found), MOST_LISTINGS + 1))
            self.are_all = len(every) <= MOST_LISTINGS
        if self.are_all:
            self.tours = every
        elif any_tour:
            self.tours.append(any_tour)

    def put_to(self, trial: Trial) -> None:
        """Have a trial judge them all, or a sample made for its rule."""
        trial.judge(self.tours)
        trial.tally.exhaustive = self.are_all
        if self.are_all:
            return
        probes = Probes(trial.alone, trial.facts)
        rounds = ROUNDS_IF_BUILT_IN if is_trusted(trial.part) else ROUNDS
        for done in range(rounds + ROUNDS_IF_IN_DOUBT):
            if done >= rounds and not trial.doubt():
                break
            if done == ROUNDS_BEFORE_A_SOLVE and not trial.kept:
                trial.judge(self._solved(trial))
            self._round(trial, probes)

    def _solved(self, trial: Trial) -> list[Tour]:
        """A tour for a rule that is too hard for short searches, however long that takes."""
        blind = self._call.compile(trial.alone.problem)
        found = self._call.engine_for("find", blind).find(blind, self._call.context).tour
        return [found] if found else []

    def _round(self, trial: Trial, probes: Probes) -> None:
        """The solver aims at the edge; then a walk from its tour keeps close to the edge."""
        # No violation, or just one; for a measure, as little or as much as can be.
        goal = self._chance.choice([-(2**63), 2**63] if trial.goal else [0, 0, 1])

        def distance(tour: Tour) -> int:
            return abs(trial.score(tour) - goal)

        side = (trial.broken if goal == 1 else trial.kept) or trial.kept or trial.broken
        known = min(self._chance.choices(side, k=100), key=distance)
        start = probes.next(near=known) or known
        trial.judge([start, reverse(start), *images(start), *self._walk(start, distance)])

    def _walk(self, tour: Tour, distance: Callable[[Tour], int]) -> Iterator[Tour]:
        """Each variant that a walk tries, which never moves away from its goal.

        On the rarer side of a rule it drifts to the edge by itself, since most tours of that side
        are there. The variants that it turns down are just across.
        """
        least = distance(tour)
        for _ in range(STEPS_IN_A_WALK):
            yield (variant := self._variants.of(tour))
            if (new := distance(variant)) <= least:
                tour, least = variant, new


def _with_rotations(tours: Iterator[Tour]) -> Iterator[Tour]:
    for tour in tours:
        yield from (rotated(tour, places) for places in range(len(tour) if tour.closed else 1))
