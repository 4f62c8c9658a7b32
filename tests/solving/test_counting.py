"""What a count means, which engine makes it, and how the command prints it."""

import json
import random
import subprocess
import sys
import threading
from collections import Counter

import oracle
import pytest
from support import OwnRule

from cp_knight import Board, Estimate, Facts, GaveUpError, InputError, Problem, count, estimate
from cp_knight.engines import ENGINES, Frontier
from cp_knight.engines.engine import Prospect, Survey
from cp_knight.rules import At, Avoid, Before, End, Magic, Start, Symmetry, Uncrossed, Use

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


class CounterThatGivesUp(Frontier):
    """Stands for the frontier engine on a board that would take minutes to defeat it."""

    def __init__(self, survey):
        self._survey = survey

    def survey(self, compiled, context, undirected):
        return self._survey

    def count(self, compiled, context, undirected):
        raise GaveUpError("out of reach")


def test_auto_lists_a_few_tours_that_the_frontier_cannot_hold(cli, monkeypatch):
    counter = CounterThatGivesUp(Survey(Prospect.SAMPLED, roughly=100))
    monkeypatch.setitem(ENGINES, "frontier", counter)
    result = as_json(cli, "--size 3x7")
    assert (result["engine"], result["count"]) == ("cp-sat", 104)
    assert cli("count --size 3x7 --engine frontier").code == 3


def test_a_count_that_is_none_or_vast_is_settled_only_if_there_is_no_tour(monkeypatch):
    monkeypatch.setitem(ENGINES, "frontier", CounterThatGivesUp(Survey(Prospect.NONE_OR_VAST)))
    no_tour = Problem(Board(4))
    with pytest.raises(GaveUpError, match="out of reach"):
        count(no_tour, engine="frontier")
    assert count(no_tour) == 0
    with pytest.raises(GaveUpError, match="out of reach"):
        count(Problem(Board(5)))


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
        def count(self, compiled, context, undirected):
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


def board_symmetries(board):
    """Maps of (x, y): the identity, two mirrors, the half turn, and a square's other four."""
    right = board.width - 1
    top = board.height - 1
    maps = [
        lambda x, y: (x, y),
        lambda x, y: (x, top - y),
        lambda x, y: (right - x, y),
        lambda x, y: (right - x, top - y),
    ]
    if right == top:
        maps += [lambda x, y, flip=flip: flip(y, x) for flip in maps]
    return maps


def shapes(problem, only=range(8)):
    """The tours as drawings, each class once, by the maps that take the set of them to itself."""
    drawings = {
        frozenset(frozenset(map(oracle.place, move)) for move in oracle.moves(path, problem.closed))
        for path in oracle.listings(problem)
    }

    def image(drawing, flip):
        return frozenset(frozenset(flip(*end) for end in move) for move in drawing)

    flips = [flip for number, flip in enumerate(board_symmetries(problem.board)) if number in only]
    kept = [flip for flip in flips if {image(drawing, flip) for drawing in drawings} == drawings]
    return len({frozenset(image(drawing, flip) for flip in kept) for drawing in drawings})


def random_holes(whole, chance):
    """None, or a square and some of its mirror images."""
    x = chance.randrange(whole.width)
    y = chance.randrange(whole.height)
    far_x = whole.width - 1 - x
    far_y = whole.height - 1 - y
    images = chance.sample([(far_x, y), (x, far_y), (far_x, far_y), (y, x)], chance.randint(0, 3))
    if not images:
        return set()
    return {whole.square_at(*cell) for cell in [(x, y), *images]} - {None}


def test_distinct_counts_on_random_symmetric_boards():
    chance = random.Random(2)
    sizes = [(1, 1), (2, 1), (1, 5), (2, 2), (3, 3), (4, 4), (3, 4), (5, 3)]
    boards_with_tours = 0
    while boards_with_tours < 30:
        whole = Board(*chance.choice(sizes))
        holes = random_holes(whole, chance)
        if len(holes) == len(whole):
            continue
        board = Board(whole.width, whole.height, holes, chance.choice([WAZIR, WAZIR, (1, 2)]))
        problem = Problem(board, closed=chance.random() < 0.5)
        found = count(problem, distinct=True, engine="frontier")
        assert found == shapes(problem), problem
        if found:
            boards_with_tours += 1


@pytest.mark.parametrize(
    ("closed", "rules"),
    [
        (False, [Start("a1")]),
        (False, [Start("a1"), End("d1")]),
        (False, [Start("a2"), End("a3")]),
        (False, [Use("b2", "c2")]),
        (False, [Use("b2", "c2"), Use("b3", "c3")]),
        (True, [Use("b1", "c1"), Use("b4", "c4")]),
        (True, [Avoid("b2", "c2")]),
        (False, [At(8, "b2"), At(9, "c2")]),
        (False, [Uncrossed(), Start("a1")]),
    ],
    ids=str,
)
def test_rules_leave_the_symmetries_that_keep_them(closed, rules):
    problem = Problem(Board(4, leaper=WAZIR), closed, rules)
    expected = shapes(problem)
    for engine in ("auto", "warnsdorff"):
        assert count(problem, distinct=True, engine=engine) == expected > 0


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
    expected = shapes(problem)
    for engine in ("cp-sat", "warnsdorff"):
        assert count(problem, distinct=True, engine=engine) == expected > 0


def test_a_users_rule_is_told_which_fact_allows_a_distinct_count():
    rule = OwnRule(lambda model: model.cp.add(model.cp.new_bool_var("own") == 1))
    with pytest.raises(InputError, match=r"Facts\(symmetric=True\)"):
        count(Problem(Board(3, 4), rules=[rule]), distinct=True)
    rule.facts = lambda board: Facts(symmetric=True)
    assert count(Problem(Board(3, 4), rules=[rule]), distinct=True) == 3


def test_a_symmetry_may_keep_a_rule_by_reversing_the_tour():
    problem = Problem(Board(3, 4), rules=[Before("a1", "c4")])
    identity_and_half_turn = (0, 3)
    assert count(problem, distinct=True) == shapes(problem, identity_and_half_turn) < count(problem)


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
