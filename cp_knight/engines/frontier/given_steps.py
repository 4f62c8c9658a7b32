"""What given steps mean for a graph, whose loops have neither a beginning nor a direction.

Steps in a row are required moves, and an open tour's given end is a required edge to the dummy.
What is left to say is how many listings a loop stands for:

    given                  an open tour    a closed tour
    nothing                2               2: it is listed from its least square
    nothing, steps read    2               2 for each square: a rule tells its rotations apart
    one square's step      1               2: either way round from there
    more                   1               1

Where that is 1 the steps also say which way the loop runs, which matters to a rule on `move`.
"""

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier.graph import Hop, Total
from cp_knight.engines.frontier.sums import Limit, ObstacleError, Term
from cp_knight.values.facts import LAST_STEP


class GivenSteps:
    """The steps that a problem's facts give. Raises ObstacleError if a graph cannot keep them."""

    def __init__(self, compiled: CompiledProblem) -> None:
        self._compiled = compiled
        index = compiled.board.index
        self._lasts = {index(square) for step, square in compiled.facts.pins if step == LAST_STEP}
        self.named = {square for _, square in compiled.pins} | self._lasts
        """The squares that have a step."""
        ends = [] if compiled.closed else [compiled.start, compiled.last_square]
        self.ends = frozenset(end for end in ends if end is not None)
        """Those of them that end an open tour."""
        self._refuse_what_needs_numbers()

    @property
    def hops(self) -> list[Hop]:
        """The moves between steps in a row. A loop has one from its last square to its first."""
        compiled = self._compiled
        at = compiled.square_at_step
        hops = [(square, at[step + 1]) for step, square in at.items() if step + 1 in at]
        if compiled.closed and compiled.start is not None and compiled.last_square is not None:
            hops.append((compiled.last_square, compiled.start))
        return hops

    @property
    def run_both_ways(self) -> bool:
        """Whether the reverse of a tour keeps them too."""
        return len(self.named) <= 1 if self._compiled.closed else not self.named

    @property
    def rotations(self) -> int:
        """How many listings a loop has in each direction."""
        compiled = self._compiled
        if compiled.closed and compiled.facts.reads_steps and not self.named:
            return len(compiled.board)
        return 1

    def direction(self) -> list[Limit]:
        """Bans on the moves that would run against them."""
        compiled = self._compiled
        banned = [(to, off) for off, to in self.hops]
        if compiled.start in self.ends:
            banned += [(near, compiled.start) for near in compiled.neighbours(compiled.start)]
        if compiled.last_square in self.ends:
            last = compiled.last_square
            banned += [(last, near) for near in compiled.neighbours(last)]
        return [Limit({Term("move", hop): 1}, Total([(0, 0)])) for hop in banned]

    def clash(self) -> bool:
        """Whether the steps leave no tour of several squares, in a way that a graph would miss."""
        compiled = self._compiled
        steps = {step for step, _ in compiled.pins}
        squares = {square for _, square in compiled.pins}
        if len(steps) < len(compiled.pins) or len(squares) < len(compiled.pins):
            return True
        if not self._lasts:
            return False
        # The last square can be neither the first nor, as a loop has three, a loop's second.
        too_early = [1, 2] if compiled.closed else [1]
        is_too_early = any(compiled.square_at_step.get(step) in self._lasts for step in too_early)
        return is_too_early or len((self._lasts | {compiled.end}) - {None}) > 1

    def allow_only(self, square: int) -> bool:
        """Whether a square on its own keeps the facts."""
        compiled = self._compiled
        steps = set(compiled.square_at_step)
        return compiled.named <= {square} and steps <= {1}

    def _refuse_what_needs_numbers(self) -> None:
        compiled = self._compiled
        for rule in compiled.rules:
            if rule.facts.order:
                raise ObstacleError(f"{rule}: it does not know in which order squares come")
        if compiled.skips_squares:
            steps = sorted(compiled.square_at_step)
            if steps != list(range(1, len(steps) + 1)):
                raise ObstacleError("clues with --may-skip unless they are in a row from the start")
            if compiled.closed and compiled.facts.reads_steps and not self.named:
                raise ObstacleError("the rotations of loops that differ in length")
        elif not compiled.pins_form_one_run:
            if compiled.closed:
                raise ObstacleError("clues on a closed tour unless they are all in a row")
            raise ObstacleError("clues unless they are in a row from the start, or up to the end")
