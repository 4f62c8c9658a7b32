"""`build_model`: the one place where a problem becomes a CP-SAT model."""

from itertools import pairwise

from ortools.sat.python.cp_model import CpModel

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.objective import post_objective
from cp_knight.engines.cp_sat.step_numbers import StepNumbers
from cp_knight.engines.cp_sat.variables import Steps, TourModel
from cp_knight.engines.sizes import MAX_CIRCUIT_SQUARES
from cp_knight.posting.calling import post_rule
from cp_knight.proofs.colours import possible_ends
from cp_knight.values.board import Board
from cp_knight.values.context import Context
from cp_knight.values.errors import LimitError, RuleError, describe
from cp_knight.values.goals import Objective
from cp_knight.values.tour import Tour


def build_model(
    compiled: CompiledProblem, context: Context, encoding: type[Steps] = StepNumbers
) -> TourModel:
    """The circuit, then each rule, then the objective if there is one."""
    problem = compiled.problem
    refuse_if_too_large(problem.board)
    model = TourModel(compiled, context, encoding)
    if not problem.closed and not problem.skips_squares:
        _rule_out_ends(model)

    for rule in problem.rules:
        post_rule(rule, model)
    if isinstance(problem.goal, Objective):
        model.constant = post_objective(model, problem.goal)

    if problem.closed:
        _rotate_as_the_facts_say(model)
    if context.options.hint:
        _post_hint(model, context.options.hint)
    _merge_hints(model)
    record_size(model.cp, context)
    return model


def refuse_if_too_large(board: Board) -> None:
    """Raise before any work is done for a model that cannot be built."""
    if board.area > MAX_CIRCUIT_SQUARES:
        raise LimitError(
            "this needs one circuit over the whole board, which has a limit of"
            f" {MAX_CIRCUIT_SQUARES:,} squares, not {board.area:,}"
        )


def _rule_out_ends(model: TourModel) -> None:
    """Tell the solver what follows from, say, 41 dark squares and 40 light: it would not see it."""
    takes = model.circuit.takes
    may_start = possible_ends(model.board, other_end=model.compiled.end)
    may_end = possible_ends(model.board, other_end=model.compiled.start)
    model.cp.add_bool_and(
        [~takes[DUMMY, square] for square in model.names if not may_start[square]]
        + [~takes[square, DUMMY] for square in model.names if not may_end[square]]
    )


def _rotate_as_the_facts_say(model: TourModel) -> None:
    """The other engines go by the facts, so the model must give a loop a start when they do."""
    readers = model.reads.steps_by
    if model.compiled.facts.reads_steps:
        model.starts_at(model.board.squares[0])
    elif readers and all(hasattr(reader, "facts") for reader in readers):
        raise RuleError(
            f"{describe(readers[0])} reads steps or ends, so its facts must say reads_steps=True"
        )


def _post_hint(model: TourModel, hint: Tour) -> None:
    """Suggest each move of the user's tour, or of its beginning."""
    if hint.board != model.board:
        return
    squares = hint.indices.tolist()
    nodes = squares if model.closed else [DUMMY, *squares]
    if len(squares) == len(model.board):
        nodes = [*nodes, nodes[0]]
    for arc in pairwise(nodes):
        if arc in model.circuit.takes:
            model.cp.add_hint(model.circuit.takes[arc], True)
    if model.rotates and squares[0] in model.names:
        model.cp.add_hint(model.ends.first(squares[0]), True)


def _merge_hints(model: TourModel) -> None:
    """A variable may have only one hint, so the last counts: the user's, over a rule's."""
    proto = model.cp.proto
    if proto.has_solution_hint():
        merged = dict(zip(proto.solution_hint.vars, proto.solution_hint.values, strict=False))
        proto.clear_solution_hint()
        proto.solution_hint.vars.extend(list(merged))
        proto.solution_hint.values.extend(list(merged.values()))


def record_size(cp: CpModel, context: Context) -> None:
    """Keep the size of a call's largest model for its statistics."""
    statistics = context.statistics
    statistics.variables = max(statistics.variables, len(cp.proto.variables))
    statistics.constraints = max(statistics.constraints, len(cp.proto.constraints))
