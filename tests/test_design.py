import ast

import pytest
from support import ROOT

import cp_knight

# Each may import only itself and those before it.
LAYERS = [
    "values",
    "measures",
    "rules",
    "checker",
    "compiled",
    "proofs",
    "engines",
    "solving",
    "auditing",
    "formats",
]
LAYERS += ["api", "__init__", "cli", "__main__"]
SOURCES = sorted((ROOT / "cp_knight").rglob("*.py"))
NOTEBOOK_DISPLAY = ("tour.py", "cp_knight.formats.svg")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "relative imports would slip past this test"
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_go_one_way(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    for path in SOURCES:
        own = path.relative_to(ROOT / "cp_knight").parts[0].removesuffix(".py")
        assert own in LAYERS
        for module in imports(path) if own == layer else ():
            package, imported, *_ = [*module.split("."), "__init__"]
            if package == "cp_knight" and (path.name, module) != NOTEBOOK_DISPLAY:
                assert imported in allowed, f"{path} imports {module}"


def test_the_search_shares_nothing_with_the_model():
    for path in (ROOT / "cp_knight" / "engines" / "warnsdorff").glob("*.py"):
        assert not [m for m in imports(path) if "cp_sat" in m or "proofs" in m or "ortools" in m]


def test_the_public_names_exist_and_are_documented():
    manual = (ROOT / "docs" / "library.md").read_text("utf-8")
    for name in cp_knight.__all__:
        assert getattr(cp_knight, name).__doc__
        assert f"`{name}" in manual
