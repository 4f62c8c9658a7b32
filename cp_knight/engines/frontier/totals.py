"""A running total, and what can be said of it before all of its terms are known.

Say that it begins at 2 and has to end at 5 or 6, so that 3 or 4 has to be added.

    what is added lies in    may hold    must hold
    0 to 2                   no          no
    0 to 3                   yes         no
    3 to 4                   yes         yes
"""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Total:
    """A running total. It begins at `start`, and has to end in one of the `allowed` intervals."""

    allowed: list[tuple[int, int]] | None
    """In rising order. None for that of a census, which may end anywhere."""
    start: int = 0
    modulus: int | None = None
    """If there is one, it is the remainder that has to be allowed."""
    has_prices: bool = False

    @property
    def is_a_range(self) -> bool:
        """Whether it can be too high or too low."""
        return self.allowed is not None and self.modulus is None

    @cached_property
    def to_add(self) -> list[tuple[int, int]]:
        """The intervals in which the sum of what the nodes add has to lie."""
        if self.modulus:
            remainders = [
                value for low, high in self.allowed or [] for value in range(low, high + 1)
            ]
            added = sorted((value - self.start) % self.modulus for value in remainders)
            return [(value, value) for value in added]
        return [(low - self.start, high - self.start) for low, high in self.allowed or []]

    @property
    def most_to_add(self) -> int:
        """The end of the last of those."""
        return self.to_add[-1][1]

    def may_hold(self, least: int, most: int) -> bool:
        """Whether it could end well, if what is added lies from `least` to `most`."""
        if self.allowed is None:
            return True
        if self.modulus:
            return least < most or self.must_hold(least, most)
        return any(low <= most and least <= high for low, high in self.to_add)

    def must_hold(self, least: int, most: int) -> bool:
        """Whether it is then sure to, so that it need not be kept. A census always needs its."""
        if self.modulus:
            remainder = least % self.modulus
            return least == most and (remainder, remainder) in self.to_add
        return any(low <= least and most <= high for low, high in self.to_add)
