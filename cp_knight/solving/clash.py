"""Why a problem is impossible: drop rules for as long as it stays so, and name the rest."""

import logging
from dataclasses import replace

from cp_knight.checker import is_valid
from cp_knight.engines.answer import Answer
from cp_knight.solving.call import PROOF, Call
from cp_knight.values.errors import GaveUpError, KnightError, RuleError, describe
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Rule
from cp_knight.values.words import listed

# So that one hard trial leaves time for the others.
SHARE_OF_TIME_FOR_A_TRIAL = 1 / 4
log = logging.getLogger(__name__)


def explain(proof: Answer, call: Call) -> tuple[str, tuple[Rule, ...]]:
    """The reason in words, and the rules that it blames."""
    call.budget.state = "impossible; looking for the rules that clash"
    problem, trials = call.compiled.problem, _Trials(call, quick=proof.route == PROOF)
    rules = list(problem.rules)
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

    names = [describe(rule) for rule in rules]
    if trials.counterexample:
        raise RuleError(
            f"the two halves of {listed(names, 'or')} disagree: constrain and facts leave no"
            f" tour, but violations finds nothing wrong with {trials.counterexample!r}"
        )
    caveat = f" ({trials.undecided}, so this set may not be minimal)" if trials.undecided else ""
    if rules and problem.closed and not trials.refute(rules, closed=False):
        names.insert(0, "--closed")
    return sentence(problem, names, proof) + caveat, tuple(rules)


def sentence(problem: Problem, names: list[str], proof: Answer) -> str:
    """That the named rules leave no tour of the problem's kind, and why."""
    kind = "path" if problem.skips_squares else "tour"
    if names:
        together = " together" if len(names) > 1 else ""
        # A closed tour has one more move, so what no open tour can do, a closed one may.
        article = "a" if "--closed" in names else "a closed" if problem.closed else "an open"
        claim = f"{listed(names)} cannot hold{together} on {article} {kind} of the {problem.board}"
    else:
        claim = f"the {problem.board} has no {'closed ' if problem.closed else ''}{kind}"
        claim += ", whatever the rules" if problem.rules else ""
    return f"{claim}: {proof.reason or 'a complete search ruled out every path'}"


class _Trials:
    """Tests subsets of the rules: with the quick proofs alone, if those settled the problem."""

    def __init__(self, call: Call, quick: bool) -> None:
        self.problem, self.call = call.compiled.problem, call
        self.decide = call.prove if quick else call.decide
        self.undecided: str | None = None
        self.counterexample: object = None

    def refute(self, rules: list[Rule], closed: bool) -> Answer | None:
        """The proof, if these rules leave no tour. A trial that fails leaves the verdict alone."""
        budget = self.call.budget
        try:
            with budget.at_most(budget.remaining * SHARE_OF_TIME_FOR_A_TRIAL):
                budget.check()
                trial = replace(self.problem, rules=rules, closed=closed)
                answer = self.decide(self.call.compile(trial))
            tour = answer.tour if answer and closed == self.problem.closed else None
            if tour and is_valid(tour, self.problem):
                self.counterexample = tour
        except (KnightError, MemoryError) as error:
            log.info("with %d of the rules: %s", len(rules), error)
            ran_out = isinstance(error, GaveUpError)
            self.undecided = (
                f"{'time ran out' if ran_out else 'a trial failed'} while dropping rules"
            )
            return None
        return None if answer and answer.tour else answer
