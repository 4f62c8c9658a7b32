"""What comes back from solving."""

from dataclasses import dataclass, field
from enum import StrEnum

from cp_knight.values.protocols import Rule
from cp_knight.values.tour import Tour


class Status(StrEnum):
    """How a solve ended. Only a proof gives OPTIMAL or IMPOSSIBLE."""

    FOUND = "found"
    OPTIMAL = "optimal"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


@dataclass(frozen=True, kw_only=True)
class Result:
    """A verified tour, or the reason why there is none."""

    status: Status
    tour: Tour | None = None
    reason: str | None = None
    clash: tuple[Rule, ...] = ()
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

    def _repr_svg_(self) -> str | None:
        return self.tour._repr_svg_() if self.tour else None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a solve. `result` holds the best tour so far, if there was one."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type["Interrupted"], tuple[Result]]:
        return type(self), (self.result,)
