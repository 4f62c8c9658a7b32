"""Random boards with one rule each: python tests/benchmarks/sweep_rules.py [BOARDS [SECONDS]]

Prints each problem that ends unknown, and a tally. Magic and uncrossed tours are left out.
"""

import random
import sys
from collections import Counter
from dataclasses import replace

from cp_knight import Board, InputError, Problem, solve
from cp_knight.rules import At, Avoid, Before, Begin, End, Start, Symmetry, Use

LONGEST_SIDE = 60


def random_board(chance):
    """Mostly plain; a third are strips. Holes come in opposite pairs, one pair of each colour."""
    width = chance.randint(3, chance.choice([6, LONGEST_SIDE, LONGEST_SIDE]))
    height = width if chance.random() < 0.2 else chance.randint(3, LONGEST_SIDE)
    board = Board(*chance.sample([width, height], 2))
    kind = chance.choice(["plain"] * 4 + ["holes"] * 3 + ["wrap", "leaper"])
    if kind == "holes":
        squares = board.squares
        picks = chance.sample(range(0, len(board) // 2, 2), 1 + len(board) // 400)
        picks += [pick + 1 for pick in picks]
        return replace(board, holes=[squares[at] for pick in picks for at in (pick, ~pick)])
    if kind == "wrap":
        return replace(board, wrap=chance.choice(["cylinder", "torus"]))
    return replace(board, leaper=chance.choice([(1, 4), (2, 3)])) if kind == "leaper" else board


def rules_on(board, chance):
    """A list of rules for each kind. A mid-tour step comes with a start, or a loop could turn."""

    def square():
        return chance.choice(board.squares)

    def walk(moves):
        squares = [square()]
        for _ in range(moves):
            onward = [near for near in board.neighbours(squares[-1]) if near not in squares]
            squares += chance.sample(onward, min(len(onward), 1))
        return squares

    yield [Start(square())]
    yield [End(square())]
    yield [Start(square()), At(chance.randint(1, len(board)), square())]
    yield [At(chance.randint(1, len(board)), square())]
    yield [Before(square(), square())]
    yield [Begin(*walk(chance.randint(1, 12)))]
    if len(move := walk(1)) == 2:
        yield [Use(*move)]
        yield [Avoid(*move)]
    yield [Symmetry("half-turn")]
    yield [Symmetry("quarter-turn")]


def problems(number):
    chance = random.Random(number)
    board = random_board(chance)
    for rules in rules_on(board, chance):
        try:
            yield Problem(board, chance.random() < 0.5, rules)
        except InputError:
            continue


def as_flags(problem):
    board = problem.board
    flags = [f"--size {board.size}", *map(str, problem.rules)] + ["--closed"] * problem.closed
    flags += [f"--holes {','.join(sorted(board.holes))}"] * bool(board.holes)
    flags += [f"--wrap {board.wrap}"] * bool(board.wrap)
    return " ".join(flags + ["--leaper {},{}".format(*board.leaper)] * (board.leaper != (1, 2)))


if __name__ == "__main__":
    boards, seconds = map(int, [*sys.argv[1:], *["300", "10"][len(sys.argv) - 1 :]])
    outcomes = Counter()
    for number in range(boards):
        for problem in problems(number):
            result = solve(problem, time_limit=seconds)
            outcomes[f"{result.status} by {result.route}" if result.route else "unknown"] += 1
            if result.status == "unknown":
                print(as_flags(problem), flush=True)
    for outcome, number in outcomes.most_common():
        print(f"{number:6} {outcome}")
