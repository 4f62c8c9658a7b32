"""A cover gives every square two moves, so that it lies on some loop.

Every move joins a dark square to a light one, so finding a cover is a maximum flow from the one
colour to the other. It is grown here by augmenting paths: unlike OR-Tools' flow solver they can
start from the tiles, and stop at once for Ctrl-C or the time limit.

A move of the cover is called a link. An augmenting path runs between two squares that lack one,
along unused moves (-) and links (=) in turn. Flipping it gives both of them a link more:

    s - x = y - t     =>     s = x - y = t

A piece that can also keep its colour, such as the king, has no two sides for a flow. Its paths may
join any two squares. The search can then miss some, but such a piece has many to choose from.
"""

import math

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.piece import changes_colour
from cp_knight.values.squares import Indices, Mask

UNSEEN = -2
# Once a search has found a path, it goes only so many times as deep for others.
DEPTH_FACTOR = 10
# Without colours a search may miss a path, so it takes this many failures in a row to give up.
MOST_FAILED_SEARCHES = 20
# A long, thin board can have millions of moves across its seam, and only a few are ever locked.
MOST_MOVES_OF_A_SEAM = 100_000
MOVES_BETWEEN_CHECKS = 4_000_000


class Forest:
    """Trees of paths, one from each source. They share no square, so all can be flipped at once."""

    def __init__(self, sources: Indices, nodes: int) -> None:
        self.parent = np.full(nodes, UNSEEN, dtype=np.int32)
        self.parent[sources] = NOWHERE
        # The last node is the dummy, which NOWHERE also indexes. So neither is ever entered.
        self.parent[-1] = NOWHERE
        self._tree_of = np.zeros(nodes, dtype=np.int32)
        self._tree_of[sources] = np.arange(len(sources))
        self._tip_of_tree = np.full(len(sources), NOWHERE)

    @property
    def reached(self) -> Mask:
        """For each square, whether it is on a tree."""
        reached: Mask = self.parent[:-1] != UNSEEN
        return reached

    @property
    def tips(self) -> Indices:
        """The far ends of the augmenting paths: at most one for each tree."""
        tips: Indices = self._tip_of_tree[self._tip_of_tree != NOWHERE]
        return tips

    def grow(self, parents: Indices, options: Indices, allowed: Mask) -> Indices:
        """Add and return the allowed options that are new. Each parent has a column of options."""
        chosen = np.flatnonzero(allowed & (self.parent.take(options) == UNSEEN))
        children = options.take(chosen)
        claimants = parents.take(chosen, mode="wrap")
        # Of several parents that claim a child, the one that is written last has it.
        self.parent[children] = claimants
        won = self.parent.take(children) == claimants
        self._tree_of[children[won]] = self._tree_of.take(claimants[won])
        return children.compress(won)

    def end_at(self, tips: Indices) -> None:
        """Finish the trees that these squares are on."""
        self._tip_of_tree[self._tree_of[tips]] = tips

    def still_growing(self, squares: Indices) -> Indices:
        """Those of the squares whose trees have no tip yet."""
        growing: Indices = squares[self._tip_of_tree.take(self._tree_of.take(squares)) == NOWHERE]
        return growing


