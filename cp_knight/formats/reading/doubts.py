"""Refusing a block that is not evidently one list, so that it gets no wrong verdict."""

import re
from collections import Counter

from cp_knight.formats.reading.candidates import FEWEST_TO_GUESS, Block, Form, Known, Reading
from cp_knight.formats.reading.layout import MOST_LINES_OF_INPUT
from cp_knight.formats.reading.notations import best_reading
from cp_knight.formats.reading.parts import ROW, Part, line_of
from cp_knight.formats.reading.prose import MAYBE_A_LETTER, PROSE, PROSE_LINE, word_pattern
from cp_knight.formats.reading.records import MANY, NAME, SAMPLE, SQUARE, gaps_in, numbers_in
from cp_knight.formats.reading.running_on import are_even, is_sum_of
from cp_knight.formats.reading.table import SAVE_AS_UTF_8
from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.words import quoted

SAY_AS = "name the text's format with --as"
SOME_CELL = re.compile(r"[\w.#]")
LINE = re.compile(r".+")
UNUSUAL = re.compile(
    r"""
      [^\t\n -~]            # Anything but printable ASCII
    | \? (?= \d )           # The ?3 that is left of c3 where an editor lacked the letter
    """,
    re.VERBOSE,
)


def unless_in_doubt(block: Block, text: str, known: Known) -> Reading:
    """A block is only called invalid if it is evidently one list, and all of it was understood."""
    reading = block.reading
    if known.accepts(reading):
        _refuse_size_as_a_step(block, text)
    if reading.is_a_whole_tour:
        return reading
    error = reading.error
    names_its_own_fault = reading.obvious and isinstance(error, InputError)
    if not names_its_own_fault:
        refuse_stray_word(block.part, text)
    _refuse_strange_character(block.part, text)
    _refuse_odd_line(block.part, text)
    advice = _without_the_first_lines(block, text, known)
    if isinstance(error, InputError):
        if advice:
            raise InputError(advice)
        if isinstance(error, LimitError) or not block.part.rows:
            raise error
        raise type(error)(f"from line {line_of(block.part, text)}: {error}")
    _refuse_items_that_are_no_squares(block, text)
    _refuse_one_or_several(block, text, known)
    return block.with_note(advice).reading if advice else reading


def _without_the_first_lines(block: Block, text: str, known: Known) -> str | None:
    """A judge's input looks just like steps, so it counts. Say so if it alone spoils the tour."""
    if known.accepts(block.reading) or len(block.reading.path) > MANY:
        return None
    rows = list(ROW.finditer(block.part.text))
    for dropped in range(1, min(MOST_LINES_OF_INPUT + 1, len(rows))):
        last_dropped, first_kept = rows[dropped - 1], rows[dropped]
        if len(numbers_in(last_dropped[0])) > FEWEST_TO_GUESS:
            break  # A judge's input is a few numbers.
        rest = Part(block.part.text[first_kept.start() :])
        reading = best_reading(rest.data, known)
        is_a_list = reading.form is not Form.GRID and Block(rest, reading).is_a_tour
        if is_a_list and known.accepts(reading):
            first = f"line {line_of(block.part, text)}: {quoted(block.part.rows[0].strip())}"
            these = "that line" if dropped == 1 else f"the first {dropped} lines"
            return (
                f"{first} counts as a step, and the rest would be a tour without {these};"
                " remove any input of a judge"
            )
    return None


def at_line(part: Part, text: str, why: str, place: int | None = None) -> InputError:
    """A refusal that names the line with a place in a part; by default, its first row."""
    return InputError(f"line {line_of(part, text, place)}: {why}")


def refuse_stray_word(part: Part, text: str, pardon: re.Pattern[str] | None = None) -> None:
    """A word amid the data may be a typing mistake. Lines to `pardon` have none."""
    if not MAYBE_A_LETTER.search(part.text):
        return
    lines = list(LINE.finditer(part.text))
    data = [n for n, line in enumerate(lines) if line[0][0] != PROSE and SOME_CELL.search(line[0])]
    if not data:
        return
    word = word_pattern(text)
    for line in lines[data[0] : data[-1] + 1]:
        stray = word.search(line[0])
        if stray and not (pardon and pardon.fullmatch(line[0])):
            raise _no_sense(stray[0], part, text, line.start())


