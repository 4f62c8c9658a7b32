import json
from dataclasses import replace

import oracle
import pytest
from planted import SIX
from support import PRISM, ROOT, OwnMeasure, OwnRule

from cp_knight import (
    Board,
    Facts,
    GaveUpError,
    InputError,
    LimitError,
    Longest,
    Maximize,
    Minimize,
    Problem,
    RuleError,
    audit,
    check,
    load_model,
    solve,
)
from cp_knight.auditing import samples
from cp_knight.formats.options import RULES
from cp_knight.measures import Crossings, Turns
from cp_knight.rules import (
    At,
    Avoid,
    Before,
    Begin,
    End,
    Magic,
    Require,
    Start,
    Symmetry,
    Uncrossed,
    Use,
)

SMALL = Board(3, 4)


@pytest.fixture
def briefly(monkeypatch):
    """A fraction of the usual sample, where nothing is there to be found."""
    monkeypatch.setattr(samples, "ROUNDS", 4)
    monkeypatch.setattr(samples, "ROUNDS_IF_BUILT_IN", 2)
    monkeypatch.setattr(samples, "MOST_SQUARES_TO_LIST", 12)


def audited(problem, **keywords):
    return audit(problem, time_limit=None, **keywords)


def with_facts(part, **facts):
    part.facts = lambda board: Facts(**facts)
    return part


def from_a1():
    return OwnRule(lambda m: m.cp.add(m.starts_at("a1") == 1), lambda path: path[0] == "a1", True)


def anything():
    return OwnRule(lambda model: None)


@pytest.mark.parametrize("name", SIX)
def test_a_realistic_rule_passes_on_8x8(name, briefly):
    report = audited(SIX[name].problem(name))
    assert report.agrees and report and report.tour is None, report.reason
    assert [(tally.name, tally.exhaustive) for tally in report.tried] == [(name, False)]


@pytest.mark.parametrize("name", SIX)
def test_a_slip_of_one_character_in_it_is_caught(name):
    slipped = SIX[name].problem(name, SIX[name].slips[0])
    report = audited(slipped)
    assert not report.agrees and not report
    assert check(report.tour).valid
    # The slip is in `constrain`, so the reason must take the side that `violations` does not.
    assert ("constrain refuses" in report.reason) == check(report.tour, slipped).valid


def test_the_bundled_model_with_two_halves_passes(briefly):
    report = audited(load_model(ROOT / "models" / "two_halves.py"))
    assert report.agrees, report.reason


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    ("board", "goal"),
    [(Board(4, 2, leaper=(0, 1)), None), (Board(3, 2, leaper=(0, 1)), Longest())],
)
def test_the_built_in_rules_pass_on_every_tour(board, goal, closed):
    rules = [Start("a1"), End("b2"), At(3, "b2"), Begin("a1", "b1"), Before("c1", "a2")]
    rules += [Use("b1", "b2"), Avoid("b1", "c1"), Symmetry("half-turn"), Uncrossed()]
    rules += [Magic(), Magic("ranks"), Magic("files"), Require(Turns(), most=3)]
    assert set(map(type, rules)) == {setting.rule for setting in RULES if setting.rule}
    report = audited(Problem(board, closed, rules, goal))
    assert report.agrees, report.reason
    assert all(tally.exhaustive for tally in report.tried)


@pytest.mark.parametrize("goal", [Minimize(Turns()), Maximize(Crossings())])
def test_the_built_in_measures_pass(goal):
    assert audited(Problem(SMALL, goal=goal)).agrees


@pytest.mark.parametrize("goal", [None, Longest()])
@pytest.mark.parametrize("closed", [False, True])
def test_an_exhaustive_audit_sees_the_oracles_tours_in_each_rotation(closed, goal):
    def listings(rule):
        return len(oracle.listings(Problem(PRISM, closed, [rule], goal)))

    tally = audited(Problem(PRISM, closed, [from_a1()], goal)).tried[0]
    assert tally.kept == listings(from_a1())
    assert tally.kept + tally.broken == listings(OwnRule(lambda model: None, reads_steps=True))


