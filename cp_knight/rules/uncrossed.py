"""Paths whose drawn line never crosses itself."""

from collections.abc import Iterator
from dataclasses import dataclass

from cp_knight.measures.crossings import crossing_edges, crossing_moves, refuse_if_wrapped
from cp_knight.values.board import Board
from cp_knight.values.facts import Facts
from cp_knight.values.protocols import Model, trusted
from cp_knight.values.tour import Tour


@trusted
@dataclass(frozen=True)
class Uncrossed:
    """No move crosses another."""

    def constrain(self, model: Model) -> None:
        for one, other in crossing_edges(model.board):
            model.cp.add_at_most_one(model.edge(*one), model.edge(*other))

    def violations(self, tour: Tour) -> Iterator[str]:
        """Only one crossing, since a tour of a large board has millions."""
        firsts = []
        for steps, other_steps in crossing_moves(tour):
            first = min(zip(steps.tolist(), other_steps.tolist(), strict=True))
            firsts.append(sorted(first))
        if firsts:
            one, other = min(firsts)
            yield f"{_move_from(one, tour)} crosses {_move_from(other, tour)}"

    def facts(self, board: Board) -> Facts:
        refuse_if_wrapped(board)
        return Facts(symmetric=True)

    def __str__(self) -> str:
        return "--uncrossed"


def _move_from(step: int, tour: Tour) -> str:
    return f"{tour[step - 1]}-{tour[step % len(tour)]} from step {step}"
