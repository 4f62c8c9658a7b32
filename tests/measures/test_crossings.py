"""Crossings of finished tours are counted run by run, which long leaps put to the test."""

import random
import re

import pytest

from cp_knight import Board, Tour
from cp_knight.measures import Crossings
from cp_knight.measures.crossings import crossing_edges
from cp_knight.rules import Uncrossed


def random_path(seed):
    chance = random.Random(seed)
    leaps = [(chance.randint(0, 4), chance.randint(1, 6)) for _ in range(5)]
    board = Board(chance.randint(1, 7), chance.randint(1, 7), leaper=leaps)
    path = [chance.choice(board.squares)]
    while onward := [square for square in board.neighbours(path[-1]) if square not in path]:
        path.append(chance.choice(onward))
    return Tour(board, path)


@pytest.mark.parametrize("seed", range(40))
def test_the_count_and_the_named_crossing_are_the_models(seed, monkeypatch):
    monkeypatch.setattr("cp_knight.measures.crossings.MOVES_IN_A_BATCH", 2)
    tour = random_path(seed)
    moves = {tuple(sorted(move)) for move in tour.moves()}
    pairs = [set(pair) for pair in crossing_edges(tour.board) if moves.issuperset(pair)]
    assert Crossings().value(tour) == len(pairs)

    violations = list(Uncrossed().violations(tour))
    assert len(violations) == min(len(pairs), 1)
    for violation in violations:
        named = re.findall(r"(\w+)-(\w+)", violation)
        assert {tuple(sorted(move)) for move in named} in pairs
