"""What a count means, which engine makes it, and how the command prints it."""

import json
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import replace

import oracle
import pytest
from random_sums import distinct_by_the_frontier, lopsided_case
from support import EXERCISES, OwnRule

from cp_knight import Board, Estimate, GaveUpError, Problem, count, estimate, load_model
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES, CpSat, Frontier
from cp_knight.engines.engine import CountQuery, TooCostlyError
from cp_knight.measures import Angles
from cp_knight.rules import At, Avoid, Before, End, Magic, Require, Start, Symmetry, Uncrossed, Use
from cp_knight.values.context import Context

WAZIR = (0, 1)


@pytest.fixture
def run_out_of_time(monkeypatch):
    """A function that moves the clock past any time limit."""
    return lambda: monkeypatch.setattr("time.monotonic", lambda: 1e12)


def as_json(cli, line):
    return json.loads(cli(f"count {line} --format json").out)


@pytest.mark.parametrize(
    ("line", "engine", "expected"),
    [
        ("--size 6", "frontier", 6637920),
        ("--size 6 --limit 5000", "frontier", 5000),
        ("--size 5 --limit 5000", "frontier", 1728),
        ("--size 9 --limit 5000", "frontier", 5000),
        ("--size 9 --limit 2 --engine frontier", "frontier", 2),
        ("--size 9 --limit 5000 --distinct", "frontier", 5000),
        ("--size 9 --limit 2", "cp-sat", 2),
        ("--size 3x4 --before a1,c4", "cp-sat", 8),
        ("--size 3x4 --engine warnsdorff", "warnsdorff", 16),
        ("--size 4 --engine frontier", "frontier", 0),
    ],
)
def test_who_counts(cli, line, engine, expected):
    result = as_json(cli, line)
    assert (result["engine"], result["count"]) == (engine, expected)
    assert result.keys() == {"count", "status", "reason", "seconds", "engine"}


def test_a_count_never_imports_or_tools():
    code = "import sys, cp_knight as k; k.count(k.Problem(k.Board(5))); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"cp_knight.engines.frontier" in modules
    assert b"ortools" not in modules


def failing_with(error):
    """Stands for a sweep that would take minutes to fail."""

    def sweep(*_arguments, **_keywords):
        raise error

    return sweep


SWEEP = "cp_knight.engines.frontier.counter.count_loops"


@pytest.mark.parametrize("error", [GaveUpError("out of reach"), MemoryError()], ids=repr)
def test_auto_lists_a_few_tours_that_the_frontier_cannot_hold(cli, monkeypatch, error):
    monkeypatch.setattr(SWEEP, failing_with(error))
    result = as_json(cli, "--size 3x4")
    assert (result["engine"], result["count"]) == ("cp-sat", 16)
    assert cli("count --size 3x4 --engine frontier").code == 3


def test_a_count_that_is_too_large_to_list_is_settled_only_if_there_is_no_tour(monkeypatch):
    monkeypatch.setattr(Frontier, "count", failing_with(GaveUpError("out of reach")))
    no_tour = Problem(Board(4))
    with pytest.raises(GaveUpError, match="out of reach"):
        count(no_tour, engine="frontier")
    assert count(no_tour) == 0
    with pytest.raises(GaveUpError, match="out of reach"):
        count(Problem(Board(5)))


def test_a_thrifty_count_stops_where_listing_up_to_the_limit_is_cheaper():
    problem = replace(load_model(EXERCISES / "crosses_twice.py"), board=Board(12))
    query = CountQuery(limit=200, may_list=True, is_thrifty=True)
    with pytest.raises(TooCostlyError) as caught:
        ENGINES["frontier"].count(CompiledProblem(problem, Context()), Context(), query)
    assert caught.value.tours == 200


def test_auto_then_lists_and_comes_back_only_if_that_stalls(cli, monkeypatch):
    monkeypatch.setattr("cp_knight.engines.frontier.pacing.COST_OF_A_SURVEY", 1000)
    result = as_json(cli, "--size 3x4 --limit 101")
    assert (result["engine"], result["count"]) == ("cp-sat", 16)
    monkeypatch.setattr(CpSat, "every", failing_with(GaveUpError("too slow")))
    result = as_json(cli, "--size 3x4 --limit 101")
    assert (result["engine"], result["count"]) == ("frontier", 16)


def test_tours_that_are_certain_count_towards_a_limit_only_once_for_each_class():
    problem = Problem(Board(6), True, [Require(Angles("straight"), least=3)])
    assert count(problem, distinct=True, limit=101) == 46


