"""Distinct tours: the classes of drawings that hold a tour which keeps the rules.

By Burnside's lemma, the number of classes in a set is the mean, over the symmetries, of how many
members each leaves unchanged. But the lemma needs a set that the symmetries take to itself, and the
tours from a1 are not one. So take the tours that keep *any image* of the rules: those from some
corner. They are such a set, and they fall into the same classes.

A sweep counts the tours that keep all of several images. Inclusion and exclusion gives the rest:

    from a1 or e1  =  from a1  +  from e1  -  from both

Rules that treat all images alike have just one image, and so one sweep for each symmetry.
"""

from collections import Counter
from functools import reduce
from itertools import product
from operator import and_

from cp_knight.engines.frontier.counter import LoopCounter
from cp_knight.engines.frontier.requirements import Requirements
from cp_knight.engines.frontier.sums import ObstacleError, Permutation
from cp_knight.engines.frontier.translation import Translation
from cp_knight.values.context import Context

IDENTITY = 0
# Listing has to import a solver and find a first tour, so it never costs less than this many.
LEAST_COST_OF_LISTING = 1000

Motion = tuple[int, bool]
"""The number of a symmetry, and whether tours are reversed as well."""


def refuse_unless_burnside_applies(translation: Translation) -> None:
    """Raise ObstacleError unless the frontier can count the distinct tours."""
    compiled = translation.compiled
    if compiled.skips_squares:
        raise ObstacleError(
            "--may-skip together with --distinct: cp-sat and warnsdorff count such paths"
        )
    measure = translation.requirements.measure
    if measure is None:
        return
    images = (measure.image(symmetry) for symmetry in translation.symmetries)
    is_stated_symmetric = compiled.census is not None and compiled.census.facts.symmetric
    is_symmetric = is_stated_symmetric or all(image.terms == measure.terms for image in images)
    if measure.is_directed or not is_symmetric:
        raise ObstacleError(
            f"{compiled.census} together with --distinct, as it may differ between a"
            " tour and its images: cp-sat and warnsdorff look at each tour"
        )


def count_classes(counter: LoopCounter, context: Context) -> Counter[int]:
    """The number of distinct tours with each value of the census."""
    translation = counter.translation
    images = _ImagesOfTheRules(counter, context)
    images.limit_the_work()
    unchanged = Counter[int]()
    for symmetry in range(len(translation.symmetries)):
        unchanged += images.loops_that_keep_any(symmetry)
    size = largest_class(translation)
    classes = Counter({value: number // size for value, number in unchanged.items()})
    return classes + translation.lone_squares()


def largest_class(translation: Translation) -> int:
    """The loops in a class whose drawing has no symmetry of its own."""
    return len(translation.symmetries) * (2 if translation.is_directed else 1)


class _ImagesOfTheRules:
    """The different ones, numbered from 0, which is the rules themselves."""

    def __init__(self, counter: LoopCounter, context: Context) -> None:
        self._counter = counter
        self._context = context
        self._symmetries = symmetries = counter.translation.symmetries
        self._after = [
            [symmetries.index(_composed(second, first)) for first in symmetries]
            for second in symmetries
        ]
        """`_after[second][first]` is the symmetry that does the one after the other."""
        self._images: list[Requirements] = []
        self._motions: list[Motion] = []
        """For each image, one that takes the rules to it."""
        self._number_of: dict[Motion, int] = {}
        self._find_the_images()
        self._known: dict[tuple[int, frozenset[int]], Counter[int]] = {}

    def limit_the_work(self) -> None:
        """Several images take many sweeps, which should cost no more than listing the tours."""
        if len(self._images) > 1:
            tours = self._loops_that_keep_all(IDENTITY, [0]).total()
            self._counter.budget.allow_for(max(tours, LEAST_COST_OF_LISTING))

    def loops_that_keep_any(self, symmetry: int) -> Counter[int]:
        """Of the loops that a symmetry leaves unchanged."""
        return self._union(symmetry, [], list(range(len(self._images))))

    def _union(self, symmetry: int, kept: list[int], others: list[int]) -> Counter[int]:
        """The unchanged loops that keep all of some images, and at least one of the others."""
        loops_with = {}
        for other in others:
            loops = self._loops_that_keep_all(symmetry, [*kept, other])
            if kept and loops == self._loops_that_keep_all(symmetry, kept):
                return loops  # Every one of them keeps this image anyway.
            if loops:
                loops_with[other] = loops

        union = Counter[int]()
        later = list(loops_with)
        for other, loops in loops_with.items():
            # Each loop is counted with the last image that it keeps.
            later.remove(other)
            union += loops - self._union(symmetry, [*kept, other], later)
        return union

    def _loops_that_keep_all(self, symmetry: int, images: list[int]) -> Counter[int]:
        self._context.check()
        case = symmetry, frozenset(images)
        if case not in self._known:
            requirements = reduce(and_, [self._images[number] for number in images])
            unchanged_by = None if symmetry == IDENTITY else self._symmetries[symmetry]
            loops = self._counter.loops(requirements, unchanged_by)
            # The same case, seen in a mirror or from another side, has as many.
            for motion in self._number_of:
                self._known[self._moved(symmetry, images, motion)] = loops
        return self._known[case]

    def _moved(
        self, symmetry: int, images: list[int], motion: Motion
    ) -> tuple[int, frozenset[int]]:
        """What becomes of a symmetry and some images, if the whole board is moved."""
        turn, reverses = motion
        after_the_turn = self._after[turn]
        turn_back = after_the_turn.index(IDENTITY)
        moved_images = set()
        for number in images:
            first_turn, is_reversed = self._motions[number]
            moved_images.add(self._number_of[after_the_turn[first_turn], is_reversed != reverses])
        # On the moved board, the symmetry is: turn back, do as before, and turn again.
        moved_symmetry = after_the_turn[self._after[symmetry][turn_back]]
        return moved_symmetry, frozenset(moved_images)

    def _find_the_images(self) -> None:
        translation = self._counter.translation
        directions = [False, True] if translation.is_directed else [False]
        for turn, reverses in product(range(len(self._symmetries)), directions):
            self._context.check()
            image = translation.requirements
            if turn != IDENTITY and not translation.compiled.facts.symmetric:
                image = image.image(self._symmetries[turn])
            if reverses:
                image = image.backwards()
            forms = [each.form for each in self._images]
            if image.form in forms:
                self._number_of[turn, reverses] = forms.index(image.form)
            else:
                self._number_of[turn, reverses] = len(self._images)
                self._images.append(image)
                self._motions.append((turn, reverses))


def _composed(second: Permutation, first: Permutation) -> Permutation:
    return tuple(second[square] for square in first)
