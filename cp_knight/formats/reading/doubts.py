"""Refusing what was not understood, where it could make a verdict wrong or missing."""

import re
from collections import Counter

import numpy as np

from cp_knight.formats.reading.blocks import CELL, NAME, Block
from cp_knight.formats.reading.candidates import FEWEST_TO_GUESS
from cp_knight.formats.reading.notations import SAMPLE, numbers_in
from cp_knight.formats.reading.prose import MAYBE_A_LETTER, PROSE, data_in, word_pattern
from cp_knight.formats.reading.table import SAVE_AS_UTF_8
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

SOME_CELL = re.compile(r"[\w.#]")
UNUSUAL = re.compile(
    r"""
      [^\t\n -~]            # Anything but printable ASCII
    | \? (?= \d )           # The ?3 that is left of c3 where an editor lacked the letter
    """,
    re.VERBOSE,
)


def refuse_stray_word(block: str, text: str, pardon: re.Pattern[str] | None = None) -> None:
    """A word amid the data of a block may be a typing mistake. Lines to `pardon` have none."""
    if not MAYBE_A_LETTER.search(block):
        return
    lines = block.split("\n")
    data = [n for n, line in enumerate(lines) if line[:1] != PROSE and SOME_CELL.search(line)]
    if not data:
        return
    word = word_pattern(text)
    for place in range(data[0], data[-1] + 1):
        stray = word.search(lines[place])
        if stray and not (pardon and pardon.fullmatch(lines[place])):
            raise _no_sense(stray[0], _line_of(lines[place], block, text))


def refuse_strange_character(block: str, text: str) -> None:
    """A foreign letter may stand for a square's own. So may a sign, if it is no separator."""
    data = data_in(block)
    counts = Counter(UNUSUAL.findall(data))
    if not counts:
        return
    numbers = len(numbers_in(data))
    beside_digits = {*re.findall(r"\D(?=[0-9])", data), *re.findall(r"(?<=[0-9])\D", data)}
    for character, count in counts.items():
        is_a_separator = count >= numbers / 6 or character not in beside_digits
        is_a_sign = character.isprintable() and not character.isalnum() and character != "\ufffd"
        if not is_a_sign or not is_a_separator:
            line = next(line for line in data.split("\n") if character in line)
            raise _no_sense(character, _line_of(line, block, text))


def refuse_odd_line(text: str) -> None:
    """A square amid a first line of numbers may be the start, in a notation that we lack."""
    if not MAYBE_A_LETTER.search(text):
        return
    lines = [line for line in data_in(text).split("\n") if NAME.search(line)]
    if not lines or not _is_mostly_numbers(lines[0]):
        return
    if len(lines) > 1 and not _is_mostly_numbers(lines[1]):
        raise _no_sense(lines[0].strip(), _line_of(lines[0], text, text))


def _is_mostly_numbers(line: str) -> bool:
    return len(numbers_in(line)) > FEWEST_TO_GUESS * len(NAME.findall(line))


def looks_like_a_tour(block: str, like: Tour) -> bool:
    """Whether a block that was not read as a tour is part of one, about as large as another."""
    data = data_in(block)
    numbers = numbers_in(data)
    if len(numbers) < FEWEST_TO_GUESS:
        return False
    # A stray number at either end puts the pairs out of step.
    if _are_pairs_a_move_apart(numbers, like.board) or _are_pairs_a_move_apart(
        numbers[1:], like.board
    ):
        return True
    mostly_differ = len(np.unique(numbers)) >= len(numbers) * 3 / 4
    fill_the_cells = len(numbers) >= len(CELL.findall(data)) * 3 / 4  # A puzzle's do not.
    could_be_steps = numbers.max() <= max(len(numbers), len(like))
    return bool(mostly_differ and fill_the_cells and could_be_steps and not _only_count(numbers))


def _are_pairs_a_move_apart(numbers: Indices, piece: Board) -> bool:
    pairs = numbers[: len(numbers) // 2 * 2].reshape(-1, 2)
    moves = np.diff(pairs[:SAMPLE], axis=0).tolist()
    legal = [move for move in moves if tuple(move) in piece.leaps]
    return len(legal) >= 3 and len(legal) > len(moves) * 2 / 3


def _only_count(numbers: Indices) -> bool:
    return len(numbers) > 2 and bool((np.abs(np.diff(numbers)) == 1).all())


def begins_like(rest: str, tour: Block) -> bool:
    """Whether what ends a text is laid out as the beginning of the tour before it."""
    data = data_in(rest)
    numbers = numbers_in(data)
    says_enough = len(numbers) > 1 or NAME.search(data)
    if not says_enough or not numbers.any() or _only_count(numbers):
        return False
    if numbers.max() > tour.reading.path.board.area:
        return False
    layout = _layout(data).rstrip("a \n")  # The cut may have come in the middle of a name.
    whole_layout = _layout(data_in(tour.text)[: 10 * len(data) + 100])
    return len(layout) < len(whole_layout) and whole_layout.startswith(layout)


def _layout(data: str) -> str:
    """'1. e4,  2. Nf6' is laid out as '0.a0,0.a0'."""
    data = re.sub(r"[A-Za-z]+", "a", re.sub(r"[0-9]+", "0", data.strip()))
    return re.sub(r"\s*\n\s*", "\n", re.sub(r"[^\S\n]+", "", data))


def unfinished(block: str, text: str) -> InputError:
    """The refusal of something that looks like a tour, and cannot be read as one."""
    first_line = data_in(block).strip().partition("\n")[0]
    line = text.count("\n", 0, max(text.rfind(first_line), 0)) + 1
    return InputError(
        f"line {line}: {quoted(first_line)} looks like the beginning of a tour,"
        " but that is cut short or damaged"
    )


def not_json(beside: str, text: str) -> InputError:
    """The refusal of what stands beside the objects, in a text that is said to be JSON."""
    first_line = beside.strip().partition("\n")[0]
    line = _line_of(first_line, beside, text)
    return InputError(f"line {line}: {quoted(first_line)} is no object, as the format json needs")


def _line_of(line: str, block: str, text: str) -> int:
    """The number in the text of a line of one of its blocks."""
    place = text.find(line, max(text.find(block), 0))
    return text.count("\n", 0, max(place, 0)) + 1


def _no_sense(written: str, line: int) -> InputError:
    was_typed = written.isascii() and written.isprintable() and written != "?"
    advice = "" if was_typed else SAVE_AS_UTF_8
    return InputError(f"line {line}: cannot make sense of {quoted(written)}{advice}")
