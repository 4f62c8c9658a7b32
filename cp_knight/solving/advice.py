"""What to try after giving up. Each piece of advice is given only where it is known to help."""

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.solving.call import Call
from cp_knight.values.errors import describe
from cp_knight.values.protocols import is_built_in

# A search that was cut this short says nothing about what is hard.
LEAST_SECONDS = 1.0


def advice(call: Call) -> str:
    """A clause to follow the cause, or nothing."""
    compiled, budget = call.compiled, call.budget
    if budget.seconds < LEAST_SECONDS and not budget.remaining:
        return ""
    if call.engine_name == "warnsdorff":
        if not compiled.unstated:
            return "; the cp-sat engine has surer routes for these rules"
        if compiled.board.area <= MAX_CIRCUIT_SQUARES:
            rule = describe(compiled.unstated[0])
            return f"; the search tests {rule} only on finished tours, so try the cp-sat engine"
        return ""
    return _for_the_model(compiled, budget.step_readers)


def _for_the_model(compiled: CompiledProblem, step_readers: list[object]) -> str:
    for rule in compiled.unstated:
        if any(rule is reader for reader in step_readers):
            if is_built_in(rule):
                return f"; clues, as from --at or --begin, narrow the search for {describe(rule)}"
            return (
                f"; {describe(rule)} asks for step numbers, and a rule on moves solves far faster"
            )
    return ""
