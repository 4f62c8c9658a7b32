"""The steps so far, and what the rules' `allows` say of the next one.

A rule is shown the first steps of a listing, in its own direction, as an open `Tour`. A loop may
be turned afterwards, but only if no rule depends on where it begins: then the listing that the
search built was as good as the one that it reports.
"""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from cp_knight.engines.warnsdorff.running_sums import RunningSums
from cp_knight.values.board import Board
from cp_knight.values.errors import RuleError, blaming, describe
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

BOOLEANS = (bool, np.bool_)


class Beginning:
    """A path that grows and shrinks at its head. Each of the `rules` has `allows`."""

    def __init__(self, board: Board, rules: Sequence[Any], sums: RunningSums | None = None) -> None:
        self._sums = sums
        self._board = board
        self._rules = rules
        self.squares = array("i")
        """Unlike a list, it is copied for NumPy in one piece."""

    def allowed_next(self, candidates: list[int]) -> list[int]:
        """Those of the candidates that every rule allows as the next step."""
        if self._sums:
            candidates = self._sums.allowed_next(self.squares, candidates)
        for rule in self._rules:
            allowed = []
            with blaming(rule):
                for square in candidates:
                    answer = rule.allows(self._as_tour_with(square))
                    if not isinstance(answer, BOOLEANS):
                        raise _no_answer(rule, answer)
                    if answer:
                        allowed.append(square)
            candidates = allowed
        return candidates

    def _as_tour_with(self, square: int) -> Tour:
        """A copy, which a rule may keep. It skips the checks that are most of a `Tour`'s cost."""
        self.squares.append(square)
        indices = np.frombuffer(self.squares.tobytes(), np.int32)
        self.squares.pop()
        tour = Tour.__new__(Tour)
        vars(tour).update(board=self._board, indices=indices, closed=False)
        return tour


def _no_answer(rule: object, answer: object) -> RuleError:
    """Were None taken for False, a forgotten `return` would prove that there is no tour."""
    cause = "; is a return missing?" if answer is None else ""
    return RuleError(
        f"{describe(rule)}: allows must return True or False, not {quoted(answer)}{cause}"
    )
