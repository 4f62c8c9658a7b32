"""An exported model is read and solved here by OR-Tools alone."""

import oracle
import pytest
from google.protobuf import text_format
from ortools.sat.cp_model_pb2 import CpModelProto
from ortools.sat.python.cp_model import OPTIMAL, CpModel, CpSolver

from cp_knight import Board, Minimize, Problem
from cp_knight.measures import Turns
from cp_knight.rules import At


def solved(text):
    """The tour that the names of the true variables spell, and the objective."""
    model, solver = CpModel(), CpSolver()
    assert model.proto.parse_text_format(text)
    solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
    assert solver.solve(model) == OPTIMAL
    response = solver.response_proto
    values = zip(model.proto.variables, response.solution, strict=True)
    true = [variable.name for variable, value in values if value]
    successor = dict(name.split("->") for name in true if "->" in name)
    marked = [name.split()[-1] for name in true if name.startswith("starts at")]
    tour = [successor.get("dummy") or (marked or ["a1"])[0]]
    while successor[tour[-1]] not in ("dummy", tour[0]):
        tour.append(successor[tour[-1]])
    return tuple(tour), solver.objective_value


@pytest.mark.parametrize("suffix", ["txt", "pb"])
@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("--size 3x4", Problem(Board(3, 4))),
        ("--size 3 --holes b2 --closed", Problem(Board(3, 3, ["b2"]), True)),
        (
            "--size 3 --holes b2 --closed --at 4=c1",
            Problem(Board(3, 3, ["b2"]), True, [At(4, "c1")]),
        ),
    ],
)
def test_the_names_spell_a_tour(cli, tmp_path, options, problem, suffix):
    path = tmp_path / f"model.{suffix}"
    assert cli(f"export {options} -o", path).code == 0
    if suffix == "pb":
        text = text_format.MessageToString(CpModelProto.FromString(path.read_bytes()))
    else:
        text = path.read_text()
    assert solved(text)[0] in oracle.listings(problem)


def test_the_contest(cli):
    tour, _ = solved(cli("export").out)
    assert cli("check --size 9", stdin=" ".join(tour)).code == 0


def test_the_objective_is_the_measure(cli):
    tour, objective = solved(cli("export --size 3x4 --minimize turns").out)
    problem = Problem(Board(3, 4), goal=Minimize(Turns()))
    assert objective == oracle.turns(problem.board, tour, False) == oracle.best(problem)


def test_a_hint_goes_along(cli):
    text = cli("export --size 5 --hint -", stdin="a1 b3 c5").out
    proto = text_format.Parse(text, CpModelProto())
    hinted = {proto.variables[index].name for index in proto.solution_hint.vars}
    assert hinted == {"dummy->a1", "a1->b3", "b3->c5"}


def test_a_failed_export_leaves_the_file_alone(cli, tmp_path):
    (path := tmp_path / "model.pb").write_text("old")
    assert cli("export --size 200 -o", path).code == 2
    assert path.read_text() == "old"
    assert cli("export --size 5 -o", tmp_path / "missing" / "model.pb").code == 2
