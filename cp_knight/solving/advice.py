"""What to try after giving up. Each piece of advice is given only where it is known to help."""

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.solving.call import Call
from cp_knight.values.errors import describe
from cp_knight.values.protocols import is_trusted

# A search that was cut this short says nothing about what is hard.
LEAST_SECONDS = 1.0


def advice(call: Call) -> str:
    """A clause to follow the cause, or nothing."""
    deadline = call.context.deadline
    if deadline.seconds < LEAST_SECONDS and not deadline.remaining:
        return ""
    if call.engine.name == "warnsdorff":
        return _for_the_search(call.compiled)
    return _for_the_model(call.compiled)


def _for_the_search(compiled: CompiledProblem) -> str:
    if not compiled.beyond_facts:
        return "; the cp-sat engine has surer routes for these rules"
    ways_out = []
    if compiled.board.area <= MAX_CIRCUIT_SQUARES:
        ways_out.append("try the cp-sat engine")
    tested_last = [rule for rule in compiled.beyond_facts if not hasattr(rule, "allows")]
    if not tested_last:
        return f"; {ways_out[0]}" if ways_out else ""

    rule = tested_last[0]
    if not is_trusted(rule):
        ways_out.append("give the rule a method allows(beginning)")
    if not ways_out:
        return ""
    cause = f"the search tests {describe(rule)} only on finished tours"
    return f"; {cause}, so {', or '.join(ways_out)}"


def _for_the_model(compiled: CompiledProblem) -> str:
    for rule in compiled.beyond_facts:
        if any(rule is asker for asker in compiled.asked_for_numbers):
            name = describe(rule)
            if is_trusted(rule):
                return f"; clues, as from --at or --begin, narrow the search for {name}"
            return f"; {name} asks for step numbers, and a rule on moves solves far faster"
    return ""
