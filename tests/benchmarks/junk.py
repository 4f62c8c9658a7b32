"""CPU seconds to refuse junk, and to read large tours: python tests/benchmarks/junk.py"""

import logging
import random
import time

from cp_knight import Board, KnightError, Problem, read_tours, solve, write_tour

WORDS = ["the", "knight", "of", "a", "tour", "was", "12", "seen,", "in", "1759.", "(so)", "B2"]
SIZES = (250_000, 1_000_000)
chance = random.Random(0)


def numbers(how_many, below, between=" "):
    return between.join(str(chance.randrange(below)) for _ in range(how_many))


def log_line():
    when = f"2026-01-05 10:{chance.randrange(60):02}:{chance.randrange(60):02}"
    what = chance.choice(["GET /api/v2/item/{} 200", "worker{} stopped", "retry id={} ms=7"])
    return f"{when} INFO {numbers(4, 255, '.')} {what.format(chance.randrange(9999))}\n"


PIECES = {
    "log": log_line,
    "prose": lambda: " ".join(chance.choices(WORDS, k=12)) + "\n",
    "prose on one line": lambda: chance.choice(WORDS) + " ",
    "a word a line": lambda: "".join(chance.choices("abcdefgh", k=3)) + "\n",
    "a digit a line": lambda: numbers(1, 10) + "\n",
    "small numbers": lambda: numbers(chance.randint(1, 12), 99) + "\n",
    "large numbers": lambda: numbers(8, 4000) + "\n",
    "numbers on one line": lambda: numbers(12, 200_000) + " ",
    "paragraphs of numbers": lambda: f"{numbers(6, 50)}\n{numbers(6, 50)}\n\n",
    "labelled lists": lambda: f"row: [{numbers(8, 3000, ', ')}]\n",
    "decimals": lambda: f"{chance.random():.4f},{chance.random() * 99:.2f}\n",
    "hexadecimal": lambda: chance.randbytes(20).hex() + "\n",
    "printable characters": lambda: "".join(
        chance.choices([*map(chr, range(32, 127)), "\n"], k=99)
    ),
    "random bytes": lambda: chance.randbytes(100).decode("latin-1"),
}


def junk(piece, size):
    pieces = []
    while size > 0:
        pieces.append(piece())
        size -= len(pieces[-1])
    return "".join(pieces).encode("latin-1")


def timed(data):
    began = time.process_time()
    try:
        outcome = f"{len(list(read_tours(data)))} read"
    except KnightError as error:
        outcome = str(error)[:60]
    return f"{time.process_time() - began:5.2f} s", outcome


if __name__ == "__main__":
    logging.disable()
    timed(b"a1 b3")
    for name, piece in PIECES.items():
        (small, _), (large, outcome) = (timed(junk(piece, size)) for size in SIZES)
        print(f"{name:24}{small}  {large}  {outcome}", flush=True)
    tour = solve(Problem(Board(500)), engine="warnsdorff").tour
    for form in ("listing", "grid", "pairs", "json"):
        print(f"500x500 {form:16}", *timed(write_tour(tour, form).encode()), flush=True)
