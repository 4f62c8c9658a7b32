"""Rules that no user states: shortcuts and listings add them to the problems that they derive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from cp_knight.rules.moves import Use
from cp_knight.rules.visits import At, Before, End, Start
from cp_knight.values.board import Board
from cp_knight.values.facts import LAST_STEP, AllFacts, Facts
from cp_knight.values.protocols import AnyRule, Model, Rule
from cp_knight.values.record import Record, built_in
from cp_knight.values.squares import tidy_name
from cp_knight.values.tour import Tour

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import LiteralT


@built_in
@dataclass(frozen=True)
class KeepsFacts:
    """The tour has the steps, moves, order and visits that some facts give, whoever gave them."""

    given: AllFacts

    def constrain(self, model: Model) -> None:
        for step, square in self.given.pins:
            _pin(step, square).constrain(model)
        for earlier, later in self.given.order:
            Before(earlier, later).constrain(model)
        literals: list[LiteralT] = [model.visits(square) for square in self.given.visited]
        literals += [model.edge(a, b) for a, b in self.given.used]
        literals += [~model.edge(a, b) for a, b in self.given.avoided]
        if literals:
            model.cp.add_bool_and(literals)

    def violations(self, tour: Tour) -> Iterator[str]:
        for step, square in self.given.pins:
            yield from _pin(step, square).violations(tour)
        for earlier, later in self.given.order:
            yield from Before(earlier, later).violations(tour)
        for square in self.given.visited:
            if not tour.step(square):
                yield f"{square} is never visited"
        for a, b in self.given.used:
            yield from Use(a, b).violations(tour)
        for a, b in self.given.avoided:
            if tour.uses(a, b):
                yield f"the tour moves between {a} and {b}"

    def facts(self, board: Board) -> Facts:
        given = self.given
        return AllFacts(
            pins=given.pins,
            order=given.order,
            visited=given.visited,
            used=given.used,
            avoided=given.avoided,
            complete=True,
        )

    def on(self, board: Board) -> KeepsFacts:
        """The same on a board with more holes, where a move to one of those needs no avoiding."""
        avoided = [
            move for move in self.given.avoided if board.holes.isdisjoint(map(tidy_name, move))
        ]
        return KeepsFacts(replace(self.given, avoided=avoided))


def _pin(step: int, square: str) -> Rule:
    """The ends have rules of their own, which need no step numbers."""
    if step == 1:
        return Start(square)
    if step == LAST_STEP:
        return End(square)
    return At(step, square)


@built_in
@dataclass(frozen=True)
class OtherThan:
    """Any listing but this one."""

    known: Tour

    def constrain(self, model: Model) -> None:
        same = [model.starts_at(self.known[0]), model.ends_at(self.known[-1])]
        same += [model.move(a, b) for a, b in pairwise(self.known)]
        model.cp.add_bool_or([~literal for literal in same])

    def violations(self, tour: Tour) -> Iterator[str]:
        if tour == self.known:
            yield "the tour is known already"

    def facts(self, board: Board) -> Facts:
        return Facts(reads_steps=True)


def as_built_in_rules(records: Sequence[Record]) -> list[AnyRule]:
    """The rules that the shortcuts know, and in place of any other, what its facts say."""
    rules = list[AnyRule]()
    for record in records:
        if record.is_ours and not record.is_to_be_mended:
            rules.append(record.part)
        else:
            rules.append(KeepsFacts(record.facts))
    return rules
