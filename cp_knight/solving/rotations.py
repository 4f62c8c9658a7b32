"""Which rules ask for steps or ends. If one does, each rotation of a closed tour is a listing."""

import logging
from typing import Any

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES
from cp_knight.engines.sizes import MAX_CIRCUIT_SQUARES
from cp_knight.values.context import Context
from cp_knight.values.errors import RuleError, describe
from cp_knight.values.protocols import AnyRule, constrain_of, lacks_constrain

log = logging.getLogger(__name__)


def step_readers(compiled: CompiledProblem, context: Context) -> list[object]:
    """Post the rules to a real model, and see what they ask of it."""
    if compiled.board.area <= MAX_CIRCUIT_SQUARES and not ENGINES["cp-sat"].load():
        from cp_knight.engines.cp_sat.model import build_model  # noqa: PLC0415

        try:
            return list(build_model(compiled, context).reads.steps_by)
        except RuleError as error:
            # A rule that is meant for the search alone need not have a `constrain` that runs.
            if not error.__cause__ and not any(map(lacks_constrain, compiled.problem.rules)):
                raise
    without_facts = [rule for rule in compiled.problem.rules if not hasattr(rule, "facts")]
    return [rule for rule in without_facts if _may_read_steps(rule, compiled)]


def tell_of_rotations(compiled: CompiledProblem, context: Context) -> None:
    """Log whether each rotation of a closed tour counts, and why."""
    tell = context.progress.tell
    if compiled.rotates:
        reader = describe(compiled.step_readers[0])
        tell(
            "each rotation of a closed tour counts as a listing,"
            f" as {reader} depends on where it begins"
        )
    elif compiled.closed:
        tell("a closed tour is listed from its least square, as no rule depends on where it begins")


def _may_read_steps(rule: AnyRule, compiled: CompiledProblem) -> bool:
    """Where there can be no model, a stand-in without steps shows most rules to need none."""
    model: Any = _StandIn()
    model.board = compiled.board
    model.closed = True
    model.skips_squares = compiled.skips_squares
    model.step = model.at = model.starts_at = model.ends_at = None
    try:
        constrain_of(rule)(model)
    except Exception:
        log.warning(
            "taking %s to depend on where a loop begins; its facts(board) could say", describe(rule)
        )
        return True
    return False


class _StandIn:
    """Whatever is done to it gives itself, so it passes for a model and for all its variables."""

    def _itself(self, *_arguments: object, **_keywords: object) -> Any:
        return self

    __getattr__ = __call__ = __neg__ = __invert__ = __eq__ = __ne__ = _itself
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _itself
    __lt__ = __le__ = __gt__ = __ge__ = _itself
    __hash__ = object.__hash__
