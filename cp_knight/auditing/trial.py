"""One rule or measure on trial: its halves and its facts, compared on the tours put to it."""

from collections.abc import Iterable
from functools import cached_property

from cp_knight.auditing.alone import Alone
from cp_knight.auditing.claims import false_fact, must_be_alike
from cp_knight.auditing.report import Tally
from cp_knight.auditing.verdicts import admitted, other_value
from cp_knight.checker import path_fault
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.solving.call import Call
from cp_knight.values.errors import EngineError, RuleError, blaming, describe
from cp_knight.values.facts import Facts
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
        self.problem, self._call = problem, call
        self.rule = problem.rules[0] if problem.rules else None
        self.goal = problem.goal if isinstance(problem.goal, Objective) and not self.rule else None
        self.part, facts = next(iter(problem.facts_by_part), ("the circuit", None))
        self.facts, self._states_facts = facts or Facts(), facts is not None
        self.tally = Tally(describe(self.part))
        self.kept, self.broken = list[Tour](), list[Tour]()
        self._scores, self._judged = dict[Tour, int](), set[Tour]()

    @cached_property
    def alone(self) -> Alone:
        """The model's half."""
        return Alone(self.problem, self._call.context)

    def score(self, tour: Tour) -> int:
        """The other half: the number of violations, or the measure's value."""
        if tour not in self._scores:
            self._call.context.check()
            try:
                self._scores[tour] = self.goal.value(tour) if self.goal else len(self._faults(tour))
            except RuleError as error:
                raise DifferenceError(tour, f"on this tour, {error}") from error
        return self._scores[tour]

    def keeps(self, tour: Tour) -> bool:
        """Whether `violations` finds nothing."""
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
                (self.kept if self.keeps(tour) else self.broken).append(tour)
            self.tally.kept, self.tally.broken = len(self.kept), len(self.broken)
            self._call.context.progress.update(
                f"{self.tally.name}: {counted(len(self._judged), 'tour')}"
            )

    def close(self) -> None:
        """Build the model with the facts too, which raises if they hide that it reads steps."""
        if self._states_facts and self.problem.closed:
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
        allowed = admitted(self.alone, tours)
        for tour in tours:
            if (tour in allowed) != self.keeps(tour):
                raise DifferenceError(tour, self._in_words(tour))
        if self.goal:
            values = {tour: self.score(tour) for tour in tours}
            if found := other_value(self.alone, values):
                tour, other = found
                words = f"value gives {values[tour]} for this tour, but expression can be {other}"
                raise DifferenceError(tour, words)

    def _in_words(self, tour: Tour) -> str:
        if not self.rule:
            return f"the constraints {'that expression posts ' * bool(self.goal)}refuse this tour"
        if self.keeps(tour):
            return "constrain refuses this tour, but violations finds nothing wrong with it"
        return f"constrain allows this tour, but violations says: {self._faults(tour)[0]}"

    def _compare_facts(self, tour: Tour) -> None:
        if not self._states_facts:
            return
        facts, keeps = self.facts, self.keeps(tour)
        if keeps or (facts.complete and len(tour) == len(tour.board)):
            false = false_fact(facts, tour, self.score(tour) if self.goal else None)
            if keeps and false:
                words = "its facts" if self.goal else "this tour keeps the rule, but its facts"
                raise DifferenceError(tour, f"{words} say {false}")
            if not keeps and not false:
                raise DifferenceError(
                    tour,
                    "the facts say complete=True and hold on this tour, but violations says:"
                    f" {self._faults(tour)[0]}",
                )
        verdict = self.score if self.goal else self.keeps
        for claim, twin in must_be_alike(facts, tour, self._call.context.chance):
            if verdict(twin) != verdict(tour):
                raise DifferenceError(
                    tour, f"the facts say {claim}, but it tells this tour from {twin!r}"
                )

    def _faults(self, tour: Tour) -> list[str]:
        with blaming(self.rule):
            found = self.rule.violations(tour) if self.rule else []
            return [found] if isinstance(found, str) and found else [*map(str, found)]
