"""`audit`: do the halves of each rule and measure, and its facts, say the same of every tour?

`run` gives each rule and measure a `trial`, which compares its halves and facts on given tours,
and ends with a `report`. The half that is constraints answers through `rule_model`.

`samples` chooses the tours: all there are on a small board, and elsewhere those at the edge of
the rule. It has them from `probes`, which are short searches, and from small changes to
those. A probe has one of the `aims`, most of which are at one of the rule's constraints:
`recording` finds out which those are.
"""

from typing import Unpack

from cp_knight.auditing.report import Audit
from cp_knight.engines.sizes import MAX_CIRCUIT_SQUARES
from cp_knight.solving.call import Call
from cp_knight.solving.keywords import Limits
from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.problem import Problem


def audit(problem: Problem, **limits: Unpack[Limits]) -> Audit:
    """Hold each rule's `constrain`, `allows` and `facts` to its `violations`; a measure likewise.

    A rule that is written once has only its `allows` and `facts` to test, against `constrain`.

    It heeds `time_limit`, `seed`, `progress` and `hint`: a whole tour to try, for a rule so hard
    that the audit finds none that keeps it.
    """
    if "engine" in limits:
        raise InputError("an audit is of CP-SAT's model, so it takes no keyword 'engine'")
    call = Call("find", problem, "cp-sat", **limits)
    if problem.board.area > MAX_CIRCUIT_SQUARES:
        raise LimitError(
            f"an audit has a limit of {MAX_CIRCUIT_SQUARES:,} squares, not {problem.board.area:,};"
            " try the rules on a smaller board"
        )
    # This refuses a problem that CP-SAT cannot take.
    call.engine_for("find", call.compiled)
    # Only now, since the package must load without OR-Tools.
    from cp_knight.auditing.run import run_trials  # noqa: PLC0415

    return run_trials(call)
