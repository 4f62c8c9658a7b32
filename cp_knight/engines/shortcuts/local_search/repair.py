"""A route for users' rules: take a tour that ignores them, and mend what it breaks."""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice

from ortools.sat.python.cp_model import (
    CHOOSE_FIRST,
    FIXED_SEARCH,
    SELECT_MIN_VALUE,
    CpModel,
)

from cp_knight.checker import is_valid
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts.combing import combed_tours
from cp_knight.engines.shortcuts.guesses import Solving, quick_tour
from cp_knight.engines.shortcuts.local_search.assignment import Assignment, best_assignment
from cp_knight.engines.shortcuts.local_search.demands import Demands
from cp_knight.engines.shortcuts.local_search.excerpt import Excerpt
from cp_knight.engines.shortcuts.local_search.first_ends import ends_for
from cp_knight.engines.shortcuts.local_search.walk import ROUTE, Walk
from cp_knight.or_tools.parameters import BRIEF, QUIET
from cp_knight.or_tools.runner import InvalidModelError, attempt
from cp_knight.posting.constraints import Constraint, Opaque
from cp_knight.rules.derived import as_built_in_rules
from cp_knight.values.context import Context
from cp_knight.values.errors import RuleError
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES, MAX_WINDOWS_SQUARES
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed

TRIES_FOR_A_FIRST_TOUR = 8
WINDOWS_IN_A_TRY = 10
# Idle windows before the first tour is given up for another. Each later one gets more.
PATIENCE = 200
MOST_PATIENCE = 1600
SQUARES_FOR_AN_IDLE_WINDOW = 700
CONSTRAINTS_SETTLED_AT_ONCE = 500
# For each square. A tour that is so far out may have the wrong shape altogether.
SHORTFALL_WORTH_COMBING = 0.25


def can_repair(compiled: CompiledProblem, context: Context) -> bool:
    """Whether there is a rule for it, on a board that it suits."""
    area = compiled.board.area
    if context.options.parameters and area <= whole_board.SMALL_BOARD:
        return False  # Someone who tunes the solver wants to see it search.
    return compiled.needs_mending and area <= MAX_WINDOWS_SQUARES and len(compiled.board) > 3


def tries(compiled: CompiledProblem, context: Context, solving: Solving) -> Tries:
    """Mend one tour after another."""
    demands = Demands(CompiledProblem(compiled.problem.without_goal(), context).in_full, context)
    relaxed = replace(demands.compiled.problem, rules=as_built_in_rules(demands.compiled.rules))
    first_patience = _first_patience(demands)
    with _unless_too_wide():
        for patience in range(first_patience, MOST_PATIENCE + 1, first_patience):
            assignment = _first_assignment(relaxed, demands, context, solving)
            if assignment:
                yield from _mend(assignment, context, patience)
            yield None


def tries_from(tour: Tour, compiled: CompiledProblem, context: Context) -> Tries:
    """Mend a given tour."""
    demands = Demands(compiled, context)
    with _unless_too_wide():
        yield from _mend(_assignment_for(tour, demands, context), context, PATIENCE)


def _unless_too_wide() -> suppress:
    """The rules' own model is valid. If slack makes a window's overflow, other routes go on."""
    return suppress(InvalidModelError)


def _first_patience(demands: Demands) -> int:
    """Steps depend on the course of the whole tour, so with those a stall calls for another."""
    if demands.is_about_steps:
        # Another tour costs more on a larger board.
        return math.ceil(len(demands.compiled.board) / SQUARES_FOR_AN_IDLE_WINDOW)
    return PATIENCE


def _first_assignment(
    relaxed: Problem, demands: Demands, context: Context, solving: Solving
) -> Assignment | None:
    """A tour that keeps the built-in rules, and is as near to keeping the others as is easy."""
    found = quick_tour(relaxed, context, solving, TRIES_FOR_A_FIRST_TOUR)
    if not found or not found.tour:
        return None
    tour = found.tour
    if relaxed.closed and demands.has_a_start and not relaxed.facts.reads_steps:
        # No window moves the start of a loop, so each first tour has another.
        tour = tour.rotated(context.chance.randrange(len(tour)))
    assignment = _assignment_for(tour, demands, context)

    if ends := ends_for(assignment, context):
        relaxed = relaxed.with_rules(*ends)
        found = quick_tour(relaxed, context, solving, TRIES_FOR_A_FIRST_TOUR)
        if not found or not found.tour:
            return None
        assignment = _assignment_for(found.tour, demands, context)

    if assignment.shortfall > SHORTFALL_WORTH_COMBING * len(relaxed.board):
        combed = combed_tours(relaxed, context, solving)
        candidates = [assignment, *(_assignment_for(tour, demands, context) for tour in combed)]
        return min(candidates, key=lambda candidate: candidate.shortfall)
    return assignment


