"""A model as a protobuf message, and constraints of any kind copied from it to another model."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ortools.sat.python.cp_model import CpModel

from cp_knight.values.errors import InputError

# The fields, at any depth of a constraint, that hold the index of a variable or of an interval.
VARIABLE_FIELDS = {
    "vars",
    "literals",
    "enforcement_literal",
    "active_literals",
    "f_direct",
    "f_inverse",
    "index",
    "target",
}
INTERVAL_FIELDS = {"intervals", "x_intervals", "y_intervals"}

Renumbering = Callable[[str, Any], Any]
"""Given a field's name and one of its values, the value for the copy."""


def as_bytes(cp: CpModel) -> bytes:
    """The model in protobuf's binary form, which OR-Tools gives only as a file."""
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder, "model.pb")
            if not cp.export_to_file(str(path)):
                raise OSError(f"{path.parent.parent} may be full")
            return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"cannot write a draft of the model in a temporary folder: {error}"
        ) from None


def as_message(cp: CpModel) -> Any:
    """Unlike `cp.proto`, a message can list its fields. It is also four times as quick to read."""
    from ortools.sat import cp_model_pb2  # noqa: PLC0415  # Slow to import, and seldom needed.

    return cp_model_pb2.CpModelProto.FromString(as_bytes(cp))


def indices_in(message: Any, fields: set[str]) -> Iterator[int]:
    """What those fields hold, in a message and in all the messages inside it."""
    for field, value in message.ListFields():
        values = value if field.is_repeated else [value]
        if field.message_type:
            for inner in values:
                yield from indices_in(inner, fields)
        elif field.name in fields:
            yield from values


def add_copy(
    constraint: Any, cp: CpModel, variables: Mapping[int, int], intervals: Mapping[int, int]
) -> int:
    """Post a constraint's message on other variables and intervals. Returns the copy's index."""

    def renumbered(field: str, value: Any) -> Any:
        if field in INTERVAL_FIELDS:
            return intervals[value]
        if field not in VARIABLE_FIELDS:
            return value
        return variables[value] if value >= 0 else ~variables[~value]

    _copy_fields(constraint, cp.proto.constraints.add(), renumbered)
    return len(cp.proto.constraints) - 1


def _copy_fields(message: Any, copy: Any, renumbered: Renumbering) -> None:
    for field, value in message.ListFields():
        name = field.name
        if field.message_type and field.is_repeated:
            for inner in value:
                _copy_fields(inner, getattr(copy, name).add(), renumbered)
        elif field.message_type:
            _copy_fields(value, getattr(copy, name), renumbered)
        elif field.is_repeated:
            getattr(copy, name).extend([renumbered(name, each) for each in value])
        else:
            setattr(copy, name, renumbered(name, value))
