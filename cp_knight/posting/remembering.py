"""Posting takes long on a large board, so a call does it once for all of its readers."""

from collections.abc import Sequence

from cp_knight.posting.judge import Judge
from cp_knight.posting.posted import Posted
from cp_knight.values.context import Context
from cp_knight.values.problem import Problem

# A call may derive hundreds of problems from its own, but works on only a few at a time.
MOST_REMEMBERED = 16


def judge_of(rules: Sequence[object], measure: object, problem: Problem, context: Context) -> Judge:
    """The judge by some rules and a measure, which may be None, for a problem's kind of tour."""
    key = (problem.board, problem.closed, problem.skips_squares, *map(id, rules), id(measure))
    remembered = context.postings
    # To take it out and put it back keeps the most recently used last.
    judge = remembered.pop(key, None)
    if not isinstance(judge, Judge):
        judge = Judge(Posted(problem, rules, measure, context), context)
    remembered[key] = judge
    if len(remembered) > MOST_REMEMBERED:
        del remembered[next(iter(remembered))]
    return judge


def posted_by(
    rules: Sequence[object], measure: object, problem: Problem, context: Context
) -> Posted:
    """What they post."""
    return judge_of(rules, measure, problem, context).posted
