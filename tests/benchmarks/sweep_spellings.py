"""Facts in random spellings, against the oracle: python tests/benchmarks/sweep_spellings.py [N]

Prints each seed that disagrees, and a tally.
"""

import sys
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from random_spellings import hold_against_the_oracle, random_problem


def main(problems=1000):
    tally = Counter()
    for seed in range(problems):
        try:
            with_facts, only_facts, has_a_tour = hold_against_the_oracle(random_problem(seed))
        except Exception:
            print(f"seed {seed}: {traceback.format_exc(limit=-1)}")
            tally["disagree"] += 1
            continue
        tally["agree"] += 1
        tally["with a tour"] += has_a_tour
        tally["rules with facts"] += with_facts
        tally["rules that are only facts"] += only_facts
    print(dict(tally))
    return bool(tally["disagree"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
