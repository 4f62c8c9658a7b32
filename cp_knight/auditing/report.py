"""What an audit reports."""

from dataclasses import dataclass

from cp_knight.values.tour import Tour

NOTHING_TO_TEST = "nothing to test"


@dataclass
class Tally:
    """How many tours kept a rule and how many broke it. Every tour keeps a measure."""

    name: str
    kept: int = 0
    broken: int = 0
    exhaustive: bool = False


@dataclass(frozen=True, kw_only=True)
class Audit:
    """True if all agree. Otherwise it has a tour on which they differ, or it saw too little."""

    agrees: bool
    tour: Tour | None = None
    reason: str
    tried: tuple[Tally, ...] = ()
    """For each rule and measure that the audit came to, how many tours it saw."""
    seconds: float = 0.0

    def __bool__(self) -> bool:
        return self.agrees
