"""What begins every row alike and is no part of it: a comment's stars, or a log's tag."""

import re
from collections.abc import Collection

ROWS_COMPARED = 200
LONGEST = 200
FRAME = " \t[({|,;&\"'"
FIRST_ITEM = re.compile(r"[-(\[]* \w* \Z  # The (1 that rows (1,2) and (1,4) share", re.VERBOSE)
STEP_OR_SQUARE = re.compile(r"\W* [A-Za-z]{0,2} \d{1,3} (?! \d )  # [17 or e4", re.VERBOSE)
NUMBERED_TAG = re.compile(r"\W* [A-Za-z]* \d+ [\]:>] \D*  # [3] or w1:", re.VERBOSE)
STAMP = re.compile(
    r"""
      \d{1,4} ([-/.:]) \d\d \1 \d\d++ (?: [.,] \d++ )?      # 2026-01-05, or 09:41:07.250
    | \d\d : \d\d                                           # 09:41
    | \d++ \. \d{3,}+                                       # 0.125, the seconds since the start
    """,
    re.VERBOSE,
)


def margin_of(text: str, cells: Collection[str]) -> str:
    """The margin of a block, if it has one. The symbols in `cells` are never a margin."""
    lines = map(_with_times_alike, text.split("\n", ROWS_COMPARED)[:ROWS_COMPARED])
    rows = [line for line in lines if len(line.split(maxsplit=1)) > 1 or re.search(r"\d", line)]
    if len(rows) < 2:
        return ""
    margin = FIRST_ITEM.sub("", _common_beginning(rows))
    symbols = margin.translate(str.maketrans(FRAME, " " * len(FRAME))).lower().split()
    if not symbols or symbols[0] in cells:
        return ""
    if "@@@@@" in margin or NUMBERED_TAG.fullmatch(margin):
        return margin  # A log's, whatever numbers it has.
    if STEP_OR_SQUARE.match(margin):  # Several tours begin there, one to a row.
        return ""
    if any(symbols[0] in re.split(r"[\s,;|]+", row[len(margin) :].lower()) for row in rows):
        return ""  # It marks other cells too.
    return margin


def _with_times_alike(line: str) -> str:
    """With @ for each character of a date or a time, which may change from row to row."""
    return STAMP.sub(lambda stamp: "@" * len(stamp[0]), line[:LONGEST]) + line[LONGEST:]


def _common_beginning(rows: list[str]) -> str:
    beginning = rows[0][:LONGEST]
    while not all(row.startswith(beginning) for row in rows):
        beginning = beginning[:-1]
    return beginning


def without_margin(text: str, margin: str) -> str:
    """Each line without the margin. A line that has nothing else becomes blank."""
    return "\n".join(_line_without(margin, line) for line in text.split("\n"))


def _line_without(margin: str, line: str) -> str:
    alike = _with_times_alike(line) if "@" in margin else line
    if alike == margin.rstrip():
        return ""
    return line[len(margin) :] if alike.startswith(margin) else line
