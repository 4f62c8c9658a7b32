"""Telling a text's prose from its data.

The result is a *marked* text, with the same lines as before. A line of prose begins with PROSE,
and LABEL stands in a line of data where a label such as 'Solution 2:' was.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from cp_knight.values.squares import file_name
from cp_knight.values.words import quoted

# No text has these of its own, once its typography is gone.
PROSE = "\f"
LABEL = "\v"
PROSE_LINE = re.compile(f"{PROSE}.*")

LETTER = r"[^\W\d_]"
MAYBE_A_LETTER = re.compile(r"[^\0-@]")  # Far quicker to look for than a word.
NULL = re.compile(r"\b(?:null|None|NaN|nan)\b")
ITEM = re.compile(
    r"""
      \d+ (?: [:./-] \d+ ){0,2}             # 17; or a date or a time, such as 10:30
    | (?<! [^\s,;] ) [.#] (?! [^\s,;] )     # A . or a # that is a cell by itself
    """,
    re.VERBOSE,
)
COMMENT = re.compile(
    r"""
    \s* (?P<sign> // | \# (?! [A-Z/0]+ [!?] ) )   # Not a spreadsheet's bad cell, such as #REF!
    [ ]* (?: -- )? [^\W\d]{2}                     # A word or an option follows: // half way
    """,
    re.VERBOSE,
)
LOG_STAMP = re.compile(r"\d{4}-\d\d-\d\d | \d\d:\d\d:\d\d (?: [.,] \d+ )?", re.VERBOSE)
BEGINS_A_LIST = re.compile(
    r"""
    \W* (?: path | route | tour ) [ \#\d]* [:=]         # Path 2:
    (?: \W* (?: [a-z] | \d++ \W+ ) \d++ )++ \W*         # e4, or (5, 4)
    """,
    re.VERBOSE | re.IGNORECASE,
)
OPTION = re.compile(r"-- [a-z]{2}  # --closed", re.VERBOSE)
BRACKETED = re.compile(r"\( [^()]{2,40} \)  # (found in 3 ms)", re.VERBOSE)
MOST_NUMBERS_A_STEP = 8
log = logging.getLogger(__name__)


def marked(text: str, is_surely_data: Callable[[str], bool] = lambda line: False) -> str:
    """The text with its prose and its labels marked."""
    word = word_pattern(text)
    if not MAYBE_A_LETTER.search(text) or not word.search(text):
        return text
    text = NULL.sub("-", text)
    marker = _Marker(word, _words_at_every_step(word, text))
    mark = cache(marker.mark)
    lines = text.split("\n")
    result = []
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if not word.search(line) or is_surely_data(line):
            result.append(line)
        elif marker.is_comment(line, below):
            _log_skipping(line)
            result.append(PROSE)
        else:
            result.append(mark(line))
    return "\n".join(result)


def data_in(block: str) -> str:
    """A marked text without its prose and its labels."""
    return PROSE_LINE.sub("", block).replace(LABEL, "")


def word_pattern(text: str) -> re.Pattern[str]:
    """What a word is, in a text of this length. Letters before a digit are a square's file."""
    too_long = len(file_name(len(text))) + 2  # No tour that fits in the text reaches such a file.
    return re.compile(
        rf"""
        (?= \w ) (?<! {LETTER} )
        (?: (?! [xosXOS]++ (?! {LETTER} ) )     # Not the cells of a drawing, such as sxxx,
            {LETTER}{{2,}}+                     # but two letters or more:
            (?: _ \d++ (?! \w | ,\d )                            # part_3
              | (?! \d )                                        # tour
              | (?<= {LETTER}{{{too_long}}} ) \d++              # Solution1
              | (?<= {LETTER}{{3}} ) \d \w{{0,9}}+ (?= \( )     # int64(
            )
          | \b \d++ (?! [xos]++ \b ) [a-z]{{2,}}+ \b    # 3rd, or 12ms
          | \b \d++ x \d++ \b                   # A size: 8x8
          | \b [A-Za-z] (?= [ ]? = [^=>] )      # A variable: the n of n = 8
        )
        """,
        re.VERBOSE,
    )


class _Marker:
    """Marks the lines of one text that have a word in them."""

    def __init__(self, word: re.Pattern[str], punctuation: set[str]) -> None:
        self.word = word
        self.punctuation = punctuation
        self.label = re.compile(
            rf"""
            (?: {word.pattern} ) [^:=\[\]]{{0,60}}+     # A word and a little more,
            (?: [:=] (?! > )                            # as in 'Solution 2:' or 'path =',
              | (?= \[ (?! {LETTER}{{3}} ) )            # or before a list: 'Just ['
            )
            """,
            re.VERBOSE,
        )

    def mark(self, line: str) -> str:
        """A line is prose if it has a word for every two items, unless it is a row of CSV."""
        if self.word.fullmatch(line) and _stem(line) not in self.punctuation:
            return _as_prose(line)
        data, labels = self._without_labels(line)
        words = labels + len(self.word.findall(data))
        is_prose = words > 0 and 2 * words >= len(ITEM.findall(LOG_STAMP.sub("", data)))
        if not is_prose or BEGINS_A_LIST.fullmatch(line) or line.startswith((",", ";")):
            return data
        return _as_prose(line)

    def is_comment(self, line: str, below: str) -> bool:
        """Whether a line is a comment, and not the labelled first row of a grid in a comment."""
        comment = COMMENT.match(line)
        if not comment:
            return False
        if not below.lstrip().startswith(comment["sign"]) or self.word.search(below):
            return True
        if OPTION.search(line):
            return True
        data, labels = self._without_labels(line)
        return not labels or len(ITEM.findall(data)) != len(ITEM.findall(below))

    def _without_labels(self, line: str) -> tuple[str, int]:
        """The line without remarks, labels and words that only punctuate; and how many labels."""
        if self.punctuation:
            line = self.word.sub(self._blank_if_punctuation, line)
        line = BRACKETED.sub(self._drop_if_remark, line)
        if ":" in line or "=" in line or "[" in line:
            return self.label.subn(LABEL, line)
        return line, 0

    def _blank_if_punctuation(self, word: re.Match[str]) -> str:
        return " " * len(word[0]) if _stem(word[0]) in self.punctuation else word[0]

    def _drop_if_remark(self, bracketed: re.Match[str]) -> str:
        return "" if self.word.search(bracketed[0]) else bracketed[0]


def _words_at_every_step(word: re.Pattern[str], text: str) -> set[str]:
    """The words that somewhere come at four steps in a row, as 'sq' does in 'sq(1,2), sq(2,4)'."""
    numbers = []
    numbers_before = defaultdict(list)
    for token in re.findall(rf"{word.pattern} | \d+", text, re.VERBOSE):
        if token.isdecimal():
            numbers.append(int(token[-9:]))
        else:
            numbers_before[_stem(token)].append(len(numbers))
    return {
        token
        for token, counts in numbers_before.items()
        for first, fourth in zip(counts, counts[3:], strict=False)
        if 0 < fourth - first <= 3 * MOST_NUMBERS_A_STEP
        and not _only_count_lines(numbers[first:fourth])
    }


def _only_count_lines(numbers: list[int]) -> bool:
    """Whether three steps have just the numbers of a log: 'part 1', 'part 2', 'part 3'."""
    return numbers == list(range(numbers[0], numbers[0] + 3))


def _stem(word: str) -> str:
    """Step1 and Step2 are one word."""
    return word.strip("0123456789")


def _as_prose(line: str) -> str:
    _log_skipping(line)
    return PROSE + line


def _log_skipping(line: str) -> None:
    if log.isEnabledFor(logging.INFO):
        log.info("skipping the line %s", quoted(line))
