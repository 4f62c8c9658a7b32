"""What comes back from solving, counting and estimating."""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from enum import StrEnum

from cp_knight.values.protocols import AnyRule
from cp_knight.values.tour import Tour


class Status(StrEnum):
    """How a solve ended. Only a proof gives OPTIMAL or IMPOSSIBLE."""

    FOUND = "found"
    OPTIMAL = "optimal"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


@dataclass(frozen=True, kw_only=True)
class Result:
    """A verified tour, or the reason why there is none. True if it has a tour."""

    status: Status
    tour: Tour | None = None
    reason: str | None = None
    clash: tuple[AnyRule, ...] = ()
    """If impossible: the rules that are to blame."""
    engine: str = ""
    route: str | None = None
    """What settled it: 'proof', 'circuit', 'cover-and-join', 'search' and so on."""
    seconds: float = 0.0
    branches: int = 0
    """The engine's effort: CP-SAT's decisions, or the moves that the search tried."""
    objective: int | None = None
    bound: int | None = None
    """No tour has a better objective than this."""
    statistics: dict[str, float] = field(default_factory=dict, compare=False)
    """The largest model's `variables` and `constraints`; `conflicts` and more of the effort."""

    def __bool__(self) -> bool:
        return self.tour is not None

    def _repr_svg_(self) -> str | None:
        return self.tour._repr_svg_() if self.tour else None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a solve. `result` holds the best tour so far, if there was one."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type["Interrupted"], tuple[Result]]:
        return type(self), (self.result,)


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
        low = _rounded(self.low, ROUND_FLOOR)
        high = _rounded(self.high, ROUND_CEILING)
        return f"about {_rounded(self.value, ROUND_HALF_EVEN)} (95% interval: {low} to {high})"


def _rounded(number: int, rounding: str) -> str:
    """Three digits, as in '1.33e13', of a number that may be too large for a float."""
    return f"{Context(3, rounding).create_decimal(number):.2e}".replace("+", "")


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How a question about all tours ended: a count, a list, or the starts."""

    count: int | None
    """None if the work gave up, or only estimated."""
    status: Status
    reason: str | None
    seconds: float
    engine: str
    estimate: Estimate | None = None
    census: dict[int, int] | None = None
