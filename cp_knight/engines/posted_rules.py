"""What a problem posts, for an engine that can also do without knowing."""

from cp_knight.compiled import CompiledProblem
from cp_knight.posting.posted import Posted
from cp_knight.posting.remembering import posted_by
from cp_knight.values.context import Context
from cp_knight.values.errors import RuleError


def posted_if_possible(compiled: CompiledProblem, context: Context) -> Posted | None:
    """None if a rule fails on the bare model, as one does that looks for the circuit there."""
    problem = compiled.problem
    try:
        return posted_by(problem.rules, problem.measure, problem, context)
    except RuleError:
        return None
