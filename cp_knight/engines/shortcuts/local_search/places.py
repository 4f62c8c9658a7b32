"""Where to put the next window: round something that is broken, or that costs."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.cheapest import Cheapest
from cp_knight.engines.shortcuts.local_search.assignment import Assignment
from cp_knight.engines.shortcuts.window import moves_among
from cp_knight.posting.constraints import Constraint, Opaque, variable_of
from cp_knight.values.squares import Indices

# A window reaches from one square towards another, at most this far for each square in it.
REACH = 0.15
SHARE_OF_BLIND_CHOICES = 0.1
BROKEN_ONES_LOOKED_AT = 100
MOST_HOPS = 8
SQUARES_IN_A_PATCH = 24


@dataclass(frozen=True)
class Place:
    """The squares for a window, and those of the variable that it is aimed at."""

    squares: list[int]
    target: tuple[int, ...]


class Places:
    """Chooses them at random."""

    def __init__(self, assignment: Assignment, chance: Random) -> None:
        self._assignment = assignment
        self._index = assignment.index
        self._board = assignment.demands.compiled.board
        self._table = assignment.demands.compiled.table
        self._chance = chance
        self._numbers = np.random.default_rng(chance.randrange(2**32))

    def round_a_fault(self, size: int, with_a_patch: bool) -> Place:
        """From one fault towards the next, since two can often be mended only together."""
        faults = self._faults()
        target = faults.pop(self._chance.randrange(len(faults)))
        others = np.array([fault[0] for fault in faults] or target)
        nearest = others[np.argsort(np.abs(self._seen_from(target[0], others)))[:2]]
        squares = self._along(target[0], self._any_of(nearest), size)
        if with_a_patch:
            squares += self._patch_for(squares)
        return Place(self._with_twins(squares), target)

    def from_an_end(self, size: int) -> Place:
        """From an end of an open tour towards a fault, which may need the end to move there."""
        place_of_dummy = self._assignment.places[self._assignment.demands.dummy]
        ends = self._assignment.loop.take([place_of_dummy - 1, place_of_dummy + 1], mode="wrap")
        end = self._any_of(ends)
        fault = self._chance.choice(self._faults())
        return Place(self._with_twins(self._along(end, fault[0], size)), (end,))

    def round_a_cost(self, size: int, cheapest: Cheapest | None) -> Place:
        """Between two squares that cost something; now and then, anywhere on the tour."""
        excess = self._excess(cheapest)
        costly = np.flatnonzero(excess)
        if not costly.size or self._chance.random() < SHARE_OF_BLIND_CHOICES:
            centre = towards = self._any_square_of_the_tour()
        else:
            centre = int(self._numbers.choice(costly, p=excess[costly] / excess.sum()))
            towards = self._any_of(costly[np.abs(self._seen_from(centre, costly)) <= REACH * size])
        return Place(self._with_twins(self._along(centre, towards, size)), (centre,))

    def _excess(self, cheapest: Cheapest | None) -> np.ndarray:
        """How much more each square costs than in the cheapest cover, or else than any other."""
        assignment = self._assignment
        if cheapest and cheapest.costs.are_exact and not assignment.demands.compiled.skips_squares:
            return cheapest.excess_of(assignment.loop)
        costs = assignment.cost_at
        counts = self._index.counts_in_the_cost
        return np.where(counts, costs - costs.min(where=counts, initial=costs.max()), 0)

    def _faults(self) -> list[tuple[int, ...]]:
        """The squares of variables that could mend a broken constraint."""
        broken = list(self._assignment.broken)
        faults = list[tuple[int, ...]]()
        for constraint in self._chance.sample(broken, min(len(broken), BROKEN_ONES_LOOKED_AT)):
            variables = self._could_mend(constraint)
            some = self._chance.sample(variables, min(len(variables), BROKEN_ONES_LOOKED_AT))
            faults += map(self._squares_behind, some)
        return faults or [(self._any_square_of_the_tour(),)]

    def _could_mend(self, constraint: Constraint) -> list[int]:
        """The variables that have room to move a sum the right way."""
        if isinstance(constraint, Opaque) or len(constraint.domain) != 2:
            return list(constraint.variables)
        values, domains = self._assignment.values, self._index.domains
        too_high = self._assignment.totals[constraint] > constraint.domain[1]
        variables = [variable_of(literal) for literal in constraint.conditions]
        for variable, weight in constraint.terms.items():
            best = domains[variable][0] if too_high == (weight > 0) else domains[variable][-1]
            if values[variable] != best:
                variables.append(variable)
        return variables

    def _squares_behind(self, variable: int) -> tuple[int, ...]:
        """A variable's home. For a total, that of a term: if possible, one that is not 0."""
        index, values = self._index, self._assignment.values
        for _ in range(MOST_HOPS):
            if variable in index.homes:
                return index.homes[variable]
            constraint = self._chance.choice(index.constraints_on[variable])
            variables = list(constraint.variables)
            variable = self._chance.choice(
                [each for each in variables if values[each]] or variables
            )
        return (self._any_square_of_the_tour(),)

    def _along(self, centre: int, towards: int, size: int) -> list[int]:
        """The squares nearest to a short line from the centre. A point is a complex number."""
        line = complex(self._seen_from(centre, np.array(towards)))
        if abs(line) > REACH * size:
            line *= REACH * size / abs(line)

        squares = self._round(centre, size)
        points = self._seen_from(centre, squares)
        shares = (points / line).real.clip(0, 1) if line else 0
        distances = np.abs(points - shares * line) + self._numbers.random(len(squares))
        nearest: list[int] = squares[np.argsort(distances)[:size]].tolist()
        return nearest

    def _round(self, centre: int, size: int) -> Indices:
        """The squares of a box that is sure to hold such a window, even on a thin strip."""
        board = self._board
        radius = math.ceil(REACH * size + math.sqrt(size) + size / min(board.width, board.height))
        file, rank = divmod(centre, board.height)
        span = np.arange(-radius, radius + 1)
        files, ranks = board.wrapped(file + span, rank + span)
        files = np.unique(files[(files >= 0) & (files < board.width)])
        ranks = np.unique(ranks[(ranks >= 0) & (ranks < board.height)])
        cells: Indices = np.add.outer(files * board.height, ranks).ravel()
        return cells[board.present[cells]]

    def _seen_from(self, centre: int, squares: Indices) -> np.ndarray:
        """Where some squares lie, the short way round if the board is wrapped."""
        board = self._board
        file, rank = divmod(centre, board.height)
        files, ranks = np.divmod(squares, board.height)
        half_width, half_height = board.width // 2, board.height // 2
        across, up = board.wrapped(files - file + half_width, ranks - rank + half_height)
        points: np.ndarray = (across - half_width) + 1j * (up - half_height)
        return points

    def _patch_for(self, squares: list[int]) -> list[int]:
        """A few more squares, where the two longest stretches outside a window meet.

        A change in the window may cut the tour into two loops. There they can be joined again.
        """
        loop = self._assignment.loop
        places = np.sort(self._assignment.places[squares])
        places = places[places >= 0]
        if len(places) < 2:
            return []
        gaps = np.diff(places, append=places[0] + len(loop))
        longest, second = (
            loop.take(places[at] + np.arange(1, gaps[at]), mode="wrap")
            for at in np.argsort(-gaps)[:2]
        )
        second = second[second != self._assignment.demands.dummy]
        longest = longest[longest != self._assignment.demands.dummy]
        meeting = second[np.isin(self._table[:, second], longest).any(axis=0)]
        if not meeting.size:
            return []
        centre = self._any_of(meeting)
        return self._along(centre, centre, SQUARES_IN_A_PATCH)

    def _with_twins(self, squares: list[int]) -> list[int]:
        """With the squares of each edge that has to change with one of theirs, and so on."""
        posted, twins = self._assignment.demands.posted, self._index.twins
        found = dict.fromkeys(squares)
        if twins:
            moves = moves_among(squares, self._table)
            tied = [posted.edges[move] for move in moves if move in posted.edges]
            seen = set(tied)
            for variable in tied:
                if len(found) >= 4 * len(squares):
                    break
                for twin in twins.get(variable, ()):
                    if twin not in seen:
                        seen.add(twin)
                        tied.append(twin)
                        found |= dict.fromkeys(self._index.homes[twin])
        return list(found)

    def _any_square_of_the_tour(self) -> int:
        loop = self._assignment.loop
        return self._any_of(loop[loop != self._assignment.demands.dummy])

    def _any_of(self, squares: Indices) -> int:
        return int(squares[self._chance.randrange(len(squares))])
