"""A guess for figured tours, such as one with primes on its diagonal.

A rule on the steps of a few squares is a puzzle whose clues are not chosen yet. So choose them, in
a model with just those steps. Each has its square's colour, each two are far enough apart, and all
are as near as they can be to the steps of an ordinary tour. The routes for clues do the rest.
"""

from itertools import combinations, islice

import numpy as np
from ortools.sat.python.cp_model import Domain, IntVar

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts.guesses import Solving, admits, quick_tour, solved
from cp_knight.or_tools.parameters import BRIEF, QUIET
from cp_knight.or_tools.runner import attempt
from cp_knight.posting.bare_model import BareModel
from cp_knight.posting.copying import Copier
from cp_knight.posting.once import rule_posting
from cp_knight.posting.posted import Posted
from cp_knight.rules.derived import KeepsFacts
from cp_knight.values.context import Context
from cp_knight.values.facts import AllFacts
from cp_knight.values.limits import MAX_WINDOWS_SQUARES
from cp_knight.values.move_table import distances
from cp_knight.values.problem import Problem
from cp_knight.values.record import Record
from cp_knight.values.tour import Tour

ROUTE = "guess"
MOST_SQUARES = 200
MOST_SHARE_OF_THE_BOARD = 1 / 3
# Moves beyond the fewest between two clues. A path with none to spare can hardly give way.
SPARE_MOVES = (4, 2, 0)
EFFORT_TO_CHOOSE = 0.1
TRIES_FOR_A_TOUR = 4
# A choice that withstands a few tries is likely to be a bad one, and another costs little.
TRIES_FOR_A_CHOICE = 4
MOST_FAILURES_TO_CHOOSE = 4


def applies(compiled: CompiledProblem, context: Context) -> bool:
    """Whether some rules speak only of steps, and of few enough squares."""
    if compiled.skips_squares or compiled.board.area > MAX_WINDOWS_SQUARES:
        return False
    rules = _rules_on_steps(compiled, context)
    if not rules:
        return False
    squares = len(_posted_by(rules, compiled, context).steps)
    return 0 < squares <= min(MOST_SQUARES, MOST_SHARE_OF_THE_BOARD * len(compiled.board))


def tries(compiled: CompiledProblem, context: Context, solving: Solving) -> Tries:
    """One choice of clues after another. That a choice has no tour is no answer at all."""
    rules = _rules_on_steps(compiled, context)
    others = [KeepsFacts(rule.facts) if rule in rules else rule.part for rule in compiled.rules]
    plain = Problem(compiled.board, compiled.closed)
    failures = 0
    while failures < MOST_FAILURES_TO_CHOOSE:
        ordinary = quick_tour(plain, context, solving, TRIES_FOR_A_TOUR)
        clues = None
        if ordinary and ordinary.tour:
            clues = _choose(rules, _from_anywhere(ordinary.tour, context), compiled, context)
        if clues is None:
            failures += 1
            yield None
            continue
        guess = plain.with_rules(*others, KeepsFacts(AllFacts(pins=clues)))
        for answer in islice(solved(guess, context, solving), TRIES_FOR_A_CHOICE):
            if answer and answer.tour and admits(compiled, answer.tour, context):
                yield Answer(ROUTE, answer.tour)
            yield None
        yield None


def _from_anywhere(tour: Tour, context: Context) -> Tour:
    """A loop comes listed from its least square, which would make the guesses much alike."""
    return tour.rotated(context.chance.randrange(len(tour))) if tour.closed else tour


def _rules_on_steps(compiled: CompiledProblem, context: Context) -> list[Record]:
    rules = []
    for rule in compiled.rules:
        if rule.asks_for_numbers:
            questions = _posted_by([rule], compiled, context).questions.values()
            if all(question.method in ("step", "at") for question in questions):
                rules.append(rule)
    return rules


def _posted_by(rules: list[Record], compiled: CompiledProblem, context: Context) -> Posted:
    return Posted(rules, None, compiled.problem, context, only_the_rest=True)


