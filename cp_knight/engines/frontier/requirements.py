"""All that the rules ask of a tour, as a value that can be turned, reversed and combined."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier.given_steps import GivenSteps
from cp_knight.engines.frontier.graph import Total
from cp_knight.engines.frontier.sums import Limit, Permutation, Sums, Term


@dataclass(frozen=True, eq=False)
class Requirements:
    """Edges to use and to avoid, squares on which a path has to end, and limits to keep."""

    used: frozenset[Term]
    avoided: frozenset[Term]
    ends: frozenset[int]
    limits: list[Limit]
    measure: Limit | None
    """That by which a census sorts the tours. The methods leave it as it is."""

    @cached_property
    def form(self) -> Hashable:
        """Requirements of the same form are met by the same tours."""
        return self.used, self.avoided, self.ends, frozenset(limit.form for limit in self.limits)

    def image(self, symmetry: Permutation) -> Self:
        """Those that the images of these tours meet."""
        return replace(
            self,
            used=frozenset(edge.image(symmetry) for edge in self.used),
            avoided=frozenset(edge.image(symmetry) for edge in self.avoided),
            ends=frozenset(symmetry[square] for square in self.ends),
            limits=[limit.image(symmetry) for limit in self.limits],
        )

    def backwards(self) -> Self:
        """Those that their reverses meet."""
        return replace(self, limits=[limit.backwards() for limit in self.limits])

    def __and__(self, other: Self) -> Self:
        """Those of the tours that meet both."""
        limits = {limit.form: limit for limit in self.limits + other.limits}
        return replace(
            self,
            used=self.used | other.used,
            avoided=self.avoided | other.avoided,
            ends=self.ends | other.ends,
            limits=list(limits.values()),
        )


def requirements_of(compiled: CompiledProblem, steps: GivenSteps, sums: Sums) -> Requirements:
    """Those of a problem: its facts, its given steps, and the sums that say the rest."""
    index = compiled.board.index
    used = frozenset(Term.edge(*hop) for hop in (*compiled.used, *steps.hops))
    avoided = frozenset(Term.edge(index(a), index(b)) for a, b in compiled.facts.avoided)
    if not sums.is_directed:
        return Requirements(used, avoided, steps.ends, sums.limits, sums.measure)

    # A used edge will be two one-way edges, of which neither can be required.
    one_of_each = [Limit({edge: 1}, Total([(1, 1)])) for edge in sorted(used)]
    limits = sums.limits + one_of_each + steps.direction()
    return Requirements(frozenset(), avoided, steps.ends, limits, sums.measure)
