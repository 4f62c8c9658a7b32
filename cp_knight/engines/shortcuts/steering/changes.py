"""The changes that turn a tour into another, found all at once.

The places of a listing count from 0, and move a goes from place a to place a+1. If shifting both
squares of move a by the same leap gives the squares of move b, as with a1-b3 and c2-d4, the two
are opposite sides of a parallelogram of moves. An *exchange* gives them up for its other two sides.

If the two moves run the same way, the exchange is a *reversal* of the stretch between them, which
is known elsewhere as 2-opt:

    before    ... a -> a+1 ... b -> b+1 ...
    after     ... a -> b ... a+1 -> b+1 ...

If they run opposite ways, it cuts that stretch out as a loop. A second exchange, of a move c in
the loop and a move d outside it, puts the loop back elsewhere. The two together are a *splice*:

    before    ... a -> [a+1 ... c -> c+1 ... b] -> b+1 ... d -> d+1 ...
    cut out   ... a -> b+1 ... d -> d+1 ...        and the loop [a+1 ... b], closed by b -> a+1
    after     ... a -> b+1 ... d -> [c+1 ... b -> a+1 ... c] -> d+1 ...

If c and d run the same way, the loop goes in backwards. Either way, every square from b+1 to d
now comes b-a steps sooner, which is how a square is brought to the step that it is pinned to.

Each type below holds many changes: a field is an array, with one entry for each.
"""

from dataclasses import dataclass

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices, Mask

NO_CHANGE = 0
# An open tour is a loop through the dummy, and this is the move from there to place 0.
MOVE_BEFORE_THE_START = -1


@dataclass(frozen=True)
class Exchanges:
    """Pairs of moves, a and b, that are opposite sides of a parallelogram."""

    a: Indices
    b: Indices
    same_way: Mask

    @staticmethod
    def together(parts: list["Exchanges"]) -> "Exchanges":
        """Several lots as one."""
        return Exchanges(
            np.concatenate([part.a for part in parts]),
            np.concatenate([part.b for part in parts]),
            np.concatenate([part.same_way for part in parts]),
        )

    def __getitem__(self, which: Indices | Mask) -> "Exchanges":
        return Exchanges(self.a[which], self.b[which], self.same_way[which])


@dataclass(frozen=True)
class Reversals:
    """Each runs backwards through the places from a+1 to b."""

    a: Indices
    b: Indices

    def __len__(self) -> int:
        return len(self.a)

    def length_of(self, which: int) -> int:
        """How many squares one of them reverses."""
        return int(self.b[which] - self.a[which])

    def destinations(self, place: int) -> Indices:
        """Where each takes the square at a place."""
        is_reversed = (self.a < place) & (place <= self.b)
        return np.where(is_reversed, self.a + 1 + self.b - place, place)

    def made(self, which: int, listing: Indices) -> Indices:
        """The listing after one of them."""
        begin = self.a[which] + 1
        end = self.b[which] + 1
        return np.concatenate([listing[:begin], listing[begin:end][::-1], listing[end:]])


@dataclass(frozen=True)
class Splices:
    """Each cuts out the places from a+1 to b, opens that loop at move c, and puts it in at d."""

    a: Indices
    b: Indices
    c: Indices
    d: Indices
    backwards: Mask

    def __len__(self) -> int:
        return len(self.a)

    def destinations(self, place: int) -> Indices:
        """Where each takes the square at a place that is in none of the loops."""
        loop_length = self.b - self.a
        taken_from_before = np.where(self.b < place, loop_length, 0)
        put_in_before = np.where(self.d < place, loop_length, 0)
        destinations: Indices = place - taken_from_before + put_in_before
        return destinations

    def made(self, which: int, listing: Indices) -> Indices:
        """The listing after one of them."""
        begin = self.a[which] + 1
        end = self.b[which] + 1
        opening = self.c[which] + 1
        loop = np.concatenate([listing[opening:end], listing[begin:opening]])
        if self.backwards[which]:
            loop = loop[::-1]
        rest = np.concatenate([listing[:begin], listing[end:]])
        entry = self.d[which] + 1
        if entry > begin:
            entry -= len(loop)
        return np.concatenate([rest[:entry], loop, rest[entry:]])


