"""Copies of a model with an objective, each narrowed for one purpose."""

from collections.abc import Iterable

from ortools.sat.python.cp_model import CpModel

from cp_knight.engines.cp_sat.runner import Solution
from cp_knight.engines.cp_sat.symmetry_breaking import keep_one_direction, keep_one_image
from cp_knight.engines.cp_sat.variables import TourModel


def restricted(
    model: TourModel, true_literals: Iterable[int], hint: Solution | None = None
) -> CpModel:
    """A copy that minimizes the bare cost, with some literals, given by their indices, true."""
    copy = model.cp.clone()
    copy.proto.objective.offset, copy.proto.objective.scaling_factor = 0, 1
    copy.proto.constraints.add().bool_and.literals.extend(list(true_literals))
    if hint:
        # A prover's solution also has values for the variables of its own copy.
        variables = len(copy.proto.variables)
        copy.proto.clear_solution_hint()
        copy.proto.solution_hint.vars.extend(range(variables))
        copy.proto.solution_hint.values.extend(hint.values[:variables].tolist())
    return copy


def for_proving(model: TourModel, best: Solution) -> CpModel:
    """A copy that admits nothing worse than a known solution, and one of each set of twins."""
    copy = restricted(model, [])
    copy.proto.objective.domain.extend([-(2**62), best.cost])
    keep_one_direction(model, copy)
    keep_one_image(model, copy)
    return copy
