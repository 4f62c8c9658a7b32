"""Our settings of CP-SAT, for each kind of search."""

import logging
from collections.abc import Mapping

from ortools.sat.python.cp_model import CpModel, CpSolver, SatParameters

from cp_knight.or_tools.user_parameters import NOT_WHILE_LISTING, as_word, set_on
from cp_knight.values.context import Context

Parameters = Mapping[str, object]

# No presolve and no linear relaxation. That finds tours many times faster than the defaults, but
# now and then loses its way for good, and is poor at proofs. So it gets short attempts.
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
# Simplifying the clauses takes longer than a very short search does.
BRIEF: Parameters = {**LEAN, "use_sat_inprocessing": False}
# Moves first, from one side of the board to the other, and a longer memory of which variables
# have caused conflicts. That suits steps as Booleans.
IN_ORDER: Parameters = {
    **BRIEF,
    "preferred_variable_order": SatParameters.IN_ORDER,
    "variable_activity_decay": 0.95,
    "glucose_max_decay": 0.97,
}
EAGER_IN_ORDER: Parameters = {**IN_ORDER, "initial_polarity": SatParameters.POLARITY_TRUE}
# Without presolve the linear relaxation holds just the inequalities on edges, and not the
# circuit's directed arcs. That makes it small enough to solve at every node.
SMALL_RELAXATION: Parameters = {
    "cp_model_presolve": False,
    "linearization_level": 1,
    "cut_level": 0,
    "add_lp_constraints_lazily": False,
}
# With the arcs, and cuts that forbid loops through only some of the squares. That is what bounds
# a sum of weights, but it makes proofs about bends ten times as slow.
CIRCUIT_CUTS: Parameters = {
    **SMALL_RELAXATION,
    "linearization_level": 2,
    "cut_level": 1,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
    "root_lp_iterations": 100_000,
}
# For the many small searches, which would drown the log.
QUIET: Parameters = {"log_search_progress": False}

ALWAYS: Parameters = {
    "catch_sigint_signal": False,
    "log_to_stdout": False,
    # The gap is measured in doubles, which cannot tell large costs apart.
    "absolute_gap_limit": 0,
    # An all-different on steps is wanted for its bounds, not as a Boolean for each value.
    "max_alldiff_domain_size": 1,
}


def configured(cp: CpModel, context: Context, ours: Parameters, effort: float) -> CpSolver:
    """A solver with our parameters for one search, and the user's over them."""
    of_the_call = {
        "log_search_progress": bool(context.options.log),
        "random_seed": context.chance.randrange(2**31),
        "max_time_in_seconds": context.deadline.remaining,
        "max_deterministic_time": effort,
    }
    solver = CpSolver()
    for name, value in {**ALWAYS, **of_the_call, **ours}.items():
        setattr(solver.parameters, name, value)
    theirs = _users_parameters(context, listing="enumerate_all_solutions" in ours)
    set_on(solver, theirs)

    shown = {name: as_word(value) for name, value in ours.items() if name not in QUIET} | theirs
    tell = context.progress.tell
    tell("parameters: " + " ".join(f"{name}={value}" for name, value in shown.items()))
    if len(cp.proto.search_strategy) and "search_branching" not in shown:
        advice = "a decision strategy counts only with the parameter search_branching=FIXED_SEARCH"
        tell(advice, logging.WARNING)
    return solver


def _users_parameters(context: Context, listing: bool) -> dict[str, str]:
    theirs = dict(context.options.parameters)
    if listing:
        for name in NOT_WHILE_LISTING:
            if theirs.pop(name, "1") != "1":
                notice = f"listing takes one plain worker, so it ignores {name}"
                context.progress.tell(notice, logging.WARNING)
    return theirs
