"""The numbers in a block, and what every notation does with rows of them."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from cp_knight.formats.convention import Convention
from cp_knight.values.board import Board
from cp_knight.values.squares import Indices

MANY = 10_000  # Numbers, past which a needless guess takes noticeable time.
SAMPLE = 200  # Moves, which are enough to rule a guess out.
DASH = re.compile(
    r"""
    - (?: (?! [0-9] )               # Before no number, as in e4 -> f6
        | (?<= [^\s(\[,;=] - )      # Joining two things, as in 3-4
      )
    """,
    re.VERBOSE,
)
DIGITS_ONLY = bytes(byte if byte in b"-0123456789" else ord(" ") for byte in range(256))
NUMBER = re.compile(r"[0-9]+")
NAME = re.compile(r"[A-Za-z] [0-9]+  # e4", re.VERBOSE)
SQUARE = re.compile(r"(?<! [A-Za-z] ) [A-Za-z]++ [0-9]+  # aa12", re.VERBOSE)


def numbers_in(text: str) -> Indices:
    """The numbers, whatever stands between them. A dash is a sign only if it joins nothing."""
    digits = DASH.sub(" ", text).encode("ascii", "replace").translate(DIGITS_ONLY)
    # NumPy misreads a text with no number in it, so one is put first and dropped again.
    numbers = np.fromstring(b"0 " + digits, np.int64, sep=" ")[1:]
    return numbers.clip(-1, 10**9).astype(np.int32)


def gaps_in(text: str) -> list[str]:
    """The signs and line ends between each number and the next."""
    return [re.sub(r"[ \tA-Za-z]", "", gap) for gap in NUMBER.split(text)[1:-1]]


def counts_up(numbers: Indices) -> bool:
    """Whether there are some numbers, and each is one more than the last."""
    return len(numbers) > 2 and bool((np.diff(numbers) == 1).all())


def points_of(pairs: Indices, convention: Convention, board: Board | None) -> Indices:
    """Pairs that count from 0, as (file, rank)."""
    if convention.row_first:
        rows, files = pairs.T
    else:
        files, rows = pairs.T
    if not convention.from_top:
        return np.stack([files, rows]).T
    top_rank = board.height - 1 if board else rows.max()
    return np.stack([files, top_rank - rows]).T


def chained(moves: Indices) -> Indices:
    """The squares along some moves. Where no move leads on, another path begins."""
    begins, ends = (list(map(tuple, half.tolist())) for half in np.hsplit(moves, 2))
    unused = defaultdict(list)
    for begin, end in zip(reversed(begins), reversed(ends), strict=True):
        unused[begin].append(end)
    reached = set(ends)
    way = []
    for square in sorted(begins, key=lambda begin: begin in reached):  # True beginnings first.
        if unused[square]:
            way.append(square)
            while unused[way[-1]]:
                way.append(unused[way[-1]].pop())
    return np.array(way)


def in_order_of_steps(records: Indices) -> Iterator[Indices]:
    """Sorted by the first or last column, and without it, if that numbers the steps."""
    if len(records) < 2:
        return
    for column in (0, -1):
        steps = records[:, column]
        if steps.min() <= 1 and (np.diff(np.sort(steps)) == 1).all():
            yield np.delete(records, column, axis=1)[np.argsort(steps)]
