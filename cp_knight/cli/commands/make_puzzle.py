"""`make-puzzle`: clues that leave exactly one tour, as a drawing, a model file or a picture."""

from argparse import Namespace
from dataclasses import replace

from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit, failure
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.options import RULES
from cp_knight.formats.settings import merged
from cp_knight.formats.svg.picture import draw
from cp_knight.formats.write_problem import (
    UnwritableError,
    flags_of,
    settings_of,
    write_drawing,
    write_toml,
)
from cp_knight.solving.every_tour.puzzles import (
    MAY_HAVE_SPARE_CLUES,
    ImpossibleError,
    PuzzleInterrupted,
    make_puzzle,
)
from cp_knight.values.problem import Problem


def make_puzzle_command(options: Namespace, console: Console) -> Ending:
    """A puzzle; after Ctrl-C, the one so far."""
    request = Request(options, console)
    if request.format == "toml":
        settings_of(request.problem)  # Refuses a rule of the user's now, and not after the work.
    with Output(options.output, console) as output:
        ending = Ending(Exit.YES)
        try:
            puzzle = make_puzzle(
                request.problem, options.clues, engine=request.engine, **request.keywords
            )
        except ImpossibleError as reason:
            return Ending(Exit.NO, f"impossible: {reason}")
        except PuzzleInterrupted as interruption:
            puzzle = interruption.puzzle
            ending = failure(Exit.INTERRUPTED, f"interrupted; {MAY_HAVE_SPARE_CLUES}")
        output.write([_written(puzzle, request)])
        output.keep()
    return ending


def _written(puzzle: Problem, request: Request) -> str:
    if request.format == "svg":
        return draw(puzzle, title=request.options.title)
    if request.format == "toml":
        return write_toml(puzzle)
    try:
        options = flags_of(settings_of(puzzle))
    except UnwritableError:
        options = _options_with_the_model(puzzle, request)
    return write_drawing(puzzle, options)


def _options_with_the_model(puzzle: Problem, request: Request) -> list[str]:
    """Only its Python model can state some rule. So name that, with the flags that changed it."""
    words = [str(request.model.name)]
    for assignment in request.options.set or []:
        words += ["--set", assignment]
    given = {row.key: request.settings[row.key] for row in RULES if row.key in request.settings}
    added = replace(puzzle, rules=puzzle.rules[len(request.problem.rules) :])
    return words + flags_of(merged(given, settings_of(added)))
