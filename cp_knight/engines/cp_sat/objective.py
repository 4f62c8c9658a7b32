"""A goal's measure as the model's objective, with the implied constraints that bound it."""

from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.posting.calling import set_objective
from cp_knight.values.goals import Objective
from cp_knight.values.move_table import parts


def post_objective(model: TourModel, goal: Objective) -> int:
    """Post the measure, and what bounds it. Returns its constant, which CP-SAT rounds."""
    measure = model.compiled.problem.measure_record
    assert measure is not None
    expression = model.post_measure(measure)
    set_objective(model.cp, expression, goal.sign, goal.measure)
    _state_degrees(model)
    if model.skips_squares:
        _state_one_part(model)
    return goal.sign * expression.constant


def _state_degrees(model: TourModel) -> None:
    """The circuit implies that a square has two moves, but the relaxation needs telling."""
    takes = model.circuit.takes
    all_ends = []
    for index, square in model.names.items():
        edges = [model.edge(square, other) for other in model.board.neighbours(square)]
        ends = [] if model.closed else [takes[DUMMY, index], takes[index, DUMMY]]
        model.cp.add(sum(edges) + sum(ends) == 2 * model.visits(square))
        all_ends += ends
        if model.skips_squares:
            for edge in edges:
                model.cp.add(edge <= model.visits(square))
    if all_ends:
        model.cp.add(sum(all_ends) == 2)


def _state_one_part(model: TourModel) -> None:
    """It also needs telling that a path stays in one part of a board that falls apart."""
    apart = list(parts(model.compiled.table, model.names))
    if len(apart) > 1:
        entered = [model.cp.new_bool_var(f"enters {model.names[part[0]]}") for part in apart]
        model.cp.add(sum(entered) == 1)
        for part, inside in zip(apart, entered, strict=True):
            for square in part:
                model.cp.add(model.visits(model.names[square]) <= inside)
