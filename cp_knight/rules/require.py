"""A measure as a rule."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any

from cp_knight.values.errors import InputError, describe
from cp_knight.values.limits import LARGEST_BOUND
from cp_knight.values.protocols import AnyMeasure, Model, expect_a_measure
from cp_knight.values.record import built_in, is_built_in
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted, range_in_words

if TYPE_CHECKING:
    from cp_knight.posting.calling import Expression


@built_in
@dataclass(frozen=True)
class Require:
    """The measure is from `least` to `most`. It is a user's rule if that is a user's measure.

    Its second half is the measure's value on a tour, which the checker hands to `faults`.
    """

    measure: AnyMeasure
    least: int | None = None
    most: int | None = None

    def __post_init__(self) -> None:
        expect_a_measure(self.measure)
        for name, bound in (("least", self.least), ("most", self.most)):
            if isinstance(bound, bool) or not isinstance(bound, Integral | None):
                raise InputError(f"{name} is a whole number or None, not {quoted(bound)}")
        if self.least is None and self.most is None:
            raise InputError(f"a requirement on {describe(self.measure)} needs a least or a most")
        if self.least is not None and self.most is not None and self.least > self.most:
            raise InputError(f"{self}: the least is more than the most")

    def constrain(self, model: Model) -> None:
        from cp_knight.posting.calling import expression_in  # noqa: PLC0415

        self.hold_in_range(expression_in(model, self.measure), model)

    def hold_in_range(self, expression: Expression, model: Model) -> None:
        """Post the rule on an expression that the measure has given already."""
        least = -LARGEST_BOUND if self.least is None else int(self.least) - expression.constant
        most = LARGEST_BOUND if self.most is None else int(self.most) - expression.constant
        least, most = max(least, -LARGEST_BOUND), min(most, LARGEST_BOUND)
        if least <= most:
            model.cp.add_linear_constraint(expression.terms, least, most)
        else:
            model.cp.add(False)

    def faults(self, value: int) -> Iterator[str]:
        """What is wrong with a tour on which the measure has this value."""
        is_too_low = self.least is not None and value < self.least
        is_too_high = self.most is not None and value > self.most
        if is_too_low or is_too_high:
            wanted = range_in_words(self.least, self.most)
            yield f"{describe(self.measure)} is {value}, but must be {wanted}"

    def allows(self, beginning: Tour) -> bool:
        """A built-in measure can only grow with a path. Of a user's, nothing is known."""
        measure: Any = self.measure
        if self.most is None or not is_built_in(measure):
            return True
        return bool(measure.value(beginning) <= self.most)

    def __str__(self) -> str:
        least = "" if self.least is None else self.least
        most = "" if self.most is None else self.most
        wanted = least if least == most else f"{least}..{most}"
        return f"--require {describe(self.measure)}={wanted}"
