"""Runs the examples of the README and the docs, made small."""

import os
import re
import shlex
import shutil

import pytest

import pauchok
from pauchok.engine.search.features import FEATURES
from tests.helpers import EXAMPLES, ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SMALL = {
    "run": "--deals 3",
    "compare": "--deals 3",
    "solve": "--deals 3 --budget 20000",
    "grade": "--deals 3 --budget 20000",
    "report": "--deals 2 --budget 2000 --variant spidike",
    "tune": "--deals 3 --generations 1 --test-deals 3",
    "hint": "--samples 2",
    "imitate": "--deals 200",
    "design": "--deals 3 --count 1 --budget 2000",
    "tips": "--deals 3",
}
SMALL_WITH_FLAG = {
    ("grade", "--pack"): "--pack 1",
    ("grade", "--calendar"): "--days 1 --deals 5",
    ("grade", "--campaign"): "--campaign 2 --ramp 20%:5% --deals 100",
    ("tips", "--count"): "--deals 3 --generations 1 --time-limit 0.001",
}


def made_small(words):
    """Later flags override earlier ones. One deal and stored results are small already."""
    name, rest = words[1], words[2:]
    for (command, flag), small in SMALL_WITH_FLAG.items():
        if command == name and flag in rest:
            return [name, *rest, *small.split()]
    stored = rest and not rest[0].startswith("-") and (rest[0].isdigit() or os.path.isdir(rest[0]))  # noqa: PTH112
    if stored or (name == "solve" and "--board" in rest):
        return [name, *rest]
    return [name, *rest, *SMALL.get(name, "").split()]


def run_line(cli, line, folder):
    text, (line, _, target) = "", line.partition(" > ")
    for command in line.split(" | "):
        text = cli(made_small(shlex.split(command, comments=True)), stdin=text).out
    assert text
    if target:
        (folder / target.split()[0]).write_text(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(cli, tmp_path, monkeypatch, page):
    """A `toml`, `python` or `text` block that starts with `# NAME.EXT` is a file for later ones."""
    monkeypatch.setattr("pauchok.engine.studies.grade.grading._FAIR_DEALS", (3, 3))
    monkeypatch.setattr("pauchok.engine.studies.review.expected._PLAYS", 100)
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    text, names = page.read_text(), {}
    for language, code in BLOCK.findall(text):
        if named := re.match(r"# (\S+\.\w+)\n", code):
            (tmp_path / named[1]).write_text(code)
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            # The cluster's commands are tested against a cluster, in test_cluster.py.
            for line in re.findall(r"^pauchok (?!.*--scheduler).*", code, re.MULTILINE):
                run_line(cli, line, tmp_path)
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists()


def test_the_docs_name_every_feature_and_every_public_name():
    text = "".join(page.read_text() for page in PAGES)
    assert [
        name for name in [*FEATURES, *pauchok.__all__] if not re.search(rf"[`.]{name}\b", text)
    ] == []
    assert all(getattr(pauchok, name) for name in pauchok.__all__)
