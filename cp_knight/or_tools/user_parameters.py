"""A user's parameters of CP-SAT, checked. They win over ours, unless an answer could be wrong."""

import json
import logging
import math
from collections.abc import Mapping
from typing import Any

from ortools.sat.python.cp_model import CpModel, CpSolver

from cp_knight.values.context import MAX_WORKERS
from cp_knight.values.errors import InputError
from cp_knight.values.words import nearest, quoted

NEVER_SET = {
    "fix_variables_to_their_hinted_value": "a hint would rule out tours",
    "instantiate_all_variables": "solutions could be incomplete",
    "enumerate_all_solutions": "count and list set it",
    "catch_sigint_signal": "Ctrl-C would pass for a time limit",
    "log_to_stdout": "the log has an option of its own",
    "log_search_progress": "the log has an option of its own",
    "subsolver_params": "it could set any other parameter",
    "use_optional_variables": "it is experimental, and could change an answer",
    "presolve_blocked_clause": "without it, presolve can abort the process",
    "fill_tightened_domains_in_response": "with it, presolve can abort the process",
    "debug_crash_on_bad_hint": "it would abort the process",
    "debug_crash_if_presolve_breaks_hint": "it would abort the process",
    **{
        f"{verb}_{kind}_proof": "such proofs cover only clauses, and a circuit is none"
        for verb in ("check", "output")
        for kind in ("lrat", "drat")
    },
}
# With several workers CP-SAT repeats solutions, and with the others it refuses to list at all.
NOT_WHILE_LISTING = (
    "num_workers",
    "interleave_search",
    "subsolvers",
    "extra_subsolvers",
    "ignore_subsolvers",
    "filter_subsolvers",
)
# CP-SAT does not check these, and beyond them it aborts, hangs or runs out of memory.
RANGES = {
    "num_workers": (0, MAX_WORKERS),
    "num_full_subsolvers": (0, MAX_WORKERS),
    "cut_max_active_count_value": (1, math.inf),
    "max_integer_rounding_scaling": (0, 10_000),
}
# These end a search early, in some cases with the status OPTIMAL.
LIMITS = (
    "max_time_in_seconds",
    "max_deterministic_time",
    "max_num_deterministic_batches",
    "max_number_of_conflicts",
    "stop_after_",
    "absolute_gap_limit",
    "relative_gap_limit",
)
log = logging.getLogger(__name__)


def checked(given: Mapping[str, object]) -> dict[str, str]:
    """Each parameter's value in protobuf's text format. Refuses what CP-SAT would."""
    texts = {}
    for typed, value in given.items():
        field = field_named(typed)
        if field.name in NEVER_SET:
            log.warning("the parameter %s is ignored: %s", field.name, NEVER_SET[field.name])
        else:
            texts[field.name] = _as_protobuf_writes_it(field, value)
    _refuse_as_cp_sat_would(texts)
    return texts


def field_named(typed: object) -> Any:
    """Protobuf's description of a parameter. Refuses a name that CP-SAT lacks."""
    from ortools.sat import sat_parameters_pb2  # noqa: PLC0415

    fields = sat_parameters_pb2.SatParameters.DESCRIPTOR.fields_by_name
    name = str(typed).strip().replace("-", "_").replace("num_search_workers", "num_workers")
    if name not in fields:
        meant = nearest(name, fields)
        advice = f"; did you mean {meant}?" if meant else ""
        raise InputError(f"CP-SAT has no parameter {quoted(typed)}{advice}")
    return fields[name]


def _as_protobuf_writes_it(field: Any, value: object) -> str:
    """OR-Tools' own parser knows fewer spellings: it would read 1_000 as 1."""
    from google.protobuf import text_format  # noqa: PLC0415
    from ortools.sat import sat_parameters_pb2  # noqa: PLC0415

    parsed = sat_parameters_pb2.SatParameters()
    try:
        text_format.Parse(f"{field.name}:{_joined(field, _words(field, value))}", parsed)
    except (text_format.ParseError, ValueError):
        parsed.Clear()
    if len(parsed.ListFields()) != 1:
        raise InputError(f"the parameter {field.name} takes {_kind(field)}, not {quoted(value)}")
    if field.name in RANGES:
        least, most = RANGES[field.name]
        if not least <= getattr(parsed, field.name) <= most:
            raise InputError(f"the parameter {field.name} must be from {least} to {most}")

    lines = text_format.MessageToString(parsed).splitlines()
    return _joined(field, [line.partition(": ")[2] for line in lines])


def _words(field: Any, value: object) -> list[str]:
    items = value if isinstance(value, list | tuple) else [value]
    words = [as_word(item).strip() for item in items]
    if field.is_repeated:
        words = [word.strip() for word in ",".join(words).split(",")]
    if field.type == field.TYPE_STRING:
        return [json.dumps(word) for word in words]
    if field.enum_type:
        return [word.upper() for word in words]
    return [word.lower() for word in words]


def _joined(field: Any, words: list[str]) -> str:
    text = ",".join(words)
    return f"[{text}]" if field.is_repeated else text


def _kind(field: Any) -> str:
    if field.enum_type:
        return ", ".join(choice.name for choice in field.enum_type.values)
    if field.type == field.TYPE_BOOL:
        return "true or false"
    if field.type == field.TYPE_DOUBLE:
        return "a number"
    return "a whole number"


def as_word(value: object) -> str:
    """A value of Python's, or one of CP-SAT's named constants, as a user would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(getattr(value, "name", value))


def _refuse_as_cp_sat_would(texts: Mapping[str, str]) -> None:
    """CP-SAT checks its parameters before the model, so with an invalid one no search begins."""
    invalid = CpModel()
    invalid.new_int_var(1, 0, "empty")
    solver = CpSolver()
    solver.parameters.catch_sigint_signal = False
    set_on(solver, texts)
    solver.solve(invalid)
    if solver.solution_info() != invalid.validate():
        raise InputError(f"CP-SAT refuses its parameters: {solver.solution_info()}")


def set_on(solver: CpSolver, texts: Mapping[str, str]) -> None:
    """Give a solver parameters that have been checked."""
    for name, text in texts.items():
        if not solver.parameters.merge_text_format(f"{name}:{text}"):
            raise InputError(f"CP-SAT cannot read {quoted(text)} as the parameter {name}")
