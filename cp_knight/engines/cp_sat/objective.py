"""A goal's measure as the model's objective, with the implied constraints that bound it."""

from ortools.sat.python.cp_model import FlatFloatExpr, FlatIntExpr, LinearExpr

from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.values.errors import RuleError, blaming, describe
from cp_knight.values.goals import Objective
from cp_knight.values.move_table import parts
from cp_knight.values.protocols import Model


def post_objective(model: TourModel, goal: Objective) -> int:
    """Post the measure, and what bounds it. Returns its constant, which CP-SAT rounds."""
    constant = post_measure(model, goal)
    _state_degrees(model)
    if model.skips_squares:
        _state_one_part(model)
    return constant


def post_measure(model: Model, goal: Objective) -> int:
    """Make the measure the objective, in whole numbers. Returns its constant, with its sign."""
    with blaming(goal.measure):
        expression = goal.measure.expression(model)
    if isinstance(expression, LinearExpr):
        flat = FlatIntExpr(expression) if expression.is_integer() else FlatFloatExpr(expression)
        weights = [goal.whole(weight, "expression has") for weight in flat.coeffs]
        terms = LinearExpr.weighted_sum(flat.vars, weights)
        constant = goal.whole(flat.offset, "expression has")
    else:
        terms = LinearExpr.constant(0)
        constant = goal.whole(expression, "expression has")

    if goal.sign > 0:
        model.cp.minimize(terms + constant)
    else:
        model.cp.maximize(terms + constant)
    if "overflow in objective" in model.cp.validate():
        raise RuleError(f"{describe(goal.measure)} can pass the solver's limit of 2**62")
    return goal.sign * constant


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