def _mend(assignment: Assignment, context: Context, patience: int) -> Tries:
    """Windows on a tour, until nothing is broken or so many in a row have gained nothing."""
    with Walk(assignment, context, context.options.workers or 1) as walk:
        for windows in count(1):
            if not assignment.broken or walk.idle >= patience or not _can_be_mended(assignment):
                break
            context.progress.update(f"mending a tour, {assignment.shortfall} from the goal")
            walk.step()
            # On steps, or in a stall, a window gains little. Then the circuit comes sooner.
            is_slow = assignment.demands.is_about_steps or walk.idle > WINDOWS_IN_A_TRY
            if is_slow or windows % WINDOWS_IN_A_TRY == 0:
                yield None

    tour, demands = assignment.tour, assignment.demands
    if assignment.broken:
        _refuse_if_needless(tour, demands, context)
    else:
        yield Answer(ROUTE, tour)


def _can_be_mended(assignment: Assignment) -> bool:
    """A constraint on constants alone, such as `add(False)`, is broken for good."""
    domains = assignment.index.domains
    return all(
        any(domains[variable][0] != domains[variable][-1] for variable in constraint.variables)
        for constraint in islice(assignment.broken, 100)
    )


def _refuse_if_needless(tour: Tour, demands: Demands, context: Context) -> None:
    """Where no circuit can find a tour that suits both halves of a rule, say that they differ."""
    compiled = demands.compiled
    if compiled.board.area <= MAX_CIRCUIT_SQUARES or not is_valid(tour, compiled.problem, context):
        return
    if not best_assignment(demands, tour, context):
        suspects = [rule for rule in compiled.rules if rule.is_to_be_mended]
        raise RuleError(
            f"the two halves of {listed(map(str, suspects), 'or')} disagree:"
            f" constrain refuses {tour!r}, but violations finds nothing wrong with it"
        )


def _assignment_for(tour: Tour, demands: Demands, context: Context) -> Assignment:
    """Values for the own variables that leave few constraints broken."""
    index = demands.index
    assignment = Assignment(demands, tour, demands.posted.values_on(tour), context)

    for constraint in index.constraints:
        if isinstance(constraint, Opaque):
            # Until the solver has looked, every one of its variables may be wrong.
            assignment.broken[constraint] = max(len(constraint.variables), 1)
    unsettled = [
        constraint
        for constraint in index.constraints
        if constraint in assignment.broken
        and (isinstance(constraint, Opaque) or not index.own.isdisjoint(constraint.variables))
    ]
    for first in range(0, len(unsettled), CONSTRAINTS_SETTLED_AT_ONCE):
        _settle(unsettled[first : first + CONSTRAINTS_SETTLED_AT_ONCE], assignment, context)
    return assignment


def _settle(constraints: list[Constraint], assignment: Assignment, context: Context) -> None:
    """Make these hold, as far as own variables can: each in turn gets as little slack as it may."""
    index = assignment.index
    broken = [constraint for constraint in constraints if constraint in assignment.broken]
    own = dict.fromkeys(at for each in broken for at in each.variables if at in index.own)
    cp = CpModel()
    excerpt = Excerpt(assignment, cp)
    for variable in index.with_followers(own, most=10 * len(own) + 1000):
        excerpt.free(variable)
    excerpt.copy(dict.fromkeys([*broken, *excerpt.touched()]), may_break=True)

    slacks = [cp.get_int_var_from_proto_index(slack) for slack in excerpt.slacks]
    cp.add_decision_strategy(slacks, CHOOSE_FIRST, SELECT_MIN_VALUE)
    parameters = {**BRIEF, **QUIET, "search_branching": FIXED_SEARCH}
    solution, _ = attempt(cp, context, parameters, effort=1)
    if solution:
        excerpt.apply(solution.values)
