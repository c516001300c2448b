"""Clocks and printing that the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import pauchok
from pauchok.engine.search.families import FAMILIES

CHECKOUT = Path(__file__).parent.parent
MAIN_FAMILIES = list(FAMILIES)[:4]


class Timed(NamedTuple):
    value: Any
    seconds: float
    cpu_seconds: float


def timed(function, *arguments, **options):
    wall, cpu = time.perf_counter(), time.process_time()
    value = function(*arguments, **options)
    return Timed(value, time.perf_counter() - wall, time.process_time() - cpu)


def chosen(settings, targets):
    """Each game that was asked for, with its target."""
    return [
        (FAMILIES[name], target)
        for name, target in targets.items()
        if name in (settings.games or targets)
    ]


def play(game, player, deals, **options):
    """Timed after one game, which loads or compiles the kernels."""
    asked = {
        "variants": game.unchanged,
        "suits": game.suits,
        "rules": game.rules_label,
        "players": player,
    }
    pauchok.run(**asked, deals=1)
    return timed(pauchok.run, **asked, deals=deals, **options)


def rate_text(games):
    row = pauchok.summary(games).iloc[0]
    return f"{row.win_rate:.2%} ({row.ci_low:.1%} to {row.ci_high:.1%}) of {row.games:,}"


def command(words, **environment):
    """The seconds that a command takes, and its peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "pauchok", *words.split()],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"pauchok {words} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def show(what, figure, target=None, met=None):
    verdict = f"  [target {target}: {'met' if met else 'MISSED'}]" if target else ""
    print(f"  {what}: {figure}{verdict}", flush=True)
