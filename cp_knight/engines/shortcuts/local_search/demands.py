"""What a problem demands of every window: what it has posted, and what follows from that."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.model import record_size
from cp_knight.engines.shortcuts.local_search.index import Index
from cp_knight.posting.judge import judge_of
from cp_knight.posting.ranges import range_of
from cp_knight.values.context import Context
from cp_knight.values.goals import Objective
from cp_knight.values.squares import Mask


class Demands:
    """A *score* is the goal's measure with its sign, so less is always better."""

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        problem = compiled.problem
        self.compiled = compiled
        self.posted = posted = judge_of(
            compiled.rules, problem.measure_record, problem, context
        ).posted
        self.dummy = posted.dummy
        record_size(posted.model.cp, context)

        sign = problem.goal.sign if isinstance(problem.goal, Objective) else 1
        self.objective = {variable: sign * weight for variable, weight in posted.measure.items()}
        """The weight of each variable in the score."""
        self.constant = sign * posted.constant
        """The rest of the score."""
        self._context = context

    @cached_property
    def index(self) -> Index:
        """The constraints by variable."""
        to_mend = [
            rule.part for rule in self.compiled.rules if not rule.is_ours or rule.is_to_be_mended
        ]
        return Index(self.posted, self.objective, to_mend, self._context)

    @property
    def least_score(self) -> int:
        """The bound that the domains of the measure's terms give."""
        least, _ = range_of(self.objective, self.constant, self.posted.domains)
        return least

    @cached_property
    def has_a_start(self) -> bool:
        """Whether the tour is open, or it matters where its loop begins."""
        return not self.compiled.closed or self.compiled.rotates

    @cached_property
    def is_about_steps(self) -> bool:
        """Whether steps were asked for, and users' rules say nothing of moves."""
        posted = self.posted
        if not posted.steps:
            return False
        of_moves = {*posted.edges.values(), *posted.moves.values(), *posted.bends.values()}
        return all(of_moves.isdisjoint(each.variables) for each in self.index.negotiable)

    @cached_property
    def bends_at(self) -> dict[int, list[tuple[int, int, int]]]:
        """For each square, its posted bends: two neighbours, and the variable."""
        bends_at = defaultdict(list)
        for (a, b, c), variable in self.posted.bends.items():
            bends_at[b].append((a, c, variable))
        return dict(bends_at)

    @cached_property
    def on_a_move(self) -> Mask:
        """For each node, whether a rule has asked in which direction one of its moves runs."""
        moves = [move for move in self.posted.moves if self.dummy not in move]
        return self._mask(square for move in moves for square in move)

    @cached_property
    def numbered(self) -> Mask:
        """For each node, whether a rule has asked for its step."""
        return self._mask(self.posted.steps)

    def _mask(self, squares: Iterable[int]) -> Mask:
        mask = np.zeros(self.dummy + 1, dtype=bool)
        mask[list(squares)] = True
        return mask