def test_a_rule_with_free_variables_of_its_own_passes():
    def constrain(model):
        model.cp.add(model.step("a1") <= model.cp.new_int_var(-(10**6), 1, "slack"))
        model.cp.new_int_var(0, 10**6, "unused")

    report = audited(Problem(SMALL, rules=[OwnRule(constrain, lambda path: path[0] == "a1")]))
    assert report.agrees and report.tried[0].kept == 2


def test_another_rule_cannot_hide_a_fault():
    loose = OwnRule(lambda model: None, lambda path: path[0] == "a1")
    report = audited(Problem(SMALL, rules=[Start("a1"), loose]))
    assert report.tour[0] != "a1"
    assert (
        report.reason == "my rule: constrain allows this tour, but violations says: it is not kept"
    )


@pytest.mark.parametrize("board", [SMALL, Board(6)], ids=str)
@pytest.mark.parametrize(
    "facts",
    [
        {"pins": [(3, "c3")]},
        {"pins": [(-1, "c4")]},
        {"used": [("a1", "c2")]},
        {"avoided": [("a1", "b3")]},
        {"order": [("b2", "a1")]},
        {"no_open_tour": "it cannot be"},
        {"symmetric": True},
        {"complete": True},
    ],
    ids=str,
)
def test_a_false_fact_is_caught(board, facts):
    report = audited(Problem(board, rules=[with_facts(from_a1(), **facts)]))
    assert report.tour and f"say {next(iter(facts))}=" in report.reason


def test_false_facts_of_closed_tours():
    denied = with_facts(anything(), no_closed_tour="it cannot be")
    assert audited(Problem(PRISM, rules=[denied])).agrees
    assert "no_closed_tour" in audited(Problem(PRISM, True, [denied])).reason
    report = audited(Problem(PRISM, True, [with_facts(from_a1())]))
    assert report.tour and "reads_steps=False" in report.reason
    idle_reader = with_facts(OwnRule(lambda model: model.step("a1")))
    with pytest.raises(RuleError, match="reads_steps=True"):
        audited(Problem(PRISM, True, [idle_reader]))


def test_violations_must_not_read_the_steps_of_a_loop_if_constrain_does_not():
    rule = OwnRule(lambda m: m.cp.add(m.move("a1", "b1") == 1), lambda path: path[1] == "b1")
    assert audited(Problem(PRISM, True, [rule])).tour


def test_a_rule_that_forgets_that_squares_may_be_left_out():
    early = OwnRule(lambda m: m.cp.add(m.step("a1") <= 3), lambda path: "a1" in path[:3])
    assert audited(Problem(SMALL, rules=[early])).agrees
    assert "a1" not in audited(Problem(Board(5), rules=[early], goal=Longest())).tour


def step_of_a1(expression=lambda model: model.step("a1")):
    return OwnMeasure(expression, lambda tour: tour.step("a1"))


def bounded_only(model):
    bound = model.cp.new_int_var(0, 99, "bound")
    model.cp.add(bound >= model.step("a1"))
    return bound


def too_narrow(model):
    model.cp.add(model.step("a1") >= 2)
    return model.step("a1")


@pytest.mark.parametrize("board", [SMALL, Board(6)], ids=str)
@pytest.mark.parametrize(
    ("measure", "words"),
    [
        (step_of_a1(lambda model: model.step("a1") - 1), "expression can be"),
        (step_of_a1(lambda model: 1), "expression can be 1"),
        (step_of_a1(bounded_only), "expression can be"),
        (step_of_a1(too_narrow), "refuse this tour"),
        (with_facts(step_of_a1(), least=2), "least=2, and this tour has 1"),
        (with_facts(step_of_a1(), most=11), "most=11"),
        (with_facts(step_of_a1(), symmetric=True), "symmetric=True"),
    ],
)
def test_a_faulty_measure_is_caught(board, measure, words):
    report = audited(Problem(board, goal=Minimize(measure)))
    assert report.tour and words in report.reason


