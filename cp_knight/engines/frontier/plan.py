"""All that a sweep needs to know, worked out beforehand."""

from functools import cached_property

from cp_knight.engines.frontier.choices import Choices
from cp_knight.engines.frontier.graph import Floats
from cp_knight.engines.frontier.order import Order, search_order
from cp_knight.engines.frontier.outlook import outlooks_for
from cp_knight.engines.frontier.states import FULL
from cp_knight.engines.frontier.steps import slots_in, steps_for
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError

BEAMS = (1, 8, 64, 512, 4096)
# A search looks at every edge, for each node and each set in its beam. It may look this often:
LOOKS_FOR_EACH_GUESSED_STATE = 0.05


class TooWideError(GaveUpError):
    """No order keeps the frontier narrow enough even to sample."""


class Plan:
    """The cheapest order that a search of at most `most_looks` finds, and its steps."""

    def __init__(self, choices: Choices, most_looks: float, context: Context) -> None:
        context.progress.update("choosing an order of the squares", None)
        best: Order | None = None
        for beam in BEAMS:
            looks = beam * choices.size * len(choices.edges)
            if best and looks > min(most_looks, best.cost * LOOKS_FOR_EACH_GUESSED_STATE):
                break
            order = search_order(choices, beam, context)
            if order is None or slots_in(steps := steps_for(choices, order.nodes)) > FULL:
                break
            if best is None or order.cost < best.cost:
                best, self.steps = order, steps
        if best is None:
            raise TooWideError("the board is too wide to count or to estimate")
        self.choices, self.order, self.slots = choices, best, slots_in(self.steps)

    @cached_property
    def outlooks(self) -> list[Floats]:
        """What a sampled sweep steers by."""
        return outlooks_for(self.choices, self.steps)
