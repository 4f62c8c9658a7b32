"""A rule or measure with one half: the same tours as with two, and clear words when it is none."""

import random
from dataclasses import replace
from functools import partial

import oracle
import pytest
from ortools.sat.python.cp_model import Domain
from random_rules import KINDS, random_rule
from support import ENGINES, EXERCISES, PRISM, OnceRule, listings

from cp_knight import (
    Board,
    Facts,
    First,
    InputError,
    Maximize,
    Measure,
    Minimize,
    Problem,
    Rule,
    RuleError,
    Tour,
    audit,
    build_model,
    check,
    compare,
    count,
    load_model,
    solve,
    starts,
    tours,
)
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat import model as building
from cp_knight.measures import Turns
from cp_knight.rules import Require, Start
from cp_knight.values.context import Context

LISTABLE = [PRISM, Board(3, 2, leaper="king"), Board(3, 3, leaper="wazir"), Board(3, 4)]


def splitting_rule(chance, kind):
    """A problem, and a rule with two halves that keeps some of its few tours."""
    while True:
        board = chance.choice(LISTABLE)
        may_skip = len(board) <= 6 and chance.random() < 0.3
        bare = Problem(board, chance.random() < 0.5, may_skip=may_skip)
        rule = random_rule(chance, bare, kind)
        paths = oracle.routes(board, bare.closed, may_skip, ())
        if len(paths) <= 100 and 0 < sum(map(rule.holds, paths)) < len(paths):
            return bare, rule


@pytest.mark.parametrize("kind", KINDS)
def test_once_and_twice_give_the_oracles_tours(kind):
    bare, twice = splitting_rule(random.Random(kind), kind)
    expected = oracle.listings(bare.with_rules(twice))
    once = bare.with_rules(twice.constrain)
    assert listings(tours(bare.with_rules(twice))) == expected
    for engine in ENGINES:
        assert listings(tours(once, engine=engine)) == expected
    assert count(once) == len(expected)
    for path in oracle.routes(bare.board, bare.closed, bare.may_skip, ())[::7]:
        assert check(Tour(bare.board, path, bare.closed), once).valid == twice.holds(path)


def b2_early(model):
    model.cp.add(model.step("b2") <= 2)


class B2Early:
    def constrain(self, model):
        b2_early(model)


class B2EarlyRule(Rule):
    def constrain(self, model):
        b2_early(model)


def early(model, square):
    model.cp.add(model.step(square) <= 2)


@pytest.mark.parametrize(
    "rule",
    [b2_early, B2Early(), B2EarlyRule(), B2Early().constrain, partial(early, square="b2")],
    ids=["function", "object", "subclass", "method", "partial"],
)
def test_every_function_takes_every_form(rule):
    problem = Problem(PRISM, rules=[rule])
    expected = [path for path in oracle.listings(Problem(PRISM)) if "b2" in path[:2]]
    assert problem.rules == (rule,)
    assert listings(tours(problem)) == expected
    assert set(starts(problem)) == {path[0] for path in expected}
    assert tuple(solve(replace(problem, goal=First())).tour) == expected[0]
    assert all(tuple(result.tour) in expected for result in compare(problem))


def test_a_function_is_named_in_a_reason():
    result = solve(Problem(Board(5), rules=[Start("e5"), b2_early]))
    assert result.clash == (Start("e5"), b2_early)
    assert result.reason.startswith("--start e5 and b2_early cannot hold together")
    assert "audit" not in result.reason


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("whirling", "count", "1120\n"),
        ("last_corner", "-o /dev/null", "last_corner: 7, proved optimal\n"),
        ("blunt", "--size 6 --maximize blunt -o /dev/null", "blunt: 24, proved optimal\n"),
    ],
)
def test_the_exercises(cli, name, flags, expected):
    outcome = cli(flags, EXERCISES / f"{name}.py")
    assert outcome.out + outcome.err == expected


def test_check_names_the_first_few_faults_in_the_rules_terms(cli):
    tour = solve(Problem(Board(8), rules=[Start("d4")])).tour
    late = [corner for corner in ("a1", "a8", "h1", "h8") if tour.step(corner) > 20]
    outcome = cli("check --model", EXERCISES / "corners_early.py", stdin=str(tour))
    faults = [
        f"corners_early is broken: {at} is step {tour.step(at)}, but must be at most 20"
        for at in late
    ]
    assert len(late) > 1
    assert outcome.code == 1
    assert outcome.out.splitlines() == [f"invalid: {faults[0]}", *(f"  {f}" for f in faults[1:])]
    many = cli("check --open --model", EXERCISES / "whirling.py", stdin=str(tour)).out.splitlines()
    assert (len(many), many[-1]) == (6, "  and more")


