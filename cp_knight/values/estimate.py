"""What comes back from estimating a count."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context

DIGITS = 3


@dataclass(frozen=True)
class Estimate:
    """A number of tours. In 19 estimates of 20, the count lies from `low` to `high`."""

    value: int
    low: int
    high: int

    @property
    def exact(self) -> bool:
        """Whether the tours were counted after all. A sampled interval always has some width."""
        return self.low == self.high

    def __str__(self) -> str:
        if self.exact:
            return f"exactly {self.value}"
        low, high = _rounded(self.low, ROUND_FLOOR), _rounded(self.high, ROUND_CEILING)
        return f"about {_rounded(self.value, ROUND_HALF_EVEN)} (95% interval: {low} to {high})"


def _rounded(number: int, rounding: str) -> str:
    """'1.33e13', for a number that may be too large for a float."""
    return f"{Context(DIGITS, rounding).create_decimal(number):.{DIGITS - 1}e}".replace("+", "")
