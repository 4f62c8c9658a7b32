"""The commands. Each makes its library call, prints the result, and returns an `Ending`."""

# A command is imported only when it is asked for, since imports are most of a short run.
# ruff: noqa: PLC0415

from argparse import Namespace
from collections.abc import Callable

from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit
from cp_knight.cli.output import Output
from cp_knight.formats.model_file import bundled_models

Command = Callable[[Namespace, Console], Ending]


def command_named(name: str) -> Command:
    """The function that runs a command."""
    command: Command
    match name:
        case "solve":
            from cp_knight.cli.commands.solve import solve_command as command
        case "count":
            from cp_knight.cli.commands.count import count_command as command
        case "list":
            from cp_knight.cli.commands.list_and_starts import list_command as command
        case "starts":
            from cp_knight.cli.commands.list_and_starts import starts_command as command
        case "check":
            from cp_knight.cli.commands.check import check_command as command
        case "draw":
            from cp_knight.cli.commands.draw import draw_command as command
        case "make-puzzle":
            from cp_knight.cli.commands.make_puzzle import make_puzzle_command as command
        case "compare":
            from cp_knight.cli.commands.compare import compare_command as command
        case "audit":
            from cp_knight.cli.commands.audit import audit_command as command
        case "export":
            from cp_knight.cli.commands.export import export_command as command
        case "models":
            command = models_command
    return command


def models_command(options: Namespace, console: Console) -> Ending:
    """The bundled models, each with its description."""
    models = bundled_models()
    width = max(map(len, models))
    Output(None, console).write(f"{name:{width}}  {text}\n" for name, text in models.items())
    return Ending(Exit.YES)
