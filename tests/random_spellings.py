"""Seeded rules that are facts, or nearly, each spelled in one of many ways."""

import random
from dataclasses import replace
from typing import NamedTuple

import oracle
from ortools.sat.python.cp_model import Domain
from random_problems import a_move, a_square, small_board
from support import OnceRule, OwnRule, listings

from cp_knight import Problem, count, solve, tours
from cp_knight.compiled import CompiledProblem
from cp_knight.rules.derived import KeepsFacts
from cp_knight.values.context import Context
from cp_knight.values.tour import Tour

MOST_LISTED = 300
TRUE = [
    lambda cp, x: cp.add(x == 1),
    lambda cp, x: cp.add(x >= 1),
    lambda cp, x: cp.add(x != 0),
    lambda cp, x: cp.add(3 * x > 1),
    lambda cp, x: cp.add(1 - x <= 0),
    lambda cp, x: cp.add_bool_or([x]),
    lambda cp, x: cp.add_bool_or([x, False]),
    lambda cp, x: cp.add_bool_and([x]),
    lambda cp, x: cp.add_exactly_one([x]),
    lambda cp, x: cp.add_implication(~x, x),
    lambda cp, x: cp.add_assumption(x),
    lambda cp, x: cp.add(x == 1).only_enforce_if(True),
    lambda cp, x: x.with_domain(Domain(1, 1)),
]
FALSE = [
    lambda cp, x: cp.add(x == 0),
    lambda cp, x: cp.add(x <= 0),
    lambda cp, x: cp.add(x != 1),
    lambda cp, x: cp.add(~x == 1),
    lambda cp, x: cp.add_bool_or([~x]),
    lambda cp, x: cp.add_bool_and([~x]),
    lambda cp, x: cp.add_at_most_one([x, True]),
    lambda cp, x: x.with_domain(Domain(0, 0)),
]
EQUAL = [
    lambda cp, x, k: cp.add(x == k),
    lambda cp, x, k: cp.add(-2 * x == -2 * k),
    lambda cp, x, k: (cp.add(x <= k), cp.add(x > k - 1)),
    lambda cp, x, k: cp.add_linear_constraint(x + 1, k + 1, k + 1),
    lambda cp, x, k: x.with_domain(Domain(k, k)),
]


class Saying(NamedTuple):
    """A few constraints, and what they mean on a path."""

    post: object
    holds: object
    reads_steps: bool = False


def value(term, path, closed):
    """A term is a method of the model, and its arguments."""
    match term:
        case "move", a, b:
            return (a, b) in oracle.moves(path, closed)
        case "edge", a, b:
            return {a, b} in oracle.edges(path, closed)
        case "bend", *squares:
            return not {(*squares,), (*squares[::-1],)}.isdisjoint(oracle.bends(path, closed))
        case "visits", square:
            return square in path
        case "starts_at", square:
            return path[0] == square
        case "ends_at", square:
            return path[-1] == square
        case "at", step, square:
            return path[step - 1 : step] == (square,)
        case "step", square:
            return path.index(square) + 1 if square in path else 0
    raise NotImplementedError(term)


def variable(model, term):
    return getattr(model, term[0])(*term[1:])


def reads_steps(*terms):
    return any(term[0] in ("starts_at", "ends_at", "at", "step") for term in terms)


def a_boolean(chance, board):
    a, b = a_move(chance, board)
    c = chance.choice(oracle.neighbours(board)[b] or [b])
    step = chance.randint(1, len(board))
    terms = [("move", a, b), ("edge", a, b)] * 3 + [("bend", a, b, c), ("visits", a)]
    return chance.choice([*terms, ("starts_at", a), ("ends_at", a), ("at", step, a)])


def one_boolean(chance, problem, model_path):
    term = a_boolean(chance, problem.board)
    wanted = value(term, model_path, problem.closed)
    spelling = chance.choice(TRUE if wanted else FALSE)
    return Saying(
        lambda model: spelling(model.cp, variable(model, term)),
        lambda path: value(term, path, problem.closed) == wanted,
        reads_steps(term),
    )


def a_sum(chance, problem, model_path):
    """It is often at an extreme, and then fixes all its terms."""
    terms = [a_boolean(chance, problem.board) for _ in range(chance.randint(2, 3))]
    if chance.random() < 0.3:
        a, b = a_move(chance, problem.board)
        terms = [("move", a, b), ("move", b, a)]
    elif chance.random() < 0.2:
        terms.append(("step", a_square(chance, problem.board)))
    weights = [chance.choice([1, 1, 1, -1, 2, 5]) for _ in terms]

    def total(values):
        return sum(weight * each for weight, each in zip(weights, values, strict=True))

    reached = total(value(term, model_path, problem.closed) for term in terms)
    least, most = chance.choice([(reached, reached), (-99, reached), (reached, 99)])

    def post(model):
        model.cp.add_linear_constraint(total(variable(model, term) for term in terms), least, most)

    return Saying(
        post,
        lambda path: least <= total(value(term, path, problem.closed) for term in terms) <= most,
        reads_steps(*terms),
    )