class Cover:
    """`links[node]` are a node's two neighbours, or NOWHERE. The last node is the dummy.

    A link is `locked` if a rule demands it or it leads to the dummy. After `failures`, more is
    left to chance. With `costs`, the links are cheap ones, and their loops are joined cheaply.
    If those are directed, a node's first link leads back and its second leads on.
    """

    def __init__(
        self,
        compiled: CompiledProblem,
        links: Indices,
        context: Context,
        failures: int = 0,
        costs: Costs | None = None,
    ) -> None:
        self.compiled = compiled
        self.context = context
        self.costs = costs
        self.board = compiled.board
        self.table = compiled.table
        self.dummy = self.board.area
        self.links = links
        self.locked = np.zeros(links.shape, dtype=bool)
        self._goes_by_colour = all(map(changes_colour, self.board.shapes))
        if costs and not self.board.two_coloured:
            self._goes_by_colour = False  # Cheap links cross the seam wherever that pays.

        context.check()
        self._keep_holes_and_rules()
        if self._goes_by_colour and not self.board.two_coloured:
            self._restore_two_colours(at_random=2 * failures)
        self._preferences = self._shuffled_table() if failures else self.table

    def _shuffled_table(self) -> Indices:
        """With its own order of moves for each square, the flow lays no regular pattern."""
        chance = np.random.default_rng(self.context.chance.randrange(2**32))
        table = self.table.copy()
        for squares in np.array_split(table, 1 + table.size // MOVES_BETWEEN_CHECKS, axis=1):
            self.context.check()
            chance.permuted(squares, axis=0, out=squares)
        return table

    @property
    def ends(self) -> list[int]:
        """The squares that are tied to the dummy."""
        return [end for end in self.links[self.dummy].tolist() if end != NOWHERE]

    def wanting(self) -> Indices:
        """The squares with fewer than two links."""
        empty = self.links[: self.dummy] == NOWHERE
        return np.flatnonzero((empty[:, 0] | empty[:, 1]) & self.board.present)

    def lacks(self, squares: Indices) -> Indices:
        """How many links each of the squares lacks."""
        lacks: Indices = np.count_nonzero(self.links[squares] == NOWHERE, axis=1)
        return lacks

    def is_complete(self) -> bool:
        """Whether every square has two links, and an open tour both its ends."""
        has_its_ends = self.compiled.closed or len(self.ends) == 2
        return has_its_ends and self.wanting().size == 0

    def surplus(self) -> int:
        """How many more links the dark squares lack than the light ones."""
        wanting = self.wanting()
        lacks = self.lacks(wanting)
        return int(np.where(self.board.dark[wanting], lacks, -lacks).sum())

    def may_end(self) -> Mask:
        """The squares that could be the next end: of the colour in surplus, and not yet full."""
        possible = ~(self.locked[: self.dummy, 0] & self.locked[: self.dummy, 1])
        possible[self.ends] = False
        if not self._goes_by_colour:
            return possible
        surplus = self.surplus()
        if surplus > 0:
            possible &= self.board.dark
        elif surplus < 0:
            possible &= ~self.board.dark
        return possible

    def lock(self, a: int, b: int) -> None:
        """Link two nodes for good."""
        self._link(a, b, locked=True)

    def _link(self, a: int, b: int, *, locked: bool) -> None:
        """Link two nodes, dropping other links to make room."""
        self.context.check()
        self._unlink(a, b)
        for node, other in ((a, b), (b, a)):
            if NOWHERE not in self.links[node]:
                unlocked_slot = np.argmin(self.locked[node])
                self._unlink(node, int(self.links[node, unlocked_slot]))
            empty_slot = np.argmax(self.links[node] == NOWHERE)
            self.links[node, empty_slot] = other
            self.locked[node, empty_slot] = locked

    def _unlink(self, a: int, b: int) -> None:
        self.links[a, self.links[a] == b] = NOWHERE
        self.links[b, self.links[b] == a] = NOWHERE

    def _keep_holes_and_rules(self) -> None:
        """Drop the links that holes and rules forbid, and lock those that rules demand."""
        holes = np.flatnonzero(~self.board.present)
        self.links[np.isin(self.links, holes)] = NOWHERE
        self.links[holes] = NOWHERE
        for one, other in self.compiled.facts.avoided:
            self._unlink(self.board.index(one), self.board.index(other))
        for a, b in self.compiled.used:
            self.lock(a, b)
        for end in [*self.ends, *self.compiled.ends]:
            self.lock(self.dummy, end)

    def _restore_two_colours(self, at_random: int) -> None:
        """Moves that wrap round an odd side, the seam, keep their colour, which no flow can use.

        So some of them are locked, and the flow sees none of the rest.
        """
        dark = self.board.dark
        self.table = self.table.copy()
        seam = list[tuple[int, int]]()
        for landings in self.table:
            self.context.check()
            squares = np.flatnonzero((dark[landings] == dark) & (landings != NOWHERE))
            kept = squares[: MOST_MOVES_OF_A_SEAM // len(self.table)]
            seam += zip(kept.tolist(), landings[kept].tolist(), strict=True)
            landings[squares] = NOWHERE
        self.context.chance.shuffle(seam)

        # A square with two moves needs both, unless it is an end. A first try hopes for that.
        forced = []
        if self.compiled.closed or at_random:
            forced = [(a, b) for a, b in seam if self.compiled.degrees[a] <= 2]
        for a, b in forced + seam[:at_random]:
            if not self.locked[a].all() and not self.locked[b].all():
                self.lock(a, b)
        self._even_out_colours(seam)

    def _even_out_colours(self, seam: list[tuple[int, int]]) -> None:
        """Lock moves within the colour in surplus, until the free ends can make up the rest."""
        dark = self.board.dark
        surplus = self.surplus()
        for a, b in seam:
            if abs(surplus) <= self.compiled.free_ends:
                return
            in_surplus = dark[a] if surplus > 0 else not dark[a]
            if in_surplus and not self.locked[[a, b]].any():
                self.lock(a, b)
                surplus -= 2 if dark[a] else -2

    def fill(self) -> None:
        """Add links until no more can be added, however the unlocked ones are rearranged."""
        if not self._goes_by_colour:
            self._fill_without_colours()
            return
        while True:
            wanting = self.wanting()
            is_dark = self.board.dark[wanting]
            sources = min(wanting[is_dark], wanting[~is_dark], key=len)
            forest = self.search(sources)
            if not forest.tips.size:
                return
            self._flip(forest)

    def _fill_without_colours(self) -> None:
        """Paths run from a random half of the wanting squares to the rest, while they are found."""
        chance = np.random.default_rng(self.context.chance.randrange(2**32))
        failed_searches = 0
        while failed_searches < MOST_FAILED_SEARCHES:
            wanting = chance.permutation(self.wanting())
            if self.lacks(wanting).sum() < 2:
                return
            forest = self.search(wanting[::2])
            if forest.tips.size:
                self._flip(forest)
                failed_searches = 0
            else:
                self._take_a_link_for(int(wanting[0]))
                failed_searches += 1

    def _take_a_link_for(self, square: int) -> None:
        """Link a square to a neighbour, which passes the lack on to where a path may reach it."""
        strangers = set(self.compiled.neighbours(square)) - set(self.links[square].tolist())
        willing = [other for other in sorted(strangers) if not self.locked[other].all()]
        if willing:
            self._link(square, self.context.chance.choice(willing), locked=False)

    def search(self, sources: Indices) -> Forest:
        """Grow a tree from each source, by unused moves and links in turn, to a wanting square."""
        forest = Forest(sources, len(self.links))
        frontier = sources
        depth = 0
        deepest = math.inf
        while frontier.size and depth < deepest:
            depth += 1
            reached = self._along_unused_moves(forest, frontier)
            links = self.links.take(reached, axis=0)
            tips = reached[(links[:, 0] == NOWHERE) | (links[:, 1] == NOWHERE)]
            if tips.size:
                forest.end_at(tips)
                # A tree whose nearby tips are taken would flood the board; it waits a round.
                deepest = min(deepest, DEPTH_FACTOR * depth)
            frontier = self._along_links(forest, forest.still_growing(reached))
        return forest

    def _along_unused_moves(self, forest: Forest, squares: Indices) -> Indices:
        at_once = MOVES_BETWEEN_CHECKS // len(self.table)
        reached = []
        for first in range(0, len(squares), at_once):
            self.context.check()
            some = squares[first : first + at_once]
            moves = self._preferences.take(some, axis=1)
            links = self.links.take(some, axis=0)
            unused = (moves != links[:, 0]) & (moves != links[:, 1])
            reached.append(forest.grow(some, moves, unused))
        return np.concatenate(reached)

    def _along_links(self, forest: Forest, squares: Indices) -> Indices:
        links = self.links.take(squares, axis=0)
        unlocked = ~self.locked.take(squares, axis=0)
        if not self._goes_by_colour:
            # A square joins a tree only once, so one that could end a path is kept for that.
            unlocked &= (self.links[links] != NOWHERE).all(axis=2)
        return forest.grow(squares, links.T, unlocked.T)

    def _flip(self, forest: Forest) -> None:
        """From each tip back to its source, make the unused moves links, and the links unused."""
        square = forest.tips
        given_up = np.full(len(square), NOWHERE)
        while square.size:
            self.context.check()
            parent = forest.parent[square]
            grandparent = forest.parent[parent]
            self._relink(square, given_up, parent)
            self._relink(parent, grandparent, square)
            goes_on = grandparent != NOWHERE
            square = grandparent[goes_on]
            given_up = parent[goes_on]

    def _relink(self, nodes: Indices, old: Indices, new: Indices) -> None:
        """At each node, replace its link to `old` with one to `new`."""
        slots = np.where(self.links[nodes, 0] == old, 0, 1)
        self.links[nodes, slots] = new
