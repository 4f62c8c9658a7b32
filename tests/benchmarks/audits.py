"""Audits correct rules on 8x8, and each of them with slips planted, and prints the CPU times.

python tests/benchmarks/audits.py [SEEDS] [NAME ...]
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from planted import SIX, Specimen

from cp_knight import audit

HARDER = {
    "LowerHalfFirst": Specimen(
        """
        def constrain(self, model):
            for square in model.board.squares:
                if square[1] < "5":
                    model.cp.add(model.step(square) <= 32)
        def violations(self, tour):
            return [f"{square} is late" for square in tour[32:] if square[1] in "1234"]
        """,
        [("<= 32", "< 32"), ("<= 32", "<= 34"), ("[32:]", "[31:]"), ('< "5"', '< "4"')],
        closed=True,
    ),
    "SquaresOnARank": Specimen(
        """
        def constrain(self, model):
            for root, file in enumerate("abcde", start=1):
                model.cp.add(model.step(file + "1") == root * root)
        def violations(self, tour):
            return [f"step {n * n}" for n in range(1, 6) if tour[n * n - 1] != "-abcde"[n] + "1"]
        """,
        [
            ('"abcde", s', '"abcd", s'),
            ("== root", "<= root"),
            ("(1, 6)", "(2, 6)"),
            ('"1") ', '"2") '),
        ],
    ),
    "Coincidence": Specimen(
        """
        def constrain(self, model):
            steps = [model.step(square) for square in ("b2", "g7", "d5")]
            model.cp.add_forbidden_assignments(steps, [(10, 30, 51)])
        def violations(self, tour):
            return ["all three"] if (tour[9], tour[29], tour[50]) == ("b2", "g7", "d5") else []
        """,
        [("30, 51", "30, 53"), ("tour[29]", "tour[31]"), (', "d5")]', ', "e4")]')],
    ),
    "ManyStraights": Specimen(
        """
        def constrain(self, model):
            board, straight = model.board, []
            for b in board.squares:
                x, y = board.coordinates(b)
                for i, j in [(1, 2), (2, 1), (1, -2), (2, -1)]:
                    a, c = board.square_at(x - i, y - j), board.square_at(x + i, y + j)
                    if a and c:
                        straight.append(both := model.cp.new_bool_var(""))
                        model.cp.add_implication(both, model.edge(a, b))
                        model.cp.add_implication(both, model.edge(b, c))
            model.cp.add(sum(straight) >= 11)
        def violations(self, tour):
            p = [complex(ord(square[0]), int(square[1])) for square in tour]
            return ["few"] if sum(a + c == 2 * b for a, b, c in zip(p, p[1:], p[2:])) < 11 else []
        """,
        [(">= 11", "> 11"), (">= 11", ">= 10"), (", (2, -1)", ""), ("edge(b, c)", "move(b, c)")],
    ),
    "IfThen": Specimen(
        """
        def constrain(self, model):
            begun = model.starts_at("d4")
            model.cp.add(model.step("h1") >= 50).only_enforce_if(begun)
        def violations(self, tour):
            return ["h1 is early"] if tour[0] == "d4" and tour.step("h1") < 50 else []
        """,
        [(">= 50", "> 50"), ("starts_at", "ends_at"), ('_at("d4")', '_at("d5")'), ("< 50", "< 48")],
    ),
    "CentreApart": Specimen(
        """
        def constrain(self, model):
            eighths = [model.cp.new_int_var(0, 7, "") for _ in CENTRE]
            for square, eighth in zip(CENTRE, eighths):
                model.cp.add_division_equality(eighth, model.step(square) - 1, 8)
            model.cp.add_all_different(eighths)
        def violations(self, tour):
            parts = [set(tour[at : at + 8]) & set(CENTRE) for at in range(0, 64, 8)]
            return [f"{part} are close" for part in parts if len(part) > 1]
        """,
        [
            ("(0, 7", "(0, 6"),
            (" - 1, 8", ", 8"),
            ("(eighths)", "(eighths[1:])"),
            ("0, 64", "0, 56"),
        ],
    ),
    "Stated": Specimen(
        """
        def constrain(self, model):
            model.cp.add(model.step("c2") == 2)
            model.cp.add(model.step("d4") == 3)
            model.cp.add(model.edge("e5", "f7") == 0)
        def violations(self, tour):
            return ["no"] * (tour[1:3] != ["c2", "d4"] or tour.uses("e5", "f7"))
        def facts(self, board):
            return Facts(
                pins=[(2, "c2"), (3, "d4")], used=[("c2", "d4")], avoided=[("e5", "f7")],
                order=[("d4", "h8")], complete=True,
            )
        """,
        [
            ('(3, "d4")]', '(3, "d4"), (1, "a1"), (-1, "h1")]'),
            ('used=[("c2", "d4")', 'used=[("a2", "b4")'),
            ('avoided=[("e5", "f7")', 'avoided=[("e5", "f7"), ("d5", "e3")'),
            ('avoided=[("e5", "f7")', "avoided=["),
            ('order=[("d4", "h8")', 'order=[("e1", "h8")'),
            ("complete=True", "symmetric=True"),
            ("complete=True", "no_open_tour='why'"),
        ],
    ),
    "LongMovesUp": Specimen(
        """
        def expression(self, model):
            steep = [(a, b) for a, b in model.board.edges() if abs(int(a[1]) - int(b[1])) == 2]
            total = model.cp.new_int_var(0, 64, "steep")
            model.cp.add(total == sum(model.edge(a, b) for a, b in steep))
            return total
        def value(self, tour):
            return sum(abs(ord(a[0]) - ord(b[0])) == 1 for a, b in tour.moves())
        def facts(self, board):
            return Facts(least=4, most=60)
        """,
        [
            ("total == ", "total >= "),
            ("(0, 64", "(0, 46"),
            ("in steep", "in steep[1:]"),
            ("least=4", "least=16"),
            ("most=60", "most=48"),
            ("most=60", "symmetric=True"),
        ],
        closed=True,
    ),
}


def audit_with_each_seed(name, specimen, slip, seeds):
    """Print a row, and return the worst CPU time and the number of wrong verdicts."""
    times = []
    misses = []
    for seed in range(seeds):
        began = time.process_time()
        report = audit(specimen.problem(name, slip), seed=seed)
        times.append(time.process_time() - began)
        is_right = report.tour is not None if slip else report.agrees
        if not is_right:
            misses.append(f"MISSED with seed {seed}: {report.reason}")
    what = " -> ".join(slip) if slip else "correct"
    seen = f"{report.tried[0].kept:5} kept {report.tried[0].broken:5} broken"
    print(f"{name:19}{what[:50]:51}{max(times):5.1f} s {seen}", *misses, flush=True)
    return max(times), len(misses)


def main(seeds=1, *names):
    seeds = int(seeds)
    misses = 0
    runs = 0
    worst = {"correct": 0, "slips": 0}
    for name, specimen in (SIX | HARDER).items():
        if names and name not in names:
            continue
        for slip in [None, *specimen.slips]:
            seconds, missed = audit_with_each_seed(name, specimen, slip, seeds)
            kind = "slips" if slip else "correct"
            worst[kind] = max(worst[kind], seconds)
            misses += missed
            runs += seeds
    print(f"{misses} misses in {runs} runs; the worst seconds:", worst)
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
