"""Which rules without facts read steps or ends. That decides how closed tours are counted."""

import logging
from importlib import import_module
from typing import Any

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES, or_tools_fault
from cp_knight.values.budget import Budget
from cp_knight.values.errors import RuleError, describe

log = logging.getLogger(__name__)


def step_readers(compiled: CompiledProblem, budget: Budget) -> list[object]:
    """Post the rules to a real model, and see what they ask of it."""
    if compiled.board.area <= MAX_CIRCUIT_SQUARES and not or_tools_fault():
        try:
            model = import_module("cp_knight.engines.cp_sat").build_model(compiled, budget)
            return list(model.reads.steps_by)
        except RuleError as error:
            # A rule that is meant for the search alone need not have a `constrain` that runs.
            if not error.__cause__:
                raise
    silent = [rule for rule in compiled.problem.rules if not hasattr(rule, "facts")]
    return [rule for rule in silent if _may_read_steps(rule, compiled)]


def _may_read_steps(rule: Any, compiled: CompiledProblem) -> bool:
    """Where there can be no model, a stand-in without steps shows most rules to need none."""
    model = _StandIn()
    vars(model).update(board=compiled.board, closed=True, skips_squares=compiled.skips_squares)
    vars(model).update(step=None, starts_at=None, ends_at=None)
    try:
        rule.constrain(model)
    except Exception:
        log.warning("taking %s to read steps; its facts(board) could say", describe(rule))
        return True
    return False


class _StandIn:
    def _itself(self, *_arguments: object, **_keywords: object) -> Any:
        return self

    __getattr__ = __call__ = __neg__ = __invert__ = __eq__ = __ne__ = _itself
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _itself
    __lt__ = __le__ = __gt__ = __ge__ = _itself
    __hash__ = object.__hash__
