"""CP-SAT's parameters: ours, and a user's, which win unless an answer could be wrong."""

import json
import logging
import math
from collections.abc import Mapping

from ortools.sat.python.cp_model import CpModel, CpSolver, SatParameters

from cp_knight.values.budget import MAX_WORKERS, Budget
from cp_knight.values.errors import InputError
from cp_knight.values.words import nearest, quoted

Parameters = Mapping[str, object]

# Finds tours many times faster than the defaults, but now and then loses its way for good,
# and cannot count. So it gets short attempts.
LEAN: Parameters = {
    "num_workers": 1,
    "cp_model_presolve": False,
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    # Without this every seed would give the same tour.
    "preferred_variable_order": SatParameters.IN_RANDOM_ORDER,
}
# Taking moves, and not ruling them out, suits rules that tie moves to each other.
EAGER: Parameters = {**LEAN, "initial_polarity": SatParameters.POLARITY_TRUE}
# Without presolve the linear relaxation holds just the inequalities on edges, and not the
# circuit's directed arcs. That makes it small enough to solve at every node.
SMALL_RELAXATION: Parameters = {
    "cp_model_presolve": False,
    "linearization_level": 1,
    "cut_level": 0,
    "add_lp_constraints_lazily": False,
}
# For the many small searches, which would drown the log.
QUIET: Parameters = {"log_search_progress": False}
# Simplifying the clauses takes longer than a very short search does.
BRIEF: Parameters = {**LEAN, "use_sat_inprocessing": False}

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
    *("max_time_in_seconds", "max_deterministic_time", "max_num_deterministic_batches"),
    *("max_number_of_conflicts", "stop_after_", "absolute_gap_limit", "relative_gap_limit"),
)
log = logging.getLogger(__name__)


def configured(cp: CpModel, budget: Budget, ours: Parameters, effort: float) -> CpSolver:
    """A solver with our parameters for one search, and the user's over them."""
    solver, theirs = CpSolver(), dict(budget.tuning.parameters)
    for name in NOT_WHILE_LISTING if ours.get("enumerate_all_solutions") else ():
        if theirs.pop(name, "1") != "1":
            budget.tell(f"listing takes one plain worker, so it ignores {name}", logging.WARNING)
    if len(cp.proto.search_strategy) and "search_branching" not in {**ours, **theirs}:
        advice = "a decision strategy counts only with the parameter search_branching=FIXED_SEARCH"
        budget.tell(advice, logging.WARNING)
    always = {
        "catch_sigint_signal": False,
        "log_to_stdout": False,
        "log_search_progress": bool(budget.tuning.log),
        "random_seed": budget.random.randrange(2**31),
        "max_time_in_seconds": budget.remaining,
        "max_deterministic_time": effort,
        # The gap is measured in doubles, which cannot tell large costs apart.
        "absolute_gap_limit": 0,
        # An all-different on steps is wanted for its bounds, not as a Boolean for each value.
        "max_alldiff_domain_size": 1,
    }
    for name, value in {**always, **ours}.items():
        setattr(solver.parameters, name, value)
    _set_on(solver, theirs)
    ran = {name: _word(value) for name, value in ours.items() if name not in QUIET} | theirs
    budget.tell("parameters: " + " ".join(f"{name}={value}" for name, value in ran.items()))
    return solver


def _word(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(getattr(value, "name", value))


def checked(given: Parameters) -> dict[str, str]:
    """Each parameter's value in protobuf's text format. Refuses what CP-SAT would."""
    from google.protobuf import text_format  # type: ignore[import-untyped]  # noqa: PLC0415
    from ortools.sat import sat_parameters_pb2  # noqa: PLC0415

    fields, texts = sat_parameters_pb2.SatParameters.DESCRIPTOR.fields_by_name, {}
    for typed, value in given.items():
        name = str(typed).strip().replace("-", "_").replace("num_search_workers", "num_workers")
        if name not in fields:
            advice = f"; did you mean {meant}?" if (meant := nearest(name, fields)) else ""
            raise InputError(f"CP-SAT has no parameter {quoted(typed)}{advice}")
        if name in NEVER_SET:
            log.warning("the parameter %s is ignored: %s", name, NEVER_SET[name])
            continue
        field = fields[name]
        items = value if isinstance(value, list | tuple) else [value]
        words = [_word(item).strip() for item in items]
        if field.is_repeated:
            words = [word.strip() for word in ",".join(words).split(",")]
        if field.type == field.TYPE_STRING:
            words = [json.dumps(word) for word in words]
        else:
            words = [word.upper() if field.enum_type else word.lower() for word in words]
        texts[name] = f"[{','.join(words)}]" if field.is_repeated else ",".join(words)
        try:
            parsed = text_format.Parse(f"{name}:{texts[name]}", sat_parameters_pb2.SatParameters())
            if len(parsed.ListFields()) != 1:
                raise ValueError
        except (text_format.ParseError, ValueError):
            choices = [choice.name for choice in field.enum_type.values] if field.enum_type else []
            wanted = {field.TYPE_BOOL: "true or false", field.TYPE_DOUBLE: "a number"}
            kind = ", ".join(choices) or wanted.get(field.type, "a whole number")
            raise InputError(f"the parameter {name} takes {kind}, not {quoted(value)}") from None
        # OR-Tools' own parser knows fewer spellings, so it gets the one that protobuf writes.
        lines = text_format.MessageToString(parsed).splitlines()
        words = [line.partition(": ")[2] for line in lines]
        texts[name] = f"[{','.join(words)}]" if field.is_repeated else words[0]
        if name in RANGES and not RANGES[name][0] <= getattr(parsed, name) <= RANGES[name][1]:
            raise InputError("the parameter {} must be from {} to {}".format(name, *RANGES[name]))

    _refuse_as_cp_sat_would(texts)
    return texts


def _refuse_as_cp_sat_would(texts: Mapping[str, str]) -> None:
    """CP-SAT checks its parameters before the model, so with an invalid one no search begins."""
    invalid = CpModel()
    invalid.new_int_var(1, 0, "empty")
    solver = CpSolver()
    solver.parameters.catch_sigint_signal = False
    _set_on(solver, texts)
    solver.solve(invalid)
    if solver.solution_info() != invalid.validate():
        raise InputError(f"CP-SAT refuses its parameters: {solver.solution_info()}")


def _set_on(solver: CpSolver, texts: Mapping[str, str]) -> None:
    for name, text in texts.items():
        if not solver.parameters.merge_text_format(f"{name}:{text}"):
            raise InputError(f"CP-SAT cannot read {quoted(text)} as the parameter {name}")
