"""Parameters, the log, hints, seeds and beginnings. benchmarks/parameters.py tries them all."""

import json
import re
from contextlib import suppress
from itertools import chain

import oracle
import pytest
from ortools.sat.python.cp_model import CHOOSE_FIRST, SELECT_MAX_VALUE
from support import ENGINES, OwnRule, listings

from cp_knight import Board, GaveUpError, Minimize, Problem, check, count, solve, tours
from cp_knight.measures import Turns
from cp_knight.rules import At, Begin, Start, Symmetry

COUNTED = Problem(Board(3, 4))
IMPOSSIBLE = Problem(Board(3, 7), rules=[At(9, "b4"), Symmetry("half-turn")])
OPTIMIZED = Problem(Board(3, 7), goal=Minimize(Turns()))


@pytest.fixture(scope="module")
def fewest_turns():
    return oracle.best(OPTIMIZED)


@pytest.mark.parametrize(
    "parameters",
    [
        {"stop_after_first_solution": True},
        {"stop_after_presolve": True},
        {"relative_gap_limit": 0.9},
        {"absolute_gap_limit": 100},
        {"max_number_of_conflicts": 0},
        {"max_deterministic_time": 0},
        {"max_time_in_seconds": 0},
    ],
    ids=str,
)
def test_a_limit_is_no_proof(parameters, fewest_turns):
    with suppress(GaveUpError):
        assert count(COUNTED, engine="cp-sat", parameters=parameters) == 16
    result = solve(OPTIMIZED, parameters=parameters, workers=1)
    if result.status == "optimal":
        assert result.objective == fewest_turns
    else:
        assert result.status != "impossible" and next(iter(parameters)) in result.reason
        assert (result.bound or 0) <= fewest_turns


@pytest.mark.parametrize(
    "parameters",
    [
        {"num_workers": 2},
        {"interleave_search": True},
        {"subsolvers": ["default_lp"]},
        {"enumerate_all_solutions": False},
        {"fix_variables_to_their_hinted_value": True},
        {"check_lrat_proof": True},
        {"debug_crash_on_bad_hint": True},
        {"presolve_blocked_clause": False, "cp_model_presolve": True},
    ],
    ids=str,
)
def test_a_parameter_that_would_spoil_an_answer_is_ignored_with_a_notice(parameters, caplog):
    assert count(COUNTED, engine="cp-sat", parameters=parameters) == 16
    assert next(iter(parameters)) in caplog.text
    hint = ["b2", "a4"]
    assert solve(COUNTED, parameters=parameters, hint=hint).status == "found"
    assert solve(IMPOSSIBLE, parameters=parameters).status == "impossible"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("linearisation_level=2", "did you mean linearization_level?"),
        ("linearization_level=high", "takes a whole number"),
        ("search_branching=fixed", "FIXED_SEARCH"),
        ("cp_model_presolve", "NAME=VALUE"),
        ("num_workers=5000", "from 0 to 256"),
        ("cut_max_active_count_value=0", "must be from 1"),
        ("max_time_in_seconds=-1", "refuses"),
    ],
)
def test_a_wrong_parameter_is_bad_input(cli, text, words):
    outcome = cli("--size 5 --param", text)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert words in outcome.err


def test_a_users_parameter_wins_and_is_shown(cli):
    outcome = cli("--size 5 --param linearization_level=2 -v --log")
    assert re.search(r"(?m)^parameters: .*linearization_level=2", outcome.err)
    assert re.search(r"(?m)^Parameters: .*linearization_level: 2", outcome.err)
    assert len(outcome.out.split()) == 25


def test_the_log_and_the_statistics_tell_of_the_same_search(cli):
    lines = []
    statistics = solve(Problem(Board(5)), log=lines.append).statistics
    log = "\n".join(lines).replace("'", "")
    assert f"#Variables: {statistics['variables']}" in log
    assert sum(map(int, re.findall(r"(?m)^branches: (\d+)", log))) == statistics["branches"] > 0
    assert json.loads(cli("--size 5 --format json").out)["statistics"] == statistics


