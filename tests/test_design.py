import ast
import inspect
import re
from graphlib import CycleError, TopologicalSorter

import pytest
from support import ROOT

import cp_knight

# Each may import only itself and those before it.
LAYERS = [
    "values",
    "or_tools",
    "posting",
    "measures",
    "rules",
    "checker",
    "compiled",
    "proofs",
    "engines",
    "solving",
    "auditing",
    "counting",
    "formats",
    "api",
    "__init__",
    "cli",
    "__main__",
]
PACKAGE = ROOT / "cp_knight"
NOTEBOOK_DISPLAY = ("tour.py", "cp_knight.formats.svg")


def imports(path):
    """The full name of everything that a file imports: `from a import b` gives `a.b`."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "relative imports would slip past this test"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def sources(folder):
    paths = sorted(folder.rglob("*.py"))
    assert paths, f"{folder} has moved"
    return paths


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_imports_go_one_way():
    for path in sources(PACKAGE):
        allowed = LAYERS[: LAYERS.index(layer_of(path)) + 1]
        for name in imports(path):
            if not name.startswith("cp_knight."):
                continue
            if (path.name, name.rpartition(".")[0]) == NOTEBOOK_DISPLAY:
                continue
            part = name.split(".")[1]
            layer = part if part in LAYERS else "__init__"
            assert layer in allowed, f"{path} imports {name}"


def test_no_import_is_hidden_from_these_tests():
    for path in sources(PACKAGE):
        assert "importlib.import_module" not in imports(path), path


@pytest.mark.parametrize(
    ("engine", "strangers"),
    [
        ("cp_sat", {"shortcuts", "routes", "best_tour"}),
        ("shortcuts", {"routes", "best_tour"}),
        (
            "warnsdorff",
            {"cp_sat", "shortcuts", "routes", "frontier", "proofs", "ortools", "or_tools"},
        ),
        ("frontier", {"cp_sat", "shortcuts", "routes", "warnsdorff", "proofs", "sat", "or_tools"}),
    ],
)
def test_the_engines_keep_apart(engine, strangers):
    for path in sources(PACKAGE / "engines" / engine):
        for name in imports(path):
            assert strangers.isdisjoint(name.split(".")), f"{path} imports {name}"


@pytest.mark.parametrize("name", cp_knight.__all__)
def test_a_public_name_has_a_docstring_and_is_in_the_manual(name):
    # From the source, since a dataclass without a docstring is given one.
    (definition,) = ast.parse(inspect.getsource(getattr(cp_knight, name))).body
    assert ast.get_docstring(definition)
    assert re.search(rf"`{name}\b", (ROOT / "docs" / "library.md").read_text("utf-8"))


def test_the_only_circle_of_imports_is_a_tour_and_its_picture():
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in sources(PACKAGE)
    }
    needs = {}
    for module, path in modules.items():
        named = (name if name in modules else name.rpartition(".")[0] for name in imports(path))
        needs[module] = {name for name in named if name in modules and name != "cp_knight"}
    with pytest.raises(CycleError):
        TopologicalSorter(needs).prepare()
    needs["cp_knight.values.tour"].remove("cp_knight.formats.svg.tour_picture")
    TopologicalSorter(needs).prepare()
