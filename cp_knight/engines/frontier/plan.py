"""All that a sweep needs to know, worked out beforehand."""

import logging
from functools import cached_property

from cp_knight.engines.frontier.choices import Choices
from cp_knight.engines.frontier.order import Floats, Order, search_order
from cp_knight.engines.frontier.outlook import outlooks_for
from cp_knight.engines.frontier.states import FULL
from cp_knight.engines.frontier.steps import slots_in, steps_for
from cp_knight.values.budget import Budget
from cp_knight.values.errors import GaveUpError

BEAMS = (1, 8, 64, 512, 4096)
# A search looks at every edge, for each node and each set in its beam. It may look this often:
LOOKS_FOR_EACH_GUESSED_STATE = 0.05
log = logging.getLogger(__name__)


class TooManyStatesError(GaveUpError):
    """The work is past this engine, however much time there is."""


class Plan:
    """The cheapest order that a search of at most `most_looks` finds, and its steps."""

    def __init__(self, choices: Choices, most_looks: float, budget: Budget) -> None:
        budget.state = "choosing an order of the squares"
        best: Order | None = None
        for beam in BEAMS:
            looks = beam * choices.size * len(choices.edges)
            if best and looks > min(most_looks, best.cost * LOOKS_FOR_EACH_GUESSED_STATE):
                break
            order = search_order(choices, beam, budget)
            if order is None or slots_in(steps := steps_for(choices, order.nodes)) > FULL:
                break
            if best is None or order.cost < best.cost:
                best, self.steps = order, steps
        if best is None:
            raise TooManyStatesError("the board is too wide for the frontier engine")
        self.choices, self.order, self.slots = choices, best, slots_in(self.steps)
        log.info("frontier: %d steps, %d slots", len(self.steps), self.slots)

    @cached_property
    def outlooks(self) -> list[Floats]:
        """What a sampled sweep steers by."""
        return outlooks_for(self.choices, self.steps)
