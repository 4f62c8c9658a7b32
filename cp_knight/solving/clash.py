"""Why a problem is impossible: drop rules for as long as it stays so, and name the rest."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from cp_knight.checker import is_valid
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.rules import Begin
from cp_knight.solving.call import PROOF, Call
from cp_knight.values.errors import EngineError, GaveUpError, LimitError, RuleError, describe
from cp_knight.values.facts import Facts
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyRule
from cp_knight.values.record import Record
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed

# So that one hard trial leaves time for the others.
SHARE_OF_TIME_FOR_A_TRIAL = 1 / 4
SEARCHED = "a complete search ruled out every path"
log = logging.getLogger(__name__)


def explain(proof: Answer, call: Call) -> tuple[str, tuple[AnyRule, ...]]:
    """The reason in words, and the rules that it blames."""
    call.context.progress.update("impossible; looking for the rules that clash")
    clash = _Clash(proof, call)
    clash.shorten_beginnings()
    clash.drop_needless_rules()
    clash.refuse_if_contradicted()
    return clash.in_words(), tuple(call.compiled.problem.rules[place] for place in clash.rules)


def sentence(
    problem: Problem, rules: Sequence[AnyRule], proof: Answer, closed_matters: bool = False
) -> str:
    """That these rules leave no tour of the problem's kind, and why."""
    reason = f"{_claim(problem, rules, closed_matters)}: {proof.reason or SEARCHED}"
    theirs = _users_among(rules, problem)
    if theirs:
        reason += f"; this rests on your own {listed(map(str, theirs))}"
    if any(rule.has_second_half for rule in theirs):
        reason += ", which cp-knight audit can test"
    return reason


def _users_among(rules: Sequence[AnyRule], problem: Problem) -> list[Record]:
    chosen = set(map(id, rules))
    return [rule for rule in problem.records if id(rule.part) in chosen and not rule.is_ours]


def _claim(problem: Problem, rules: Sequence[AnyRule], closed_matters: bool) -> str:
    kind = "path" if problem.skips_squares else "tour"
    if not rules:
        closed = "closed " if problem.closed else ""
        whatever = ", whatever the rules" if problem.rules else ""
        return f"the {problem.board} has no {closed}{kind}{whatever}"

    names = [describe(rule) for rule in rules]
    if closed_matters:
        names.insert(0, "--closed")
        article = "a"
    else:
        # A closed tour has one more move, so what no open tour can do, a closed one may.
        article = "a closed" if problem.closed else "an open"
    together = " together" if len(names) > 1 else ""
    return f"{listed(names)} cannot hold{together} on {article} {kind} of the {problem.board}"


