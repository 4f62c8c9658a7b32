"""`build_model`: the whole-board model, for a user's own solver."""

from cp_knight.compiled import CompiledProblem
from cp_knight.solving.call import Call
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Model
from cp_knight.values.tour import Tour


def build_model(problem: Problem, *, hint: Tour | None = None) -> Model:
    """The model that rules see, with the problem's rules and objective posted.

    Add to `model.cp`, solve it with any `CpSolver`, and read the tour with `model.decode(solver)`.
    """
    call = Call("find", problem, "cp-sat", time_limit=None, hint=hint)
    as_stated = CompiledProblem(problem, call.context, rules=problem.records)
    call.engine_for("find", as_stated)  # Says so in words if OR-Tools is missing.
    from cp_knight.engines.cp_sat.users_model import UsersModel  # noqa: PLC0415

    return UsersModel(as_stated, call.context)
