"""The tours for a trial: all of them if they are few, and otherwise those at the rule's edge."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice

from cp_knight.auditing.probes import Probes
from cp_knight.auditing.rule_model import RuleModel
from cp_knight.auditing.trial import Trial
from cp_knight.auditing.variants import Variants, images
from cp_knight.checker.path_faults import path_fault
from cp_knight.engines import ENGINES
from cp_knight.solving.call import Call
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour

# Only a board this small is listed, and only if it proves to have so few listings.
MOST_SQUARES_TO_LIST = 30
MOST_SQUARES_TO_LIST_PATHS = 16
MOST_LISTINGS = 7000
ROUNDS = 64
# A puzzle has a built-in rule for each clue, and those have tests of their own.
ROUNDS_IF_BUILT_IN = 12
MORE_ROUNDS_IF_IN_DOUBT = 32
ROUNDS_BEFORE_A_SOLVE = 8
STEPS_IN_A_WALK = 40
CANDIDATES_FOR_A_START = 100
BEYOND_ANY_MEASURE = 2**63


class Samples:
    """The tours of a problem without rules."""

    def __init__(self, bare: Problem, call: Call, hint: Tour | None) -> None:
        self._call = call
        self._chance = call.context.chance
        self._variants = Variants(bare.board, bare.skips_squares, self._chance)
        self.are_all = False
        self.tours = list[Tour]()
        """Every listing if `are_all`, and else a few to begin with."""
        if hint:
            self.tours.append(_as_whole_tour(hint, bare))
        any_tour = call.decide(call.compile(bare)).tour
        if not any_tour:
            return
        every = self._every_listing(bare)
        if every is None:
            self.tours.append(any_tour)
        else:
            self.tours = every
            self.are_all = True

    def _every_listing(self, bare: Problem) -> list[Tour] | None:
        """Each tour, and each rotation of a closed one; None if they are too many."""
        most_squares = MOST_SQUARES_TO_LIST_PATHS if bare.skips_squares else MOST_SQUARES_TO_LIST
        if len(bare.board) > most_squares:
            return None
        with closing(RuleModel(bare, self._call.context).every_tour()) as tours:
            listings = list(islice(_with_rotations(tours), MOST_LISTINGS + 1))
        return listings if len(listings) <= MOST_LISTINGS else None

    def put_to(self, trial: Trial) -> None:
        """Have a trial judge them all, or a sample made for its rule."""
        trial.judge(self.tours)
        trial.tally.exhaustive = self.are_all
        if self.are_all:
            return
        probes = Probes(trial.rule_model, trial.facts)
        rounds = ROUNDS_IF_BUILT_IN if trial.is_ours else ROUNDS
        for done in range(rounds + MORE_ROUNDS_IF_IN_DOUBT):
            if done >= rounds and not trial.doubt():
                break
            if done == ROUNDS_BEFORE_A_SOLVE and not trial.kept:
                trial.judge(self._solved(trial))
            self._round(trial, probes)

    def _solved(self, trial: Trial) -> list[Tour]:
        """A tour for a rule that is too hard for short searches, however long that takes."""
        may_be_false = trial.states_facts and not trial.is_ours
        problem = trial.rule_model.without_facts() if may_be_false else trial.problem
        compiled = self._call.compile(problem.without_goal())
        answer = self._call.prove(compiled)
        if answer is None:
            answer = ENGINES["cp-sat"].find(compiled, self._call.context)
        found = answer.tour
        return [found] if found else []

    def _round(self, trial: Trial, probes: Probes) -> None:
        """The solver aims at the edge; then a walk from its tour keeps close to the edge."""
        if trial.goal:
            target = self._chance.choice([-BEYOND_ANY_MEASURE, BEYOND_ANY_MEASURE])
        else:
            # No violation is just inside the rule, and one violation just outside.
            target = self._chance.choice([0, 0, 1])

        def distance(tour: Tour) -> int:
            return abs(trial.score(tour) - target)

        seen = trial.kept or trial.broken
        if target == 1 and trial.broken:
            seen = trial.broken
        nearest = min(self._chance.choices(seen, k=CANDIDATES_FOR_A_START), key=distance)
        start = probes.next(near=nearest) or nearest
        trial.judge([start, start.backwards(), *images(start), *self._walk(start, distance)])

    def _walk(self, tour: Tour, distance: Callable[[Tour], int]) -> Iterator[Tour]:
        """Each variant that a walk tries, which never moves away from its target.

        On the rarer side of a rule it drifts to the edge by itself, since most tours of that side
        are there. The variants that it turns down are just across.
        """
        for _ in range(STEPS_IN_A_WALK):
            variant = self._variants.of(tour)
            yield variant
            if distance(tour) >= distance(variant):
                tour = variant


def _as_whole_tour(hint: Tour, bare: Problem) -> Tour:
    tour = Tour(bare.board, hint.indices, bare.closed)
    if fault := path_fault(tour, bare.skips_squares):
        raise InputError(f"an audit's hint must be a whole tour, but {fault}")
    return tour


def _with_rotations(tours: Iterator[Tour]) -> Iterator[Tour]:
    for tour in tours:
        if tour.closed:
            yield from map(tour.rotated, range(len(tour)))
        else:
            yield tour
