"""Seeded rules of every kind of CP-SAT constraint, on every kind of variable that a tour has.

A kind is two functions: one posts it on some terms, and the other judges their values.
"""

from itertools import product

import oracle
from ortools.sat.python.cp_model import Domain
from support import OwnRule

MOST = 40  # No term is larger.


def reified(cp, terms):
    both = cp.new_bool_var("")
    cp.add(terms[0] + terms[1] >= 1).only_enforce_if(both)
    cp.add(terms[0] + terms[1] == 0).only_enforce_if(~both)
    cp.add(terms[2] == 0).only_enforce_if(both)


def through_a_total(cp, terms):
    total = cp.new_int_var(0, 3 * MOST, "total")
    cp.add(total == sum(terms))
    cp.add_modulo_equality(1, total, 2)


def product_and_quotient(cp, terms):
    both, half = cp.new_int_var(0, MOST**2, ""), cp.new_int_var(0, MOST**2, "")
    cp.add_multiplication_equality(both, terms[:2])
    cp.add_division_equality(half, both + terms[2], 2)
    cp.add(both + terms[2] == 2 * half + 1)


def intervals(cp, terms):
    return [cp.new_fixed_size_interval_var(term, 1, f"vars: {n}") for n, term in enumerate(terms)]


def in_two_dimensions(cp, terms):
    across = intervals(cp, terms[:2])
    cp.add_no_overlap_2d(across, [cp.new_fixed_size_interval_var(0, 1, "")] * 2)


def inverse(cp, terms):
    cp.add_inverse(terms[:2], [cp.new_int_var(0, 1, "") for _ in range(2)])


def circuit(cp, terms):
    cp.add_circuit([(0, 1, terms[0]), (1, 0, terms[1]), (0, 0, ~terms[0]), (1, 1, ~terms[1])])


def routes(cp, terms):
    cp.add_multiple_circuit([(0, 1, terms[0]), (1, 0, ~terms[1])])


ODD_SUMS = [row for row in product((0, 1), repeat=3) if sum(row) % 2]
PARITY = [(state, value, (state + value) % 2) for state in (0, 1) for value in range(MOST)]

ON_ANY_TERMS = {
    "linear": (lambda cp, t: cp.add(t[0] + t[1] > t[2]), lambda a, b, c: a + b > c),
    "not equal": (lambda cp, t: cp.add(t[0] != t[1]), lambda a, b, c: a != b),
    "domain": (
        lambda cp, t: cp.add_linear_expression_in_domain(
            sum(t), Domain.from_values(list(range(1, 3 * MOST, 3)))
        ),
        lambda a, b, c: (a + b + c) % 3 == 1,
    ),
    "modulo": (through_a_total, lambda a, b, c: (a + b + c) % 2 == 1),
    "product": (product_and_quotient, lambda a, b, c: (a * b + c) % 2 == 1),
    "automaton": (
        lambda cp, t: cp.add_automaton(t, 0, [1], PARITY),
        lambda a, b, c: (a + b + c) % 2 == 1,
    ),
    "element": (
        lambda cp, t: cp.add_element(t[0], [value % 2 for value in range(MOST)], 1),
        lambda a, b, c: a % 2 == 1,
    ),
    "with domain": (
        lambda cp, t: t[0].with_domain(Domain.from_values(list(range(1, MOST, 2)))),
        lambda a, b, c: a % 2 == 1,
    ),
    "max": (lambda cp, t: cp.add_max_equality(t[0], t), lambda a, b, c: a == max(a, b, c)),
}
ON_BOOLEANS = {
    "or": (lambda cp, t: cp.add_bool_or(t[0], t[1], t[2]), lambda a, b, c: a or b or c),
    "and": (
        lambda cp, t: cp.add_bool_and(t[0], ~t[1]).only_enforce_if(~t[2]),
        lambda a, b, c: c or (a and not b),
    ),
    "assumption": (lambda cp, t: cp.add_assumptions([t[0], ~t[1]]), lambda a, b, c: a and not b),
    "xor": (lambda cp, t: cp.add_bool_xor(t), lambda a, b, c: (a + b + c) % 2 == 1),
    "at most one": (
        lambda cp, t: cp.add_at_most_one(~t[0], ~t[1], t[2]),
        lambda a, b, c: 2 - a - b + c <= 1,
    ),
    "exactly one": (lambda cp, t: cp.add_exactly_one(t), lambda a, b, c: a + b + c == 1),
    "reified": (reified, lambda a, b, c: not ((a or b) and c)),
    "table": (
        lambda cp, t: cp.add_allowed_assignments(t, ODD_SUMS),
        lambda a, b, c: (a + b + c) % 2 == 1,
    ),
    "all different": (lambda cp, t: cp.add_all_different(t[:2]), lambda a, b, c: a != b),
    "inverse": (inverse, lambda a, b, c: a != b),
    "circuit": (circuit, lambda a, b, c: a == b),
    "routes": (routes, lambda a, b, c: a and not b),
    "no overlap": (lambda cp, t: cp.add_no_overlap(intervals(cp, t[:2])), lambda a, b, c: a != b),
    "no overlap 2d": (in_two_dimensions, lambda a, b, c: a != b),
    "cumulative": (
        lambda cp, t: cp.add_cumulative(intervals(cp, t), [1, 1, 1], 2),
        lambda a, b, c: not a == b == c,
    ),
    "reservoir": (
        lambda cp, t: cp.add_reservoir_constraint_with_active([0, 1], [1, -1], t[:2], 0, 0),
        lambda a, b, c: not a and not b,
    ),
}
KINDS = ON_ANY_TERMS | ON_BOOLEANS


def a_term(chance, board, closed, name):
    """A question for the model, and the function that answers it for a path."""
    square = chance.choice(board.squares)
    other = chance.choice(oracle.neighbours(board)[square])
    third = chance.choice(oracle.neighbours(board)[other])
    step = chance.randint(1, len(board))
    bend = (square, other, third)
    meanings = {
        "edge": lambda path: {square, other} in oracle.edges(path, closed),
        "bend": lambda path: bool({bend, bend[::-1]} & {*oracle.bends(path, closed)}),
        "move": lambda path: (square, other) in oracle.moves(path, closed),
        "starts_at": lambda path: path[0] == square,
        "ends_at": lambda path: path[-1] == square,
        "visits": lambda path: square in path,
        "at": lambda path: path[step - 1 : step] == (square,),
        "step": lambda path: path.index(square) + 1 if square in path else 0,
    }
    arguments = {
        "edge": (square, other),
        "move": (square, other),
        "at": (step, square),
        "bend": bend,
    }
    return (lambda model: getattr(model, name)(*arguments.get(name, [square]))), meanings[name]


def random_rule(chance, problem, kind):
    names = ["edge", "edge", "bend", "bend", "move", "move", "starts_at", "ends_at", "visits", "at"]
    if kind in ON_ANY_TERMS:
        names += ["step", "step"]
    asked = chance.choices(names, k=3)
    terms = [a_term(chance, problem.board, problem.closed, name) for name in asked]
    post, means = KINDS[kind]
    return OwnRule(
        lambda model: post(model.cp, [ask(model) for ask, _ in terms]),
        lambda path: bool(means(*(int(answer(path)) for _, answer in terms))),
        reads_steps=not {"starts_at", "ends_at", "step", "at"}.isdisjoint(asked),
    )
