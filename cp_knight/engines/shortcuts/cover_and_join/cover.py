"""A cover gives every square two moves, so that it lies on some loop.

Every move joins a dark square to a light one, so finding a cover is a maximum flow from the one
colour to the other. It is grown here by augmenting paths: unlike OR-Tools' flow solver they can
start from the tiles, and stop at once for Ctrl-C or the time limit.
"""

import math

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices, Mask

UNSEEN = -2


class Cover:
    """`links[node]` are a node's two neighbours, or NOWHERE. The last node is the dummy.

    A link is `locked` if a rule demands it or it leads to the dummy. After `failures`, more is
    left to chance.
    """

    def __init__(
        self, compiled: CompiledProblem, links: Indices, context: Context, failures: int = 0
    ) -> None:
        self.compiled, self.links, self.context = compiled, links, context
        self.board = board = compiled.board
        self.table = compiled.table
        self.dummy = board.area
        self.locked = np.zeros(links.shape, dtype=bool)

        holes = np.flatnonzero(~board.present)
        links[np.isin(links, holes)] = NOWHERE
        links[holes] = NOWHERE
        for move in compiled.facts.avoided:
            self._unlink(*map(board.index, move))
        for a, b in compiled.used + [(self.dummy, end) for end in compiled.ends]:
            self.lock(a, b)
        if not board.two_coloured:
            self._restore_two_colours(at_random=2 * failures)
        self._preferences = self.table
        if failures:
            # With its own order of moves for each square, the flow lays no regular pattern.
            chance = np.random.default_rng(context.chance.randrange(2**32))
            self._preferences = chance.permuted(self.table, axis=0)

    @property
    def ends(self) -> list[int]:
        """The squares that are tied to the dummy."""
        return [end for end in self.links[self.dummy].tolist() if end != NOWHERE]

    def wanting(self) -> Indices:
        """The squares with fewer than two links."""
        empty = self.links[: self.dummy] == NOWHERE
        return np.flatnonzero((empty[:, 0] | empty[:, 1]) & self.board.present)

    def surplus(self) -> int:
        """How many more links the dark squares lack than the light ones."""
        wanting = self.wanting()
        lacks = np.count_nonzero(self.links[wanting] == NOWHERE, axis=1)
        return int(np.where(self.board.dark[wanting], lacks, -lacks).sum())

    def may_end(self) -> Mask:
        """The squares that could be the next end: of the colour in surplus, and not yet full."""
        possible = ~(self.locked[: self.dummy, 0] & self.locked[: self.dummy, 1])
        possible[self.ends] = False
        surplus = self.surplus()
        return possible & (self.board.dark == (surplus > 0)) if surplus else possible

    def lock(self, a: int, b: int) -> None:
        """Link two nodes for good, dropping other links to make room."""
        self._unlink(a, b)
        for node, other in ((a, b), (b, a)):
            if NOWHERE not in self.links[node]:
                self._unlink(node, int(self.links[node, np.argmin(self.locked[node])]))
            slot = np.argmax(self.links[node] == NOWHERE)
            self.links[node, slot], self.locked[node, slot] = other, True

    def _unlink(self, a: int, b: int) -> None:
        self.links[a, self.links[a] == b] = NOWHERE
        self.links[b, self.links[b] == a] = NOWHERE

    def _restore_two_colours(self, at_random: int) -> None:
        """Round an odd side, moves keep their colour. Lock enough to even out; drop the rest."""
        dark, table = self.board.dark, self.table
        keeps_colour = (dark[table] == dark) & (table != NOWHERE)
        self.table = np.where(keeps_colour, NOWHERE, table)
        seam = np.argwhere(keeps_colour).tolist()
        self.context.chance.shuffle(seam)
        forced = [(leap, a) for leap, a in seam if self.compiled.degrees[a] <= 2]
        for leap, a in (forced if self.compiled.closed or at_random else []) + seam[:at_random]:
            if not self.locked[[a, table[leap, a]]].all(axis=1).any():
                self.lock(a, int(table[leap, a]))
        surplus = self.surplus()
        for leap, a in seam:
            b = int(table[leap, a])
            helps = abs(surplus) > self.compiled.free_ends and dark[a] == (surplus > 0)
            if helps and not self.locked[[a, b]].any():
                self.lock(a, b)
                surplus -= 2 if dark[a] else -2

    def fill(self) -> None:
        """Add links until no more can be added, however the unlocked ones are rearranged."""
        while True:
            wanting = self.wanting()
            is_dark = self.board.dark[wanting]
            sources = min(wanting[is_dark], wanting[~is_dark], key=len)
            parent, tips = self.search(sources)
            if not tips.size:
                return
            self._flip(parent, tips)

    def search(self, sources: Indices) -> tuple[Indices, Indices]:
        """Grow a tree from each source, by unused moves and links in turn, to a square with room.

        Returns each square's parent (or UNSEEN) and the tips that were found. Trees share no
        square, so all their paths can be flipped at once.
        """
        links = self.links
        parent = np.full(len(links), UNSEEN, dtype=np.int32)
        tree = np.zeros(len(links), dtype=np.int32)
        parent[sources], tree[sources] = NOWHERE, np.arange(len(sources))
        tips = np.full(len(sources), NOWHERE)
        # NOWHERE indexes the dummy's entry, so neither is ever entered.
        parent[self.dummy] = NOWHERE

        def adopt(parents: Indices, options: Indices, allowed: Mask) -> Indices:
            chosen = np.flatnonzero(allowed & (parent.take(options) == UNSEEN))
            children, by = options.take(chosen), parents.take(chosen, mode="wrap")
            parent[children] = by
            won = parent.take(children) == by
            tree[children[won]] = tree.take(by[won])
            return children.compress(won)

        frontier, depth, deepest = sources, 0, math.inf
        while frontier.size and depth < deepest:
            self.context.check()
            depth += 1
            moves, own = self._preferences.take(frontier, axis=1), links.take(frontier, axis=0)
            reached = adopt(frontier, moves, (moves != own[:, 0]) & (moves != own[:, 1]))
            theirs = links.take(reached, axis=0)
            with_room = reached[(theirs[:, 0] == NOWHERE) | (theirs[:, 1] == NOWHERE)]
            if with_room.size:
                tips[tree[with_room]] = with_room
                # A tree whose nearby tips are taken would flood the board; it waits a round.
                deepest = min(deepest, 10 * depth)
            reached = reached[tips.take(tree.take(reached)) == NOWHERE]
            unlocked = ~self.locked.take(reached, axis=0)
            frontier = adopt(reached, links.take(reached, axis=0).T, unlocked.T)
        return parent, tips[tips != NOWHERE]

    def _flip(self, parent: Indices, tips: Indices) -> None:
        """From each tip back to its source, make the unused moves links, and the links unused."""
        square, old = tips, np.full(len(tips), NOWHERE)
        while square.size:
            before = parent[square]
            further = parent[before]
            self.relink(square, old, before)
            self.relink(before, further, square)
            going = further != NOWHERE
            square, old = further[going], before[going]

    def relink(self, nodes: Indices, old: Indices, new: Indices) -> None:
        """At each node, replace its link to `old` with one to `new`."""
        self.links[nodes, (self.links[nodes, 0] != old).astype(np.intp)] = new
