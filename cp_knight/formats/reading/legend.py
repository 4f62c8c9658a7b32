"""What the symbols in a drawing or a grid stand for."""

import re

from cp_knight.formats.reading.characters import without_typography
from cp_knight.values.errors import InputError
from cp_knight.values.words import quoted, suggestion

ROLES = ("free", "hole", "start", "end")
SPACED_EQUALS = re.compile(r"(?<! \s ) \s* = \s* (?= [^\s,] )  # In 'hole = x'", re.VERBOSE)
Roles = dict[str, str]
"""The role of each symbol."""


def parse_legend(legend: str | None) -> Roles:
    """'free=-1,hole=x' as the role of each symbol. The word 'space' is an empty cell."""
    if not isinstance(legend, str | None):
        raise InputError(f"a legend is a string such as 'free=0,hole=x', not {quoted(legend)}")
    roles: Roles = {}
    tight = SPACED_EQUALS.sub("=", without_typography(legend or ""))
    for entry in re.findall(r"[^\s,]+", tight):
        role, _, symbol = entry.lower().partition("=")
        if not symbol:
            raise InputError(f"a legend reads like free=0,hole=x, not {quoted(entry)}")
        if role not in ROLES:
            raise InputError(f"{quoted(role)} is not a role in a legend; {suggestion(role, ROLES)}")
        if roles.setdefault(as_symbol(symbol), role) != role:
            raise InputError(f"the legend gives {quoted(symbol)} two roles")
    return roles


def as_symbol(cell: str) -> str:
    """'X', 'x' and 'xx' are one symbol."""
    is_one_mark = len(set(cell)) == 1 and not cell.isdigit()
    return cell[0].lower() if is_one_mark else cell.lower()
