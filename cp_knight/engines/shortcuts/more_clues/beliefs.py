"""Belief propagation: for each step, how likely it is to be on each square.

A *pair* is a step and a square on which it could be. Two constraints tell a pair how they like it.
The moves: it should lie on many walks from the clue before to the clue after. The square: no other
step should want it. Each answer changes the other, so they are asked in turn, round after round.
Each round also rewards what is likely already, until every step has settled on one square.

The walks that are counted never go straight back to the square they came from. That is by far the
commonest way to visit a square twice, and the squares alone are slow to rule it out.
"""

import numpy as np
from numpy.typing import NDArray

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices, Mask

Weights = NDArray[np.float64]

ROUNDS = 600
REWARD = 0.005
ROUNDS_BETWEEN_PRUNINGS = 20
# A pair is dropped below this share of what is typical for its step.
UNLIKELY = 0.05
NO_PAIR = -1
# These keep certainties from becoming infinities and zeros.
MOST_ODDS = 1e9
TINY = 1e-30


def likely_walk(possible: Mask, compiled: CompiledProblem, context: Context) -> Indices:
    """A square for each step. A few squares may come twice, or be missed."""
    beliefs = Beliefs(possible, compiled, context)
    for number in range(1, ROUNDS + 1):
        context.check()
        beliefs.update()
        if number % ROUNDS_BETWEEN_PRUNINGS == 0:
            beliefs.drop_unlikely_pairs()
    return beliefs.likeliest_squares()


class Beliefs:
    """Each array has its values for each pair. Only the ratios within one step matter."""

    def __init__(self, possible: Mask, compiled: CompiledProblem, context: Context) -> None:
        self._compiled = compiled
        self._steps, self._squares = np.nonzero(possible)
        pairs = len(self._steps)
        leaps = compiled.board.leaps
        self._ways_there: Weights = np.ones((len(leaps), pairs))
        """`[leap, pair]`: the walks that come to the pair from the square that leap away."""
        self._ways_on: Weights = np.ones((len(leaps), pairs))
        """`[leap, pair]`: the walks that go on from the pair by that leap."""
        self._room: Weights = np.ones(pairs)
        """How far the other steps leave the square free."""
        noise = np.random.default_rng(context.chance.randrange(2**32)).normal(0, 0.05, pairs)
        self._rewards: Weights = np.exp(noise)
        self._link_pairs()

    @property
    def likelihoods(self) -> Weights:
        """They add up to 1 for each step."""
        ways_through = (_by_other_leaps(self._ways_there) * self._ways_on).sum(axis=0)
        return self._scaled(ways_through * self._room * self._rewards)

    def update(self) -> None:
        """One round."""
        weights = self._room * self._rewards
        # News travels one step at a time, so the moves are asked twice.
        for _ in range(2):
            self._ways_there = self._passed_on(self._ways_there, weights, self._before)
            self._ways_on = self._passed_on(self._ways_on, weights, self._after)

        likelihoods = self.likelihoods
        # The odds that a step would take the square if no other step wanted it.
        claims = likelihoods / (1 + 1 / MOST_ODDS - likelihoods) / self._room
        claims = claims.clip(max=MOST_ODDS)
        other_claims = np.bincount(self._squares, claims)[self._squares] - claims
        room = 1 / (other_claims.clip(min=0) + 1 / MOST_ODDS)
        # Going only half of the way keeps the beliefs from swinging to and fro.
        self._room = np.sqrt(self._room * room)
        self._rewards = self._scaled(self._rewards * likelihoods**REWARD)

    def drop_unlikely_pairs(self) -> None:
        """That makes later rounds quicker."""
        likelihoods = self.likelihoods
        # The chance that two draws for a step agree: about the likelihood of its better squares.
        typical = self._sum_of_its_step(likelihoods**2)
        kept = likelihoods > UNLIKELY * typical
        self._steps = self._steps[kept]
        self._squares = self._squares[kept]
        self._ways_there = self._ways_there.compress(kept, axis=1)
        self._ways_on = self._ways_on.compress(kept, axis=1)
        self._room = self._room[kept]
        self._rewards = self._rewards[kept]
        self._link_pairs()

    def likeliest_squares(self) -> Indices:
        """One for each step."""
        order = np.lexsort((-self.likelihoods, self._steps))
        _, first_of_each_step = np.unique(self._steps[order], return_index=True)
        squares: Indices = self._squares[order[first_of_each_step]]
        return squares

    def _link_pairs(self) -> None:
        """Find the pairs that are a move away from each pair, and a step before or after it."""
        board = self._compiled.board
        last = len(board)
        # The extra column is where the table's NOWHERE points.
        pair_at = np.full((last + 2, board.area + 1), NO_PAIR, dtype=np.int32)
        pair_at[self._steps, self._squares] = np.arange(len(self._steps))
        if self._compiled.closed:
            pair_at[0] = pair_at[last]
            pair_at[last + 1] = pair_at[1]
        neighbours = self._compiled.table[:, self._squares]
        self._before = self._links_to(pair_at[self._steps - 1, neighbours])
        self._after = self._links_to(pair_at[self._steps + 1, neighbours])

    def _links_to(self, others: Indices) -> Indices:
        """`[leap, pair]`: where a flattened array has the other pair's value for the leap back."""
        leaps = self._compiled.board.leaps
        leaps_back = np.array([[leaps.index((-x, -y))] for x, y in leaps])
        return np.where(others == NO_PAIR, NO_PAIR, leaps_back * len(self._steps) + others)

    def _passed_on(self, ways: Weights, weights: Weights, links: Indices) -> Weights:
        """The walks, one move longer. A step with no links, as at an open end, comes out even."""
        leaving = _by_other_leaps(ways)
        leaving *= weights
        # The last value is the one that NO_PAIR points to.
        arriving: Weights = np.append(leaving, 0.0).take(links)
        arriving += TINY**2
        arriving /= self._sum_of_its_step(arriving.sum(axis=0))
        arriving += TINY
        return arriving

    def _scaled(self, weights: Weights) -> Weights:
        """To a sum of 1 for each step, with none quite 0."""
        weights = weights + TINY**2
        return weights / self._sum_of_its_step(weights) + TINY

    def _sum_of_its_step(self, weights: Weights) -> Weights:
        return np.bincount(self._steps, weights)[self._steps].astype(np.float64, copy=False)


def _by_other_leaps(ways: Weights) -> Weights:
    """`[leap, pair]`: the pair's walks by every leap but that one."""
    others: Weights = ways.sum(axis=0) - ways
    return others
