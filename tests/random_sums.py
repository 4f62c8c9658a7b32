"""Seeded small problems with random sums on the tour's variables, and the oracle's census.

A bound is mostly set at the value of one of the board's tours, or at the best that any has, so that
the rule splits the tours and prices have something to prune.
"""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations

import oracle
from ortools.sat.python.cp_model import Domain
from random_problems import PARTLY_SYMMETRIC, small_board, with_random_rule
from support import OnceRule

from cp_knight import Board, InputError, Problem
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier.burnside import count_classes
from cp_knight.engines.frontier.counter import LoopCounter
from cp_knight.engines.frontier.translation import Translation
from cp_knight.rules import Avoid, Begin, End, Start, Symmetry, Use
from cp_knight.values.context import Context

ROOMY = [
    Board(4, 4, leaper="wazir"),
    Board(3, 3, leaper="king"),
    Board(4, 2, leaper="king"),
    Board(4, 3, leaper="wazir", wrap="cylinder"),
    Board(3, 4, ["b2"], leaper="0,1+1,2"),
    Board(3, 7),
]
SYMMETRIC = [
    Board(3, 4),
    Board(3, 7),
    Board(3, 3, ["b2"]),
    Board(2, leaper="king"),
    Board(3, 2, leaper="king"),
    Board(3, 3, ["b2"], leaper="king"),
    Board(3, 3, ["a1", "c3"], leaper="king"),
    Board(3, leaper="wazir"),
    Board(4, 3, leaper="wazir"),
    Board(4, leaper="wazir"),
    Board(5, 1, leaper="0,1+0,2"),
]
MOST_SQUARES_TO_SKIP = 9
HUGE = [1, 2**32, -(2**53) - 1]


@cache
def terms_of(board, directed):
    """A term is a method of the model and its squares. If `directed`, most links are moves."""
    near = oracle.neighbours(board)
    visits = [("visits", square) for square in near]
    links = [("edge", a, b) for a in near for b in near[a] if a < b]
    if directed:
        links += [("move", a, b) for a in near for b in near[a]]
    bends = [("bend", a, b, c) for b in near for a, c in combinations(near[b], 2)]
    return visits, links, bends


@cache
def true_terms(path, closed):
    found = {("visits", square) for square in path}
    for a, b in oracle.moves(path, closed):
        found |= {("move", a, b), ("edge", a, b), ("edge", b, a)}
    for a, b, c in oracle.bends(path, closed):
        found |= {("bend", a, b, c), ("bend", c, b, a)}
    return found


def variable(model, term):
    method, *squares = term
    return getattr(model, method)(*squares)


class RandomSum:
    """It serves as a measure that is written once. `of` is for the oracle."""

    def __init__(self, chance, problem, directed=False):
        visits, edges, bends = terms_of(problem.board, directed)
        centre = chance.choice(visits)[1]
        pool = chance.choice(
            [
                edges,
                bends,
                visits + edges + bends,
                [term for term in edges + bends if centre in term],
                visits,
            ]
        )
        size = chance.choice([2, 3, 5, len(pool), len(pool)])
        weights = chance.choice([[1], [1, -1], [-3, -1, 2, 5], [2, 4], [1000, 70001], HUGE])
        chosen = chance.sample(pool, min(size, len(pool)))
        self.weights = {term: chance.choice(weights) for term in chosen}
        self.constant = chance.choice([0, 0, -7])
        self.closed = problem.closed

    def expression(self, model):
        terms = self.weights.items()
        return self.constant + sum(weight * variable(model, term) for term, weight in terms)

    def of(self, path):
        made = true_terms(path, self.closed)
        return self.constant + sum(weight for term, weight in self.weights.items() if term in made)


def a_limit(chance, problem, paths, directed):
    total = RandomSum(chance, problem, directed)
    values = sorted({total.of(path) for path in chance.sample(paths, min(len(paths), 60))}) or [0]
    pivot = chance.choice([values[0], values[-1], chance.choice(values)])
    domain = chance.choice(
        [
            Domain(pivot, pivot),
            Domain.lower_or_equal(pivot),
            Domain.greater_or_equal(pivot),
            Domain(pivot, pivot).complement(),
            Domain.from_values(values[::2]),
        ]
    )
    conditions = some_literals(chance, problem, chance.choice([0, 0, 0, 1, 2]), directed)

    def constrain(model):
        posted = model.cp.add_linear_expression_in_domain(total.expression(model), domain)
        posted.only_enforce_if(literals_in(model, conditions))

    def holds(path):
        return not all(truths(path, problem, conditions)) or domain.contains(total.of(path))

    return OnceRule(constrain, holds)


