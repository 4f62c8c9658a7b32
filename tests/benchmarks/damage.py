"""Whole and damaged tours in every notation: python tests/benchmarks/damage.py [SEEDS]

A finding is a damaged tour that passes, or a whole one that does not.
"""

import logging
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from damaged_tours import cases, passes

if __name__ == "__main__":
    logging.disable()
    texts = findings = 0
    for case in cases(range(int(sys.argv[1]) if sys.argv[1:] else 20)):
        texts += 1
        for states_board in (False, True):
            if passes(case, states_board) != case.is_a_tour:
                findings += 1
                print(case, f"{states_board=}", flush=True)
    print(f"{texts} texts, each with and without its board: {findings} findings")
    sys.exit(bool(findings))