def test_a_rule_that_raises():
    fragile = OwnRule(lambda model: None, lambda path: 1 / (path[0] != "c4"))
    report = audited(Problem(SMALL, rules=[fragile]))
    assert report.tour[0] == "c4" and "ZeroDivisionError" in report.reason
    with pytest.raises(RuleError, match=r"my rule raised ZeroDivisionError.*test_audit\.py"):
        audited(Problem(SMALL, rules=[OwnRule(lambda model: 1 / 0)]))


@pytest.mark.parametrize(
    ("rule", "words"),
    [(anything(), "0 tours seen to break it"), (Symmetry("half-turn"), "0 tours seen to keep it")],
)
def test_one_side_of_a_rule_is_enough_only_if_it_is_all_there_is(rule, words, briefly):
    assert audited(Problem(Board(3, 3, ["a1"], (0, 1)), rules=[rule])).agrees
    report = audited(Problem(Board(5, 5, ["a1"]), rules=[rule]))
    assert not report.agrees and report.tour is None and words in report.reason


def test_a_run_that_saw_nothing_does_not_pass():
    for report in (audited(Problem(Board(4))), audit(Problem(SMALL), time_limit=0)):
        assert not report.agrees and report.tour is None


def test_a_run_that_is_cut_short_does_not_pass():
    """Time runs out, as far as the audit can tell, when the listener says so."""

    def give_up_once_tours_are_judged(state):
        if state.startswith("--end"):
            raise GaveUpError("enough")

    problem = Problem(Board(6), rules=[End("a1")])
    report = audited(problem, progress=give_up_once_tours_are_judged)
    assert not report.agrees and report.tried[0].kept + report.tried[0].broken > 0
    assert "time ran out" in report.reason


def test_a_hint_shows_the_audit_a_tour_that_it_would_never_find(briefly):
    plain = Problem(Board(6))
    tour = solve(plain, seed=5).tour
    rule = OwnRule(lambda model: model.cp.add_bool_or([]), lambda path: path == tuple(tour))
    problem = replace(plain, rules=[rule])
    assert audited(problem).tour is None
    assert audited(problem, hint=tour).tour == tour
    with pytest.raises(InputError, match="whole tour"):
        audited(problem, hint=tour[:5])


def test_an_engine_or_too_large_a_board_is_refused():
    with pytest.raises(InputError, match="no keyword 'engine'"):
        audit(Problem(SMALL), engine="warnsdorff")
    with pytest.raises(LimitError, match="smaller board"):
        audit(Problem(Board(101)))


def test_the_command(cli, tmp_path):
    agreed = cli("audit --size 3x4 --start a1 --format json")
    fields = json.loads(agreed.out)
    assert (agreed.code, fields["agrees"], fields["tour"]) == (0, True, None)
    assert fields["tried"] == [{"name": "--start a1", "kept": 2, "broken": 14, "exhaustive": True}]
    assert cli("audit --size 4").code == 3

    model = tmp_path / "strict.py"
    model.write_text(
        "from cp_knight import Board, Problem\n"
        "class Strict:\n"
        "    def constrain(self, model): model.cp.add(model.step('a1') < 12)\n"
        "    def violations(self, tour): return []\n"
        "problem = Problem(Board(3, 4), rules=[Strict()])\n"
    )
    differed = cli("audit", model)
    assert differed.code == 1 and differed.err.startswith("differ: Strict: constrain refuses")
    assert differed.out.endswith(" a1\n") and cli("check", stdin=differed.out).code == 0
    assert json.loads(cli("audit", model, "--format", "json").out)["tour"][-1] == "a1"
