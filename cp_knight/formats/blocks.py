"""Telling a text's prose from its data, and the ways to cut it into blocks of one tour each."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby, zip_longest

from cp_knight.values.errors import InputError
from cp_knight.values.squares import file_name
from cp_knight.values.words import quoted

PROSE, LABEL = "\f", "\v"  # The one begins a line of prose; the other stands where a label was.
LETTER = r"[^\W\d_]"
MAYBE_A_LETTER = re.compile(r"[^\0-@]")  # Far quicker to look for than a word.
NO_MARKS = rf"(?![xosXOS]++(?!{LETTER}))"
SIZE_OR_VARIABLE = r"\b(?:\d++x\d++\b|[A-Za-z](?= ?=[^=>]))"
NAME_OR_NUMBER = re.compile(r"[A-Za-z]{0,6}\d+")
CELL = re.compile(r"\w+|(?<!\S)-1|(?<![^\s,])[-#.*](?!\w)")
# A date or a time is one item, and so is a lone . or # in a drawing.
ITEM = re.compile(r"\d+(?:[:./-]\d+){0,2}|(?<![^\s,;])[.#](?![^\s,;])")
# A spreadsheet's #REF! or #DIV/0! is a bad cell, and no comment.
COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?])|//) *[^\W\d]{2}")
MOST_NUMBERS_A_STEP = 8
log = logging.getLogger(__name__)


def marked(text: str) -> str:
    """The text with prose and labels marked. A word that comes at every step is punctuation."""
    word = _word_in(text)
    if not MAYBE_A_LETTER.search(text) or not word.search(text):
        return text
    text = re.sub(r"\b(null|None|NaN|nan)\b", "-", text)
    blanks = {frequent: " " * len(frequent) for frequent in _frequent(word, text)}
    remark = rf"\((?=[^()]{{2,40}}\))[^()]*?(?:{word.pattern})[^()]*\)"
    label = re.compile(
        rf"(?:{word.pattern})[^:=\[\]]{{0,60}}?(?:[:=](?!>)|(?=\[(?!{LETTER}{{3}})))"
    )

    def mark(line: str) -> str:
        data = re.sub(remark, "", word.sub(lambda found: blanks.get(found[0], found[0]), line))
        data, labels = label.subn(LABEL, data)
        words = labels + len(word.findall(data))
        is_prose = 2 * words >= max(len(ITEM.findall(data)), 1) and not re.match("[,;]", line)
        if not is_prose and not COMMENT.match(line):
            return data
        log.info("skipping the line %s", quoted(line))
        return PROSE if COMMENT.match(line) else PROSE + line

    return "\n".join(mark(line) if word.search(line) else line for line in text.split("\n"))


def data_in(block: str) -> str:
    """A marked text without its prose."""
    return re.sub(f"{PROSE}.*", "", block).replace(LABEL, "")


def refuse_stray_word(block: str, text: str) -> None:
    """A word amid the data of a block may be a typing mistake, so it is never passed over."""
    inside = re.search(rf"(?m)^(?!{PROSE}).*[\w.#](?:(?s:.*)^(?!{PROSE}).*[\w.#])?", block)
    if inside and MAYBE_A_LETTER.search(inside[0]) and (stray := _word_in(text).search(inside[0])):
        line = text.count("\n", 0, text.find(inside[0]) + stray.start()) + 1
        raise InputError(f"line {line}: cannot make sense of {quoted(stray[0])}")


def _word_in(text: str) -> re.Pattern[str]:
    """Two letters make a word, unless they mark cells or begin a square's name. So does 8x8."""
    too_long = len(file_name(len(text))) + 2  # No tour that fits in the text reaches such a file.
    is_no_name = rf"(?!\d)|(?<={LETTER}{{{too_long}}})|(?<={LETTER}{{3}})\d\w{{0,9}}+(?=\()"
    return re.compile(
        rf"(?<!{LETTER})(?:{NO_MARKS}{LETTER}{{2,}}+(?:{is_no_name})|{SIZE_OR_VARIABLE})"
    )


def _frequent(word: re.Pattern[str], text: str) -> set[str]:
    """The words that somewhere come at four steps in a row, as 'sq' does in 'sq(1,2), sq(2,4)'."""
    places, numbers = defaultdict(list), 0
    for token in re.findall(rf"{word.pattern}|\d+", text):
        if token.isdecimal():
            numbers += 1
        else:
            places[token].append(numbers)
    spans = (
        (token, b - a) for token, at in places.items() for a, b in zip(at, at[3:], strict=False)
    )
    return {token for token, span in spans if 0 < span <= 3 * MOST_NUMBERS_A_STEP}


def _where_rows_change(block: str) -> list[str]:
    def kind(line: str) -> int:
        return -1 if re.search(r"[A-Za-z]\d", line) else len(NAME_OR_NUMBER.findall(line))

    return ["\n".join(run) for _, run in groupby(filter(str.strip, block.split("\n")), kind)]


def _stacked(block: str) -> list[str]:
    rows = list(filter(NAME_OR_NUMBER.search, block.split("\n")))
    return ["\n".join(part) for part in _evenly(rows, _copies(block))]


def _side_by_side(block: str) -> list[str]:
    copies, rows = _copies(block), map(CELL.findall, block.split("\n"))
    parts = [_evenly(row, copies) for row in rows if len(row) >= 3 * copies and copies > 1]
    return ["\n".join(map(" ".join, part)) for part in zip_longest(*parts, fillvalue=[])]


def _copies(block: str) -> int:
    """How many tours of one board there would be, going by how often the items repeat."""
    items = NAME_OR_NUMBER.findall(block)
    if len(set(items)) < 12 and "".join(items).isdecimal():  # Too few for steps: coordinates.
        items = [f"{a},{b}" for a, b in zip(items[::2], items[1::2], strict=False)]
    return round(len(items) / len(set(items))) if len(set(items)) > 3 else 1


def _evenly(items: list[str], parts: int) -> list[list[str]]:
    size = max(round(len(items) / parts), 1)
    return [items[begin : begin + size] for begin in range(0, len(items), size)]


Cut = Callable[[str], list[str]]
CUTS: list[Cut] = [
    re.compile(f"{PROSE}.*").split,  # At prose.
    re.compile(r"\n(?:[ \t,;]*+\n){2,}+").split,  # At wide gaps,
    re.compile(r"\n[ \t,;]*+\n").split,  # at blank lines,
    re.compile(r"\n[^\w\n.#]*+\n").split,  # and at ruled ones.
    re.compile(LABEL).split,
    re.compile(r"\A\s*+([\d ]{1,12})\n").split,  # Below a size, or a judge's 1 for yes.
]
# These go through a block line by line.
FINE_CUTS: list[Cut] = [
    _where_rows_change,
    re.compile(r"(?m)^(.{20,})").split,  # Each long line by itself.
    _stacked,
    _side_by_side,
    # What was taken for a title or a note may be a step: 'Start at (1, 1)'.
    lambda block: [re.sub(f"{PROSE}(?=.*\n[^{PROSE}\n])", "", block)],
    lambda block: [re.sub(f"(?m)^([^{PROSE}\n].*\n){PROSE}", r"\1", block)],
]
