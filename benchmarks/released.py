"""This checkout beside the first release, timed in turns, since a machine's speed drifts."""

import functools
import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.measuring import MAIN_FAMILIES, chosen, show, timed

COMMIT = "60bb8ba"
CHECKOUT = Path(__file__).parent.parent
TURNS = 7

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


@functools.cache
def released_tree():
    """The release's files, taken from git history and kept in the build folder."""
    folder = CHECKOUT / "build" / COMMIT
    if not folder.is_dir():
        command = ["git", "-C", CHECKOUT, "archive", COMMIT]
        archive = subprocess.run(command, capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return folder


def environment_for(tree, **more):
    return os.environ | {"PYTHONPATH": str(tree)} | more


class Version:
    """One version of pauchok in a process of its own. Use it in a `with` block."""

    def __init__(self, tree):
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment_for(tree),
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


def in_turns(versions, name, deals, **arguments):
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


def same_games(settings):
    """games a second on one core, against the first release"""
    sizes = {"greedy": (70_000, 1.2), "planner": (700, 1.2)}
    with Version(released_tree()) as old, Version(CHECKOUT) as new:
        for game, _ in chosen(settings, dict.fromkeys(MAIN_FAMILIES)):
            for player, (deals, target) in sizes.items():
                asked = {"variants": game.variant.name, "suits": game.suits, "players": player}
                (before, old_rows), (after, new_rows) = in_turns([old, new], "run", deals, **asked)
                ratio, same = before / after, old_rows == new_rows
                figure = f"{ratio:.2f}× its speed, {'the same' if same else 'OTHER'} games"
                show(f"{game.title}, {player}", figure, f"{target}×", ratio >= target and same)


def _seconds_to_run(tree, players, cache):
    command = [sys.executable, "-P", "-m", "pauchok", "run", "--deals", "1", "--player", players]
    # As in an installed package, Python's own bytecode is kept.
    environment = environment_for(tree, PAUCHOK_CACHE=cache, PYTHONDONTWRITEBYTECODE="")
    return timed(subprocess.run, command, env=environment, capture_output=True, check=True).seconds


def _show_wait(what, old, new, target):
    figure = f"{new:.1f} s against {old:.1f} s, {new / old:.2f} of the time"
    show(what, figure, target, new <= target * old)


def waiting(settings):
    """the wait for one deal of each main game, against the first release"""
    trees = released_tree(), CHECKOUT
    for players in ("random,greedy,planner", "expert"):
        with tempfile.TemporaryDirectory() as cache:
            first = [_seconds_to_run(tree, players, cache) for tree in trees]
            later = [
                [_seconds_to_run(tree, players, cache) for tree in trees] for _ in range(TURNS)
            ]
        _show_wait(f"{players}, empty cache", *first, 0.6)
        _show_wait(f"{players}, full cache", *map(statistics.median, zip(*later, strict=True)), 0.7)


def _report_seconds(tree, *flags):
    """Processor seconds, which drift less than the clock."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-P", "-m", "pauchok", "report", "--out", folder, *flags]
        before = os.times()
        subprocess.run(command, env=environment_for(tree), capture_output=True, check=True)
        after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def report(settings):
    """the processor time of the default report, against the first release"""
    trees = released_tree(), CHECKOUT
    for tree in trees:
        _report_seconds(tree, "--deals", "2")  # compiles
    _show_wait("pauchok report", *map(_report_seconds, trees), 1.25)