class _Clash:
    """Rules that leave no tour, by their places in the problem, and the proof of that."""

    def __init__(self, proof: Answer, call: Call) -> None:
        self._call = call
        self._problem = call.compiled.problem
        self.rules = dict(enumerate(self._problem.rules))
        self._proof = proof
        self._dead_ends: dict[int, str] = {}
        """For each beginning, the step from which it cannot be finished, in words."""
        self._quick_proofs_only = False
        self._doubt: str | None = None
        """Why a trial was left undecided."""
        self._counterexample: Tour | None = None

    def shorten_beginnings(self) -> None:
        """Cut each beginning at the first step from which it cannot be finished."""
        for place, rule in enumerate(self._problem.records):
            if rule.is_ours and _is_a_beginning(rule.facts):
                self._shorten(place, [square for _, square in rule.facts.pins])

    def _shorten(self, place: int, squares: list[str]) -> None:
        self._doubt = None
        possible, impossible = 0, len(squares)
        while impossible - possible > 1:
            middle = (possible + impossible) // 2
            if self._narrow_to(self.rules | {place: Begin(*squares[:middle])}):
                impossible = middle
            else:
                possible = middle
        words = f"it cannot be finished from step {impossible}, {squares[impossible - 1]}"
        self._dead_ends[place] = f"{words}, if not earlier" if self._doubt else words

    def drop_needless_rules(self) -> None:
        """Halves, quarters and so on down to single rules: few trials when few are to blame."""
        self._quick_proofs_only = self._proof.route == PROOF and not self._may_rest_on_a_slip()
        size = len(self.rules)
        while size:
            self._doubt = None
            places = list(self.rules)
            for first in range(0, len(places), size):
                dropped = set(places[first : first + size])
                self._narrow_to({at: rule for at, rule in self.rules.items() if at not in dropped})
                if not self._call.context.deadline.remaining:
                    break
            size = min(size // 2, len(self.rules))

    def _may_rest_on_a_slip(self) -> bool:
        """Whether a quick proof needs a `constrain` that a tour could show to be at fault."""
        compiled, context = self._call.compiled, self._call.context
        if not any(rule.has_second_half and rule.posted for rule in compiled.rules):
            return False
        as_stated = CompiledProblem(self._problem, context, rules=self._problem.records)
        try:
            return not self._call.prove(as_stated)
        except GaveUpError:
            return False

    def refuse_if_contradicted(self) -> None:
        """A tour that keeps every rule shows that the proof rests on a faulty one."""
        if self._counterexample:
            rules = list(self.rules.values())
            suspects = _users_among(rules, self._problem) or self._problem.records
            has_allows = any(rule.has_allows for rule in suspects)
            was_pruned = has_allows and self._call.engine.name == "warnsdorff"
            half = "allows" if was_pruned else "constrain"
            witness = (
                "violations" if any(rule.has_second_half for rule in suspects) else "constrain"
            )
            raise RuleError(
                f"the two halves of {listed(map(str, suspects), 'or')} disagree: {half} and"
                f" facts leave no tour, but {witness} finds nothing wrong with"
                f" {self._counterexample!r}; cp-knight audit shows such a tour in full"
            )

    def in_words(self) -> str:
        """The reason."""
        rules = list(self.rules.values())
        caveat = f" ({self._doubt}, so this set may not be minimal)" if self._doubt else ""
        closed_matters = False
        if rules and self._problem.closed:
            closed_matters = not self._refute(rules, closed=False)

        proof = self._proof
        dead_ends = [words for place, words in self._dead_ends.items() if place in self.rules]
        if dead_ends:
            proof = replace(proof, reason=f"{dead_ends[-1]}: {proof.reason or SEARCHED}")
        return sentence(self._problem, rules, proof, closed_matters) + caveat

    def _narrow_to(self, rules: dict[int, AnyRule]) -> bool:
        """Go on with these rules instead, if they too leave no tour."""
        proof = self._refute(list(rules.values()), self._problem.closed)
        if proof:
            self.rules = rules
            self._proof = proof
        return proof is not None

    def _refute(self, rules: list[AnyRule], closed: bool) -> Answer | None:
        """The proof, if these rules leave no tour. A trial that fails leaves the verdict alone."""
        try:
            return self._trial(rules, closed)
        except (GaveUpError, LimitError, RuleError, EngineError, MemoryError) as error:
            log.info("with %d of the rules: %s", len(rules), error)
            cause = "time ran out" if isinstance(error, GaveUpError) else "a trial failed"
            self._doubt = f"{cause} while dropping rules"
            return None

    def _trial(self, rules: list[AnyRule], closed: bool) -> Answer | None:
        call = self._call
        deadline = call.context.deadline
        with deadline.at_most(deadline.remaining * SHARE_OF_TIME_FOR_A_TRIAL):
            call.context.check()
            compiled = call.compile(replace(self._problem, rules=rules, closed=closed))
            if self._quick_proofs_only:
                return call.prove(compiled)
            answer = call.decide(compiled)
        if answer.tour is None:
            return answer
        if closed == self._problem.closed and is_valid(answer.tour, self._problem, call.context):
            self._counterexample = answer.tour
        return None


def _is_a_beginning(facts: Facts) -> bool:
    steps = [step for step, _ in facts.pins]
    return facts.complete and len(steps) > 1 and steps == list(range(1, len(steps) + 1))