def test_a_count_that_cannot_fit_gives_up_with_the_tours_that_are_certain():
    with pytest.raises(GaveUpError, match="would not fit in 4 GB; try --estimate") as caught:
        count(Problem(Board(9, 10), closed=True), time_limit=None)
    assert 1000 < caught.value.found < 19381952998732022416892


def test_a_board_too_wide_to_sample_is_not_listed():
    with pytest.raises(GaveUpError, match=r"too wide to count or to estimate$"):
        count(Problem(Board(30)))


def test_running_out_of_time_leaves_no_thread_behind(run_out_of_time):
    def expire(words):
        if threading.active_count() > before:
            run_out_of_time()

    before = threading.active_count()
    with pytest.raises(GaveUpError, match="time limit"):
        count(Problem(Board(6, 8), closed=True), engine="frontier", progress=expire)
    assert threading.active_count() == before


def test_a_count_of_any_length_is_printed(cli, monkeypatch):
    class CounterOfMany(Frontier):
        def count(self, compiled, context, query):
            return Counter({0: 10**5000})

    monkeypatch.setitem(ENGINES, "frontier", CounterOfMany())
    assert cli("count --size 3x4").out == f"1{'0' * 5000}\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--closed --engine frontier", "use cp-sat"),
        ("list --engine frontier", "use cp-sat"),
        ("starts --engine frontier", "use cp-sat"),
        ("count --engine frontier --before a1,a2", "cannot keep --before"),
        ("count --engine frontier --at 3=c3", "in a row from the start"),
        ("count --engine frontier --at 3=c3 --start a1 --end i9", "in a row from the start"),
        ("count --engine frontier --size 6 --closed --start a1 --at 3=c3", "all in a row"),
        ("count --engine frontier --size 101", "limit of 10,000 squares"),
        ("count --size 2000 --closed", "limit of 10,000 squares"),
        ("count --estimate --magic", "cannot keep --magic"),
        ("count --estimate --engine cp-sat", "cannot estimate"),
        ("count --estimate --limit 2", "no meaning"),
        ("count --estimate --distinct", "--undirected"),
        ("count --distinct --wrap torus", "shifted"),
        ("count --distinct --size 6 --closed --start a1", "rotations"),
        ("count --distinct --size 8 --closed --magic", "rotations"),
        ("count --size 101", "can count tours up to a limit of 10,000 squares"),
        ("count --size 101 --limit 2 --engine cp-sat", "can count tours up to"),
    ],
)
def test_refusals(cli, line, words):
    outcome = cli(line)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert words in outcome.err


@pytest.mark.parametrize(
    ("width", "height", "closed", "expected"),
    # OEIS A169769, A169777 and A328341; 6x6 from Jelliss's symmetric classes.
    [
        (3, 10, True, 6),
        (3, 12, True, 44),
        (6, 6, True, 1245),
        (3, 4, False, 3),
        (3, 7, False, 14),
        (4, 5, False, 22),
    ],
)
def test_published_distinct_counts(width, height, closed, expected):
    assert count(Problem(Board(width, height), closed), distinct=True) == expected


def test_symmetric_tours_are_as_many_as_jelliss_found():
    loops = Problem(Board(6), closed=True)
    found = [loops.with_rules(Symmetry(turn)) for turn in ("quarter-turn", "half-turn")]
    assert [count(problem, undirected=True) for problem in found] == [10, 78]


@pytest.mark.parametrize(
    ("line", "expected"),
    # By exhaustive search, and OEIS A363577.
    [("--size 5 --start a1", 112), ("--size 4 --leaper wazir --start a1", 23)],
)
def test_a_rule_takes_no_symmetry_away(cli, line, expected):
    result = as_json(cli, f"{line} --distinct")
    assert (result["engine"], result["count"]) == ("frontier", expected)


def test_distinct_counts_under_random_lopsided_rules():
    answered = 0
    for seed in range(14):
        problem = lopsided_case(seed)
        expected = len(oracle.classes(problem))
        assert distinct_by_the_frontier(problem) == expected, seed
        assert count(problem, distinct=True, engine="warnsdorff") == expected, seed
        answered += bool(expected)
    assert answered >= 7


@pytest.mark.parametrize(
    "board",
    [Board(1), Board(2, 1, leaper=WAZIR), Board(1, 5, leaper=WAZIR), Board(3, 3, ["a1"], WAZIR)],
    ids=str,
)
def test_distinct_tours_of_boards_with_few_symmetries(board):
    for closed in (False, True):
        problem = Problem(board, closed)
        assert count(problem, distinct=True, engine="frontier") == len(oracle.classes(problem))