def a_clause(chance, problem, paths, directed):
    literals = some_literals(chance, problem, chance.randint(1, 3), directed)
    method, means = chance.choice(
        [
            ("add_bool_or", any),
            ("add_bool_and", all),
            ("add_at_most_one", lambda values: sum(values) <= 1),
            ("add_exactly_one", lambda values: sum(values) == 1),
        ]
    )
    return OnceRule(
        lambda model: getattr(model.cp, method)(literals_in(model, literals)),
        lambda path: means(truths(path, problem, literals)),
    )


def some_literals(chance, problem, number, directed):
    visits, edges, bends = terms_of(problem.board, directed)
    terms = chance.choices(visits + 2 * edges + bends[: len(edges)], k=number)
    return [(term, chance.random() < 0.5) for term in terms]


def literals_in(model, literals):
    return [variable(model, term) if sign else ~variable(model, term) for term, sign in literals]


def truths(path, problem, literals):
    return [(term in true_terms(path, problem.closed)) == sign for term, sign in literals]


def random_case(seed, directed=False):
    """A problem, a measure or None, and whether to count undirected."""
    chance = random.Random(seed)
    luck = chance.random()
    board = small_board(chance) if luck < 0.5 else chance.choice(ROOMY + PARTLY_SYMMETRIC)
    may_skip = len(board) <= MOST_SQUARES_TO_SKIP and chance.random() < 0.5
    problem = Problem(board, chance.random() < 0.5, may_skip=may_skip)
    for _ in range(chance.choice([0, 0, 1, 1, 2])):
        kind = chance.choice([Start, Start, End, End, Begin, Use, Avoid, Symmetry, Symmetry])
        problem = with_random_rule(chance, problem, kind)
    paths = oracle.listings(problem)
    makers = chance.choices([a_limit, a_limit, a_clause], k=chance.randint(directed, 3))
    rules = [make(chance, problem, paths, directed) for make in makers]
    measure = RandomSum(chance, problem, directed) if chance.random() < 0.5 else None
    return replace(problem, rules=[*problem.rules, *rules]), measure, chance.random() < 0.5


def lopsided_case(seed):
    """A problem with rules that few symmetries keep, on a board that has several."""
    chance = random.Random(seed)
    problem = Problem(chance.choice(SYMMETRIC), closed=chance.random() < 0.4)
    kinds = [Use, Avoid, Symmetry] if problem.closed else [Start, End, Begin, Use, Avoid, Symmetry]
    for kind in chance.choices(kinds, k=chance.randint(0, 2)):
        problem = with_random_rule(chance, problem, kind)
    paths = oracle.listings(problem)
    makers = chance.choices([a_limit, a_clause], k=chance.randint(not problem.rules, 1))
    directed = chance.random() < 0.4
    return problem.with_rules(*(make(chance, problem, paths, directed) for make in makers))


def by_the_oracle(problem, measure, undirected):
    """None if the measure differs between a tour and its reverse, and those are to be one."""
    paths = oracle.listings(problem)
    tours = [min(path, oracle.reverse(problem, path)) if undirected else path for path in paths]
    values = [measure.of(path) if measure else 0 for path in paths]
    valued = set(zip(tours, values, strict=True))
    if len(valued) > len(set(tours)):
        return None
    return Counter(value for _, value in valued)


def counter_for(problem, measure=None, **options):
    """The engine alone, so that no quick proof answers for it."""
    context = Context()
    translation = Translation(CompiledProblem(problem, context, census=measure), context)
    return LoopCounter(translation, context, **options)


def by_the_frontier(problem, measure, undirected, with_prices):
    nearness = float("inf") if with_prices else -float("inf")
    try:
        return counter_for(problem, measure, nearness=nearness).count(undirected)
    except InputError:
        return None


def distinct_by_the_frontier(problem):
    return count_classes(counter_for(problem), Context()).total()
