"""`build_model`: the one place where a problem becomes a CP-SAT model."""

from itertools import pairwise

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.objective import post_objective
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.proofs.colours import possible_ends
from cp_knight.values.board import Board
from cp_knight.values.budget import Budget
from cp_knight.values.errors import LimitError, RuleError, blaming, describe
from cp_knight.values.goals import Objective
from cp_knight.values.tour import Tour


def build_model(compiled: CompiledProblem, budget: Budget) -> TourModel:
    """The circuit, then each rule, then the objective if there is one."""
    problem = compiled.problem
    refuse_if_too_large(problem.board)
    model = TourModel(compiled, budget)
    if not problem.closed and not problem.skips_squares:
        _rule_out_ends(model)

    for rule in problem.rules:
        model.reads.reader = rule
        with blaming(rule):
            rule.constrain(model)
        if model.cp.proto.has_objective() or model.cp.proto.has_floating_point_objective():
            # Enumeration would then stop at the optimum, and call that every tour.
            raise RuleError(f"{describe(rule)} sets an objective; that takes a measure")
    if isinstance(problem.goal, Objective):
        model.reads.reader = problem.goal.measure
        model.constant = post_objective(model, problem.goal)

    if problem.closed:
        _hold_to_facts(model)
    _post_hints(model, budget.tuning.hint)
    budget.step_readers += model.reads.numbers_by
    size = budget.statistics
    size.variables = max(size.variables, len(model.cp.proto.variables))
    size.constraints = max(size.constraints, len(model.cp.proto.constraints))
    return model


def refuse_if_too_large(board: Board) -> None:
    """Raise before any work is done for a model that cannot be built."""
    if board.area > MAX_CIRCUIT_SQUARES:
        raise LimitError(
            "this needs one circuit over the whole board, which has a limit of"
            f" {MAX_CIRCUIT_SQUARES:,} squares, not {board.area:,}"
        )


def _rule_out_ends(model: TourModel) -> None:
    """Tell the solver what the colour arguments know: it cannot count."""
    compiled, takes = model.compiled, model.circuit.takes
    starts, ends = (possible_ends(model.board, other) for other in (compiled.end, compiled.start))
    model.cp.add_bool_and(
        [~takes[DUMMY, square] for square in model.names if not starts[square]]
        + [~takes[square, DUMMY] for square in model.names if not ends[square]]
    )


def _hold_to_facts(model: TourModel) -> None:
    """The other engines go by the facts, so the model must rotate a loop just when they do."""
    readers = model.reads.steps_by
    if model.compiled.facts.reads_steps:
        model.starts_at(model.board.squares[0])
    elif readers and all(hasattr(reader, "facts") for reader in readers):
        raise RuleError(
            f"{describe(readers[0])} reads steps or ends, so its facts must say reads_steps=True"
        )


def _post_hints(model: TourModel, tour: Tour | None) -> None:
    """The user's hint, after any from rules. A variable may have only one, so the last counts."""
    if tour and tour.board == model.board:
        squares = tour.indices.tolist()
        nodes = [DUMMY, *squares] if not model.closed else squares
        nodes = nodes + nodes[:1] if len(squares) == len(model.board) else nodes
        for arc in model.circuit.takes.keys() & pairwise(nodes):
            model.cp.add_hint(model.circuit.takes[arc], True)
        if model.rotates and squares[0] in model.names:
            model.cp.add_hint(model.steps.first(squares[0]), True)
    if model.cp.proto.has_solution_hint():
        hint = model.cp.proto.solution_hint
        merged = dict(zip(hint.vars, hint.values, strict=False))
        model.cp.proto.clear_solution_hint()
        model.cp.proto.solution_hint.vars.extend(list(merged))
        model.cp.proto.solution_hint.values.extend(list(merged.values()))
