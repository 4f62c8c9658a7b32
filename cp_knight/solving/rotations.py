"""Whether each rotation of a closed tour counts as a listing of its own."""

from cp_knight.compiled import CompiledProblem
from cp_knight.or_tools import import_fault
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError


def tell_of_rotations(compiled: CompiledProblem, context: Context) -> None:
    """Log whether they do, and why. Refuse to go on if that cannot be known."""
    tell = context.progress.tell
    if not compiled.closed:
        return
    if not compiled.rotates:
        tell("a closed tour is listed from its least square, as no rule depends on where it begins")
        return

    reader = compiled.step_readers[0]
    if not reader.facts.reads_steps and (fault := import_fault()):
        raise InputError(
            f"it takes OR-Tools to tell whether {reader} depends on where a loop begins, unless"
            f" its facts(board) say: {fault}"
        )
    tell(
        f"each rotation of a closed tour counts as a listing,"
        f" as {reader} depends on where it begins"
    )