def one_step(chance, problem, model_path):
    term = ("step", a_square(chance, problem.board))
    step = value(term, model_path, problem.closed)
    if chance.random() < 0.6:
        spelling = chance.choice(EQUAL)
        return Saying(
            lambda model: spelling(model.cp, variable(model, term), step),
            lambda path: value(term, path, problem.closed) == step,
            reads_steps=True,
        )
    least, most = chance.choice([(1, 99), (0, step), (1, max(step, 1)), (step, 99)])
    return Saying(
        lambda model: model.cp.add_linear_constraint(variable(model, term), least, most),
        lambda path: least <= value(term, path, problem.closed) <= most,
        reads_steps=True,
    )


def two_steps(chance, problem, model_path):
    terms = [("step", a_square(chance, problem.board)) for _ in range(2)]
    earlier, later = sorted(terms, key=lambda term: value(term, model_path, problem.closed))
    holds = chance.choice(
        [
            lambda a, b: a < b,
            lambda a, b: a <= b,
            lambda a, b: b - a >= 1,
            lambda a, b: 2 * b > 2 * a + 1,
            lambda a, b: a + 2 <= b,
            lambda a, b: a + 1 == b,
        ]
    )
    return Saying(
        lambda model: model.cp.add(holds(variable(model, earlier), variable(model, later))),
        lambda path: holds(
            value(earlier, path, problem.closed), value(later, path, problem.closed)
        ),
        reads_steps=True,
    )


def a_rule(chance, problem, model_path):
    kinds = [one_boolean] * 4 + [a_sum, a_sum, one_step, two_steps]
    sayings = [
        chance.choice(kinds)(chance, problem, model_path) for _ in range(chance.randint(1, 3))
    ]

    def constrain(model):
        for saying in sayings:
            saying.post(model)

    return chance.choice([OnceRule, OnceRule, OwnRule])(
        constrain,
        lambda path: all(saying.holds(path) for saying in sayings),
        any(saying.reads_steps for saying in sayings),
    )


def random_problem(seed):
    """Its rules are mostly made to suit one path, so that there is a tour more often than not."""
    chance = random.Random(seed)
    board = small_board(chance)
    may_skip = chance.random() < 0.4 and len(board) <= 9
    problem = Problem(board, closed=chance.random() < 0.5, may_skip=may_skip)
    paths = oracle.routes(board, problem.closed, may_skip, ()) or [board.squares]
    model_path = chance.choice(paths)
    rules = []
    for _ in range(chance.choice([1, 1, 2])):
        if chance.random() < 0.15:
            model_path = chance.choice(paths)
        rules.append(a_rule(chance, problem, model_path))
    return replace(problem, rules=rules)


def hold_against_the_oracle(problem):
    """Returns how many of its rules have facts, how many are only facts, and if it has a tour."""
    right = oracle.listings(problem)
    for engine in ("cp-sat", "warnsdorff"):
        result = solve(problem, engine=engine)
        assert result.status == ("found" if right else "impossible")
        assert not right or tuple(result.tour) in right
        if len(right) <= MOST_LISTED:
            assert listings(tours(problem, engine=engine)) == right
    once = [OnceRule(rule.constrain) for rule in problem.rules]  # No audit need go before a count.
    assert count(replace(problem, rules=once)) == len(right)

    records = CompiledProblem(problem, Context()).rules
    every_path = oracle.routes(problem.board, problem.closed, problem.may_skip, ())
    for record in records:
        facts = record.facts
        for path in every_path[:: 1 + len(every_path) // MOST_LISTED]:
            tour = Tour(problem.board, path, problem.closed)
            keeps_facts = not any(KeepsFacts(facts).violations(tour))
            if record.part.holds(path):
                assert keeps_facts
                assert set(facts.one_way).isdisjoint(tour.moves())
                assert not facts.no_open_tour
            elif facts.complete:
                assert not keeps_facts
    has_facts = [
        bool(each.facts.named or each.facts.avoided or each.facts.one_way) for each in records
    ]
    return sum(has_facts), sum(each.facts.complete for each in records), bool(right)
