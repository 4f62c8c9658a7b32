"""Seeded problems with weights for a goal, and what the oracle makes of them."""

import random
import re
from dataclasses import replace

import oracle
from random_problems import bare_problem, odd_board, small_board, with_random_rule

from cp_knight import Maximize, Minimize, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.best_tour.weights import costs_in
from cp_knight.engines.shortcuts.cover_and_join.cheapest import cheapest_covers
from cp_knight.engines.shortcuts.local_search.demands import Demands
from cp_knight.rules import At, Avoid, Before, Begin, End, Start, Use
from cp_knight.values.context import Context

RULES = [Start, Start, End, End, Use, Use, Avoid, At, Begin, Before]
RANGES = [(1, 99), (0, 1), (1, 3), (-9, 9), (-99, -1), (-(10**12), 10**12)]
MIXES = [["edge"]] * 4 + [["move"]] * 3
MIXES += [["edge", "move"], ["edge", "visits"], ["move", "visits"], ["visits"], ["edge", "bend"]]


class Weights:
    """A measure that is written once. `weights` has one for each (method, squares) of the model."""

    def __init__(self, weights, constant=0, through_a_total=False):
        self.weights, self.constant, self.through_a_total = weights, constant, through_a_total

    def expression(self, model):
        terms = self.weights.items()
        whole = sum(weight * getattr(model, kind)(*squares) for (kind, squares), weight in terms)
        if not self.through_a_total:
            return whole + self.constant
        total = model.cp.new_int_var(-(10**15), 10**15, "total")
        model.cp.add(total == whole + self.constant)
        return total

    def of(self, path, closed):
        """For the oracle alone."""
        made = {("visits", (square,)) for square in path}
        for move in oracle.moves(path, closed):
            made |= {("move", move), ("edge", move), ("edge", move[::-1])}
        for bend in oracle.bends(path, closed):
            made |= {("bend", bend), ("bend", bend[::-1])}
        return self.constant + sum(self.weights.get(term, 0) for term in made)


def random_weights(chance, board, kinds, least, most):
    near = oracle.neighbours(board)
    moves = [(a, b) for a in near for b in near[a]]
    places = {
        "visits": [(square,) for square in near],
        "move": moves,
        "edge": [(a, b) for a, b in moves if a < b],
        "bend": [(a, b, c) for a, b in moves for c in near[b] if a < c],
    }
    return {(kind, place): chance.randint(least, most) for kind in kinds for place in places[kind]}


def weighted_problems(seed):
    """An endless stream of those that have a tour."""
    chance = random.Random(seed)
    while True:
        may_skip = chance.random() < 0.3
        problem = bare_problem(chance, odd_board(chance) if may_skip else small_board(chance))
        problem = replace(problem, may_skip=may_skip)
        for _ in range(chance.randint(0, 2)):
            problem = with_random_rule(chance, problem, chance.choice(RULES))
        if oracle.listings(problem):
            kinds, span = chance.choice(MIXES), chance.choice(RANGES)
            weights = random_weights(chance, problem.board, kinds, *span)
            measure = Weights(weights, chance.randint(-9, 9), chance.random() < 0.2)
            yield replace(problem, goal=chance.choice([Minimize, Maximize])(measure))


def least_score(problem):
    values = (problem.measure.of(path, problem.closed) for path in oracle.listings(problem))
    return min(problem.goal.sign * value for value in values)


def covers_of(problem):
    context = Context()
    compiled = CompiledProblem(problem, context)
    costs = costs_in(Demands(compiled, context))
    return list(cheapest_covers(compiled, costs, context)) if costs else []


def assert_bounds_hold(problem):
    """Returns whether one of them is the optimum itself."""
    least = least_score(problem)
    bounds = [cheapest.bound for cheapest in covers_of(problem)]
    assert all(bound <= least for bound in bounds), problem
    return least in bounds


def assert_solved(problem, workers):
    least, sign, states = least_score(problem), problem.goal.sign, []
    result = solve(problem, workers=workers, progress=states.append)
    assert (result.status, result.objective) == ("optimal", sign * least), problem
    for bound in re.findall(r"bound (\S+)", " ".join(set(states))):
        assert sign * int(bound) <= least, problem
