"""Refusing what was not understood, where it could make a verdict wrong or missing."""

import re
from collections import Counter

import numpy as np

from cp_knight.formats.reading.blocks import CELL, DIGIT, NAME, SQUARE, Block
from cp_knight.formats.reading.candidates import FEWEST_TO_GUESS
from cp_knight.formats.reading.prose import MAYBE_A_LETTER, PROSE, data_in, word_pattern
from cp_knight.formats.reading.records import SAMPLE, numbers_in
from cp_knight.formats.reading.table import SAVE_AS_UTF_8
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

TOURS_COMPARED = 3
SAY_AS = "name the text's format with --as"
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


def is_an_input(block: str, tours: list[Block]) -> bool:
    """Whether a block is a judge's question: the ends of the tour, or the sides of its board."""
    data = data_in(block)
    path = tours[0].reading.path
    if names := SQUARE.findall(data.lower()):
        return set(names) <= {path[0], path[-1]}
    numbers = numbers_in(data).tolist()
    has_the_sides = {path.board.width, path.board.height} <= set(numbers[:3])
    is_the_only_start = len(numbers) <= 2 and len(tours) == 1
    return is_the_only_start or (has_the_sides and len(numbers) < FEWEST_TO_GUESS)


def is_written_like(block: str, tours: list[Block]) -> bool:
    """Whether a block that was not read as a tour has lines such as the tours have."""
    rows = _rows(block)
    data = "\n".join(rows)
    has_names = bool(NAME.search(data))
    numbers = numbers_in(data)
    is_a_heading = len(numbers) < 3 and not re.search(r"[^\d\s]", data)  # 2, or 8 8
    is_an_empty_board = not has_names and len(set(numbers.tolist())) < 2
    if len(numbers) < 2 or is_a_heading or is_an_empty_board:
        return False
    for tour in tours[:TOURS_COMPARED]:
        of_the_tour = _rows(tour.text)[:SAMPLE]
        is_comparable = has_names or len(of_the_tour) == 1 or _could_be_squares(rows, of_the_tour)
        if is_comparable and any(_is_punctuated_like(row, of_the_tour[0]) for row in rows):
            return True
    return False


def _rows(block: str) -> list[str]:
    return [row for row in data_in(block).split("\n") if DIGIT.search(row)]


def _could_be_squares(rows: list[str], of_a_tour: list[str]) -> bool:
    """Whether some rows differ, and each is one square as in a tour. A grid's rows are not."""
    lengths = {len(numbers_in(row)) for row in [*rows, of_a_tour[0]]}
    return len(set(rows)) == len(rows) > 2 and lengths in ({1}, {2}, {3}) and len(of_a_tour) > 5


def _is_punctuated_like(row: str, other: str) -> bool:
    """'[1, 6]' is like '[1, 8, 3],': it begins alike, and has nothing new between its numbers."""
    gaps, other_gaps = (_layout(line).lstrip("[({").split("0") for line in (row, other))
    return gaps[0] == other_gaps[0] and set(gaps[1:-1]) <= set(other_gaps[1:-1])


def _layout(data: str) -> str:
    """'1. e4,  2. Nf6' is laid out as '0.a0,0.a0'."""
    data = re.sub(r"[A-Za-z]+", "a", re.sub(r"[0-9]+", "0", data.strip()))
    return re.sub(r"\s*\n\s*", "\n", re.sub(r"[^\S\n]+", "", data))


def unfinished(block: str, text: str) -> InputError:
    """The refusal of something that looks like a tour, and cannot be read as one."""
    first_line = data_in(block).strip().partition("\n")[0]
    # The block may well be the beginning of another, so look for it with the end of its line.
    begin = f"{text}\n".rfind(f"{block.rstrip()}\n")
    place = text.find(first_line, begin) if begin >= 0 else text.rfind(first_line)
    line = text.count("\n", 0, max(place, 0)) + 1
    return InputError(
        f"line {line}: {quoted(first_line)} looks like the beginning of a tour,"
        f" but that is cut short or damaged; mend or remove it, or {SAY_AS}"
    )


def refuse_same_squares_again(block: str, text: str) -> None:
    """Lines that each name the same squares once are a bad tour only if they are one at all."""
    if not MAYBE_A_LETTER.search(block):
        return
    rows = _rows(block[: 100 * SAMPLE])
    first, *others = (sorted(SQUARE.findall(row)) for row in rows or [""])
    is_a_path = len(first) == len(set(first)) > 1
    if is_a_path and others and all(other == first for other in others):
        raise one_or_several(rows[1], block, text)


def one_or_several(row: str, block: str, text: str) -> InputError:
    """The refusal of a row that may run on from the last, or begin another path."""
    return InputError(
        f"line {_line_of(row, block, text)}: {quoted(row.strip())} may go on with the path before"
        " it, or begin another; put blank lines between paths, with each on one line, or"
        f" {SAY_AS}"
    )


def not_json(beside: str, text: str) -> InputError:
    """The refusal of what stands beside the objects, in a text that is said to be JSON."""
    first_line = beside.strip().partition("\n")[0]
    line = _line_of(first_line, beside, text)
    return InputError(f"line {line}: {quoted(first_line)} is no object, as the format json needs")


def _line_of(line: str, block: str, text: str) -> int:
    """The number in the text of a line of one of its blocks."""
    begin = max(text.find(block), 0)
    whole_line = re.compile(f"^{re.escape(line)}$", re.MULTILINE).search(text, begin)
    place = whole_line.start() if whole_line else text.find(line, begin)
    return text.count("\n", 0, max(place, 0)) + 1


def _no_sense(written: str, line: int) -> InputError:
    was_typed = written.isascii() and written.isprintable() and written != "?"
    advice = "" if was_typed else SAVE_AS_UTF_8
    return InputError(f"line {line}: cannot make sense of {quoted(written)}{advice}")