@pytest.mark.parametrize(
    ("closed", "rules"),
    [
        (False, [Start("a1"), End("d1")]),
        (False, [Start("a2"), End("a3")]),
        (False, [Use("b2", "c2")]),
        (False, [Use("b2", "c2"), Use("b3", "c3")]),
        (True, [Use("b1", "c1"), Use("b4", "c4")]),
        (True, [Avoid("b2", "c2")]),
        (False, [At(8, "b2"), At(9, "c2")]),
        (False, [Uncrossed(), Start("a1")]),
        (False, [Before("a1", "c4")]),
    ],
    ids=str,
)
def test_distinct_counts_under_built_in_rules(closed, rules):
    problem = Problem(Board(4, leaper=WAZIR), closed, rules)
    expected = len(oracle.classes(problem))
    assert count(problem, distinct=True) == expected > 0


@pytest.mark.parametrize(
    ("line", "expected"),
    [("--size 6 --closed --symmetry half-turn", 22), ("--size 7x4 --semi-magic files", 5)],
)
def test_distinct_symmetric_and_semi_magic_tours(cli, line, expected):
    assert cli(f"count {line} --distinct").out == f"{expected}\n"


@pytest.mark.parametrize(
    ("board", "closed", "rules"),
    [
        (Board(3, 4), False, [Symmetry("half-turn")]),
        (Board(4, 3, leaper=WAZIR), False, [Symmetry("half-turn"), Start("a1")]),
        (Board(4, leaper=WAZIR), True, [Symmetry("half-turn")]),
        (Board(3, holes=["b2"]), True, [Symmetry("quarter-turn")]),
        (Board(4, leaper=WAZIR), False, [Magic("ranks")]),
        (Board(4, leaper=WAZIR), False, [Magic("files"), Start("a1")]),
        (Board(4, holes=["b2"], leaper=WAZIR), False, [Magic("files")]),
    ],
    ids=str,
)
def test_distinct_counts_under_rules_of_shape_and_sums(board, closed, rules):
    problem = Problem(board, closed, rules)
    expected = len(oracle.classes(problem))
    for engine in ("cp-sat", "warnsdorff"):
        assert count(problem, distinct=True, engine=engine) == expected > 0


def test_a_rule_with_variables_of_its_own_needs_no_facts_for_a_distinct_count():
    rule = OwnRule(lambda model: model.cp.add(model.cp.new_bool_var("own") == 1))
    assert count(Problem(Board(3, 4), rules=[rule]), distinct=True) == 3


def test_an_estimate_never_passes_for_a_count(cli):
    result = as_json(cli, "--size 8 --closed --undirected --estimate")
    assert (result["count"], result["status"], result["engine"]) == (None, "found", "frontier")
    assert 0.9 * result["estimate"] < result["low"] < 13267364410532 < result["high"]  # A193055


def test_an_exact_estimate_says_so(cli):
    assert cli("count --size 5 --estimate").out == "exactly 1728\n"
    assert cli("count --closed --estimate").out == "exactly 0\n"
    result = as_json(cli, "--size 5 --estimate")
    assert [result[key] for key in ("count", "estimate", "low", "high")] == [1728] * 4


def test_an_estimate_is_rounded_outwards():
    huge = 10**400
    text = str(Estimate(1234 * huge, 1229 * huge, 1241 * huge))
    assert text == "about 1.23e403 (95% interval: 1.22e403 to 1.25e403)"


def estimate_cut_short(finished_runs, run_out_of_time):
    def expire(words):
        if words.startswith(f"run {finished_runs + 1} of"):
            run_out_of_time()

    return estimate(Problem(Board(7, 8), closed=True), undirected=True, progress=expire)


def test_an_estimate_cut_short_gives_up_with_too_few_runs(run_out_of_time):
    with pytest.raises(GaveUpError, match="before 8 runs agreed"):
        estimate_cut_short(7, run_out_of_time)


def test_an_estimate_cut_short_makes_do_with_eight_runs(run_out_of_time):
    result = estimate_cut_short(8, run_out_of_time)
    assert result.low < 34524432316 < result.high  # OEIS A193055


@pytest.mark.parametrize("engine", ["frontier", "warnsdorff"])
def test_verbose_says_whether_rotations_count(cli, engine):
    line = f"count --size 5x6 --closed -v --engine {engine}"
    assert "listed from its least square" in cli(line).err
    assert "counts as a listing, as --start a1 depends on where" in cli(f"{line} --start a1").err
