"""The picture of a puzzle. The words under it say all that its board does not show."""

from collections import defaultdict
from functools import partial

from cp_knight.formats.options import RULES
from cp_knight.formats.svg.painting import paint_steps
from cp_knight.formats.svg.tour_picture import empty_board
from cp_knight.values.clues import Clues, clues_of, last_step, rules_beyond_clues
from cp_knight.values.errors import describe
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyRule
from cp_knight.values.words import counted

JOINED_EDGES = {
    "cylinder": "The left edge is joined to the right.",
    "torus": "The left edge is joined to the right, and the top to the bottom.",
}


def draw_puzzle(problem: Problem, title: str | None) -> str:
    """Its board, with the clues on it."""
    board = problem.board
    clues = clues_of(problem)
    canvas = empty_board(board, title, _caption(problem, clues), needs_numbers=bool(clues))
    squares = {step: board.index(square) for step, square in clues.items()}
    paint_steps(canvas, squares, last_step(problem))
    return canvas.text()


def _caption(problem: Problem, clues: Clues) -> list[str]:
    """What it is, the task, and each kind of rule."""
    board = problem.board
    lines = [f"{counted(len(clues), 'clue')} on the {board}" if clues else f"The {board}"]
    lines.append(_task(problem))
    if board.wrap:
        lines.append(JOINED_EDGES[board.wrap])

    names_by_meaning = defaultdict(list)
    for rule in rules_beyond_clues(problem):
        names_by_meaning[_meaning(rule)].append(describe(rule))
    for meaning, names in names_by_meaning.items():
        lines.append(f"{meaning} ({', '.join(names)}).")
    return lines


def _task(problem: Problem) -> str:
    piece = problem.board.piece
    if problem.skips_squares:
        kind = "path"
        visits = "visits no square twice, but may leave some out"
    else:
        kind = "tour"
        visits = "visits every square once"
    if problem.closed:
        return f"A closed {kind}: the {piece} {visits}, and ends a move away from its start."
    return f"An open {kind}: the {piece} {visits}."


def _meaning(rule: AnyRule) -> str:
    """The help of a built-in rule's flag; or the first line of a user's docstring."""
    flag, _, _ = describe(rule).partition(" ")
    for option in RULES:
        if flag == f"--{option.key}":
            gist, _, _ = option.help.partition(", such as")
            return gist[0].upper() + gist[1:]
    while isinstance(rule, partial):
        rule = rule.func
    first_line, _, _ = (rule.__doc__ or "").strip().partition("\n")
    # A dataclass without a docstring is given its signature for one.
    if not first_line or first_line.startswith(f"{type(rule).__name__}("):
        return "Keep the setter's own rule"
    return first_line.removesuffix(".")