def through_a_variable(model):
    latest = model.cp.new_int_var(0, 3, "")
    model.cp.add(latest >= model.step("c2"))
    model.cp.add_all_different(model.step("a1"), model.step("a2"))


@pytest.mark.parametrize(
    ("post", "words"),
    [
        (lambda m: m.cp.add(-2 * m.step("b2") >= -5), "b2 is step 3, but must be at most 2"),
        (lambda m: m.cp.add(m.step("b2") != 3), "b2 is step 3, but must be other than 3"),
        (lambda m: m.cp.add(m.at(2, "b2") == 1), "b2 is step 3"),
        (lambda m: m.cp.add(m.move("a2", "a1") == 1), "the tour never goes from a2 to a1"),
        (lambda m: m.cp.add(m.bend("b2", "a2", "a1") == 0), "has a1-a2-b2, with a2 at step 2"),
        (lambda m: m.cp.add(m.ends_at("a1") == 1), "the tour ends on c2, not a1"),
        (lambda m: m.cp.add(m.step("a1") > m.step("c1")).with_name("late"), "late: a sum of 2"),
        (
            lambda m: m.cp.add_implication(m.edge("a1", "a2"), m.edge("b2", "c2")),
            "the tour lacks b2-c2 and the tour has a1-a2 at steps 1 and 2",
        ),
        (
            lambda m: m.cp.add(m.step("c1") < 3).only_enforce_if(m.starts_at("a1")),
            "c1 is step 5, but must be at most 2, while the tour starts on a1",
        ),
        (
            lambda m: m.cp.add_allowed_assignments([m.step("b1")], [[1], [2]]),
            "its table constraint fails, where b1 is step 4",
        ),
        (through_a_variable, "its own variables keep 1 constraint, where c2 is step 6"),
        (lambda m: m.cp.add(False), "no tour can keep"),
    ],
)
def test_a_fault_in_words(post, words):
    tour = Tour(PRISM, ["a1", "a2", "b2", "b1", "c1", "c2"])
    fault = check(tour, Problem(PRISM, rules=[lambda model: None, OnceRule(post)])).fault
    assert fault.startswith("my rule is broken: ")
    assert words in fault


@pytest.mark.parametrize("engine", ENGINES)
def test_domains_that_two_rules_set_both_hold(engine):
    def among(*steps):
        return lambda model: model.step("b2").with_domain(Domain.from_values(steps))

    problem = Problem(PRISM, rules=[among(1, 3, 5, 99), among(3, 4, 5)])
    expected = [path for path in oracle.listings(Problem(PRISM)) if "b2" in path[2:5:2]]
    assert listings(tours(problem, engine=engine)) == expected
    no_move = Problem(PRISM, rules=[lambda model: model.edge("a1", "b2").with_domain(Domain(1, 1))])
    assert solve(no_move, engine=engine).status == "impossible"


def test_a_domain_with_gaps_under_a_goal():
    def gaps(model):
        model.step("d4").with_domain(Domain.from_values([3, 10, 17]))

    result = solve(Problem(Board(6), True, [gaps], Minimize(Turns())))
    assert (result.status, result.objective) == ("optimal", 32)
    assert result.tour.step("d4") in (3, 10, 17)


class StepOfB2(Measure):
    def expression(self, model):
        return model.step("b2") - 2 * model.edge("a1", "a2")


class Shared:
    """A rule and a measure in one, with a variable that both use."""

    def constrain(self, model):
        self.both = model.cp.new_int_var(0, 9, "")
        model.cp.add(self.both == model.step("a1") + model.step("b2"))

    def expression(self, model):
        return self.both


@pytest.mark.parametrize("workers", [1, 2])
def test_measures_that_are_written_once(workers):
    def best(goal, *rules):
        result = solve(Problem(PRISM, rules=rules, goal=goal), workers=workers)
        assert result.status == "optimal"
        return result.objective

    assert (best(Minimize(StepOfB2())), best(Maximize(StepOfB2().expression))) == (-1, 6)
    shared = Shared()
    assert (best(Minimize(shared), shared), best(Maximize(shared), shared)) == (4, 9)


def test_a_goal_takes_the_best_of_an_open_measure_and_anything_else_refuses(cli):
    path = EXERCISES / "last_corner.py"
    problem = load_model(path)
    tour = solve(
        Problem(Board(5), rules=[Start("c3"), lambda m: m.cp.add(m.step("a1") == 25)])
    ).tour
    best = solve(problem).tour
    assert cli("check --model", path, stdin=str(tour)).out.endswith("; last_corner: 25\n")
    assert cli("check --model", path, stdin=str(best)).out.endswith("; last_corner: 7\n")
    with pytest.raises(InputError, match="last_corner can be anything from 7 to 25"):
        check(best, Problem(Board(5), rules=[Require(problem.goal.measure, least=20)]))


