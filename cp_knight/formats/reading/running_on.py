"""Whether some lists of squares, end to end, are one list that runs on over the cuts."""

from itertools import pairwise

import numpy as np

from cp_knight.checker.path_faults import legal_moves
from cp_knight.formats.reading.candidates import (
    FEWEST_TO_GUESS,
    Block,
    Form,
    Reading,
)
from cp_knight.formats.reading.layout import Sign
from cp_knight.values.tour import Tour

FAULTS_OF_A_SLIP = 2  # The moves to and from a wrong square.


def is_sum_of(blocks: list[Block], whole: Block) -> bool:
    """Whether the whole was read as the blocks end to end, and not in some other notation."""
    if not whole.reading.is_understood or whole.reading.form is Form.GRID:
        return False
    if any(block.reading.form is not whole.reading.form for block in blocks):
        return False
    return len(whole.reading.path.walk) == sum(len(block.reading.path.walk) for block in blocks)


def are_several_lists(parts: list[Reading], whole: Reading, sign: Sign) -> bool:
    """Where a list runs on, a cut mends no fault. Between two, it mends a jump and each repeat."""
    if sign in (Sign.ITEM, Sign.LINE_END):
        return _are_lists_of_their_own(parts, whole, sign)
    if len(whole.path) < FEWEST_TO_GUESS:
        return True  # A few squares may run on by chance, so the break decides.
    is_double_spaced = _longest(parts) == 1 and _are_wrapped(parts, whole)
    cuts = len(parts) - 1
    return _mended(parts, whole) > cuts / 2 and not is_double_spaced


def _are_lists_of_their_own(parts: list[Reading], whole: Reading, sign: Sign) -> bool:
    """An item or a line says less than a break, and one slip must not pass for two good paths."""
    if sign is Sign.ITEM and _longest(parts) <= 2:
        return False  # They are moves: a1-b3, b3-c5
    cuts = len(parts) - 1
    alike = sum(_are_alike(part.path, other.path) for part, other in pairwise(parts))
    whole_tours = sum(part.is_a_whole_tour and len(part.path) > 3 for part in parts)
    if alike > cuts / 2 or whole_tours >= len(parts) / 2:
        return True  # Mostly paths from one square, or mostly tours, one to a line.
    if _are_wrapped(parts, whole):
        return False  # One tour, ten squares to a line.

    mended = _mended(parts, whole)
    if sign is Sign.ITEM:
        # a1 b3 c5; h8 g6 is two paths, as the cut mends the jump. In even groups it may be a slip.
        may_be_one_slip = mended <= FAULTS_OF_A_SLIP and are_even(parts)
        return mended >= cuts / 2 and not may_be_one_slip
    # Ragged lines: each line end has to mend a fault, and one fault alone is a slip.
    is_one_walk = whole.most_moves_are_good and legal_moves(whole.path).all()
    return mended >= max(cuts, 2) and not is_one_walk


def _longest(parts: list[Reading]) -> int:
    return max(len(part.path) for part in parts)


def _mended(parts: list[Reading], whole: Reading) -> int:
    """The faults that cutting the whole into these parts does away with."""
    return whole.faults - sum(part.faults for part in parts)


def _are_wrapped(parts: list[Reading], whole: Reading) -> bool:
    """Whether they are of even length, and most go on from the one before."""
    cuts = len(parts) - 1
    return are_even(parts) and _joins_that_go_on(parts, whole) > cuts / 2


def _are_alike(path: Tour, other: Tour) -> bool:
    """Whether two paths begin on one square, or visit the same ones, as those of a list do."""
    return path[0] == other[0] or np.array_equal(path.steps > 0, other.steps > 0)


def are_even(parts: list[Reading]) -> bool:
    """Whether they are about equal but for a shorter last one, as wrapped lines are."""
    *full, last = (len(part.path) for part in parts)
    return max(full) - min(full) <= max(full) / 4 and last <= max(full)


def _joins_that_go_on(parts: list[Reading], whole: Reading) -> int:
    """How many parts begin a move after the one before, or by going over its end again."""
    is_legal = legal_moves(whole.path)
    places = np.cumsum([len(part.path.walk) for part in parts])[:-1]
    walks = [walk.tolist() for walk in np.split(whole.path.walk, places)]
    goes_back = [_repeats_the_end(before, walk) for before, walk in pairwise(walks)]
    return int(np.count_nonzero(is_legal[places - 1] | goes_back))


def _repeats_the_end(before: list[int], walk: list[int]) -> bool:
    if walk[0] not in before:
        return False
    end = before[before.index(walk[0]) :]
    return walk[: len(end)] == end
