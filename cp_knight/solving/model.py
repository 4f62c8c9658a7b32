"""`build_model`: the whole-board model, for a user's own solver."""

from importlib import import_module
from typing import cast

from cp_knight.solving.call import Call
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Model
from cp_knight.values.tour import Tour


def build_model(problem: Problem, *, hint: Tour | None = None) -> Model:
    """The model that rules see, with the problem's rules and objective posted.

    Add to `model.cp`, solve it with any `CpSolver`, and read the tour with `model.decode(solver)`.
    """
    call = Call(problem, "cp-sat", time_limit=None, hint=hint)
    call.engine_for("find", call.compiled)
    cp_sat = import_module("cp_knight.engines.cp_sat")
    return cast(Model, cp_sat.build_model(call.compiled, call.budget))
