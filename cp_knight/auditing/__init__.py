"""`audit`: do the halves of each rule and measure, and its facts, say the same of every tour?

`run` gives each rule and measure a `trial`, which compares its halves and facts on given tours,
and ends with a `report`. The half that is constraints answers through `rule_model`.

`samples` chooses the tours: all there are on a small board, and elsewhere those at the edge of
the rule. It has them from `probes`, which are short searches, and from small changes to
those. A probe has one of the `aims`, most of which are at one of the rule's constraints.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Unpack

from cp_knight.auditing.report import Audit
from cp_knight.compiled import CompiledProblem
from cp_knight.or_tools import import_fault
from cp_knight.solving.call import Call
from cp_knight.solving.keywords import Keywords
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.goals import Minimize
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES
from cp_knight.values.problem import Problem


def audit(problem: Problem, **keywords: Unpack[Keywords]) -> Audit:
    """Hold each rule's `constrain`, `allows` and `facts` to its `violations`; a measure likewise.

    A rule that is written once has only its `allows` and `facts` to test, against `constrain`.

    It heeds `time_limit`, `seed`, `progress` and `hint`: a whole tour to try, for a rule so hard
    that the audit finds none that keeps it.
    """
    if "engine" in keywords:
        raise InputError("an audit is of CP-SAT's model, so it takes no keyword 'engine'")
    call = Call("find", problem, "cp-sat", **keywords)
    if problem.board.area > MAX_CIRCUIT_SQUARES:
        raise LimitError(
            f"an audit has a limit of {MAX_CIRCUIT_SQUARES:,} squares, not {problem.board.area:,};"
            " try the rules on a smaller board"
        )
    # This refuses a problem that CP-SAT cannot take.
    call.engine_for("find", CompiledProblem(problem, call.context, rules=problem.records))
    # Only now, since the package must load without OR-Tools.
    from cp_knight.auditing.run import run_trials  # noqa: PLC0415

    return run_trials(call)


def audit_a_count(compiled: CompiledProblem, context: Context) -> None:
    """Raise RuleError for a slip in the user's rules or measures, which a count would not see."""
    singles = list(_parts_in_doubt(compiled))
    if singles and not import_fault():
        from cp_knight.auditing.of_a_count import refuse_slips  # noqa: PLC0415

        refuse_slips(singles, context)


def _parts_in_doubt(compiled: CompiledProblem) -> Iterator[Problem]:
    """A problem for each of the user's rules and measures that says anything a second time."""
    bare = replace(compiled.problem.without_goal(), rules=())
    measures = [rule.measure for rule in compiled.rules] + [compiled.census]
    for rule in compiled.rules:
        says_it_twice = rule.has_second_half or rule.states_facts
        if says_it_twice and rule.is_a_users_own:
            yield bare.with_rules(rule.part)
    for measure in measures:
        if measure and measure.has_second_half and not measure.is_ours:
            yield replace(bare, goal=Minimize(measure.part))
