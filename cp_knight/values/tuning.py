"""What a user may set in the solver, and what the solver reports back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from cp_knight.values.tour import Tour


@dataclass(frozen=True)
class Tuning:
    """None of it changes which tours are right."""

    parameters: Mapping[str, str] = field(default_factory=dict)
    """CP-SAT's, already checked, in protobuf's text format."""
    log: Callable[[str], object] | None = None
    hint: Tour | None = None


@dataclass
class Statistics:
    """The size of the largest model that a call built, and the effort of all its searches."""

    variables: int = 0
    constraints: int = 0
    conflicts: int = 0
    branches: int = 0
    solves: int = 0
    deterministic_time: float = 0.0