class Changes:
    """All reversals, and the splices that take a loop past one of the `marks`, which are squares.

    A change is known by its number: first NO_CHANGE, then the reversals, then the splices.
    """

    def __init__(
        self, listing: Indices, compiled: CompiledProblem, marks: list[int], context: Context
    ) -> None:
        self._context = context
        self._listing = listing
        self._compiled = compiled
        # The entry after the last square's is the one that NOWHERE indexes.
        self._place_of = np.full(compiled.board.area + 1, NOWHERE, dtype=np.int32)
        self._place_of[listing] = np.arange(len(listing), dtype=np.int32)
        self._is_free = self._free_moves()

        exchanges = self._exchanges()
        self.reversals = self._reversals(exchanges)
        self.splices = _splices(exchanges, np.sort(self._place_of[marks]), context)

    def __len__(self) -> int:
        return len(self.reversals) + len(self.splices)

    def places_of(self, square: int) -> Indices:
        """Where each change takes a marked square."""
        self._context.check()
        place = self._place_of[square]
        return np.concatenate(
            [self.reversals.destinations(place), self.splices.destinations(place)]
        )

    def made(self, change: int) -> Indices:
        """The listing after one of the changes."""
        if change < len(self.reversals):
            return self.reversals.made(change, self._listing)
        return self.splices.made(change - len(self.reversals), self._listing)

    def _free_moves(self) -> Mask:
        """For each move, whether it may be given up: all but those that a rule demands."""
        used = np.array(self._compiled.used, dtype=int).reshape(-1, 2)
        earlier = self._place_of[used].min(axis=1)
        later = self._place_of[used].max(axis=1)
        # The move that closes a loop leaves the last place; any other leaves the earlier one.
        closes_the_loop = later - earlier > 1
        is_free = np.ones(len(self._listing), dtype=bool)
        is_free[np.where(closes_the_loop, later, earlier)] = False
        return is_free

    def _exchanges(self) -> Exchanges:
        """Every exchange, with a < b."""
        walk = self._listing
        if self._compiled.closed:
            walk = np.append(walk, walk[0])
        # The second half of the leaps undo the first, and would find the same pairs.
        table = self._compiled.table
        leaps = table[: len(table) // 2]
        return Exchanges.together([self._exchanges_by(landings, walk) for landings in leaps])

    def _exchanges_by(self, landings: Indices, walk: Indices) -> Exchanges:
        """The exchanges in which one leap, given by where it lands, takes a move onto another."""
        self._context.check()
        length = len(self._listing)
        lands_at = self._place_of.take(landings.take(walk))
        apart = np.abs(lands_at[1:] - lands_at[:-1])
        lands_on_a_move = apart == 1
        if self._compiled.closed:
            lands_on_a_move |= apart == length - 1
        a = np.flatnonzero(lands_on_a_move)
        a = a[(lands_at[a] != NOWHERE) & (lands_at[a + 1] != NOWHERE)]

        same_way = (lands_at[a] + 1) % length == lands_at[a + 1]
        b = np.where(same_way, lands_at[a], lands_at[a + 1])
        # It takes two squares to make a reversal, and three to make a loop.
        long_enough = np.abs(a - b) >= np.where(same_way, 2, 3)
        allowed = self._is_free[a] & self._is_free[b] & long_enough
        return Exchanges(np.minimum(a, b), np.maximum(a, b), same_way)[allowed]

    def _reversals(self, exchanges: Exchanges) -> Reversals:
        """First the reversal of nothing, which is NO_CHANGE; then all others."""
        inner = exchanges[exchanges.same_way]
        at_ends = np.array(self._reversals_at_ends(), dtype=int).reshape(-1, 2)
        return Reversals(
            a=np.concatenate([[0], inner.a, at_ends[:, 0]]),
            b=np.concatenate([[0], inner.b, at_ends[:, 1]]),
        )

    def _reversals_at_ends(self) -> list[tuple[int, int]]:
        """Pairs (a, b) that need no parallelogram: the dummy is a move from every square."""
        compiled = self._compiled
        last = len(self._listing) - 1
        if compiled.closed:
            # The same loop, the other way round.
            return [(0, last)]
        pairs = []
        if compiled.start is None:
            moves_into = [place - 1 for place in self._places_next_to(0)]
            pairs += [(MOVE_BEFORE_THE_START, b) for b in moves_into if self._is_free[b]]
        if compiled.end is None:
            pairs += [(a, last) for a in self._places_next_to(last) if self._is_free[a]]
        if compiled.free_ends == 2:
            pairs.append((MOVE_BEFORE_THE_START, last))
        return pairs

    def _places_next_to(self, place: int) -> list[int]:
        """The places of the squares that are one move from the square at a place."""
        neighbours = self._compiled.neighbours(self._listing[place])
        return [int(self._place_of[square]) for square in neighbours]


def _splices(exchanges: Exchanges, marked_places: Indices, context: Context) -> Splices:
    """The marks part the tour into sections. Take each loop within one to each of the others."""

    def section_of(moves: Indices) -> Indices:
        return np.searchsorted(marked_places, moves, side="right")

    within_a_section = section_of(exchanges.a) == section_of(exchanges.b)
    loops = exchanges[within_a_section & ~exchanges.same_way]

    # A bridge is an exchange from a move in one section (its a) to a move in another (its b).
    # Those two become the moves c and d of a splice.
    onward = exchanges[~within_a_section]
    back = Exchanges(onward.b, onward.a, onward.same_way)
    bridges = Exchanges.together([onward, back])
    if not bridges.a.size:
        none = np.zeros(0, dtype=int)
        return Splices(none, none, none, none, backwards=np.zeros(0, dtype=bool))
    bridges = bridges[np.argsort(bridges.a, kind="stable")]
    leads_to = section_of(bridges.b)

    cuts = []
    entries = []
    for section in np.unique(leads_to):
        context.check()
        to_section = bridges[leads_to == section]
        # One bridge for each loop is enough: the first after its beginning, if that is inside it.
        following = np.searchsorted(to_section.a, loops.a, side="right")
        # The remainder only keeps the index in range: what has wrapped round is not inside.
        first = to_section[following % len(to_section.a)]
        inside = (loops.a < first.a) & (first.a < loops.b)
        cuts.append(loops[inside])
        entries.append(first[inside])
    cut = Exchanges.together(cuts)
    entry = Exchanges.together(entries)
    return Splices(a=cut.a, b=cut.b, c=entry.a, d=entry.b, backwards=entry.same_way)
