"""A problem without a goal as text: a drawing with a comment line of options, or a model file.

Both are the drawing and some settings. A built-in rule's `str` is its flag, so the table of options
is all that it takes to write one. Each part is read back before it is trusted.
"""

import json
import shlex
from collections.abc import Sequence
from typing import Any

from cp_knight.formats.model_file import VERSION
from cp_knight.formats.options import RULES, Option
from cp_knight.formats.quiet import without_notices
from cp_knight.formats.reading.drawings import read_board
from cp_knight.formats.settings import Settings, apply
from cp_knight.formats.write import write_board
from cp_knight.values.board import Board
from cp_knight.values.clues import clues_of, rules_beyond_clues
from cp_knight.values.errors import InputError, describe
from cp_knight.values.piece import KNIGHT, NAMED
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyRule


class UnwritableError(InputError):
    """No option states this rule, so it can stand only in Python."""


def write_drawing(problem: Problem, options: Sequence[str]) -> str:
    """The board and its clues, under a comment with the options that say the rest."""
    comment = f"# solve with {shlex.join(options)}\n" if options else ""
    return _drawing(problem, comment)


def write_toml(problem: Problem) -> str:
    """A model file that needs no options."""
    settings = {"version": VERSION, **settings_of(problem)}
    # JSON writes these strings, lists and Booleans as TOML does.
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in settings.items()]
    return "".join(lines) + f'board = """\n{_drawing(problem)}"""\n'


def settings_of(problem: Problem) -> Settings:
    """What a drawing of the problem cannot hold."""
    board = problem.board
    stated = {
        "leaper": board.leaper != KNIGHT and _leaper(board),
        "wrap": board.wrap,
        "closed": problem.closed,
        "may-skip": problem.skips_squares,
    }
    settings: dict[str, Any] = {key: value for key, value in stated.items() if value}
    for rule in rules_beyond_clues(problem):
        option, value = _option_of(rule, board)
        if option.repeats:
            settings.setdefault(option.key, []).append(value)
        elif settings.setdefault(option.key, value) != value:
            raise _unwritable(rule, f"{option.key} takes only one value")
    return settings


def flags_of(settings: Settings) -> list[str]:
    """The words of a command line that give these settings."""
    words = []
    for key, value in settings.items():
        if value is True:
            words.append(f"--{key}")
        elif value is False:
            words += [f"--{option.key}" for option in RULES if option.undoes == key]
        else:
            for text in value if isinstance(value, list) else [value]:
                words += [f"--{key}", text]
    return words


def _leaper(board: Board) -> str:
    for name, shapes in NAMED.items():
        if shapes == board.shapes:
            return name
    return "+".join(f"{short},{long}" for short, long in board.shapes)


def _option_of(rule: AnyRule, board: Board) -> tuple[Option, str | bool]:
    """The row and value that a rule's words name, if they give that very rule."""
    flag, _, text = describe(rule).partition(" ")
    for option in RULES:
        if flag == f"--{option.key}":
            value = True if option.form is None else text
            if _gives({option.key: [value] if option.repeats else value}, rule, board):
                return option, value
    raise _unwritable(rule, "no key states it")


def _gives(setting: Settings, rule: AnyRule, board: Board) -> bool:
    try:
        rules = apply(setting, Problem(board)).rules
    except InputError:
        return False
    spelling = repr(rule).lower()  # A1 and a1 are the same square.
    return any(type(read) is type(rule) and repr(read).lower() == spelling for read in rules)


def _unwritable(rule: AnyRule, cause: str) -> UnwritableError:
    return UnwritableError(f"{describe(rule)} cannot be written in a .toml file, as {cause}")


def _drawing(problem: Problem, comment: str = "") -> str:
    """Bare, if that reads back. A king's 1 2 3 along an edge looks like labels; real ones help."""
    for labelled in (False, True):
        text = f"{comment}{write_board(problem, labelled=labelled)}\n"
        if _reads_back(text, problem):
            return text
    raise InputError(f"no drawing of the {problem.board} reads back the same; write a picture")


def _reads_back(text: str, problem: Problem) -> bool:
    board = problem.board
    try:
        with without_notices():
            read = read_board(text, leaper=board.leaper)
    except InputError:
        return False
    is_same_board = read.board.size == board.size and read.board.holes == board.holes
    return is_same_board and clues_of(read) == clues_of(problem)
