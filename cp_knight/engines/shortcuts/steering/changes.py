"""The changes that turn a tour into another, found all at once.

Move a goes from place a to place a+1, counting from 0. If one leap takes move a onto move b, the
two can be exchanged for that leap, twice. Where they run the same way, this reverses the stretch
a+1...b. Where they run opposite ways, it cuts the stretch out as a loop, and a second exchange, of
its move c and a move d outside, splices the loop in elsewhere.
"""

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.board import NOWHERE
from cp_knight.values.squares import Indices


class Changes:
    """All reversals, and the splices that take a loop past one of the `marks`, which are squares.

    Change 0 changes nothing.
    """

    def __init__(self, listing: Indices, compiled: CompiledProblem, marks: list[int]) -> None:
        self.listing, self.compiled = listing, compiled
        self.places = np.full(compiled.board.area + 1, NOWHERE, dtype=np.int32)
        self.places[listing] = np.arange(len(listing), dtype=np.int32)
        # A used move is never given up. The one that closes a loop comes after the last place.
        low, high = np.sort(self.places[np.array(compiled.used, int).reshape(-1, 2)], axis=1).T
        self.free = np.ones(len(listing) + 1, dtype=bool)
        self.free[np.where(high - low == 1, low, high)] = False

        a, b, same_way = exchanges = self._exchanges()
        self.reversals = np.hstack(
            [[[0], [0]], [a[same_way > 0], b[same_way > 0]], self._at_ends()]
        )
        self.splices = _splices(exchanges, np.sort(self.places[marks]))

    def __len__(self) -> int:
        return len(self.reversals.T) + len(self.splices.T)

    def places_of(self, square: int) -> Indices:
        """Where each change takes a marked square."""
        place, (a, b) = self.places[square], self.reversals
        reversed_to = np.where((a < place) & (place <= b), a + 1 + b - place, place)
        a, b, _, d, _ = self.splices
        return np.concatenate([reversed_to, place + (b - a) * ((place > d) * 1 - (place > b))])

    def made(self, change: int) -> Indices:
        """The listing after one of the changes."""
        old = self.listing
        if change < self.reversals.shape[1]:
            a, b = self.reversals[:, change] + 1
            return np.concatenate([old[:a], old[a:b][::-1], old[b:]])
        a, b, c, d, same_way = self.splices[:, change - self.reversals.shape[1]] + [1, 1, 1, 1, 0]
        loop = np.concatenate([old[c:b], old[a:c]])[:: -1 if same_way else 1]
        return np.insert(np.delete(old, np.s_[a:b]), d - (b - a) * (d > a), loop)

    def _exchanges(self) -> Indices:
        """Columns of a, b and whether they run the same way, with a < b."""
        table, length = self.compiled.table, len(self.listing)
        walk = np.append(self.listing, self.listing[0]) if self.compiled.closed else self.listing
        found = []
        for landings in table[: len(table) // 2]:
            there = self.places.take(landings.take(walk))
            gaps = np.abs(there[1:] - there[:-1])
            a = np.flatnonzero((gaps == 1) | self.compiled.closed & (gaps == length - 1))
            a = a[(there[a] != NOWHERE) & (there[a + 1] != NOWHERE)]
            same_way = (there[a] + 1) % length == there[a + 1]
            b = np.where(same_way, there[a], there[a + 1])
            fits = self.free[a] & self.free[b] & (np.abs(a - b) > 2 - same_way)
            found.append(np.array([np.minimum(a, b), np.maximum(a, b), same_way])[:, fits])
        return np.hstack(found)

    def _at_ends(self) -> Indices:
        """The dummy is a move from every square, so a free end has reversals of its own."""
        compiled, last = self.compiled, len(self.listing) - 1
        first_to, last_to = (self.places[compiled.neighbours(end)] for end in self.listing[[0, -1]])
        pairs = []
        if compiled.free_ends and compiled.start is None:
            pairs += [(-1, b - 1) for b in first_to if self.free[b - 1]]
        if compiled.free_ends and compiled.end is None:
            pairs += [(a, last) for a in last_to if self.free[a]]
        if compiled.closed or compiled.free_ends == 2:
            pairs.append((0 if compiled.closed else -1, last))
        return np.array(pairs, dtype=int).reshape(-1, 2).T


def _splices(exchanges: Indices, marks: Indices) -> Indices:
    """Columns of a, b, c, d and whether c and d run the same way. The marks part the sections."""
    sections = np.searchsorted(marks, exchanges[:2], side="right")
    within = sections[0] == sections[1]
    a, b, _ = exchanges[:, within & (exchanges[2] == 0)]
    across = np.hstack([exchanges[:, ~within], exchanges[[1, 0, 2]][:, ~within]])
    across = across[:, np.argsort(across[0], kind="stable")]
    targets = np.searchsorted(marks, across[1], side="right")
    found = [np.zeros((5, 0), dtype=int)]
    for section in np.unique(targets):
        ways = across[:, targets == section]
        first = ways[:, np.searchsorted(ways[0], a, side="right") % ways.shape[1]]
        found.append(np.vstack([a, b, first])[:, (a < first[0]) & (first[0] < b)])
    return np.hstack(found)
