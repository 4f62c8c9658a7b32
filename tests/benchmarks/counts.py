"""The benchmarks of counting: python tests/benchmarks/counts.py TABLE

`times` sets whole processes beside listing and, if it is installed, Graphillion.
`rules` times and checks counts under rules: censuses, skipping, symmetry, extremes and limits.
`oracle` holds the frontier against the oracle on seeded random sums, with prices and without.
`distinct` does the same for distinct tours under seeded lopsided rules.
`coverage` tells how often the interval of an estimate holds a published count.
`pieces` reproduces known counts for pieces with several leaps, by each engine that can.
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from run import EXERCISES, IMPORT, OURS, header, row, timed

from cp_knight import Board, Problem, count, estimate, load_model

BASELINE_SECONDS = 10
SEEDS = range(20)
# (kind, width, height): undirected tours. From OEIS A001230, A165134, A175881, A193055 and
# A306281; 9x10 has one source, the emath.ac.cn forum (2015).
PUBLISHED = {
    ("closed", 6, 6): 9862,
    ("open", 6, 6): 6637920 // 2,
    ("closed", 6, 7): 1067638,
    ("closed", 6, 8): 55488142,
    ("open", 6, 7): 389969466,
    ("open", 7, 7): 165575218320 // 2,
    ("closed", 7, 8): 34524432316,
    ("closed", 8, 8): 13267364410532,
    ("open", 8, 8): 19591828170979904 // 2,
    ("closed", 9, 10): 19381952998732022416892,
}
ESTIMATED = [("closed", 8, 8), ("open", 8, 8), ("closed", 9, 10)]
LONG_AND_NARROW = [("closed", 3, 100), ("closed", 5, 30)]
COUNTED = [case for case in PUBLISHED if case not in ESTIMATED] + LONG_AND_NARROW
# The king's are from OEIS A140519; that of the 100 game is from exhaustive search.
OF_OTHER_PIECES = {
    "--leaper king --size 4 --closed --undirected": 2830,
    "--leaper king --size 5 --closed --undirected": 2462064,
    "--leaper king --size 6 --closed --undirected": 22853860116,
    "--leaper 0,3+2,2 --size 5": 12400,
}
CLOSED = "--closed --undirected"
# The paths that skip are from OEIS A212715 and A140518, and the symmetric tours are 4 times McKay's
# 608233 classes. Those on angles are from a separate program, and are not published.
UNDER_RULES = {
    f"never_straight.py --size 6x8 {CLOSED}": 3430918,
    f"never_straight.py --size 5x12 {CLOSED}": 104109522,
    f"no_straight.py --size 6x7 {CLOSED}": 174728,
    "--size 6 --by straight": 6637920,
    f"--size 8 {CLOSED} --require acute=4": 28068,
    f"--size 8 {CLOSED} --require acute=42": 56,
    f"--size 8 {CLOSED} --require right=2": 1152,
    f"--size 8 {CLOSED} --require right=39": 48,
    f"--size 8 {CLOSED} --require straight=19": 112,
    "blunt.py --undirected --require blunt=4": 4,
    "blunt.py --undirected --require blunt=47": 464,
    "--size 5 --may-skip --start a1 --end e5": 88920,
    "--size 6 --may-skip --start a1 --end f6": 752404294,
    "--size 8 --may-skip --start a1 --end h8 --leaper king": 50819542770311581606906543,
    f"--size 8 {CLOSED} --symmetry half-turn": 2432932,
    "whirling.py": 1120,
    "one_way.py": 163438,
    "whirling.py --size 10 --time-limit none": 77640818,
    "billion.py --require score=15000000000..": 6592,
    "--size 5 --start a1 --distinct": 112,
    "crosses_twice.py --size 12 --limit 200": 200,
    "crosses_twice.py --size 12 --limit 200 --time-limit none": 200,
}
RANDOM_PROBLEMS = 1500
# An open tour is a loop through one more node.
GRAPHILLION = """
import sys
from graphillion import GraphSet
kind, width, height = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
squares = [(x, y) for y in range(height) for x in range(width)]
edges = [
    (a, b) for a in squares for b in squares if a < b and abs((a[0] - b[0]) * (a[1] - b[1])) == 2
]
GraphSet.set_universe(edges + [(a, (-1, -1)) for a in squares if kind == "open"])
print(GraphSet.cycles(is_hamilton=True).len())
"""


def flags_for(kind, width, height):
    return f"count --size {width}x{height} --{kind} --undirected --time-limit none"


def name_of(kind, width, height):
    return f"{kind.capitalize()} {width}x{height}"


def baseline(program, flags, expected):
    timing = timed(program, flags, BASELINE_SECONDS)
    if timing.code == 3:
        return f"over {BASELINE_SECONDS} s"
    assert int(Path("out").read_text()) == expected, f"{flags} disagrees"
    return f"{timing.seconds:.2f} s"


def graphillion(case, expected):
    if not find_spec("graphillion"):
        return "not installed"
    return baseline([sys.executable, "-c", GRAPHILLION], " ".join(map(str, case)), expected)


def count_row(case):
    # Alternating with the import evens out a machine whose speed drifts.
    units = []
    runs = []
    while len(runs) < 7 and sum(run.seconds for run in runs) < 4:
        units.append(timed(IMPORT).seconds)
        runs.append(timed(OURS, flags_for(*case)))
    found = int(Path("out").read_text())
    if case in PUBLISHED:
        assert found == PUBLISHED[case], f"{case} gave {found}"
    seconds = statistics.median(run.seconds for run in runs)
    row(
        name_of(*case),
        found if found < 10**15 else f"{len(str(found))} digits",
        f"{seconds:.2f}",
        f"{seconds / statistics.median(units):.1f}",
        f"{max(run.megabytes for run in runs):.0f} MB",
        baseline(OURS, f"{flags_for(*case)} --engine cp-sat", found),
        graphillion(case, found),
    )


def times():
    header("Count", "Undirected tours", "Seconds", "In U", "Memory", "Listing", "Graphillion")
    for case in COUNTED:
        count_row(case)
    print()
    header("Estimate", "Off by", "95% interval", "Seconds")
    for case in ESTIMATED:
        seconds = timed(OURS, f"{flags_for(*case)} --estimate --format json").seconds
        result = json.loads(Path("out").read_text())
        off, low, high = (result[key] / PUBLISHED[case] - 1 for key in ("estimate", "low", "high"))
        row(name_of(*case), f"{off:+.1%}", f"{low:+.1%} to {high:+.1%}", f"{seconds:.1f}")


def rules():
    header("Flags of count", "Tours", "Seconds", "In U", "Memory")
    for flags, known in UNDER_RULES.items():
        unit = statistics.median(timed(IMPORT).seconds for _ in range(3))
        run = timed(OURS, f"count {flags} --format json")
        found = json.loads(Path("out").read_text())["count"]
        assert found == known, f"{flags} gave {found}"
        figures = f"{run.seconds:.1f}", f"{run.seconds / unit:.1f}", f"{run.megabytes:.0f} MB"
        row(f"`{flags}`", found, *figures)


def oracle():
    # `run` has put the tests' folder on the path.
    from random_sums import by_the_frontier, by_the_oracle, random_case  # noqa: PLC0415

    with_tours = 0
    for seed in range(RANDOM_PROBLEMS):
        case = random_case(seed, directed=seed % 2 == 1)
        expected = by_the_oracle(*case)
        for with_prices in (False, True):
            assert by_the_frontier(*case, with_prices) == expected, (seed, with_prices)
        with_tours += bool(expected)
    print(f"no difference on {RANDOM_PROBLEMS} problems, of which {with_tours} have tours")


def distinct():
    from oracle import classes  # noqa: PLC0415
    from random_sums import lopsided_case  # noqa: PLC0415

    with_tours = 0
    for seed in range(RANDOM_PROBLEMS):
        problem = lopsided_case(seed)
        expected = len(classes(problem))
        for engine in ("auto", "warnsdorff"):
            assert count(problem, distinct=True, engine=engine) == expected, (seed, engine)
        with_tours += bool(expected)
    print(f"no difference on {RANDOM_PROBLEMS} problems, of which {with_tours} have tours")


def estimated_problems():
    """Each with its name and its undirected count."""
    for kind, width, height in [("open", 7, 7), ("closed", 7, 8), *ESTIMATED]:
        problem = Problem(Board(width, height), closed=kind == "closed")
        yield name_of(kind, width, height), problem, PUBLISHED[kind, width, height]
    never_straight = load_model("never_straight.py").rules
    yield "Closed 6x8, never straight", Problem(Board(6, 8), True, never_straight), 3430918
    yield "Closed 5x12, never straight", Problem(Board(5, 12), True, never_straight), 104109522


def coverage():
    header("Estimate", "Intervals that hold the count", "Worst error")
    for name, problem, truth in estimated_problems():
        results = [estimate(problem, undirected=True, seed=seed, time_limit=None) for seed in SEEDS]
        assert not any(result.exact for result in results), "an exact count tests no interval"
        held = sum(result.low <= truth <= result.high for result in results)
        worst = max(abs(result.value / truth - 1) for result in results)
        row(name, f"{held} of {len(results)}", f"{worst:.1%}")


def pieces():
    header("Flags of count", "Tours", "frontier", "cp-sat", "warnsdorff")
    for flags, known in OF_OTHER_PIECES.items():
        engines = ("frontier", "cp-sat", "warnsdorff")
        row(flags, known, *(baseline(OURS, f"count {flags} --engine {e}", known) for e in engines))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (times, rules, oracle, distinct, coverage, pieces)}
    if len(sys.argv) != 2 or sys.argv[1] not in tables:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXERCISES, folder, dirs_exist_ok=True)
        os.chdir(folder)
        tables[sys.argv[1]]()
