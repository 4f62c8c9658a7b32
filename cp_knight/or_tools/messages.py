"""The messages of a model's proto: reading their fields, and copying them to another model."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from google.protobuf import text_format
from ortools.sat import cp_model_pb2
from ortools.sat.python.cp_model import CpModel

# The fields, at any depth of a message, that hold indices of variables or of intervals.
LITERAL_FIELDS = {"literals", "enforcement_literal", "active_literals"}
VARIABLE_FIELDS = {*LITERAL_FIELDS, "vars", "variables", "f_direct", "f_inverse"}
INTERVAL_FIELDS = {"intervals", "x_intervals", "y_intervals"}


def as_bytes(cp: CpModel) -> bytes:
    """The model in protobuf's binary form."""
    message = text_format.Parse(str(cp.proto), cp_model_pb2.CpModelProto())
    return bytes(message.SerializeToString())


def numbers_in(field: Any) -> tuple[int, ...]:
    """A repeated field. Iterating to its end would raise in C++, which is slow."""
    return tuple(islice(field, len(field)))


def kind_of(constraint: Any) -> str | None:
    """CP-SAT's name for a constraint, such as 'table' or 'lin_max'. None if it is blank."""
    for field in cp_model_pb2.ConstraintProto.DESCRIPTOR.oneofs_by_name["constraint"].fields:
        if getattr(constraint, f"has_{field.name}")():
            return str(field.name)
    return None


def indices_in(message: Any, names: set[str]) -> Iterator[int]:
    """What the fields of those names hold, in a message and in all the messages inside it."""
    for name, field in _index_fields(message):
        if name in names:
            yield from numbers_in(field)


def add_copy(
    constraint: Any, cp: CpModel, variables: Mapping[int, int], intervals: Mapping[int, int]
) -> int:
    """Post a constraint's message on other variables and intervals. Returns the copy's index."""
    place = len(cp.proto.constraints)
    copy = cp.proto.constraints.add()
    copy.copy_from(constraint)
    renumber(copy, variables, intervals)
    return place


def renumber(message: Any, variables: Mapping[int, int], intervals: Mapping[int, int]) -> None:
    """Make a message speak of other variables and intervals."""
    for name, field in _index_fields(message):
        indices = numbers_in(field)
        field.clear()
        if name in INTERVAL_FIELDS:
            field.extend([intervals[index] for index in indices])
        else:
            field.extend([variables[at] if at >= 0 else ~variables[~at] for at in indices])


def _index_fields(message: Any) -> Iterator[tuple[str, Any]]:
    """The solver's own messages cannot list their fields, but protobuf's of the same name can."""
    for field in getattr(cp_model_pb2, type(message).__name__).DESCRIPTOR.fields:
        name = field.name
        if name in VARIABLE_FIELDS or name in INTERVAL_FIELDS:
            yield name, getattr(message, name)
        elif field.message_type and field.is_repeated:
            inner_messages = getattr(message, name)
            for place in range(len(inner_messages)):
                yield from _index_fields(inner_messages[place])
        elif field.message_type and getattr(message, f"has_{name}")():
            yield from _index_fields(getattr(message, name))
