"""Rules and measures as a user would write them, each with three boards, for `against_plain.py`."""

import random
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "exercises"))

from figured import deadlines, primes
from last_corner import last_corner
from weighted import by_edges, by_moves
from whirling import whirling

from cp_knight import Board, Maximize, Minimize, Problem


def moves_of(board):
    return [(a, b) for a in board.squares for b in board.neighbours(a)]


def leap(board, a, b):
    (x, y), (u, v) = board.coordinates(a), board.coordinates(b)
    return u - x, v - y


def straight_bends(board):
    return [(a, b, c) for a, b, c in board.bends() if leap(board, a, b) == leap(board, b, c)]


def never_straight(model):
    for a, b, c in straight_bends(model.board):
        model.cp.add(model.edge(a, b) + model.edge(b, c) <= 1)


def banned_moves(model):
    board, chance = model.board, random.Random(1)
    for a, b in moves_of(board):
        is_inside = min(len(board.neighbours(a)), len(board.neighbours(b))) > 4
        if is_inside and chance.random() < 0.3:
            model.cp.add(model.move(a, b) == 0)


def mirrored(model):
    board = model.board

    def image(square):
        x, y = board.coordinates(square)
        return board.square_at(board.width - 1 - x, y)

    for a, b in board.edges():
        model.cp.add(model.edge(a, b) == model.edge(image(a), image(b)))


def equal_directions(model):
    by_leap = defaultdict(list)
    for a, b in moves_of(model.board):
        by_leap[leap(model.board, a, b)].append(model.move(a, b))
    for moves in by_leap.values():
        model.cp.add(sum(moves) == len(model.board) // 8)


def few_crossings_of_the_middle(model):
    board = model.board
    left = {square for square in board.squares if board.coordinates(square)[0] < board.width // 2}
    across = [model.edge(a, b) for a, b in board.edges() if (a in left) != (b in left)]
    model.cp.add(sum(across) <= 2)


def left_half_first(model):
    board = model.board
    for square in board.squares:
        if board.coordinates(square)[0] < board.width // 2:
            model.cp.add(model.step(square) <= len(board) // 2)


def from_bottom_to_top(model):
    """Each square's step is within a quarter of the tour of its place in reading order."""
    board = model.board
    for square in board.squares:
        x, y = board.coordinates(square)
        place, slack = y * board.width + x, len(board) // 4 + board.width
        model.cp.add_linear_constraint(model.step(square), place - slack, place + slack)


def never_its_own_number(model):
    """No step is a multiple of its square's file plus three."""
    board = model.board
    for square in board.squares:
        for step in range(0, len(board) + 1, board.coordinates(square)[0] + 3):
            model.cp.add(model.step(square) != step)


def rising_diagonal(model):
    diagonal = [model.board.square_at(k, k) for k in range(model.board.width)]
    for lower, higher in pairwise(diagonal):
        model.cp.add(model.step(lower) < model.step(higher))


def equal_rank_sums(model):
    board = model.board
    for y in range(board.height):
        total = sum(model.step(board.square_at(x, y)) for x in range(board.width))
        model.cp.add(board.height * total == len(board) * (len(board) + 1) // 2)


def short(model):
    model.cp.add(
        sum(model.visits(square) for square in model.board.squares) <= 2 * model.board.width
    )


def prizes(model):
    chance = random.Random(1)
    return sum(chance.randint(1, 99) * model.visits(square) for square in model.board.squares)


def enclosed_area(model):
    """Twice the signed area, by the shoelace formula."""
    board = model.board
    area = 0
    for a, b in moves_of(board):
        (x, y), (u, v) = board.coordinates(a), board.coordinates(b)
        area += (x * v - y * u) * model.move(a, b)
    return area


def straights(model):
    return sum(model.bend(*bend) for bend in straight_bends(model.board))


def on_boards(sizes, **keywords):
    boards = [Board(*size) if isinstance(size, tuple) else Board(size) for size in sizes]
    return [Problem(board, **keywords) for board in boards]


PROBLEMS = {
    "never straight": on_boards([10, 24, 50], closed=True, rules=[never_straight]),
    "whirling": on_boards([8, 24, 50], closed=True, rules=[whirling]),
    "banned moves": on_boards([12, 30, 50], closed=True, rules=[banned_moves]),
    "mirror symmetry": on_boards([(10, 7), (18, 19), (30, 31)], closed=True, rules=[mirrored]),
    "equal directions": on_boards([8, 12, 20], closed=True, rules=[equal_directions]),
    "two halves": on_boards([8, 20, 40], closed=True, rules=[few_crossings_of_the_middle]),
    "left half first": on_boards([8, 12, 20], rules=[left_half_first]),
    "bottom to top": on_boards([8, 12, 20], rules=[from_bottom_to_top]),
    "no multiples": on_boards([8, 10, 14], rules=[never_its_own_number]),
    "equal rank sums": on_boards([(6, 4), (6, 5), 8], rules=[equal_rank_sums]),
    "rising diagonal": on_boards([8, 12, 20], rules=[rising_diagonal]),
    "primes": on_boards([8, 12, 16], rules=[primes]),
    "deadlines": on_boards([8, 12, 16], rules=[deadlines]),
    "cheapest by edges": on_boards([10, 16, 20], closed=True, goal=Minimize(by_edges)),
    "cheapest by moves": on_boards([8, 12, 14], closed=True, goal=Minimize(by_moves)),
    "prizes": on_boards(
        [6, 8, 12], closed=True, may_skip=True, rules=[short], goal=Maximize(prizes)
    ),
    "enclosed area": on_boards([6, 10, 16], closed=True, goal=Maximize(enclosed_area)),
    "most straights": on_boards([6, (6, 8), 8], closed=True, goal=Maximize(straights)),
    "corners soonest": on_boards([6, 8, 10], goal=Minimize(last_corner)),
}
