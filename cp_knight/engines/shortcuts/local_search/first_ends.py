"""Ends for a first tour. A window moves an end only a little way, so they are chosen beforehand."""

import numpy as np
from ortools.sat.python.cp_model import CpModel, IntVar

from cp_knight.engines.shortcuts.local_search.assignment import Assignment
from cp_knight.engines.shortcuts.local_search.excerpt import Excerpt
from cp_knight.or_tools.parameters import BRIEF, QUIET
from cp_knight.or_tools.runner import attempt
from cp_knight.posting.constraints import Constraint
from cp_knight.proofs.colours import possible_ends
from cp_knight.rules import End, Start
from cp_knight.values.context import Context
from cp_knight.values.protocols import Rule

# Besides those that a rule asks about.
OTHER_SQUARES_ON_OFFER = 20


def ends_for(assignment: Assignment, context: Context) -> list[Rule]:
    """A start and an end that suit the constraints on ends alone, if any of those is broken."""
    compiled, posted = assignment.demands.compiled, assignment.demands.posted
    board, dummy = posted.board, posted.dummy
    starts = {b: variable for (a, b), variable in posted.moves.items() if a == dummy}
    ends = {a: variable for (a, b), variable in posted.moves.items() if b == dummy}
    constraints = _on_these_alone({*starts.values(), *ends.values()}, assignment)
    if not any(constraint in assignment.broken for constraint in constraints):
        return []

    cp = CpModel()
    excerpt = Excerpt(assignment, cp)
    others = context.chance.choices(
        np.flatnonzero(board.present).tolist(), k=OTHER_SQUARES_ON_OFFER
    )
    squares = {*starts, *ends, *others}
    squares |= {near for end in ends for near in compiled.neighbours(end)}
    squares |= {near for start in starts for near in compiled.neighbours(start)}
    first = _one_of(sorted(squares), starts, excerpt, cp)
    last = _one_of(sorted(squares), ends, excerpt, cp)
    _pair_up(first, last, assignment, cp)
    excerpt.copy(constraints)
    for slack in excerpt.slacks:
        cp.add(cp.get_int_var_from_proto_index(slack) == 0)

    solution, _ = attempt(cp, context, {**BRIEF, **QUIET}, effort=1)
    if solution is None:
        return []
    [start] = [square for square, chosen in first.items() if solution.values[chosen.index]]
    [end] = [square for square, chosen in last.items() if solution.values[chosen.index]]
    rules: list[Rule] = []
    if starts:
        rules.append(Start(board.name(start)))
    if ends:
        rules.append(End(board.name(end)))
    return rules


def _on_these_alone(variables: set[int], assignment: Assignment) -> list[Constraint]:
    constraints_on = assignment.index.constraints_on
    touched = dict.fromkeys(
        each for variable in sorted(variables) for each in constraints_on[variable]
    )
    return [constraint for constraint in touched if variables.issuperset(constraint.variables)]


def _one_of(
    squares: list[int], posted: dict[int, int], excerpt: Excerpt, cp: CpModel
) -> dict[int, IntVar]:
    """A Boolean for each square, of which one is true. Some stand for posted variables."""
    chosen = {square: cp.new_bool_var("") for square in squares}
    cp.add_exactly_one(chosen.values())
    for square, variable in posted.items():
        excerpt.local[variable] = chosen[square].index
    return chosen


def _pair_up(
    first: dict[int, IntVar], last: dict[int, IntVar], assignment: Assignment, cp: CpModel
) -> None:
    """The ends of a loop are a move apart, and those of a path have the colours that suit."""
    compiled = assignment.demands.compiled
    board = compiled.board
    if compiled.closed:
        for square, starts_here in first.items():
            onward = [last[near] for near in compiled.neighbours(square) if near in last]
            cp.add_bool_or(onward).only_enforce_if(starts_here)
        return

    possible = possible_ends(board)
    for square, starts_here in first.items():
        cp.add(starts_here + last[square] <= int(possible[square]))
    if board.two_coloured and len(board) % 2 == 0:
        cp.add_exactly_one(
            [end[square] for end in (first, last) for square in end if board.dark[square]]
        )
