"""How numbers stand for squares, on which judges disagree."""

from dataclasses import dataclass, replace
from typing import Any, Self

from cp_knight.values.errors import InputError
from cp_knight.values.words import quoted, suggestion

# Each word, with the field of a convention that it sets, and to what.
WORDS: dict[str, tuple[str, object]] = {
    "row": ("row_first", True),
    "column": ("row_first", False),
    "0": ("base", 0),
    "1": ("base", 1),
    "top": ("from_top", True),
    "bottom": ("from_top", False),
}


@dataclass(frozen=True)
class Convention:
    """Entry j on line i of a grid is the pair (i, j), if both follow the same convention."""

    row_first: bool
    from_top: bool
    base: int | None = None
    """The first row, column and step. If None, it is written as 1 and read from the numbers."""

    @property
    def first(self) -> int:
        """The first row, column and step, where the numbers have no say."""
        return 1 if self.base is None else self.base

    def changed_by(self, words: str | None) -> Self:
        """This convention, but for what words such as 'row,0,top' say."""
        if not isinstance(words, str | None):
            raise InputError(f"a convention is a string such as 'row,0,top', not {quoted(words)}")
        changes: dict[str, Any] = {}
        for word in (words or "").lower().replace(",", " ").split():
            if word not in WORDS:
                raise InputError(f"{quoted(word)} is not a convention; {suggestion(word, WORDS)}")
            name, value = WORDS[word]
            if name in changes and changes[name] != value:
                raise InputError(f"the convention {quoted(words)} contradicts itself")
            changes[name] = value
        return replace(self, **changes)

    def choices(self, words: str | None) -> list[Self]:
        """The conventions that the words leave open, beginning with this one."""
        turned = [
            replace(self, row_first=row_first, from_top=from_top).changed_by(words)
            for from_top in (self.from_top, not self.from_top)
            for row_first in (self.row_first, not self.row_first)
        ]
        return list(dict.fromkeys(turned))

    def notes_beside(self, usual: Self) -> list[str]:
        """What to say on reading by this convention, if it is not the usual one."""
        if self == usual:
            return []
        first = "row" if self.row_first else "column"
        origin = "top" if self.from_top else "bottom"
        return [f"reading by --convention {first},{origin}, which fits the board"]


FOR_PAIRS = Convention(row_first=False, from_top=False)
FOR_GRIDS = Convention(row_first=True, from_top=True)
