"""Bounds and optima of random weights against the oracle: python sweep_weights.py [PROBLEMS]"""

import sys
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from random_weights import assert_bounds_hold, assert_solved, weighted_problems

if __name__ == "__main__":
    problems = int(sys.argv[1]) if sys.argv[1:] else 2000
    exact = 0
    for number, problem in enumerate(islice(weighted_problems(seed=1), problems)):
        exact += assert_bounds_hold(problem)
        assert_solved(problem, workers=1 + number % 2)
    print(f"{problems} optima agree. No bound passes one, and {exact} are met by a cover's.")
