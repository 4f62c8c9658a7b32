"""A problem's records, completed by what the users' rules post.

This file alone loads without OR-Tools, which a problem of built-in rules may never need.
"""

# ruff: noqa: PLC0415

from dataclasses import replace

from cp_knight.or_tools import import_fault
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, RuleError, TooLargeToKeepError
from cp_knight.values.facts import AllFacts
from cp_knight.values.problem import Problem
from cp_knight.values.record import Record


def completed_records(problem: Problem, context: Context, by_halves: bool = False) -> list[Record]:
    """One for each rule. `by_halves`, a rule with a second half is known only as it states."""
    records = []
    for record in problem.records:
        # Such a rule may have a quick way to a tour on a board where posting it takes minutes.
        can_do_without = record.has_second_half and (by_halves or record.has_guesses)
        records.append(record if can_do_without else with_posting(record, problem, context))
    return records


def with_posting(record: Record, problem: Problem, context: Context) -> Record:
    """A rule's record with the facts that it posts, if there is more to know and it can be read."""
    if record.is_ours or record.facts.complete or record.posted is not None:
        return record
    if fault := import_fault():
        if record.has_second_half:
            return record
        raise InputError(f"it takes OR-Tools to read {record}, which is written once: {fault}")
    from cp_knight.posting.deriving import derived_from
    from cp_knight.posting.once import rule_posting

    try:
        posting = rule_posting(record, problem, context)
    except TooLargeToKeepError:
        return record  # A quick proof may yet settle the problem.
    if problem.closed:
        refuse_hidden_steps(record, posting.reads.steps)
    posted, rest = derived_from(posting, context)
    facts = AllFacts.together([record.facts, posted])
    return replace(
        record,
        facts=replace(facts, symmetric=record.facts.symmetric, complete=posted.complete),
        posted=posted,
        rest=rest,
        asks_for_numbers=posting.reads.numbers and bool(rest),
    )


def reads_steps(measure: Record, problem: Problem, context: Context) -> bool:
    """Whether a measure asks for steps or ends. Where that cannot be told, it is taken to."""
    if measure.states_facts:
        return measure.facts.reads_steps
    if import_fault():
        return True
    from cp_knight.posting.once import measure_posting

    return measure_posting(measure, problem, context).reads.steps


def refuse_hidden_steps(record: Record, asks_for_steps: bool) -> None:
    """Without OR-Tools its facts are all there is to go by, and a count must mean the same."""
    if asks_for_steps and record.states_facts and not record.facts.reads_steps:
        raise RuleError(f"{record} reads steps or ends, so its facts must say reads_steps=True")
