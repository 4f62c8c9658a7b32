"""What one rule or measure has posted to a bare model."""

from dataclasses import dataclass, field
from typing import Any

from cp_knight.posting.bare_model import BareModel
from cp_knight.posting.calling import Expression
from cp_knight.posting.constraints import Constraint
from cp_knight.posting.questions import Reads
from cp_knight.values.facts import AllFacts
from cp_knight.values.record import Record


@dataclass(eq=False)
class Posting:
    """Other rules post to the same model, so it says where this one's share begins."""

    part: object
    """The rule or measure."""
    model: BareModel
    first_place: int
    """The index of its first constraint."""
    first_variable: int
    """The index of the first variable that was made for it."""

    reads: Reads = field(default_factory=Reads)
    constraints: list[Constraint] = field(default_factory=list)
    expression: Expression = field(default_factory=lambda: Expression([], [], 0))
    """A measure's."""
    hints: dict[int, int] = field(default_factory=dict)
    strategies: list[Any] = field(default_factory=list)
    derived: tuple[AllFacts, list[int]] | None = None
    """Its facts and the rest, once `deriving` has found them."""

    @property
    def is_idle(self) -> bool:
        """Whether it has asked for variables, and said nothing of them."""
        return self.reads.anything and not (self.constraints or self.hints or self.strategies)

    def rest(self, record: Record) -> list[Constraint]:
        """The constraints that its record's facts leave unsaid."""
        if record.posted is None:
            return self.constraints
        return [self.constraints[number] for number in record.rest]
