"""The symmetry that a problem's sums demand, if they do: the board can then be folded by it.

Two edges are *twins* if a sum makes them equal, as edge(a1, b3) - edge(h8, g6) = 0 does. If every
edge is a twin of its image under a half turn, or a twin's twin, then every tour is unchanged by
that turn. It makes no difference whether `--symmetry` has posted the sums, or a rule of the user's.
"""

from cp_knight.engines.frontier.graph import Move
from cp_knight.engines.frontier.sums import Limit, Term
from cp_knight.engines.frontier.symmetry import powers

Symmetry = list[int]
"""Where each index of the board goes."""


def demanded(symmetries: list[Symmetry], moves: list[Move], limits: list[Limit]) -> Symmetry | None:
    """Of those that the limits demand, the one that folds the board the smallest."""
    leaders = _leaders([twins for limit in limits if (twins := _twins_in(limit))])
    if not leaders:
        return None

    def is_demanded(symmetry: Symmetry) -> bool:
        images = [_image(move, symmetry) for move in moves]
        pairs = zip(moves, images, strict=True)
        return all(leaders.get(move, move) == leaders.get(image, image) for move, image in pairs)

    found = filter(is_demanded, symmetries)
    return max(found, key=lambda symmetry: len(powers(symmetry)), default=None)


def left_after_folding(limits: list[Limit], symmetry: Symmetry) -> list[Limit]:
    """The limits but for those that every loop of the folded graph keeps."""
    all_powers = powers(symmetry)

    def is_kept_anyway(limit: Limit) -> bool:
        twins = _twins_in(limit)
        if twins is None:
            return False
        return any(_image(twins[0], power) == twins[1] for power in all_powers)

    return [limit for limit in limits if not is_kept_anyway(limit)]


def _twins_in(limit: Limit) -> tuple[Term, Term] | None:
    is_an_equation = limit.total.is_a_range and limit.total.to_add == [(0, 0)]
    if not is_an_equation or sorted(limit.terms.values()) != [-1, 1]:
        return None
    one, other = limit.terms
    return (one, other) if len(one) == len(other) == 2 else None


def _leaders(twins: list[tuple[Term, Term]]) -> dict[Term, Term]:
    """For each edge that has a twin, one that stands for all those that are equal to it."""
    twins_of: dict[Term, list[Term]] = {}
    for one, other in twins:
        twins_of.setdefault(one, []).append(other)
        twins_of.setdefault(other, []).append(one)
    leaders: dict[Term, Term] = {}
    for first in twins_of:
        pending = [first]
        while pending:
            edge = pending.pop()
            if edge not in leaders:
                leaders[edge] = first
                pending += twins_of[edge]
    return leaders


def _image(edge: Term, symmetry: Symmetry) -> Term:
    return tuple(sorted(symmetry[square] for square in edge))
