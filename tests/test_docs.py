"""The manual's examples. A block that begins with `# name.ext` is a file for those after it."""

import doctest
import re

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```")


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


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if named := re.match(r"# (\w+\.\w+)\n", block):
            (tmp_path / named[1]).write_text(block)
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
