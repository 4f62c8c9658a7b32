"""The reading and copying of constraints, held against OR-Tools' own description of them."""

import pytest
from ortools.sat.cp_model_pb2 import ConstraintProto, CpModelProto
from ortools.sat.python.cp_model import CpModel
from support import PRISM

from cp_knight import Problem, build_model, solve
from cp_knight.or_tools.messages import INTERVAL_FIELDS, VARIABLE_FIELDS, as_bytes
from cp_knight.posting.constraints import read_back

SUMS = {"linear", "bool_or", "bool_and", "at_most_one", "exactly_one"}
OPAQUE = {
    *("bool_xor", "int_div", "int_mod", "int_prod", "lin_max", "all_diff", "element", "circuit"),
    *("routes", "table", "automaton", "inverse", "reservoir", "interval", "no_overlap"),
    *("no_overlap_2d", "cumulative", "dummy_constraint"),
}
# They are 32-bit numbers too, but name neither a variable nor an interval.
PLAIN_NUMBERS = {"tails", "heads", "demands"}
# The old form of an element constraint, for which `CpModel` has no method.
NEVER_WRITTEN = {"index", "target"}
OF_A_STRATEGY = {"variables"}


def fields_within(message):
    for field in message.fields:
        if field.message_type:
            yield from fields_within(field.message_type)
        else:
            yield field


def test_every_kind_of_constraint_is_known():
    kinds = ConstraintProto.DESCRIPTOR.oneofs_by_name["constraint"].fields
    assert {kind.name for kind in kinds} == SUMS | OPAQUE


def test_every_field_that_could_be_an_index_is_known():
    fields = list(fields_within(ConstraintProto.DESCRIPTOR))
    indices = {field.name for field in fields if field.type == field.TYPE_INT32}
    others = {field.name for field in fields if field.type != field.TYPE_INT32}
    assert (
        indices - NEVER_WRITTEN
        == (VARIABLE_FIELDS - OF_A_STRATEGY) | INTERVAL_FIELDS | PLAIN_NUMBERS
    )
    assert indices.isdisjoint(others)


@pytest.mark.parametrize(
    ("least", "most", "domain"), [(-3, 3, (-1, 1)), (2, 4, (1, 2)), (1, 1, ()), (-5, -3, (-2, -2))]
)
def test_a_common_factor_is_divided_out(least, most, domain):
    cp = CpModel()
    x, y = cp.new_int_var(-9, 9, ""), cp.new_int_var(-9, 9, "")
    cp.add_linear_constraint(2 * x - 4 * y, least, most)
    [constraint] = read_back(cp.proto.constraints, 0)
    assert (constraint.terms, constraint.domain) == ({x.index: 1, y.index: -2}, domain)


def test_a_rule_is_read_and_a_model_exported_without_a_temporary_folder(monkeypatch):
    monkeypatch.setattr(CpModel, "export_to_file", lambda self, path: False)
    problem = Problem(PRISM, rules=[lambda model: model.cp.add(model.step("a1") >= 5)])
    assert solve(problem).tour.step("a1") >= 5
    cp = build_model(problem).cp
    assert len(CpModelProto.FromString(as_bytes(cp)).constraints) == len(cp.proto.constraints)
