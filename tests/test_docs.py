"""The manual's examples. A block that begins with `# name.ext` is a file for those after it."""

import doctest
import re
import runpy
import sys

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```")
NAME = re.compile(r"# (\w+\.\w+)\n")


def run_pipeline(cli, pipeline):
    piped = notices = ""
    for command in pipeline.split(" | "):
        program, _, arguments = command.partition(" ")
        if program == "echo":
            piped = arguments
        else:
            assert program == "cp-knight"
            outcome = cli(arguments, stdin=piped)
            piped, notices = outcome.out, notices + outcome.err
    return piped + notices


def run_tests_in(path):
    tests = [test for name, test in runpy.run_path(path).items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A page's files go here, and are forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for path in tmp_path.glob("*.py"):
        sys.modules.pop(path.stem, None)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, cli, folder):
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if named := NAME.match(block):
            (folder / named[1]).write_text(block)
            if named[1].startswith("test_"):
                run_tests_in(named[1])
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(block, {}, page.name, None, 0)
            assert not doctest.DocTestRunner().run(examples).failed
        elif language == "console":
            for example in re.split(r"(?m)^\$ ", block)[1:]:
                pipeline, _, expected = example.partition("\n")
                printed = run_pipeline(cli, pipeline)
                matches = doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS)
                assert matches, f"{pipeline} printed {printed}"
        else:
            assert language == "sh", "an example that nothing runs"


@pytest.mark.parametrize(
    ("page", "right", "slip"),
    [
        ("README.md", "== 180:", '== 180 and bend[1] != "c3":'),
        ("README.md", "== 180:", "> 140:"),
        ("docs/solver.md", '- model.step("c1")', '- model.step("a3")'),
    ],
)
def test_a_regression_test_fails_on_a_slip(page, right, slip, folder):
    text = (ROOT / page).read_text("utf-8")
    assert text.count(right) == 1
    for _, block in BLOCK.findall(text.replace(right, slip)):
        if named := NAME.match(block):
            (folder / named[1]).write_text(block)
    [test_file] = folder.glob("test_*.py")
    with pytest.raises(AssertionError):
        run_tests_in(test_file.name)


def test_the_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
                assert anchor in [
                    re.sub("[,:]", "", heading.lower()).replace(" ", "-") for heading in headings
                ]
