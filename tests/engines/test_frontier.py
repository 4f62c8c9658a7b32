"""The frontier engine against published counts, brute force and the other two engines."""

import random
import sys
from itertools import pairwise

import oracle
import pytest
from random_sums import counter_for
from support import SMALL_BOARDS

from cp_knight import Board, Facts, GaveUpError, Problem, count, estimate, solve, tours
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import ENGINES, refusal
from cp_knight.engines.frontier import storage
from cp_knight.engines.frontier.graph import Edge, Graph
from cp_knight.engines.frontier.plan import make_plan
from cp_knight.engines.frontier.reduction import reduced
from cp_knight.engines.frontier.sampling import Sampler
from cp_knight.engines.frontier.sweep import Capacity, TooManyStatesError, count_loops
from cp_knight.rules import At, Avoid, Begin, End, Start, Use
from cp_knight.values.context import Context, Options

OPEN_6X6 = Problem(Board(6))
CLOSED_6X7 = Problem(Board(6, 7), closed=True)


def unaided(problem, undirected=False):
    return counter_for(problem).count(undirected).total()


def plan_for(problem):
    [graph] = counter_for(problem).own_graphs
    return make_plan(graph, 1e6, Context())


def sampler_for(problem, seed=0):
    return Sampler(plan_for(problem), Context(Options(seed=seed)))


@pytest.mark.parametrize(
    ("width", "height", "closed", "undirected", "expected"),
    [
        # OEIS A165134, A118067, A079137, A083386, A306281 and A169696.
        *((n, n, False, False, c) for n, c in enumerate([1, 0, 0, 0, 1728, 6637920], start=1)),
        *((3, n, False, False, c) for n, c in enumerate([16, 0, 0, 104, 792, 1120, 6096], start=4)),
        *((4, n, False, True, c) for n, c in enumerate([8, 0, 82, 744], start=3)),
        (5, 8, False, True, 18061054),
        (6, 7, False, True, 389969466),
        (3, 20, False, True, 1322849752),
        # OEIS A070030, A175855, A001230 and A175881.
        (3, 10, True, True, 16),
        (3, 12, True, True, 176),
        (5, 6, True, True, 8),
        (6, 6, True, True, 9862),
        (5, 8, True, True, 44202),
        (6, 7, True, True, 1067638),
        (6, 8, True, True, 55488142),
        (5, 20, True, True, 53034853662012222798),
    ],
)
def test_published_counts(width, height, closed, undirected, expected):
    assert unaided(Problem(Board(width, height), closed), undirected) == expected


def test_published_counts_by_start():
    found = [unaided(Problem(Board(5), rules=[Start(s)])) for s in ("a1", "c1", "b2", "c3", "b1")]
    assert found == [304, 56, 56, 64, 0]  # OEIS A165134


def random_board(chance):
    if chance.random() < 0.6:
        return chance.choice(SMALL_BOARDS)
    width = chance.randint(1, 4)
    height = chance.randint(1, 3)
    squares = chance.sample(Board(width, height).squares, width * height)
    leaper = chance.choice([(1, 2), (0, 1), (0, 1), (1, 1), (1, 3)])
    wrap = chance.choice([None, "cylinder", "torus"])
    holes = squares[chance.choice([1, 2, 3, 6, 7, 8]) :]
    return Board(width, height, holes, leaper, wrap)


def random_problem(chance):
    """Rules that are mostly read off one of the board's tours, so that many have answers."""
    board = random_board(chance)
    problem = Problem(board, closed=chance.random() < 0.5)
    last = len(board)
    some = list(tours(problem, limit=5, engine="warnsdorff"))
    path = list(chance.choice(some)) if some else chance.sample(board.squares, last)
    turn = chance.randrange(last)
    if problem.closed:
        path = path[turn:] + path[:turn]
    row = chance.randint(1, last)
    step = chance.randint(1, last)
    groups = [
        [Start(path[0])],
        [End(path[-1])],
        [Begin(*path[:row])],
        [At(n, path[n - 1]) for n in range(step, min(step + 2, last + 1))],
        [At(n, path[n - 1]) for n in range(step, last + 1)],
        [At(chance.choice([1, last, min(2, last)]), chance.choice(path))],
    ]
    moves = list(board.edges())
    if moves:
        groups += [[rule(*chance.choice(moves))] for rule in (Use, Use, Avoid, Avoid)]
    chosen = chance.sample(groups, chance.randint(0, 3))
    return problem.with_rules(*(rule for group in chosen for rule in group))


def test_three_engines_agree_on_random_problems():
    chance = random.Random(1)
    answers = []
    sizes = set()
    while len(answers) < 40:
        problem = random_problem(chance)
        undirected = chance.random() < 0.5
        if refusal(ENGINES["frontier"], "count", CompiledProblem(problem, Context()), Context()):
            continue
        answers.append(unaided(problem, undirected))
        sizes.add(len(problem.board))
        paths = oracle.listings(problem)
        assert answers[-1] == len(set(oracle.undirected(problem, paths) if undirected else paths))
        for engine in ["warnsdorff", "cp-sat"]:
            assert count(problem, undirected=undirected, engine=engine) == answers[-1], problem
    assert {1, 2, 3} <= sizes
    assert 12 < sum(map(bool, answers)) < 38


