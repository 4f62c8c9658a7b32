"""However a rule is spelled in OR-Tools, every engine must give the oracle's listings."""

from itertools import product

import numpy as np
import oracle
import pytest
from ortools.sat.python.cp_model import Domain, LinearExpr
from support import ENGINES, PRISM, OwnRule, listings

from cp_knight import Problem, count, tours

ODD = [1, 3, 5, 7, 9, 11]
BOUND = 12
SPELLINGS = []


def spelling(post):
    """Each says that two variables, of at most 6, have an odd sum."""
    SPELLINGS.append(post)
    return post


def is_odd(cp, total):
    cp.add_linear_expression_in_domain(total, Domain.from_values(ODD))


@spelling
def pythons_sum(cp, terms):
    is_odd(cp, sum(terms))


@spelling
def linear_expr_sum(cp, terms):
    is_odd(cp, LinearExpr.sum(terms))


@spelling
def weighted_sum(cp, terms):
    is_odd(cp, LinearExpr.weighted_sum(terms, [2, 2]) - LinearExpr.term(terms[0], 1) - terms[1])


@spelling
def numpy_product(cp, terms):
    is_odd(cp, np.ones(2, dtype=np.int64) @ np.array(terms))


@spelling
def allowed_table(cp, terms):
    cp.add_allowed_assignments(terms, [row for row in product(range(7), repeat=2) if sum(row) % 2])


@spelling
def forbidden_table(cp, terms):
    rows = [row for row in product(range(7), repeat=2) if sum(row) % 2 == 0]
    cp.add_forbidden_assignments(terms, rows)


@spelling
def automaton(cp, terms):
    parity = [(state, value, (state + value) % 2) for state in (0, 1) for value in range(7)]
    return cp.add_automaton(terms, 0, [1], parity)


@spelling
def element(cp, terms):
    cp.add_element(sum(terms), [value % 2 for value in range(BOUND + 1)], 1)


@spelling
def modulo(cp, terms):
    return cp.add_modulo_equality(1, sum(terms), 2)


@spelling
def extra_variable(cp, terms):
    cp.add(sum(terms) == 2 * cp.new_int_var(0, BOUND, "half") + 1)


@spelling
def variable_that_the_tour_does_not_fix(cp, terms):
    one, other = (cp.new_int_var(0, 3, "part") for _ in range(2))
    cp.add(sum(terms) == 2 * (one + other) + 1)


@spelling
def proto(cp, terms):
    linear = cp.proto.constraints.add().linear
    linear.vars.extend([term.index for term in terms])
    linear.coeffs.extend([1, 1])
    linear.domain.extend([end for value in ODD for end in (value, value)])


@spelling
def domains_read_from_the_proto(cp, terms):
    most = sum(max(cp.proto.variables[term.index].domain) for term in terms)
    for even in range(0, most + 1, 2):
        cp.add(sum(terms) != even)


@spelling
def variables_as_keys(cp, terms):
    by_index = {int(term.index): term for term in terms}
    is_odd(cp, sum(cp.get_int_var_from_proto_index(index) for index in sorted(by_index)))


def uses(move, path, closed):
    return set(move) in oracle.edges(path, closed)


# What the two variables are: in the model, on a path, and whether they read steps or ends.
READINGS = {
    "edges": (
        lambda model: [model.edge("a1", "b1"), model.edge("b1", "b2")],
        lambda path, closed: uses(("a1", "b1"), path, closed) + uses(("b1", "b2"), path, closed),
        False,
    ),
    "moves": (
        lambda model: [model.move("a1", "b1"), model.move("c2", "c1")],
        lambda path, closed: len({("a1", "b1"), ("c2", "c1")} & {*oracle.moves(path, closed)}),
        False,
    ),
    "steps": (
        lambda model: [model.step("a1"), model.step("b1")],
        lambda path, closed: path.index("a1") + path.index("b1") + 2,
        True,
    ),
    "ends": (
        lambda model: [model.starts_at("a1"), model.ends_at("b2")],
        lambda path, closed: (path[0] == "a1") + (path[-1] == "b2"),
        True,
    ),
}


def spelled(post, reading, closed):
    terms, total, reads_steps = READINGS[reading]
    rule = OwnRule(
        lambda model: post(model.cp, terms(model)),
        lambda path: total(path, closed) % 2 == 1,
        reads_steps,
    )
    return Problem(PRISM, closed, [rule])


