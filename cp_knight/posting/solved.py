"""The values of own variables on a tour: CP-SAT finds them, with the tour's variables fixed."""

from collections.abc import Collection, Mapping, Sequence

from ortools.sat.python.cp_model import CpModel

from cp_knight.or_tools.parameters import BRIEF, QUIET
from cp_knight.or_tools.runner import Solution, attempt
from cp_knight.posting.constraints import Constraint, Opaque
from cp_knight.posting.posted import Posted
from cp_knight.values.context import Context


def model_with_only(constraints: Collection[Constraint], posted: Posted) -> CpModel:
    """A copy of the bare model in which the other constraints are blank."""
    places = {constraint.place for constraint in constraints}
    for constraint in constraints:
        if isinstance(constraint, Opaque):
            places.update(constraint.intervals)
    cp = CpModel()
    cp.proto.copy_from(posted.cp.model_proto)
    for place, written in enumerate(cp.proto.constraints):
        if place not in places:
            written.copy_from(type(written)())
    return cp


def solved_on(
    values: Sequence[int], cp: CpModel, cost: Mapping[int, int], posted: Posted, context: Context
) -> Solution | None:
    """The solution of least cost with a tour's `values`. None if the constraints refuse them."""
    fixed = cp.clone()
    variables = fixed.proto.variables
    for variable in posted.tour_variables:
        domain = variables[variable].domain
        domain[0] = domain[1] = values[variable]
    if cost:
        fixed.proto.objective.vars.extend(list(cost))
        fixed.proto.objective.coeffs.extend(list(cost.values()))
    with context.without_parameters():
        solution, finished = attempt(fixed, context, {**BRIEF, **QUIET})
    if not finished:
        raise context.deadline.out_of_time()
    return solution