def test_a_row_of_pins_may_run_through_the_closing_move():
    loops = Problem(Board(4, 4, leaper=(0, 1)), True, [At(15, "a3"), End("a2"), Begin("a1", "b1")])
    assert count(loops, engine="frontier") == count(loops, engine="warnsdorff") > 0


def test_rotations_count_when_a_rule_without_pins_reads_steps():
    class ReadsSteps(Use):
        def facts(self, board):
            return Facts(used=[(self.a, self.b)], reads_steps=True, complete=True)

    ring = Problem(Board(3, 3, ["b2"]), True, [ReadsSteps("a1", "b3")])
    for undirected, expected in [(False, 16), (True, 8)]:
        assert unaided(ring, undirected) == expected
        assert count(ring, undirected=undirected, engine="warnsdorff") == expected


def test_a_long_beginning_leaves_only_the_rest_to_sweep():
    tour = solve(Problem(Board(16)), engine="warnsdorff").tour
    ending = Problem(Board(16), rules=[Begin(*tour[:-13])])
    rest = Problem(Board(16, holes=tour[:-14]), rules=[Start(tour[-14])])
    assert len(plan_for(ending).steps) < 18
    assert unaided(ending) == count(rest, engine="warnsdorff") > 0


def test_a_board_and_its_transpose_get_the_same_plan():
    one, other = (plan_for(Problem(Board(*sides))) for sides in [(5, 8), (8, 5)])
    assert one.steps == other.steps


@pytest.mark.parametrize("workers", [1, 3])
def test_piles_and_threads_change_nothing(workers):
    context = Context(Options(workers=workers))
    assert (
        count_loops(plan_for(CLOSED_6X7), context, Capacity(states_in_a_pile=500)).total()
        == 1067638
    )


def test_clashing_hashes_change_nothing(monkeypatch):
    # No board that a test can count has a clash of its own.
    whole = storage.hashes
    monkeypatch.setattr(storage, "hashes", lambda *tables: whole(*tables) >> 56 << 56)
    assert unaided(Problem(Board(6), closed=True), undirected=True) == 9862


@pytest.mark.parametrize(
    "capacity",
    [
        Capacity(most_bytes=50_000, states_in_a_pile=10**9, states_to_forecast=100),
        Capacity(most_bytes=50_000, states_in_a_pile=500),
    ],
    ids=["foreseen", "met"],
)
def test_the_memory_limit_holds(capacity):
    with pytest.raises(GaveUpError, match="would not fit"):
        count_loops(plan_for(OPEN_6X6), Context(), capacity)


def test_a_sweep_stops_at_the_states_that_it_is_allowed():
    with pytest.raises(TooManyStatesError):
        count_loops(plan_for(OPEN_6X6), Context(), Capacity(most_states=100))


def test_progress_rises_to_the_end():
    shares = []
    count(OPEN_6X6, progress=lambda words: shares.append(getattr(words, "share", None)))
    shares = [share for share in shares if share is not None]
    assert all(earlier <= later for earlier, later in pairwise(shares))
    assert shares[0] == 0
    assert 0.99 < shares[-1] <= 1


def test_a_lower_bound_is_one_and_grows_with_the_cap():
    sampler = sampler_for(CLOSED_6X7)
    bounds = [sampler.lower_bound(cap) for cap in (30, 300, 10**6)]
    assert 0 < bounds[0] < bounds[1] < bounds[2] == 1067638


def test_even_the_smallest_samples_are_right_on_average():
    sampler = sampler_for(Problem(Board(3, 7)), seed=1)
    runs = [sampler.one_run(6) for _ in range(100)]
    assert len(set(runs)) > 20
    assert sum(runs) / len(runs) == pytest.approx(104 / 2, rel=0.1)


def test_runs_that_disagree_give_no_interval():
    with pytest.raises(GaveUpError, match="disagree"):
        sampler_for(OPEN_6X6).estimate(caps=(2,))


def test_an_estimate_is_seeded_and_holds_the_count():
    problem = Problem(Board(3, 8))
    one, same, other = (sampler_for(problem, seed).interval(cap=20) for seed in (0, 0, 1))
    assert one == same != other
    assert 300 < one.low < 792 / 2 < one.high < 500


def test_counts_and_samples_may_pass_the_largest_float():
    nodes = 310
    ring_of_tenfold_edges = [Edge(node, (node + 1) % nodes) for node in range(nodes)] * 10
    plan = make_plan(reduced(Graph(nodes, ring_of_tenfold_edges), Context()), 0, Context())
    loops = 10**nodes
    assert loops > sys.float_info.max
    assert count_loops(plan, Context()).total() == loops
    assert float(Sampler(plan, Context()).one_run(100) / loops) == pytest.approx(1)


def test_an_exact_estimate_is_the_count():
    result = estimate(OPEN_6X6)
    assert (result.exact, result.low, result.value, result.high) == (True, *[6637920] * 3)


def test_a_long_narrow_board_is_counted_and_not_sampled():
    problem = Problem(Board(4, 30))
    result = estimate(problem)
    assert result.low == result.high == count(problem)
