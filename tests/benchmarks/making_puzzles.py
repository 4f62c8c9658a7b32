"""Times `make-puzzle`, and prints a Markdown table. U is the time that CP-SAT takes to import.

python tests/benchmarks/making_puzzles.py [SEEDS]
"""

import statistics
import sys
import tempfile
from pathlib import Path

from run import IMPORT, OURS, header, row, timed

CASES = ["--size 8", "--size 10", "--leaper king --size 10 --clues 35"]


def clues_in(drawing):
    rows = [line for line in drawing.splitlines() if not line.startswith("# solve")]
    return sum(cell.isdigit() for line in rows for cell in line.split())


def main(seeds, output):
    header("`make-puzzle`", "Clues", "Median", "In U", "Worst", "In U")
    for case in CASES:
        unit = statistics.median(timed(IMPORT, output=output).seconds for _ in range(3))
        clues, times = [], []
        for seed in range(seeds):
            flags = f"make-puzzle {case} --seed {seed} --time-limit none"
            times.append(timed(OURS, flags, output=output).seconds)
            clues.append(clues_in(output.read_text()))
        figures = []
        for seconds in (statistics.median(times), max(times)):
            figures += [f"{seconds:.1f} s", f"{seconds / unit:.1f}"]
        row(f"`{case}`", f"{min(clues)} to {max(clues)}", *figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 5, Path(folder, "puzzle.txt"))
