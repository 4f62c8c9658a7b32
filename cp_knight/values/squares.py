"""Square names. Files run a...z, aa, ab...; coordinates count from 0 at a1."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cp_knight.values.errors import InputError
from cp_knight.values.words import quoted

Indices = NDArray[np.signedinteger]
Move = tuple[int, int]
"""Two squares, by index."""
Mask = NDArray[np.bool_]

NAME = re.compile(r"([a-z]{1,6})([1-9][0-9]{0,8})")


@lru_cache(maxsize=4096)
def file_name(file: int) -> str:
    """The letters of a file: 0 is 'a', 26 is 'aa'."""
    letters = ""
    while file >= 0:
        letters = chr(ord("a") + file % 26) + letters
        file = file // 26 - 1
    return letters


def square_name(file: int, rank: int) -> str:
    """(0, 0) is 'a1'."""
    return f"{file_name(file)}{rank + 1}"


def parse_square(name: object) -> tuple[int, int]:
    """'a1' or 'A1' is (0, 0)."""
    match = NAME.fullmatch(name.strip().lower()) if isinstance(name, str) else None
    if not match:
        raise InputError(f"{quoted(name)} is not a square; write a file and a rank, such as e4")
    file = 0
    for letter in match[1]:
        file = file * 26 + ord(letter) - ord("a") + 1
    return file - 1, int(match[2]) - 1


def tidy_name(name: object) -> str:
    """The one spelling of a square's name that the rest of the package uses."""
    return square_name(*parse_square(name))
