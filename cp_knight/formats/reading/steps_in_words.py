"""A tour that gives its first or last square in a line of words: 'Start at (1, 1)'."""

import re
from itertools import product

from cp_knight.formats.reading.candidates import Block, Known
from cp_knight.formats.reading.notations import best_reading
from cp_knight.formats.reading.parts import ROW, Part
from cp_knight.formats.reading.prose import PROSE

HEADING = re.compile(rf"[{PROSE}] (?: [^:]* : (?= .* \d ) )?  # Case 2: before a step", re.VERBOSE)
STEP_IN_WORDS = re.compile(
    rf"""
    [{PROSE}] (?! .* (?: size | board | input | \d [ ]? x [ ]? \d ) )    # Not Board: 8 8
    .*? (?: \b [a-z] \d+ \b                                     # Then a1
          | [(\[:] [ ]? \d+ [ ,/]+ \d                           # Then (1, 1), or Knight: 1 1
          | \b (?: start | begin | from | end | finish ) \D* \d # Start at 17
          | \b (?: path | route | tour | answer ) : \D* \d      # Path: 17
        ) .*
    """,
    re.VERBOSE | re.IGNORECASE,
)


def with_steps_in_words(block: Block, text: str, known: Known) -> Block:
    """The block with such lines above and below it, if that makes it a whole tour."""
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
