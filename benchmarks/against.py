"""This checkout beside another commit, timed in turns, since a machine's speed drifts."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile

import numpy as np

from benchmarks.measuring import CHECKOUT, MAIN_FAMILIES, chosen, show, timed
from pauchok.engine.search.families import family_of

DEFAULT_COMMIT = "28735ee"
TURNS = 7
AS_FAST = 1.05  # times the other's time: about the noise between two runs of one commit

# Runs in either version: a line names a public call, and a line comes back with its rows and time.
_SERVER = """
import json, sys, time, pauchok
for line in sys.stdin:
    name, arguments = json.loads(line)
    started = time.process_time()
    rows = getattr(pauchok, name)(**arguments)
    seconds = time.process_time() - started
    print(json.dumps([seconds, rows.to_json(orient="records")]), flush=True)
"""


def _git(*words):
    done = subprocess.run(["git", "-C", CHECKOUT, *words], capture_output=True)
    if done.returncode:
        raise SystemExit(f"--against needs a commit of this checkout. {done.stderr.decode()}")
    return done.stdout


def _trees(settings):
    """The other commit's files, taken from git and kept in the build folder, and then ours."""
    commit = _git("rev-parse", "--verify", f"{settings.against}^{{commit}}").decode().strip()
    folder = CHECKOUT / "build" / commit
    if not folder.is_dir():
        with tarfile.open(fileobj=io.BytesIO(_git("archive", commit))) as files:
            files.extractall(folder, filter="data")
    return folder, CHECKOUT


def _environment_for(tree, **more):
    """As in an installed package, Python's own bytecode is kept."""
    return os.environ | {"PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": ""} | more


class Version:
    """One version of pauchok in a process of its own. Use it in a `with` block."""

    def __init__(self, tree):
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=_environment_for(tree),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def call(self, name, **arguments):
        """The processor seconds of `pauchok.run` or `pauchok.solve` on one core, and its rows."""
        print(json.dumps([name, {"jobs": 1} | arguments]), file=self._process.stdin, flush=True)
        seconds, rows = json.loads(self._process.stdout.readline())
        return seconds, json.loads(rows)


def _in_turns(versions, name, deals, **arguments):
    """Each version's processor seconds and rows on deals 1 to `deals`, after a warm-up."""
    seconds, rows, share = [0.0 for _ in versions], [[] for _ in versions], -(-deals // TURNS)
    for version in versions:
        version.call(name, deals=1, **arguments)
    for first in range(1, deals + 1, share):
        count = min(share, deals + 1 - first)
        for index, version in enumerate(versions):
            spent, found = version.call(name, first_deal=first, deals=count, **arguments)
            seconds[index] += spent
            rows[index] += found
    return list(zip(seconds, rows, strict=True))


def _show_times(what, old, new, target):
    figure = f"{new:.2f} s against {old:.2f} s, {new / old:.2f} of the time"
    show(what, figure, target, new <= target * old)


def _compare_calls(settings, name, deals_by_family, most_time=None, **arguments):
    with contextlib.ExitStack() as stack:
        versions = [stack.enter_context(Version(tree)) for tree in _trees(settings)]
        for game, deals in chosen(settings, deals_by_family):
            asked = {"variants": game.variant.name, "suits": game.suits, **arguments}
            (before, old_rows), (after, new_rows) = _in_turns(versions, name, deals, **asked)
            rows = "the same" if old_rows == new_rows else "OTHER"
            what = f"{game.standard.title}, {arguments.get('players', 'solver')}, {rows} rows"
            _show_times(what, before, after, most_time[family_of(game)] if most_time else AS_FAST)


def players(settings):
    """processor time of `greedy` and `planner` on the same deals, beside --against"""
    for player, deals in (("greedy", 70_000), ("planner", 700)):
        _compare_calls(settings, "run", dict.fromkeys(MAIN_FAMILIES, deals), players=player)


def expert(settings):
    """processor time of `expert` on the same deals, beside --against"""
    deals = dict.fromkeys(MAIN_FAMILIES, 105) | {"spider-4": 14}
    most_time = dict.fromkeys(MAIN_FAMILIES, 0.5) | {"spidike": 2, "spider-4": 6}
    _compare_calls(settings, "run", deals, most_time, players="expert")


def solver(settings):
    """processor time of the solver at a budget of 300,000, beside --against"""
    deals = dict.fromkeys(MAIN_FAMILIES, 140) | {"spider-4": 28}
    _compare_calls(settings, "solve", deals, budget=300_000)


def _command_seconds(tree, words, **environment):
    """By the clock, and of the processor."""
    command = [sys.executable, "-P", "-m", "pauchok", *words]
    environment = _environment_for(tree, **environment)
    before = os.times()
    run = timed(subprocess.run, command, env=environment, capture_output=True, check=True)
    after = os.times()
    user = after.children_user - before.children_user
    return run.seconds, user + after.children_system - before.children_system


def _show_waits(what, old, new, target):
    for clock, before, after in zip(("clock", "processor"), old, new, strict=True):
        _show_times(f"{what}, {clock}", before, after, target)


def waiting(settings):
    """the wait for one deal of each main game, beside --against"""
    trees = _trees(settings)
    for tree in trees:
        _command_seconds(tree, ["run", "--deals", "1", "--player", "random"])  # writes bytecode
    for names in ("random,greedy,planner", "expert"):
        words = ["run", "--deals", "1", "--player", names]
        with tempfile.TemporaryDirectory() as caches:
            first, *later = (
                [_command_seconds(t, words, PAUCHOK_CACHE=f"{caches}/{t.name}") for t in trees]
                for _ in range(1 + TURNS)
            )
        _show_waits(f"{names}, empty cache", *first, 0.7)
        _show_waits(f"{names}, full cache", *np.median(later, axis=0), 0.7)


def report(settings):
    """the time of the default report, beside --against"""
    times = []
    for tree in _trees(settings):
        with tempfile.TemporaryDirectory() as folder:
            _command_seconds(tree, ["report", "--out", f"{folder}/compiling", "--deals", "2"])
            times.append(_command_seconds(tree, ["report", "--out", f"{folder}/report"]))
    _show_waits("pauchok report", *times, 1.2)