def test_a_decision_strategy_counts_with_its_parameter(caplog):
    def preferring(square):
        def constrain(model):
            model.cp.add_decision_strategy(
                [model.starts_at(square)], CHOOSE_FIRST, SELECT_MAX_VALUE
            )

        return Problem(Board(6), rules=[OwnRule(constrain)])

    for square in ("c3", "f2"):
        result = solve(preferring(square), parameters={"search_branching": "FIXED_SEARCH"})
        assert result.tour[0] == square
    assert not caplog.text
    solve(preferring("c3"))
    assert "search_branching=FIXED_SEARCH" in caplog.text


@pytest.mark.parametrize("engine", ENGINES)
def test_a_hint_is_followed_but_rules_out_nothing(engine):
    problem = Problem(Board(6))
    tour = solve(problem, seed=7).tour
    assert solve(problem, engine=engine, hint=tour).tour == tour
    assert solve(problem, engine=engine, hint=tour[:4]).tour[:4] == tour[:4]
    elsewhere = problem.with_rules(Start(tour[5]))
    for hint in (tour, ["a1", "a1", "f6"]):
        assert check(solve(elsewhere, engine=engine, hint=hint).tour, elsewhere)


def test_a_hint_from_a_file(cli, tmp_path):
    cli("--size 6 --seed 3 --format grid -o", hint := tmp_path / "hint.txt")
    assert cli("--size 6 --format grid --hint", hint).out == hint.read_text()
    assert cli("--size 5 --hint", hint).code == 2


@pytest.mark.parametrize("engine", ENGINES)
def test_seeds_spread_the_free_ends(engine):
    found = [solve(Problem(Board(8)), engine=engine, seed=seed).tour for seed in range(20)]
    assert len({tour[0] for tour in found}) >= 10 and len({tour[-1] for tour in found}) >= 10
    loop = Problem(Board(6), closed=True)
    assert len({solve(loop, engine=engine, seed=seed).tour for seed in range(8)}) >= 5


@pytest.mark.parametrize("engine", ENGINES)
def test_a_beginning_is_blamed_from_its_first_dead_step(engine):
    board = Board(3, 4)
    every, next_to = oracle.listings(Problem(board)), oracle.neighbours(board)
    alive = {tour[:length] for tour in every for length in range(1, 13)}
    seen = set()
    paths = [oracle.routes(board, False, True, opening=(first,)) for first in ("a1", "b1")]
    for begun in chain(*paths):
        if len(begun) >= 5 and set(next_to[begun[-1]]) <= set(begun):
            dead = next((n for n in range(1, len(begun) + 1) if begun[:n] not in alive), None)
            result = solve(Problem(board, rules=[Begin(*begun)]), engine=engine)
            seen.add(dead)
            if dead:
                assert f"from step {dead}, {begun[dead - 1]}:" in result.reason
            else:
                assert tuple(result.tour) == begun
    assert len(seen) >= 4


@pytest.mark.parametrize(
    "parameters",
    [
        {"repair_hint": True},
        {"use_probing_search": True, "use_feasibility_jump": False},
        {"cp_model_presolve": True, "keep_all_feasible_solutions_in_presolve": False},
        {"cp_model_presolve": True, "symmetry_level": 4},
    ],
    ids=str,
)
def test_each_tour_is_listed_once_whatever_is_set(parameters):
    expected = oracle.listings(COUNTED)
    found = tours(COUNTED, engine="cp-sat", parameters=parameters, hint=expected[3], limit=40)
    assert listings(found) == expected


@pytest.mark.parametrize(
    ("text", "applied"),
    [
        ("max_number_of_conflicts=1_000_000", "max_number_of_conflicts: 1000000"),
        ("random_seed=+5", "random_seed: 5"),
        ("max_deterministic_time=1_0.5", "max_deterministic_time: 10.5"),
    ],
)
def test_a_number_is_applied_as_it_is_meant(cli, text, applied):
    outcome = cli("--size 5 --log --param", text)
    assert outcome.code == 0
    assert re.search(rf"(?m)^Parameters: .*{applied} ", outcome.err)