def _choose(
    rules: list[Record], ordinary: Tour, compiled: CompiledProblem, context: Context
) -> list[tuple[int, str]] | None:
    """Clues that keep the rules, with as many moves to spare as can be had."""
    for spare_moves in SPARE_MOVES:
        model, steps = _model_of_the_steps(rules, compiled, context)
        _keep_to_the_colours(model, steps, ordinary)
        _keep_apart(model, steps, spare_moves, compiled, context)
        _keep_near(model, steps, ordinary)
        solution, _ = attempt(model.cp, context, {**BRIEF, **QUIET}, EFFORT_TO_CHOOSE)
        if solution:
            name = compiled.board.name
            return [(int(solution.values[step.index]), name(at)) for at, step in steps.items()]
    return None


def _model_of_the_steps(
    rules: list[Record], compiled: CompiledProblem, context: Context
) -> tuple[BareModel, dict[int, IntVar]]:
    """The rules and the problem's own clues, and the step of each square that they speak of."""
    name = compiled.board.name
    model = BareModel(compiled.problem, context.deadline)
    copier = Copier(model)
    for rule in rules:
        posting = rule_posting(rule, compiled.problem, context)
        copier.copy(posting, posting.rest(rule))
    model.cp.proto.clear_solution_hint()

    posted = _posted_by(rules, compiled, context)
    for step, square in posted.is_at:
        is_there = model.at(step, name(square))
        model.cp.add(model.step(name(square)) == step).only_enforce_if(is_there)
        model.cp.add(model.step(name(square)) != step).only_enforce_if(~is_there)
    for step, square in compiled.pins:
        model.cp.add(model.step(name(square)) == step)
    squares = {*posted.steps, *(square for _, square in compiled.pins)}
    for earlier, later in compiled.order:
        model.cp.add(model.step(name(earlier)) < model.step(name(later)))
        squares.update((earlier, later))
    return model, {square: model.step(name(square)) for square in sorted(squares)}


def _keep_to_the_colours(model: BareModel, steps: dict[int, IntVar], ordinary: Tour) -> None:
    """The odd steps have the colour that they have in the ordinary tour; or all have the other."""
    if not model.board.two_coloured:
        return
    cp = model.cp
    may_swap = len(model.board) % 2 == 0  # Or else the odd steps need the commoner colour.
    is_swapped = cp.new_int_var(0, int(may_swap), "")
    for square, step in steps.items():
        parity = int(ordinary.steps[square]) % 2
        pairs = cp.new_int_var(0, len(model.board), "")
        cp.add(step + parity + is_swapped == 2 * pairs)


def _keep_apart(
    model: BareModel,
    steps: dict[int, IntVar],
    spare_moves: int,
    compiled: CompiledProblem,
    context: Context,
) -> None:
    """There must be steps enough to get from one square to another. A loop must get back too."""
    given = {square for _, square in compiled.pins}
    moves_from = {square: distances(compiled.table, square, context) for square in steps}
    forced = _gaps_round_corners(compiled)
    length = len(model.board)
    for a, b in combinations(steps, 2):
        if a in given and b in given:
            continue
        if (a, b) in forced and model.closed:
            gaps = Domain.from_values([forced[a, b], length - forced[a, b]])
        elif (a, b) in forced and spare_moves:
            # Only the last try, with no spare moves, lets the corner be an end instead.
            gaps = Domain(forced[a, b], forced[a, b])
        else:
            least = int(moves_from[a][b]) + spare_moves
            gaps = Domain(least, length - (least if model.closed else 1))
        either_way = gaps.union_with(gaps.negation())
        model.cp.add_linear_expression_in_domain(steps[a] - steps[b], either_way)


def _gaps_round_corners(compiled: CompiledProblem) -> dict[tuple[int, int], int]:
    """A square with two moves takes both, which fixes the steps between it and its neighbours."""
    gaps = {}
    for corner in np.flatnonzero(compiled.degrees == 2).tolist():
        one, other = sorted(compiled.neighbours(corner))
        gaps[one, other] = 2
        for neighbour in (one, other):
            gaps[min(corner, neighbour), max(corner, neighbour)] = 1
    return gaps


def _keep_near(model: BareModel, steps: dict[int, IntVar], ordinary: Tour) -> None:
    """That spreads the clues over the steps as a tour does, and gives each guess others."""
    cp = model.cp
    misses = []
    for square, step in steps.items():
        target = int(ordinary.steps[square])
        misses.append(cp.new_int_var(0, len(model.board), ""))
        cp.add(misses[-1] >= step - target)
        cp.add(misses[-1] >= target - step)
        cp.add_hint(step, target)
    cp.minimize(sum(misses))
