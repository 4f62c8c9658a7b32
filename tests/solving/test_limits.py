"""The keywords that every solving function takes."""

import time
from types import SimpleNamespace

import numpy as np
import pytest
from support import ENGINES, OwnMeasure, OwnRule, tracing

from cp_knight import (
    Board,
    Facts,
    First,
    GaveUpError,
    InputError,
    Maximize,
    Minimize,
    Problem,
    compare,
    count,
    solve,
    starts,
    tours,
)
from cp_knight.measures import Crossings, Moves, Turns
from cp_knight.rules import At, Before, End, Start, Uncrossed
from cp_knight.values.context import Options

SMALL = Problem(Board(3, 4))
CALLS = {
    "solve": solve,
    "count": count,
    "tours": lambda *arguments, **keywords: list(tours(*arguments, **keywords)),
    "starts": lambda *arguments, **keywords: list(starts(*arguments, **keywords)),
    "compare": compare,
}


@pytest.mark.parametrize("call", CALLS.values(), ids=list(CALLS))
@pytest.mark.parametrize("seconds", [np.float32(500), np.float64(500), np.int64(500)], ids=repr)
def test_numpy_numbers_are_numbers(call, seconds):
    assert call(SMALL, time_limit=seconds, seed=np.uint8(3), workers=np.int32(1))


def test_they_mean_what_pythons_numbers_mean():
    assert solve(Problem(), time_limit=np.float32(0)).status == "unknown"
    assert solve(SMALL, seed=np.int64(3)).tour == solve(SMALL, seed=3).tour
    assert count(SMALL, limit=np.int16(3), undirected=np.True_) == 3


@pytest.mark.parametrize("call", CALLS.values(), ids=list(CALLS))
@pytest.mark.parametrize(
    "keywords",
    [
        {"time_limit": "5"},
        {"time_limit": True},
        {"time_limit": 1j},
        {"time_limit": np.array([1, 2])},
        {"seed": 1.5},
        {"seed": None},
        {"workers": "2"},
        {"progress": "yes"},
        {"timelimit": 5},
    ],
    ids=str,
)
def test_a_wrong_keyword_is_the_callers_fault(call, keywords):
    with pytest.raises(InputError):
        call(SMALL, **keywords)


@pytest.mark.parametrize(
    "keywords", [{"limit": 2.5}, {"limit": "2"}, {"undirected": "no"}], ids=str
)
def test_so_is_a_wrong_keyword_of_a_count(keywords):
    with pytest.raises(InputError):
        count(SMALL, **keywords)


@pytest.mark.parametrize(
    ("call", "engine"), [(solve, ["cp-sat"]), (count, np.array([1, 2])), (compare, "cp-sat")]
)
def test_so_is_a_wrong_engine(call, engine):
    with pytest.raises(InputError):
        call(SMALL, engine=engine)


def test_first_names_no_large_board_between_two_looks_at_the_clock(monkeypatch):
    board, clock, calls, late = Board(150), time.monotonic, [0], []

    def look():
        calls.append(0)
        return clock() + 3600 * (len(late) > 3)

    def progress(state):
        late.extend([state] if state.startswith("step") else [])

    def count_call(*_):
        calls[-1] += 1

    solve(SMALL)  # Importing an engine takes many calls.
    monkeypatch.setattr(time, "monotonic", look)
    with tracing(count_call):
        result = solve(Problem(board, goal=First()), time_limit=3000, progress=progress)
    assert result.status == "found"
    # Walking the finished tour takes one call a square; naming the squares takes several.
    assert max(calls) < 2 * len(board)


THIN = Board(3, 20_000)
FAR_ENDS = [Start("a1"), End("a19997")]
FAR_CLUE = Problem(THIN, rules=[Start("a1"), At(15_001, "a19997")])
LATE_CLUE = Problem(THIN, rules=[Start("a1"), At(40_001, "a19997")])
FEWEST_MOVES = Problem(THIN, rules=FAR_ENDS, may_skip=True, goal=Minimize(Moves()))
MANY_LEAPS = Board(120, leaper=[(short, 5) for short in range(6)])
# Each limit falls within the loop that the name stands for.
LONG_LOOPS = {
    "a far clue": (FAR_CLUE, "auto", 5000),
    "a search for one": (LATE_CLUE, "warnsdorff", 5000),
    "fewest moves": (FEWEST_MOVES, "auto", 5000),
    "most moves": (Problem(THIN, may_skip=True, goal=Maximize(Moves())), "auto", 5000),
    "many holes": (Problem(Board(120, leaper=(0, 3)), may_skip=True), "auto", 20_000),
    "a walk": (Problem(MANY_LEAPS, rules=[Start("a1"), At(41, "a3")]), "auto", 20_000),
    "a comb": (Problem(Board(80), goal=Minimize(Turns())), "auto", 80_000),
}


