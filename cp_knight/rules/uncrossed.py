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
        firsts = [min(zip(a.tolist(), b.tolist(), strict=True)) for a, b in crossing_moves(tour)]
        for steps in sorted(map(sorted, firsts))[:1]:
            one, other = (f"{tour[s - 1]}-{tour[s % len(tour)]} from step {s}" for s in steps)
            yield f"{one} crosses {other}"

    def facts(self, board: Board) -> Facts:
        refuse_if_wrapped(board)
        return Facts(symmetric=True)

    def __str__(self) -> str:
        return "--uncrossed"
