"""The tours in a text of which nothing is known, taken through the stages of this package."""

import re
from dataclasses import replace
from itertools import product

from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.reading import characters, doubts
from cp_knight.formats.reading.candidates import FEWEST_TO_GUESS, Block, Form, Known, Reading
from cp_knight.formats.reading.layout import MOST_LINES_OF_INPUT, ROW, Part, line_of
from cp_knight.formats.reading.notations import best_reading
from cp_knight.formats.reading.parting import blocks_in, sense
from cp_knight.formats.reading.prose import PROSE, marked
from cp_knight.formats.reading.records import MANY, numbers_in
from cp_knight.formats.reading.strays import tours_among
from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.words import quoted

HEADING = re.compile(rf"[{PROSE}] (?: [^:]* : )?  # Case 2:", re.VERBOSE)
Y_BEFORE_X = re.compile(
    r"^ [\f\"]* (?: y \W{1,3} x | row \W{1,3} col (?:umn)? ) \b", re.I | re.M | re.X
)
ROW_FIRST_NOTE = "the heading has the row first, but pairs do so only with --convention row"
ZERO = re.compile(r"\b0\b")
STEP_IN_WORDS = re.compile(
    rf"""
    [{PROSE}] (?! .* (?: size | board | input | \d [ ]? x [ ]? \d ) )
    .*? (?: \b [a-z] \d+ \b                                     # Then a1
          | [(\[:] [ ]? \d+ [ ,/]+ \d                           # Then (1, 1), or Knight: 1 1
          | \b (?: start | begin | from | end | finish ) \D* \d # Start at 17
          | \b (?: path | route | tour | answer ) : \D* \d      # Path: 17
        ) .*
    """,
    re.VERBOSE | re.IGNORECASE,
)


def foreign_readings(text: str, known: Known) -> list[Reading]:
    """The best reading of each tour in a text. What is not evidently a tour is refused."""
    text = marked(_tidied(text))
    blocks = _blocks_that_count_alike(text, known)
    blocks = [_with_steps_in_words(block, text, known) for block in blocks]
    tours = tours_among(blocks, text, known)
    if tours[0].reading.form is Form.PAIRS and not known.convention and Y_BEFORE_X.search(text):
        tours[0] = tours[0].with_note(ROW_FIRST_NOTE)
    return [_unless_in_doubt(tour, text, known) for tour in tours]


def _tidied(text: str) -> str:
    """With the clean-ups that suit tours, and would spoil a drawing."""
    text = characters.with_latin_files(characters.without_markup(text))
    text = characters.without_exponents(text)
    if not characters.ZERO_FRACTION.search(text):
        return text
    return "\n\n".join(map(characters.without_zero_fractions, text.split("\n\n")))


def _blocks_that_count_alike(text: str, known: Known) -> list[Block]:
    """A path may keep off the first row, but it counts from 0 if the others do."""
    blocks = blocks_in(text, known)
    is_left_open = FOR_PAIRS.changed_by(known.convention).base is None
    are_in_numbers = any(block.reading.form in (Form.PAIRS, Form.NUMBERS) for block in blocks)
    if not (known.may_skip and is_left_open and are_in_numbers):
        return blocks
    if len(blocks) == 1 or _may_all_count_from_1(blocks, known):
        return blocks
    from_0 = blocks_in(text, _counting_from(0, known))
    return max(from_0, blocks, key=lambda blocks: sense(blocks, known))


def _may_all_count_from_1(blocks: list[Block], known: Known) -> bool:
    """Whether each valid block that has a 0 is valid from 1 too, where the 0 is no coordinate."""
    from_1 = _counting_from(1, known)
    for block in blocks:
        has_a_zero = known.accepts(block.reading) and ZERO.search(block.part.data)
        if has_a_zero and not known.accepts(best_reading(block.part.data, from_1)):
            return False
    return True


def _counting_from(base: int, known: Known) -> Known:
    return replace(known, convention=f"{known.convention or ''},{base}")


def _with_steps_in_words(block: Block, text: str, known: Known) -> Block:
    """A tour may give its first or last square in words: 'Start at (1, 1)'."""
    if known.accepts(block.reading) or PROSE not in text or not block.part.rows:
        return block
    rows = list(ROW.finditer(block.part.text))
    begin = block.part.start + rows[0].start()
    end = block.part.start + rows[-1].end()
    line_above = text.rfind("\n", 0, max(begin - 1, 0)) + 1
    above = STEP_IN_WORDS.match(text, line_above, begin)
    below = STEP_IN_WORDS.match(text, end + 1)

    # Try the block with and without each of those two lines.
    beginnings = [begin, above.start()] if above else [begin]
    ends = [end, below.end()] if below else [end]
    for first, last in product(beginnings, ends):
        written, steps_in_words = STEP_IN_WORDS.subn(_as_data, text[first:last])
        if not steps_in_words:
            continue
        part = Part(written, first)
        reading = best_reading(part.data, known)
        if reading.is_a_whole_tour:
            return Block(part, reading)
    return block


def _as_data(line: re.Match[str]) -> str:
    """A line of words without the mark that makes it prose, and without its heading."""
    return HEADING.sub("", line[0])


def _unless_in_doubt(block: Block, text: str, known: Known) -> Reading:
    """A block is only called invalid if it is evidently one list, and all of it was understood."""
    reading = block.reading
    if known.accepts(reading):
        doubts.refuse_size_as_a_step(block, text)
    if reading.is_a_whole_tour:
        return reading
    error = reading.error
    names_its_own_fault = reading.obvious and isinstance(error, InputError)
    if not names_its_own_fault:
        doubts.refuse_stray_word(block.part, text)
    doubts.refuse_strange_character(block.part, text)
    doubts.refuse_odd_line(block.part, text)
    advice = _without_the_first_lines(block, text, known)
    if isinstance(error, InputError):
        if advice:
            raise InputError(advice)
        if isinstance(error, LimitError) or not block.part.rows:
            raise error
        raise type(error)(f"from line {line_of(block.part, text)}: {error}")
    doubts.refuse_items_that_are_no_squares(block, text)
    doubts.refuse_one_or_several(block, text, known)
    return block.with_note(advice).reading if advice else reading


def _without_the_first_lines(block: Block, text: str, known: Known) -> str | None:
    """A judge's input looks just like steps, so it counts. Say so if it alone spoils the tour."""
    if known.accepts(block.reading) or len(block.reading.path) > MANY:
        return None
    rows = list(ROW.finditer(block.part.text))
    for lines, row in enumerate(rows[1 : MOST_LINES_OF_INPUT + 1], start=1):
        if len(numbers_in(rows[lines - 1][0])) > FEWEST_TO_GUESS:
            break
        rest = Part(block.part.text[row.start() :])
        reading = best_reading(rest.data, known)
        is_a_list = reading.form is not Form.GRID and Block(rest, reading).is_a_tour
        if is_a_list and known.accepts(reading):
            first = f"line {line_of(block.part, text)}: {quoted(block.part.rows[0].strip())}"
            these = "that line" if lines == 1 else f"the first {lines} lines"
            return (
                f"{first} counts as a step, and the rest would be a tour without {these};"
                " remove any input of a judge"
            )
    return None
