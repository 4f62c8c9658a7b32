"""Planted clue puzzles: some steps of a random tour are given, so there is a solution.

python tests/benchmarks/puzzles.py [--sizes 8 10 12] [--each N] [--limit 2]

Prints each puzzle that is unknown after 10 s, and a row for each size.
"""

import argparse
import random
import statistics
import time
from itertools import product

from cp_knight import Board, GaveUpError, Problem, count, solve
from cp_knight.rules import At

SECONDS = 10
PIECES = ["knight", "king"]
SHARES = [0.1, 0.2, 0.3, 0.4]


def random_tour(board, closed, chance):
    """Any tour, stirred: again and again the last square turns to a random neighbour."""
    neighbours = {square: board.neighbours(square) for square in board.squares}
    path = list(solve(Problem(board)).tour)
    stirs = 0
    while stirs < 30 * len(board) or (closed and path[0] not in neighbours[path[-1]]):
        stirs += 1
        if chance.random() < 0.01:
            path.reverse()
        place = path.index(chance.choice(neighbours[path[-1]]))
        path[place + 1 :] = path[:place:-1]
    return path


def planted(side, piece, closed, share, number=0):
    chance = random.Random(f"{side} {piece} {closed} {share} {number}")
    board = Board(side, leaper=piece)
    path = random_tour(board, closed, chance)
    places = sorted(chance.sample(range(len(board)), round(share * len(board))))
    return Problem(board, closed, [At(place + 1, path[place]) for place in places])


def is_settled(problem, limit):
    if limit is None:
        return solve(problem, time_limit=SECONDS).status == "found"
    try:
        return count(problem, limit=limit, time_limit=SECONDS) > 0
    except GaveUpError:
        return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=range(8, 21, 2))
    parser.add_argument("--each", type=int, default=1, help="puzzles of each kind")
    parser.add_argument("--limit", type=int, help="count up to this, and do not just solve")
    options = parser.parse_args()

    for side in options.sizes:
        times = []
        unknown = 0
        for kind in product(PIECES, [False, True], SHARES, range(options.each)):
            piece, closed, share, number = kind
            if closed and piece == "knight" and side % 2 == 1:
                continue
            problem = planted(side, *kind)
            began = time.perf_counter()
            if not is_settled(problem, options.limit):
                unknown += 1
                print(f"  unknown: planted({side}, {piece!r}, {closed}, {share}, {number})")
            times.append(time.perf_counter() - began)
        print(
            f"{side}x{side}: {len(times) - unknown} of {len(times)} settled;"
            f" median {statistics.median(times):.1f} s, longest {max(times):.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
