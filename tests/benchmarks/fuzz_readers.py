"""Mutated samples for every reader: python tests/benchmarks/fuzz_readers.py [SECONDS] [SEED]

A finding is an exception that is not our own, or a second spent on a small input.
"""

import logging
import random
import runpy
import sys
import time
import traceback
from functools import partial
from pathlib import Path

from cp_knight import (
    Board,
    KnightError,
    Problem,
    check,
    read_board,
    read_tour,
    read_tours,
    write_tour,
)
from cp_knight.formats.model_file import parse_toml
from cp_knight.formats.reading.candidates import Known
from cp_knight.formats.reading.tours import readings_in
from cp_knight.formats.settings import apply

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "tests"))
PASTES = runpy.run_path(str(ROOT / "tests" / "formats" / "test_pasted.py"))["PASTES"]
PIECES = [
    b"0",
    b"1",
    b"-1",
    b"99999999999",
    b"1e+08",
    b"N",
    b"to",
    b"null",
    b"true",
    b"\r",
    b"\xff",
]
PIECES += [
    piece.encode() for piece in '\n \t,;|#.-+=:"[](){}xs&%/\\\0\u0430\u0663\u00b2\u2502\u017f\u0130'
]
READERS = [
    lambda data: [check(tour) for tour in read_tours(data)],
    lambda data: check(read_tour(data, Problem().board, convention="row,0,top", legend="hole=0")),
    lambda data: check(read_tour(data, Board(5, 4, ["a1"], wrap="torus"))),
    *(partial(read_tours, notation=name) for name in ("listing", "line", "grid", "pairs", "json")),
    lambda data: readings_in(data, Known(Board(5), legend="free=.", may_skip=True)),
    read_board,
    lambda data: apply(parse_toml(data, ROOT / "models"), Problem()),
]


def samples():
    paths = [*(ROOT / "tests" / "inputs").rglob("*.*"), *(ROOT / "models").glob("*.toml")]
    tour = read_tour((ROOT / "tests" / "inputs" / "tour-commas.txt").read_bytes())
    texts = [write_tour(tour, "pairs"), *PASTES.values(), ""]
    return [*(path.read_bytes() for path in paths), *map(str.encode, texts)]


def mutated(data, corpus, chance):
    for _ in range(chance.randint(1, 6)):
        begin = chance.randint(0, len(data))
        end = begin + chance.choice([0, 0, 1, 2, 10, len(data)])
        piece = chance.choice(
            [b"", *PIECES, data[begin:end], chance.choice(corpus)[:20], chance.choice(corpus)]
        )
        data = (
            data[:begin] + piece * chance.choice([1] * 200 + [2, 3, 50] * 9 + [20_000]) + data[end:]
        )
        data = data[:100_000]
    return data


if __name__ == "__main__":
    seconds, seed = map(int, [*sys.argv[1:], *["60", "0"][len(sys.argv) - 1 :]])
    logging.disable()
    chance, corpus, findings, inputs = random.Random(seed), samples(), {}, 0
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        data, inputs = mutated(chance.choice(corpus), corpus, chance), inputs + 1
        for number, reader in enumerate(READERS):
            began, finding = time.process_time(), None
            try:
                reader(data)
            except KnightError:
                pass
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                finding = f"{type(error).__name__} at {place.filename}:{place.lineno}"
            if (spent := time.process_time() - began) > 1:
                finding = f"{spent:.0f} s in reader {number}"
            if finding and findings.setdefault(finding, data) is data:
                print(finding, len(data), data[:120], data[-60:], flush=True)
    print(f"{inputs} inputs, {len(findings)} findings")
    sys.exit(bool(findings))
