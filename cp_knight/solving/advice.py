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
    if compiled.board.area <= MAX_CIRCUIT_SQUARES:
        rule = describe(compiled.beyond_facts[0])
        return f"; the search tests {rule} only on finished tours, so try the cp-sat engine"
    return ""


def _for_the_model(compiled: CompiledProblem) -> str:
    for rule in compiled.beyond_facts:
        if any(rule is asker for asker in compiled.asked_for_numbers):
            name = describe(rule)
            if is_trusted(rule):
                return f"; clues, as from --at or --begin, narrow the search for {name}"
            return f"; {name} asks for step numbers, and a rule on moves solves far faster"
    return ""
