"""One rule or measure on trial: its halves and its facts, compared on the tours put to it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from cp_knight.auditing.report import Tally
from cp_knight.auditing.rule_model import RuleModel
from cp_knight.auditing.variants import images
from cp_knight.checker.path_faults import path_fault
from cp_knight.checker.rules import faults, objective_of
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.warnsdorff.beginning import Beginning
from cp_knight.solving.call import Call
from cp_knight.values.errors import EngineError, RuleError
from cp_knight.values.facts import LAST_STEP, AllFacts, Facts
from cp_knight.values.goals import Objective
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted

# A sample with fewer tours on either side of a rule says too little.
FEWEST_ON_A_SIDE = 10
TOURS_IN_A_SOLVE = 64


class DifferenceError(Exception):
    """Ends an audit, with the tour that shows the difference."""

    def __init__(self, tour: Tour, words: str) -> None:
        super().__init__(words)
        self.tour = tour


class Trial:
    """For a problem with one rule, or else with a measure, or with neither."""

    def __init__(self, problem: Problem, call: Call) -> None:
        self.problem = problem
        self._call = call
        self.rule = problem.rules[0] if problem.rules else None
        self.goal: Objective | None = None
        """The goal whose measure is on trial."""
        if isinstance(problem.goal, Objective) and not self.rule:
            self.goal = problem.goal
        self._record = record = problem.records[0] if self.rule else problem.measure_record
        self.facts = record.facts if record else AllFacts()
        self.states_facts = bool(record and record.states_facts)
        self.is_ours = bool(record and record.is_ours)

        self._is_written_once = bool(record and not record.has_second_half)
        self._witness = "constrain" if self._is_written_once else "violations"
        """The half that says whether a tour keeps the rule."""

        self.tally = Tally(str(record or "the circuit"))
        self.kept = list[Tour]()
        self.broken = list[Tour]()
        self._judged = set[Tour]()
        self._scores = dict[Tour, int]()

    @cached_property
    def rule_model(self) -> RuleModel:
        """The half that is constraints."""
        return RuleModel(self.problem, self._call.context)

    def score(self, tour: Tour) -> int:
        """The other half: the number of violations, or the measure's value."""
        if tour not in self._scores:
            self._call.context.check()
            try:
                if self.goal:
                    score = objective_of(self.goal, tour, self.problem, self._call.context)
                else:
                    score = len(self._violations(tour))
            except RuleError as error:
                raise DifferenceError(tour, f"on this tour, {error}") from error
            self._scores[tour] = score
        return self._scores[tour]

    def keeps(self, tour: Tour) -> bool:
        """Whether the checker finds no fault."""
        return not self.rule or not self.score(tour)

    def judge(self, tours: Iterable[Tour]) -> None:
        """Count the tours that are new, or raise DifferenceError."""
        new = [tour for tour in dict.fromkeys(tours) if tour not in self._judged]
        self._judged.update(new)
        for first in range(0, len(new), TOURS_IN_A_SOLVE):
            batch = new[first : first + TOURS_IN_A_SOLVE]
            self._compare_halves(batch)
            for tour in batch:
                self._compare_facts(tour)
                if self.keeps(tour):
                    self._require_beginnings_to_be_allowed(tour)
                    self.kept.append(tour)
                else:
                    self.broken.append(tour)
            self.tally.kept = len(self.kept)
            self.tally.broken = len(self.broken)
            self._call.context.progress.update(
                f"{self.tally.name}: {counted(len(self._judged), 'tour')}"
            )

    def check_reading_of_steps(self) -> None:
        """Build the model with the facts too, which raises if they hide that it reads steps."""
        if self.states_facts and self.problem.closed:
            build_model(self._call.compile(self.problem), self._call.context)

    def doubt(self) -> str | None:
        """Why the tours so far are too few to go by."""
        if self.tally.exhaustive:
            return None
        if len(self.kept) < FEWEST_ON_A_SIDE:
            return f"{counted(len(self.kept), 'tour')} seen to keep it"
        if self.rule and len(self.broken) < FEWEST_ON_A_SIDE:
            return f"{counted(len(self.broken), 'tour')} seen to break it"
        return None

    def _compare_halves(self, tours: list[Tour]) -> None:
        for tour in tours:
            if fault := path_fault(tour, self.problem.skips_squares):
                raise EngineError(f"the audit was handed a wrong tour: {fault}")
        if self._is_written_once:
            return
        allowed = self.rule_model.allowed(tours)
        for tour in tours:
            if (tour in allowed) != self.keeps(tour):
                raise DifferenceError(tour, self._how_halves_differ(tour))
        if self.goal:
            values = {tour: self.score(tour) for tour in tours}
            if found := self.rule_model.other_value(values):
                tour, other = found
                words = f"value gives {values[tour]} for this tour, but expression can be {other}"
                raise DifferenceError(tour, words)

    def _how_halves_differ(self, tour: Tour) -> str:
        if self.goal:
            return "the constraints that expression posts refuse this tour"
        if not self.rule:
            return "the constraints refuse this tour"
        if self.keeps(tour):
            return "constrain refuses this tour, but violations finds nothing wrong with it"
        return f"constrain allows this tour, but violations says: {self._violations(tour)[0]}"

    def _require_beginnings_to_be_allowed(self, tour: Tour) -> None:
        """Ask `allows` after each step of a good tour, as the search would."""
        if not self._record or not self._record.has_allows:
            return
        self._call.context.check()
        beginning = Beginning(tour.board, self.problem.rules)
        for step, square in enumerate(tour.indices.tolist(), start=1):
            try:
                is_allowed = bool(beginning.allowed_next([square]))
            except RuleError as error:
                raise DifferenceError(tour, f"at step {step} of this tour, {error}") from error
            if not is_allowed:
                raise DifferenceError(
                    tour,
                    f"allows refuses this tour at step {step}, {tour[step - 1]}, but"
                    f" {self._witness} finds nothing wrong with it",
                )
            beginning.squares.append(square)

    def _compare_facts(self, tour: Tour) -> None:
        if not self.states_facts:
            return
        if self.keeps(tour):
            self._require_facts_to_hold(tour)
        elif self.facts.complete:
            self._require_a_fact_to_fail(tour)
        verdict = self.score if self.goal else self.keeps
        for claim, other in self._said_to_be_alike(tour):
            if verdict(other) != verdict(tour):
                raise DifferenceError(
                    tour, f"the facts say {claim}, but it tells this tour from {other!r}"
                )

    def _require_facts_to_hold(self, tour: Tour) -> None:
        fact = _false_fact(self.facts, tour)
        if self.goal:
            fact = fact or _false_bound(self.facts, self.score(tour))
        if fact:
            whose = "its facts" if self.goal else "this tour keeps the rule, but its facts"
            raise DifferenceError(tour, f"{whose} say {fact}")

    def _require_a_fact_to_fail(self, tour: Tour) -> None:
        if not _false_fact(self.facts, tour):
            raise DifferenceError(
                tour,
                f"the facts say complete=True and hold on this tour, but {self._witness} says:"
                f" {self._violations(tour)[0]}",
            )

    def _said_to_be_alike(self, tour: Tour) -> Iterator[tuple[str, Tour]]:
        """Each claim that the rule treats other tours as it does this one, with one of them."""
        if self.facts.symmetric and (others := images(tour)):
            yield "symmetric=True", self._call.context.chance.choice(others)
        if tour.closed and not self.facts.reads_steps:
            yield "reads_steps=False", tour.rotated(1)

    def _violations(self, tour: Tour) -> list[str]:
        return [fault.how for fault in faults(tour, self.problem, self._call.context)]


