"""A problem as a puzzle: the steps that can stand as numbers on its board, and the other rules."""

from cp_knight.values.facts import LAST_STEP
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyRule
from cp_knight.values.squares import tidy_name

Clues = dict[int, str]
"""The square of each step that is given."""


def clues_of(problem: Problem) -> Clues:
    """The steps that rules pin. Of two that clash, a board has room only for the first."""
    clues: Clues = {}
    taken = set[str]()
    for pin in problem.facts.pins:
        step, square = _numbered(pin, problem)
        if step != LAST_STEP and step not in clues and square not in taken:
            clues[step] = square
            taken.add(square)
    return clues


def last_step(problem: Problem) -> int:
    """The number of squares; unless a path may leave some out, and has to end on a clue."""
    ends = [tidy_name(square) for step, square in problem.facts.pins if step == LAST_STEP]
    for step, square in clues_of(problem).items():
        if problem.skips_squares and square in ends:
            return step
    return len(problem.board)


def rules_beyond_clues(problem: Problem) -> list[AnyRule]:
    """The rules that say something which the numbers on the board do not."""
    shown = clues_of(problem).items()
    beyond = []
    for record in problem.records:
        # A built-in rule that pins steps does nothing else.
        pins = record.facts.pins if record.is_ours else ()
        if not pins or any(_numbered(pin, problem) not in shown for pin in pins):
            beyond.append(record.part)
    return beyond


def _numbered(pin: tuple[int, str], problem: Problem) -> tuple[int, str]:
    """The last step has a number only if no square may be left out."""
    step, square = pin
    if step == LAST_STEP and not problem.skips_squares:
        step = len(problem.board)
    return step, tidy_name(square)
