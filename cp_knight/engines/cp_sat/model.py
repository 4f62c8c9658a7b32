"""`build_model`: the one place where a problem becomes a CP-SAT model."""

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.objective import post_objective
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.proofs.colours import possible_ends
from cp_knight.values.budget import Budget
from cp_knight.values.errors import LimitError, RuleError, blaming, describe
from cp_knight.values.goals import Objective


def build_model(compiled: CompiledProblem, budget: Budget) -> TourModel:
    """The circuit, then each rule, then the objective if there is one."""
    problem = compiled.problem
    if problem.board.area > MAX_CIRCUIT_SQUARES:
        raise LimitError(
            "this needs one circuit over the whole board, which has a limit of"
            f" {MAX_CIRCUIT_SQUARES:,} squares, not {problem.board.area:,}"
        )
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
    _merge_hints(model)
    return model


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


def _merge_hints(model: TourModel) -> None:
    """A variable that is hinted twice makes a model invalid, so keep its last hint."""
    if model.cp.proto.has_solution_hint():
        hint = model.cp.proto.solution_hint
        merged = dict(zip(hint.vars, hint.values, strict=False))
        model.cp.proto.clear_solution_hint()
        model.cp.proto.solution_hint.vars.extend(list(merged))
        model.cp.proto.solution_hint.values.extend(list(merged.values()))
