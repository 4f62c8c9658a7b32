"""A piece: the shapes of its leaps. The shape (1, 2) stands for all eight moves of a knight."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from cp_knight.values.errors import InputError, LimitError, whole_number
from cp_knight.values.words import quoted, suggestion

Shape = tuple[int, int]
"""The short side of a leap, and the long one."""
Piece = Shape | Sequence[Shape] | str
"""As a user gives it: (1, 4), [(0, 3), (2, 2)], '0,3+2,2' or 'king'."""

KNIGHT = (1, 2)
NAMED: dict[str, tuple[Shape, ...]] = {
    "king": ((0, 1), (1, 1)),
    "knight": (KNIGHT,),
    "wazir": ((0, 1),),
    "camel": ((1, 3),),
    "zebra": ((2, 3),),
    "giraffe": ((1, 4),),
}
MAX_LEAP = 30
MAX_SHAPES = 20
# A sign is let through, so that the refusal can say what is wrong with it.
WRITTEN_SHAPE = re.compile(
    r"\(? \s* (-?[0-9]{1,18}) \s* , \s* (-?[0-9]{1,18}) \s* \)?  # 1,4 or (1, 4)", re.VERBOSE
)


def shapes_of(piece: object) -> tuple[Shape, ...]:
    """Each shape once and in order, so that equal pieces give equal results."""
    shapes = {_tidy_shape(leap, piece) for leap in _leaps_given(piece)}
    if len(shapes) > MAX_SHAPES:
        raise LimitError(f"a piece with {len(shapes)} leaps is past the limit of {MAX_SHAPES}")
    return tuple(sorted(shapes))


def piece_name(shapes: tuple[Shape, ...]) -> str:
    """'knight', 'king', or a name such as '(1,4)-leaper' or '(0,3)+(2,2)-leaper'."""
    for name in ("knight", "king"):
        if shapes == NAMED[name]:
            return name
    return "+".join(f"({short},{long})" for short, long in shapes) + "-leaper"


def changes_colour(shape: Shape) -> bool:
    """Whether such a leap goes from dark to light, on a board that is not wrapped."""
    return sum(shape) % 2 == 1


@lru_cache(maxsize=4096)
def angle_between(one: tuple[int, int], other: tuple[int, int]) -> float:
    """In degrees, between two leaps from one square. Integers keep 90 and 180 exact."""
    (x, y), (other_x, other_y) = one, other
    sine = abs(x * other_y - y * other_x)
    cosine = x * other_x + y * other_y
    # Without their common factor, equal angles give the very same float.
    factor = math.gcd(sine, cosine)
    return math.degrees(math.atan2(sine // factor, cosine // factor))


def _leaps_given(piece: object) -> Sequence[object]:
    if isinstance(piece, str):
        return [leap for part in piece.split("+") for leap in _leaps_written(part, piece)]
    if isinstance(piece, tuple | list) and any(isinstance(part, tuple | list) for part in piece):
        return piece
    return [piece]


def _leaps_written(part: str, piece: str) -> Sequence[Shape]:
    """What stands between two plus signs: a leap, or a name."""
    word = part.strip().lower()
    if found := WRITTEN_SHAPE.fullmatch(word):
        return [(int(found[1]), int(found[2]))]
    if word in NAMED:
        return NAMED[word]
    if word.isalpha():
        advice = suggestion(word, NAMED)
        raise InputError(f"{quoted(part.strip())} is not the name of a leaper; {advice}")
    raise InputError(
        "a leaper is two whole numbers, such as 1,4; or several leaps, such as 0,3+2,2; or a name,"
        f" such as king; not {quoted(piece)}"
    )


def _tidy_shape(leap: object, piece: object) -> Shape:
    if not isinstance(leap, tuple | list) or len(leap) != 2:
        raise InputError(
            "a leaper is two whole numbers, such as (1, 4); or a list of such leaps; or a name,"
            f" such as 'king'; not {quoted(piece)}"
        )
    short, long = sorted(whole_number(side, 0, "a leap") for side in leap)
    if long == 0:
        raise InputError("a (0,0)-leaper cannot move")
    if long > MAX_LEAP:
        raise LimitError(f"a leap of {long} is past the limit of {MAX_LEAP}")
    return short, long
