"""What to try after giving up. Each piece of advice is given only where it is known to help."""

from cp_knight.compiled import CompiledProblem
from cp_knight.solving.call import Call
from cp_knight.values.errors import GaveUpError
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES
from cp_knight.values.record import Record

# A search that was cut this short says nothing about what is hard.
LEAST_SECONDS = 1.0


def advice(call: Call) -> str:
    """A clause to follow the cause, or nothing."""
    deadline = call.context.deadline
    if deadline.seconds < LEAST_SECONDS and not deadline.remaining:
        return ""
    try:
        compiled = call.compiled
    except GaveUpError:
        return "; the rules were still posting themselves"
    if call.engine.name == "warnsdorff":
        return _for_the_search(compiled)
    return _for_the_model(compiled)


def _for_the_search(compiled: CompiledProblem) -> str:
    if compiled.facts.complete:
        return "; the cp-sat engine has surer routes for these rules"
    ways_out = []
    if compiled.board.area <= MAX_CIRCUIT_SQUARES:
        ways_out.append("try the cp-sat engine")
    tested_last = [rule for rule in compiled.rules if _is_tested_last(rule)]
    if not tested_last:
        return f"; {ways_out[0]}" if ways_out else ""

    rule = tested_last[0]
    if rule.is_a_users_own:
        ways_out.append("give the rule a method allows(beginning)")
    if not ways_out:
        return ""
    return f"; the search tests {rule} only on finished tours, so {', or '.join(ways_out)}"


def _is_tested_last(rule: Record) -> bool:
    return rule.has_second_half and not rule.facts.complete and not rule.has_allows


def _for_the_model(compiled: CompiledProblem) -> str:
    for rule in compiled.rules:
        if rule.asks_for_numbers:
            return f"; {rule} asks for step numbers, and a rule on moves solves far faster"
        if rule.is_ours and rule.facts.reads_steps and not rule.facts.complete:
            return f"; clues, as from --at or --begin, narrow the search for {rule}"
    return ""
