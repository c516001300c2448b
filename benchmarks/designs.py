"""A search of two hundred games for a wanted difficulty: how long it takes."""

import os
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measuring import command, show
from pauchok.engine.kernels.cache import cache_folder

# 240 combinations, of which 200 are different games of one deck.
SWEEP = """
variants = ["spiderette"]

[sweep]
suits = [1, 2, 4]
columns = [
    [1, 2, 3, 4, 5, 6],
    [1, 2, 3, 4, 5, 6, 7],
    [1, 2, 3, 4, 5, 6, 7, 8],
    [4, 4, 4, 4, 4, 4],
    [3, 3, 3, 3, 3, 3, 3, 3],
]
face_down = ["all-but-top", "none"]
groups = ["same-suit", "any-suit"]
leave = ["whole-runs", "one-by-one"]
deal_on_empty = [false, true]
"""


def _processor_seconds_of_commands():
    spent = os.times()
    return spent.children_user + spent.children_system


def search(settings):
    """200 one-deck games searched for a win rate of 35%, on two cores"""
    command("run --variant spidike --player greedy,planner --deals 1")  # compiles
    command("solve --variant spidike --deals 1 --budget 1")
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "sweep.toml"), Path(folder, "out")
        file.write_text(SWEEP)
        cache = Path(folder, "cache")  # has the compiled kernels, and no fit
        cache.mkdir()
        (cache / cache_folder().name).symlink_to(cache_folder())
        words = f"design {file} --win-rate 35% --jobs 2 --out {out}"
        for what in ("the search", "the same again, from its folder"):
            before = _processor_seconds_of_commands()
            seconds, _ = command(words, PAUCHOK_CACHE=str(cache))
            used = _processor_seconds_of_commands() - before
            show(what, f"{seconds:.0f} s, {used:.0f} processor seconds", "300 s", seconds <= 300)
        screened, found = (pd.read_csv(out / "tables" / f"{n}.csv") for n in ("screened", "design"))
    show("games screened", len(screened))
    columns = ["suits", "rules", "win_rate", "skill_gap", "winnable", "unknown", "moves"]
    print(found[columns].to_string())