def _false_fact(facts: AllFacts, tour: Tour) -> str | None:
    """The first fact that does not hold on a tour, as a rule would write it."""
    for step, square in facts.pins:
        number = len(tour) if step == LAST_STEP else step
        if tour.step(square) != number:
            return f"pins={[(step, square)]}"
    for move in facts.used:
        if not tour.uses(*move):
            return f"used={[move]}"
    for move in facts.avoided:
        if tour.uses(*move):
            return f"avoided={[move]}"
    for earlier, later in facts.order:
        if not 0 < tour.step(earlier) < tour.step(later):
            return f"order={[(earlier, later)]}"
    for square in facts.visited:
        if not tour.step(square):
            return f"that {square} is visited"
    if len(tour) == len(tour.board):
        if tour.closed and facts.no_closed_tour:
            return f"no_closed_tour={facts.no_closed_tour!r}"
        if not tour.closed and facts.no_open_tour:
            return f"no_open_tour={facts.no_open_tour!r}"
    return None


def _false_bound(facts: Facts, value: int) -> str | None:
    """The bound that a measure's value on a tour goes beyond."""
    if facts.least is not None and value < facts.least:
        return f"least={facts.least}, and this tour has {value}"
    if facts.most is not None and value > facts.most:
        return f"most={facts.most}, and this tour has {value}"
    return None
