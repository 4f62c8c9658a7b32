"""The tours in the input of `check` and `draw`, read with the help of the options."""

from cp_knight.cli.request import Request
from cp_knight.formats.reading.candidates import Known, Reading
from cp_knight.formats.reading.tours import readings_in
from cp_knight.formats.settings import apply
from cp_knight.values.errors import InputError, whole_number
from cp_knight.values.problem import Problem


def readings_of(data: bytes, request: Request) -> list[Reading]:
    """The tours in the input, or the one that --tour picks."""
    readings = readings_in(data, _known(request))
    number = request.options.tour
    if number is None:
        return readings
    if whole_number(number, 1, "--tour") > len(readings):
        raise InputError(f"there is no tour {number}: the input holds {len(readings)}")
    return [readings[number - 1]]


def _known(request: Request) -> Known:
    """What the options tell the reader."""
    settings = request.settings
    board = request.problem.board if request.states_board else None
    may_skip = request.problem.skips_squares if request.states_board else settings.get("may-skip")
    legend = settings.get("legend")
    if legend is None and may_skip:
        legend = "free=."  # In a grid, a dot is then a square that was left out.
    about_moves = {key: settings[key] for key in ("leaper", "wrap") if key in settings}
    piece = apply(about_moves, Problem()).board
    notation = getattr(request.options, "as")
    return Known(board, request.options.convention, legend, piece, bool(may_skip), notation)