def _refuse_strange_character(part: Part, text: str) -> None:
    """A foreign letter may stand for a square's own. So may a sign, if it is no separator."""
    data = part.data
    counts = Counter(UNUSUAL.findall(data))
    if not counts:
        return
    numbers = len(numbers_in(data))
    beside_digits = {*re.findall(r"\D(?=[0-9])", data), *re.findall(r"(?<=[0-9])\D", data)}
    for character, count in counts.items():
        is_a_separator = count >= numbers / 6 or character not in beside_digits
        is_a_sign = character.isprintable() and not character.isalnum() and character != "\ufffd"
        if not is_a_sign or not is_a_separator:
            lines = (line for line in LINE.finditer(part.text) if line[0][0] != PROSE)
            place = next(line.start() for line in lines if character in line[0])
            raise _no_sense(character, part, text, place)


def _refuse_odd_line(part: Part, text: str) -> None:
    """A square amid a first line of numbers may be the start, in a notation that we lack."""
    rows = [row for row in part.rows[:SAMPLE] if NAME.search(row)]
    are_numbers = [len(numbers_in(row)) > FEWEST_TO_GUESS * len(NAME.findall(row)) for row in rows]
    if are_numbers[:2] == [True, False]:
        raise _no_sense(rows[0].strip(), part, text, next(ROW.finditer(part.text)).start())


def _no_sense(written: str, part: Part, text: str, place: int) -> InputError:
    was_typed = written.isascii() and written.isprintable() and written != "?"
    advice = "; mend or remove it" if was_typed else SAVE_AS_UTF_8
    return at_line(part, text, f"cannot make sense of {quoted(written)}{advice}", place)


def _refuse_size_as_a_step(block: Block, text: str) -> None:
    """8 8 above pairs that are written otherwise must not fill in for a missing corner."""
    if not _is_in_plain_pairs(block):
        return
    board = block.reading.path.board
    beginning = PROSE_LINE.sub("", block.part.text)[:SAMPLE]
    gaps = gaps_in(beginning)
    is_the_size = sorted(numbers_in(beginning)[:2]) == sorted([board.width, board.height])
    if is_the_size and len(gaps) > 3 and gaps[:2] != gaps[2:4]:
        why = "the first two numbers may be the size of the board or the first step"
        raise at_line(block.part, text, f"{why}; remove them, or write them as the other steps")


def _refuse_items_that_are_no_squares(block: Block, text: str) -> None:
    """Numbers that are grouped in some other way are pairs only if few moves are bad."""
    reading = block.reading
    if not _is_in_plain_pairs(block) or reading.good_moves >= (len(reading.path) - 1) * 2 / 3:
        return
    gaps = gaps_in(block.part.data[: 100 * SAMPLE])
    within = Counter(gaps[::2])
    between = Counter(gap.replace("\n", "") for gap in gaps[1::2])
    odd_gaps = len(gaps) - max(within.values(), default=0) - max(between.values(), default=0)
    if odd_gaps > 1:  # One may lie between two lists of coordinates.
        why = "the items of this list are no squares; write one square to an item, as in (1, 2)"
        raise at_line(block.part, text, why)


def _is_in_plain_pairs(block: Block) -> bool:
    reading = block.reading
    if reading.form is not Form.PAIRS or len(reading.path) > MANY:
        return False
    return len(numbers_in(block.part.data)) == 2 * len(reading.path.walk)


def _refuse_one_or_several(block: Block, text: str, known: Known) -> None:
    """Lines that are each a path, and together a faulty one, may have been meant either way."""
    rows = list(ROW.finditer(block.part.text))
    if not 1 < len(rows) <= SAMPLE or not block.reading.faults:
        return
    first, *others = (sorted(SQUARE.findall(row[0])) for row in rows)
    name_the_same_squares = len(set(first)) == len(first) > 1 and all(o == first for o in others)
    if name_the_same_squares or (known.may_skip and _may_each_be_a_path(block, known)):
        why = f"{quoted(Part(rows[1][0]).data.strip())} may go on with the path before it, or begin"
        cure = f"put blank lines between paths, with each on one line, or {SAY_AS}"
        raise at_line(block.part, text, f"{why} another; {cure}", rows[1].start())


def _may_each_be_a_path(block: Block, known: Known) -> bool:
    lines = [Block(Part(row), best_reading(row, known)) for row in block.part.rows]
    readings = [line.reading for line in lines]
    if not is_sum_of(lines, block) or not all(map(known.accepts, readings)):
        return False
    if all(len(reading.path) == 1 for reading in readings):
        return block.reading.form is Form.NAMES and not block.reading.good_moves
    return not are_even(readings) or block.reading.faults > (len(lines) - 1) / 2
