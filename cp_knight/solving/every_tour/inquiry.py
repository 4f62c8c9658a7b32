"""What all questions about every tour share: no goal, a limit, a tally, and an outcome."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import Generic, TypeVar

from cp_knight.engines.engine import Answer, Task
from cp_knight.or_tools import import_fault
from cp_knight.solving.call import Call
from cp_knight.solving.clash import explain, sentence
from cp_knight.solving.keywords import Keywords
from cp_knight.values.errors import GaveUpError, InputError, whole_number
from cp_knight.values.problem import Problem
from cp_knight.values.result import Estimate, Outcome, Status
from cp_knight.values.words import counted

Item = TypeVar("Item")
SECONDS_FOR_A_REASON = 10


class Inquiry(Call):
    """A call that asks about all the tours of a problem, or the first `limit` of them."""

    def __init__(
        self,
        task: Task,
        problem: Problem,
        engine: str,
        keywords: Keywords,
        limit: int | None = None,
    ) -> None:
        super().__init__(task, problem, engine, **keywords)
        if problem.goal:
            raise InputError(
                "a goal picks one tour, so it has no meaning for count, list or starts; take it out"
                " of the model, or use problem.without_goal()"
            )
        self.limit = None if limit is None else whole_number(limit, 1, "the limit")
        self.proof = Answer("count")
        """Why there is no tour, should that be the outcome."""

    def is_refuted(self) -> bool:
        """Whether the quick proofs leave no tour."""
        proof = self.prove(self.compiled)
        if proof:
            self.proof = proof
        return proof is not None

    def settle_rotations(self) -> None:
        """Log whether each rotation of a loop counts, and why. Refuse if that cannot be known."""
        compiled, tell = self.compiled, self.context.progress.tell
        if not compiled.closed:
            return
        if not compiled.rotates:
            tell(
                "a closed tour is listed from its least square,"
                " as no rule depends on where it begins"
            )
            return

        reader = compiled.step_readers[0]
        if not reader.facts.reads_steps and (fault := import_fault()):
            raise InputError(
                f"it takes OR-Tools to tell whether {reader} depends on where a loop begins, unless"
                f" its facts(board) say: {fault}"
            )
        tell(
            "each rotation of a closed tour counts as a listing,"
            f" as {reader} depends on where it begins"
        )

    def outcome(self, count: int | None, estimate: Estimate | None = None) -> Outcome:
        """The outcome of work that did not give up. With no tour, it has the reason."""
        engine = self.engine.name
        status = Status.FOUND
        reason = None
        if count == 0:
            status = Status.IMPOSSIBLE
            reason = self._why_none()
        elif count is not None and count == self.limit:
            reason = f"stopped at --limit {count}; there may be more"
        return Outcome(
            count=count,
            status=status,
            reason=reason,
            seconds=self.context.deadline.seconds,
            engine=engine,
            estimate=estimate,
        )

    def cut_short(self, cause: str) -> Outcome:
        """The outcome of work that gave up, or was stopped."""
        return Outcome(
            count=None,
            status=Status.UNKNOWN,
            reason=cause,
            seconds=self.context.deadline.seconds,
            engine=self.engine.name,
        )

    def _why_none(self) -> str:
        """Look for the rules to blame, but not for much longer than the verdict took."""
        deadline = self.context.deadline
        with suppress(GaveUpError), deadline.at_most(2 * deadline.seconds + SECONDS_FOR_A_REASON):
            reason, _ = explain(self.proof, self)
            return reason
        return sentence(self.compiled.problem, self.compiled.problem.rules, self.proof)


class Stream(Generic[Item]):
    """An inquiry's items as they are found. `noun` is the word for one of them."""

    def __init__(self, items: Generator[Item, None, None], noun: str, inquiry: Inquiry) -> None:
        self._items = items
        self._noun = noun
        self.inquiry = inquiry

    def __iter__(self) -> Iterator[Item]:
        return self.items()

    def items(self) -> Generator[Item, None, None]:
        """The items, up to the limit. If time runs out, the error says how many there were."""
        found = 0
        try:
            with closing(self._items):
                for found, item in enumerate(self._items, start=1):
                    self.inquiry.context.progress.update(f"{counted(found, self._noun)} so far")
                    yield item
                    if found == self.inquiry.limit:
                        return
        except GaveUpError as cause:
            error = GaveUpError(f"{cause} after {counted(found, self._noun)}; there may be more")
            error.found = found
            raise error from None

    def drain(self, show: Callable[[Item], None]) -> Outcome:
        """Hand each item to `show`, and say how it ended."""
        count = 0
        try:
            with closing(self.items()) as items:
                for item in items:
                    show(item)
                    count += 1
        except GaveUpError as error:
            return self.inquiry.cut_short(str(error))
        return self.inquiry.outcome(count)
