"""The tours in a text of which nothing is known, taken through the stages of this package."""

import re
from dataclasses import replace

from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.reading import characters
from cp_knight.formats.reading.candidates import Block, Form, Known, Reading
from cp_knight.formats.reading.doubts import unless_in_doubt
from cp_knight.formats.reading.notations import best_reading
from cp_knight.formats.reading.parting import blocks_in, sense
from cp_knight.formats.reading.prose import marked
from cp_knight.formats.reading.steps_in_words import with_steps_in_words
from cp_knight.formats.reading.strays import tours_among

Y_BEFORE_X = re.compile(
    r"^ [\f\"]* (?: y \W{1,3} x | row \W{1,3} col (?:umn)? ) \b", re.I | re.M | re.X
)
ROW_FIRST_NOTE = "the heading has the row first, but pairs do so only with --convention row"
ZERO = re.compile(r"\b0\b")


def foreign_readings(text: str, known: Known) -> list[Reading]:
    """The best reading of each tour in a text. What is not evidently a tour is refused."""
    text = marked(_tidied(text))
    blocks = _blocks_that_count_alike(text, known)
    blocks = [with_steps_in_words(block, text, known) for block in blocks]
    tours = tours_among(blocks, text, known)
    if tours[0].reading.form is Form.PAIRS and not known.convention and Y_BEFORE_X.search(text):
        tours[0] = tours[0].with_note(ROW_FIRST_NOTE)
    return [unless_in_doubt(tour, text, known) for tour in tours]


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
    """A convention is a list of words, such as 'row,top', and 0 and 1 are words of it too."""
    return replace(known, convention=f"{known.convention or ''},{base}")