@pytest.mark.parametrize(("problem", "engine", "limit"), LONG_LOOPS.values(), ids=list(LONG_LOOPS))
def test_a_long_loop_stops_soon_after_the_limit(problem, engine, limit, monkeypatch):
    """The clock counts calls of Python functions, so no machine's speed comes into it."""
    calls = [0]

    def count_call(*_):
        calls[0] += 1

    solve(Problem(RING, goal=Minimize(Moves())))  # Importing an engine takes many calls.
    clock = SimpleNamespace(monotonic=lambda: calls[0])
    monkeypatch.setattr("cp_knight.values.context.time", clock)
    with tracing(count_call):
        result = solve(problem, engine=engine, time_limit=limit, workers=1)
    assert "time limit" in result.reason
    assert calls[0] < limit + 5000


@pytest.mark.parametrize("post", [Uncrossed().constrain, Crossings().expression])
@pytest.mark.parametrize("piece", ["wazir", "0,1+0,2"])
def test_the_model_can_stop_a_search_for_crossings_that_finds_none(post, piece):
    def edge(a, b):
        raise GaveUpError("the time is over")

    with pytest.raises(GaveUpError):
        post(SimpleNamespace(board=Board(2, leaper=piece), edge=edge))


@pytest.mark.parametrize(("bound", "status"), [(0, "optimal"), (1, "found")])
@pytest.mark.parametrize(("goal", "sign"), [(Minimize, 1), (Maximize, -1)])
def test_a_value_that_meets_its_bound_at_the_limit_is_optimal(
    goal, sign, bound, status, monkeypatch
):
    clock = time.monotonic

    def run_out_of_time(state):
        if state.startswith("best"):
            monkeypatch.setattr(time, "monotonic", lambda: clock() + 3600)

    measure = OwnMeasure(lambda model: 0, lambda tour: 0)
    measure.facts = lambda board: Facts(least=-bound, most=bound)
    result = solve(Problem(Board(5), goal=goal(measure)), progress=run_out_of_time)
    assert result.seconds > 60
    assert (result.status, result.objective, result.bound) == (status, 0, -sign * bound)
    assert (result.reason is None) == (status == "optimal")


OWN = OwnRule(lambda model: model.step("a1"))
RING = Board(3, 3, ["b2"])
WORK = {
    "a rule on a loop": (solve, Problem(RING, True, [OWN]), ENGINES),
    "a count": (count, Problem(RING, rules=[Before("a1", "c3")]), ENGINES),
    "starts": (CALLS["starts"], Problem(RING, rules=[OWN]), ENGINES),
    "a clash": (solve, Problem(RING, rules=[Start("a1"), Uncrossed()]), ENGINES),
    "the first": (solve, Problem(RING, goal=First()), ENGINES),
    "a measure": (solve, Problem(RING, goal=Minimize(Turns())), ["cp-sat"]),
}


@pytest.mark.parametrize("kind", [ValueError, InputError])
@pytest.mark.parametrize(("call", "problem", "engines"), WORK.values(), ids=list(WORK))
def test_what_progress_raises_passes_through_unchanged(call, problem, engines, kind):
    """Whether the engine is at work, a rule is being posted or a failure explained."""
    for engine in engines:
        raised = []
        for calls in (0, 1, 2, 4, 8, 16, 32, 64, 128):
            error, left = kind("from progress"), iter(range(calls))

            def progress(state, error=error, left=left, raised=raised):
                if next(left, None) is None:
                    raised.append(error)
                    raise error

            try:
                call(problem, engine=engine, workers=1, progress=progress)
            except kind as caught:
                assert caught is error
            else:
                assert error not in raised
                break
        assert raised


def test_the_default_for_workers_follows_the_cores_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {3, 5, 9}, raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    assert (Options().threads(8), Options().threads(2), Options(workers=5).threads(2)) == (3, 2, 5)
