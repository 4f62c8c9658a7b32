"""What to try after giving up. Each piece of advice is given only where it is known to help."""

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.sizes import MAX_CIRCUIT_SQUARES
from cp_knight.solving.call import Call
from cp_knight.values.context import Context, Deadline
from cp_knight.values.errors import KnightError, describe
from cp_knight.values.protocols import is_trusted

# A search that was cut this short says nothing about what is hard.
LEAST_SECONDS = 1.0
SECONDS_TO_POST = 0.3


def advice(call: Call) -> str:
    """A clause to follow the cause, or nothing."""
    deadline = call.context.deadline
    if deadline.seconds < LEAST_SECONDS and not deadline.remaining:
        return ""
    if call.engine.name == "warnsdorff":
        return _for_the_search(call.compiled)
    return _for_the_model(call)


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


def _for_the_model(call: Call) -> str:
    askers = _askers_for_numbers(call)
    for rule in call.compiled.beyond_facts:
        if any(rule is asker for asker in askers):
            name = describe(rule)
            if is_trusted(rule):
                return f"; clues, as from --at or --begin, narrow the search for {name}"
            return f"; {name} asks for step numbers, and a rule on moves solves far faster"
    return ""


def _askers_for_numbers(call: Call) -> list[object]:
    """The time is over, so unless the call remembers what its rules post, they get a moment."""
    if not call.compiled.beyond_facts or call.engine.load():
        return []
    if call.compiled.board.area > MAX_CIRCUIT_SQUARES:
        return []  # Just to name its squares may take longer than a moment.
    from cp_knight.posting.remembering import posted_by  # noqa: PLC0415

    problem = call.compiled.problem
    moment = Context(deadline=Deadline(SECONDS_TO_POST))
    moment.postings = call.context.postings
    try:
        return posted_by(problem.rules, None, problem, moment).reads.numbers_by
    except KnightError:
        return []
