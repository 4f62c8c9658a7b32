"""Why a problem is impossible: drop rules for as long as it stays so, and name the rest."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from cp_knight.checker import is_valid
from cp_knight.engines.answer import Answer
from cp_knight.rules import Begin
from cp_knight.solving.call import PROOF, Call
from cp_knight.values.errors import EngineError, GaveUpError, LimitError, RuleError, describe
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Rule, is_built_in
from cp_knight.values.words import listed

# So that one hard trial leaves time for the others.
SHARE_OF_TIME_FOR_A_TRIAL = 1 / 4
SEARCHED = "a complete search ruled out every path"
log = logging.getLogger(__name__)


def explain(proof: Answer, call: Call) -> tuple[str, tuple[Rule, ...]]:
    """The reason in words, and the rules that it blames."""
    call.budget.state = "impossible; looking for the rules that clash"
    problem, trials = call.compiled.problem, _Trials(call)
    rules, proof, dead_end = _shortest_beginnings(list(problem.rules), proof, trials)
    trials.quick = proof.route == PROOF
    given = {id(rule): original for rule, original in zip(rules, problem.rules, strict=True)}
    # Halves, quarters and so on down to single rules: few trials when few rules are to blame.
    size = len(rules)
    while size:
        place = 0
        trials.undecided = None
        while place < len(rules):
            others = rules[:place] + rules[place + size :]
            if smaller := trials.refute(others, problem.closed):
                rules, proof = others, smaller
            else:
                place += size if call.budget.remaining else len(rules)
        size = min(size // 2, len(rules))

    if trials.counterexample:
        suspects = [rule for rule in rules if not is_built_in(rule)] or rules
        raise RuleError(
            f"the two halves of {listed(map(describe, suspects), 'or')} disagree: constrain and"
            " facts leave no tour, but violations finds nothing wrong with"
            f" {trials.counterexample!r}; cp-knight audit shows such a tour in full"
        )
    caveat = f" ({trials.undecided}, so this set may not be minimal)" if trials.undecided else ""
    closed_matters = bool(rules) and problem.closed and not trials.refute(rules, closed=False)
    if any(isinstance(rule, Begin) for rule in rules):
        proof = replace(proof, reason=f"{dead_end}: {proof.reason or SEARCHED}")
    reason = sentence(problem, rules, proof, closed_matters)
    return reason + caveat, tuple(given[id(rule)] for rule in rules)


def _shortest_beginnings(
    rules: list[Rule], proof: Answer, trials: "_Trials"
) -> tuple[list[Rule], Answer, str]:
    """Cut a beginning at the first step from which it cannot be finished, and name that step."""
    dead_end = ""
    for place, rule in enumerate(rules):
        if isinstance(rule, Begin):
            possible, impossible, trials.undecided = 0, len(rule.squares), None
            while impossible - possible > 1:
                step = (possible + impossible) // 2
                rules[place] = Begin(*rule.squares[:step])
                if shorter := trials.refute(rules, trials.problem.closed):
                    impossible, proof = step, shorter
                else:
                    possible = step
            rules[place] = Begin(*rule.squares[:impossible])
            dead_end = (
                f"it cannot be finished from step {impossible}, {rule.squares[impossible - 1]}"
            )
            dead_end += ", if not earlier" if trials.undecided else ""
    return rules, proof, dead_end


def sentence(
    problem: Problem, rules: Sequence[Rule], proof: Answer, closed_matters: bool = False
) -> str:
    """That these rules leave no tour of the problem's kind, and why."""
    names = ["--closed"] * closed_matters + [describe(rule) for rule in rules]
    kind = "path" if problem.skips_squares else "tour"
    if names:
        together = " together" if len(names) > 1 else ""
        # A closed tour has one more move, so what no open tour can do, a closed one may.
        article = "a" if closed_matters else "a closed" if problem.closed else "an open"
        claim = f"{listed(names)} cannot hold{together} on {article} {kind} of the {problem.board}"
    else:
        claim = f"the {problem.board} has no {'closed ' if problem.closed else ''}{kind}"
        claim += ", whatever the rules" if problem.rules else ""
    reason = f"{claim}: {proof.reason or SEARCHED}"
    if theirs := [describe(rule) for rule in rules if not is_built_in(rule)]:
        reason += f"; this rests on your own {listed(theirs)}, which cp-knight audit can test"
    return reason


class _Trials:
    """Tests subsets of the rules: with the quick proofs alone, if those settled the problem."""

    def __init__(self, call: Call) -> None:
        self.problem, self.call = call.compiled.problem, call
        self.quick = False
        self.undecided: str | None = None
        self.counterexample: object = None

    def refute(self, rules: list[Rule], closed: bool) -> Answer | None:
        """The proof, if these rules leave no tour. A trial that fails leaves the verdict alone."""
        budget = self.call.budget
        try:
            with budget.at_most(budget.remaining * SHARE_OF_TIME_FOR_A_TRIAL):
                budget.check()
                trial = replace(self.problem, rules=rules, closed=closed)
                decide = self.call.prove if self.quick else self.call.decide
                answer = decide(self.call.compile(trial))
            tour = answer.tour if answer and closed == self.problem.closed else None
            if tour and is_valid(tour, self.problem):
                self.counterexample = tour
        except (GaveUpError, LimitError, RuleError, EngineError, MemoryError) as error:
            log.info("with %d of the rules: %s", len(rules), error)
            ran_out = isinstance(error, GaveUpError)
            self.undecided = (
                f"{'time ran out' if ran_out else 'a trial failed'} while dropping rules"
            )
            return None
        return None if answer and answer.tour else answer