class OnlyViolations:
    def violations(self, tour):
        return []


class OnlyViolationsRule(Rule):
    violations = OnlyViolations.violations


def yielding(model):
    yield model.step("a1") <= 2


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (OnlyViolations(), "no constrain"),
        (Turns(), "not a rule but a measure"),
        (lambda: None, "take the model as its one argument"),
        (lambda model: model.step("a1") <= 20, "returns a comparison without posting it"),
        (lambda model: [model.step("a1") <= 20], "returns a comparison without posting it"),
        (lambda model: model.edge("a1", "b3"), "returns an expression and posts nothing"),
        (lambda model: len(model.board) > 3, "returns True and posts nothing"),
        (yielding, "yielding is not a rule, as it is a generator"),
    ],
)
def test_what_is_no_rule_is_refused_before_any_solving(rule, words, engine):
    # A quick proof would settle this board.
    with pytest.raises(InputError, match=words):
        solve(Problem(Board(9), True, [rule]), engine=engine)


def test_a_subclass_with_violations_alone_is_no_rule():
    with pytest.raises(InputError, match="no constrain"):
        Problem(PRISM, True, [OnlyViolationsRule()])


@pytest.mark.parametrize(
    ("measure", "words"),
    [(b2_early, "returns nothing"), (lambda model: model.step("a1") < 3, "returns a comparison")],
)
def test_what_is_no_measure_is_refused(measure, words):
    with pytest.raises(InputError, match=words):
        solve(Problem(PRISM, goal=Minimize(measure)))


def test_a_comparison_that_is_neither_posted_nor_returned_gets_a_notice(caplog):
    def forgetful(model):
        model.step("a1") <= 2  # noqa: B015

    solve(Problem(PRISM, rules=[forgetful]))
    assert "forgetful asks for variables but posts nothing" in caplog.text


def test_a_function_may_change_its_mind_between_calls():
    wanted = [1]
    problem = Problem(PRISM, rules=[lambda model: model.cp.add(model.step("a1") == wanted[0])])
    first = solve(problem).tour
    wanted[0] = 2
    assert not check(first, problem)


def test_the_audit_says_when_there_is_nothing_to_test(cli):
    outcome = cli("audit", EXERCISES / "corners_early.py")
    assert (outcome.code, outcome.out) == (3, "")
    assert outcome.err.startswith("nothing to test: corners_early is written once")
    assert not audit(Problem(PRISM, rules=[b2_early])).agrees
    report = audit(Problem(PRISM, rules=[b2_early, Start("a1"), Require(Turns(), most=3)]))
    assert [tally.name for tally in report.tried] == ["--start a1", "turns"]
    assert report.agrees
    assert "b2_early is written once" in report.reason


def test_the_audit_tests_allows_and_facts_against_the_one_half():
    rule = B2Early()
    rule.allows = lambda beginning: len(beginning) < 2 or "b2" in beginning
    assert audit(Problem(PRISM, rules=[rule])).agrees
    rule.allows = lambda beginning: "b2" in beginning
    assert "allows refuses this tour at step 1" in audit(Problem(PRISM, rules=[rule])).reason
    del rule.allows
    rule.facts = lambda board: Facts(pins=[(1, "b2")])
    assert "its facts say pins" in audit(Problem(PRISM, rules=[rule])).reason


def test_building_a_model_leaves_the_compiled_problem_as_it_was():
    compiled = CompiledProblem(
        Problem(PRISM, rules=[lambda m: m.cp.add(m.at(2, "a1") == 1)]), Context()
    )
    before = dict(vars(compiled))
    building.build_model(compiled, Context())
    assert {name: vars(compiled)[name] for name in before} == before


def test_a_plain_tour_pays_nothing_for_bends():
    names = [variable.name for variable in build_model(Problem(Board(5))).cp.proto.variables]
    assert all("->" in name or name == "never" for name in names)


@pytest.mark.parametrize(
    ("rule", "cure"),
    [
        (lambda model: model.step("c3") > 5 and 1, "only_enforce_if"),
        (lambda model: model.cp.add(not model.edge("a1", "b3")), "~x"),
        (lambda model: model.add(model.step("a1") == 1), "write model.cp.add$"),
    ],
)
def test_a_newcomers_slip_gets_its_cure(rule, cure):
    with pytest.raises(RuleError, match=cure):
        solve(Problem(Board(5), rules=[rule]))
