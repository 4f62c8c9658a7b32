"""The oracle judges the product, so it is itself held to published figures and plain cases."""

import ast
import sys
from dataclasses import fields
from itertools import permutations
from pathlib import Path

import oracle
import pytest
from support import EXAMPLE, SMALL_BOARDS

from cp_knight import Board, Problem
from cp_knight.rules import Before, Start


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(oracle.__file__).read_text("utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert modules
    assert modules <= sys.stdlib_module_names - {"importlib", "sys"}


def test_it_reads_only_the_fields_of_a_board_or_a_problem():
    nodes = ast.walk(ast.parse(Path(oracle.__file__).read_text("utf-8")))
    read = {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("board", "problem")
    }
    assert read == {field.name for field in (*fields(Board), *fields(Problem))}


@pytest.mark.parametrize(
    ("problem", "directed", "undirected"),
    [
        (Problem(Board(1)), 1, 1),
        (Problem(Board(3, 4)), 16, 8),  # OEIS A118067
        (Problem(Board(4, 5)), 164, 82),  # OEIS A079137
        (Problem(Board(5, 6), closed=True), 16, 8),  # OEIS A175855
        (Problem(Board(5, 6), True, [Start("c3")]), 16, 8),
        (Problem(Board(5, 6), True, [Before("a1", "c3")]), 240, 232),
    ],
)
def test_its_counts(problem, directed, undirected):
    found = oracle.listings(problem)
    assert (len(found), len(set(oracle.undirected(problem, found)))) == (directed, undirected)


@pytest.mark.parametrize("board", [board for board in SMALL_BOARDS if len(board) <= 6], ids=str)
@pytest.mark.parametrize("closed", [False, True])
def test_its_pruning_loses_no_path(board, closed):
    near = oracle.neighbours(board)
    orders = permutations(near)
    legal = [path for path in orders if all(b in near[a] for a, b in oracle.moves(path, closed))]
    assert oracle.routes(board, closed, False, ()) == legal


def test_its_measures_of_the_tasks_example():
    board, path = Board(4, 5), tuple(EXAMPLE.split())
    assert (oracle.turns(board, path, False), oracle.crossings(board, path, False)) == (17, 30)