@pytest.mark.parametrize("closed", [False, True], ids=["open", "closed"])
@pytest.mark.parametrize("post", SPELLINGS, ids=lambda post: post.__name__)
def test_a_spelling_changes_no_listing(post, closed):
    for reading in ("edges", "steps"):
        problem = spelled(post, reading, closed)
        expected, rule = oracle.listings(problem), problem.rules[0]
        assert expected
        assert not all(map(rule.holds, oracle.routes(PRISM, closed, False, ())))
        # The search has a rule posted only to learn whether the rotations of a loop count.
        for engine in ENGINES if closed else ["cp-sat"]:
            assert listings(tours(problem, engine=engine)) == expected, (reading, engine)


@pytest.mark.parametrize("closed", [False, True], ids=["open", "closed"])
@pytest.mark.parametrize("reading", READINGS)
def test_nor_does_it_change_what_counts_as_a_reverse(reading, closed):
    for post, engine in product([linear_expr_sum, proto], ENGINES):
        problem = spelled(post, reading, closed)
        expected = sorted(set(oracle.undirected(problem, oracle.listings(problem))))
        found = listings(tours(problem, undirected=True, engine=engine))
        assert oracle.undirected(problem, found) == expected, (post, engine)


@pytest.mark.parametrize("closed", [False, True], ids=["open", "closed"])
@pytest.mark.parametrize("post", [automaton, modulo], ids=lambda post: post.__name__)
def test_an_enforced_constraint_repeats_no_tour(post, closed):
    """CP-SAT gives these hidden variables, which are free while the constraint is off."""
    terms, total, _ = READINGS["edges"]
    rule = OwnRule(
        lambda model: post(model.cp, terms(model)).only_enforce_if(model.move("a1", "a2")),
        lambda path: total(path, closed) % 2 or ("a1", "a2") not in oracle.moves(path, closed),
    )
    problem = Problem(PRISM, closed, [rule])
    assert listings(tours(problem, engine="cp-sat")) == oracle.listings(problem)


@pytest.mark.parametrize(
    "constrain",
    [
        lambda model: model.cp.add_assumption(model.edge("a1", "a2")),
        lambda model: model.cp.add(
            model.cp.new_int_var(1, 10**9, "") <= 10**9 * model.edge("a1", "a2")
        ),
    ],
    ids=["an assumption", "a billion solutions to each tour"],
)
def test_other_ways_to_demand_a_move(constrain):
    problem = Problem(
        PRISM, True, [OwnRule(constrain, lambda path: uses(("a1", "a2"), path, True))]
    )
    assert listings(tours(problem, engine="cp-sat")) == oracle.listings(problem)


SOME_MOVE = """
from ortools.sat.python.cp_model import LinearExpr
from cp_knight import Board, Problem

class SomeMove:
    def constrain(self, model):
        model.cp.add(LinearExpr.sum([model.edge(a, b) for a, b in model.board.edges()]) >= 1)

    def violations(self, tour):
        return []

problem = Problem(Board(5, 6), closed=True, rules=[SomeMove()])
"""
ONE_EXIT = """
from cp_knight import Board, Problem

EXITS = [("a1", "b3"), ("a1", "c2")]
PARITY = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]

class OneExitFromTheStart:
    def constrain(self, model):
        odd = model.cp.add_automaton([model.edge(*move) for move in EXITS], 0, [1], PARITY)
        odd.only_enforce_if(model.starts_at("a1"))

    def violations(self, tour):
        if tour[0] == "a1" and sum(tour.uses(*move) for move in EXITS) % 2 == 0:
            yield "a1 has an even number of moves"

problem = Problem(Board(3, 4), rules=[OneExitFromTheStart()])
"""


@pytest.mark.parametrize("engine", ["auto", *ENGINES])
@pytest.mark.parametrize("code", [SOME_MOVE, ONE_EXIT], ids=["sum", "automaton"])
def test_a_model_file_with_a_rule_that_is_always_kept(cli, tmp_path, code, engine):
    (path := tmp_path / "model.py").write_text(code)
    outcome = cli("count --engine", engine, path)
    assert (outcome.code, outcome.out) == (0, "16\n")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_step_that_is_only_read_makes_rotations_count(engine):
    loops = Problem(PRISM, closed=True)
    reads = loops.with_rules(OwnRule(lambda model: model.step("a1")))
    assert count(reads, engine=engine) == len(PRISM) * len(oracle.listings(loops))
