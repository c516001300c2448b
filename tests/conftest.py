import io
import json
import logging
import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

import pauchok
from pauchok.cli.main import invoke
from tests.helpers import REFERENCE, make_fits_tiny

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
make_fits_tiny()


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Cli:
    """Runs commands in this process, in a folder of their own."""

    def __init__(self, capture, monkeypatch):
        self._capture, self._monkeypatch = capture, monkeypatch

    def attempt(self, *arguments, stdin=""):
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        self._capture.readouterr()
        words = [
            word for part in arguments for word in (part.split() if isinstance(part, str) else part)
        ]
        return Result(invoke(list(map(str, words))), *self._capture.readouterr())

    def __call__(self, *arguments, stdin=""):
        """A string is split into words, and a list is taken as it is."""
        result = self.attempt(*arguments, stdin=stdin)
        assert result.status == 0, result.err
        return result

    def error(self, *arguments, stdin=""):
        """The one line of a refusal."""
        result = self.attempt(
            *arguments, "--quiet" * (str(arguments[0]).startswith(("run", "comp"))), stdin=stdin
        )
        lines = [line for line in result.err.splitlines() if not line.startswith("Compiling")]
        assert (result.status, result.out, len(lines)) == (2, "", 1), result
        assert lines[0].startswith("Error: ")
        return lines[0]


@pytest.fixture(scope="session", autouse=True)
def _share_out_the_compiling():
    """Each of two workers compiles other kernels first. Otherwise one would wait for the other."""
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    if worker == "gw0":
        pauchok.run("spidike", players="expert:budget=1", deals=1, jobs=1)
    elif worker == "gw1":
        pauchok.run("spidike", players="random,greedy,planner:budget=1", deals=1, jobs=1)
        pauchok.solve("spidike", deals=1, budget=1, jobs=1)


@pytest.fixture
def cli(capfd, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    yield Cli(capfd, monkeypatch)
    logging.getLogger("pauchok").setLevel(logging.WARNING)


@pytest.fixture(scope="session")
def reference():
    if not REFERENCE.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("no data recorded from other programs: set PAUCHOK_REFERENCE to its folder")
    return REFERENCE
