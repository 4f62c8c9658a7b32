"""A measure as a rule."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, describe
from cp_knight.values.facts import Facts
from cp_knight.values.problem import facts_of
from cp_knight.values.protocols import AnyMeasure, Model, expect_a_measure, trusted
from cp_knight.values.words import quoted, range_in_words

# No measure passes this, and CP-SAT takes no bound that is much larger.
LARGEST_BOUND = 2**62


@trusted
@dataclass(frozen=True)
class Require:
    """The measure is from `least` to `most`. It is as trusted as its measure is.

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

        expression = expression_in(model, self.measure)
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

    @property
    def facts(self) -> Callable[[Board], Facts]:
        """It has this method only if its measure has: no facts is not the same as empty ones."""
        if not hasattr(self.measure, "facts"):
            raise AttributeError("facts")
        return self._facts

    def _facts(self, board: Board) -> Facts:
        stated = facts_of(self.measure, board) or Facts()
        return Facts(symmetric=stated.symmetric, reads_steps=stated.reads_steps)

    def __str__(self) -> str:
        least = "" if self.least is None else self.least
        most = "" if self.most is None else self.most
        wanted = least if least == most else f"{least}..{most}"
        return f"--require {describe(self.measure)}={wanted}"
