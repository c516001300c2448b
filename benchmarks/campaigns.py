"""Campaigns and grades for a site: how long they take, and how well a ramp holds."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import pauchok
from benchmarks.measuring import command, show
from pauchok.engine.statistics.intervals import mean_interval

CHECKS = 300  # plays of each level, with a seed that the campaign did not use
PLAYERS = ("casual", "casual:skill=0.7", "greedy:noise=0.3")
OWN_GAME = 'base = "spiderette"\ncolumns = [1, 2, 3, 4, 5, 6, 7, 8]\nsuits = [2]\n'


def _timed(words):
    """The seconds that a command takes on two cores, and those with its processor time, as text."""
    before = os.times()
    seconds, _ = command(f"{words} --jobs 2")
    after = os.times()
    used = sum(after[2:4]) - sum(before[2:4])  # the children's user and system time
    return seconds, f"{seconds:.1f} s ({used:.1f} processor seconds)"


def _played_again(player, deals):
    streams = [f"{player}:stream={stream}" for stream in range(1, CHECKS + 1)]
    games = pauchok.run("spiderette", 2, streams, deals=deals, seed=1)
    return games.groupby("deal")["won"].mean()[deals].to_numpy()


def _show_distance(what, chances, targets):
    mean, low, high = mean_interval(100 * np.abs(chances - targets))
    show(what, f"{mean:.1f} points ({low:.1f} to {high:.1f})", "4 points", mean <= 4)


def ramps(settings):
    """30 levels of two-suit Spiderette from 90% to 10%, on two cores"""
    for player in PLAYERS:
        command(f"grade --deals 1 --player {player}")  # compiles
        with tempfile.TemporaryDirectory() as folder:
            seconds, time = _timed(f"grade --campaign 30 --player {player} --out {folder}")
            levels = pd.read_csv(Path(folder, "tables", "campaign.csv"))
            screened = pd.read_csv(Path(folder, "summary.csv"))["games"].sum()
            games = screened + pd.read_parquet(Path(folder, "tallies"))["plays"].sum()
        spent = f"{time} for {games:,} games of {screened:,} deals"
        show(player, spent, "60 s", seconds <= 60)
        _show_distance("from the ramp, as printed", levels["chance"], levels["target"])
        again = _played_again(player, levels["deal"].tolist())
        _show_distance(f"from the ramp, in {CHECKS} more plays by `run`", again, levels["target"])


def own_deals(settings):
    """30 deals of an eight-column Spiderette from a file, with the fair baseline, on two cores"""
    with tempfile.TemporaryDirectory() as folder:
        game, deals = Path(folder, "eight.toml"), Path(folder, "deals.txt")
        game.write_text(OWN_GAME)
        deals.write_text("\n".join(map(str, range(50_001, 50_031))))
        for who, flag in (("the panel", ""), ("casual", "--player casual")):
            command(f"grade --variant {game} --deals 1 {flag}")  # compiles
            seconds, time = _timed(f"grade --variant {game} --deals-from {deals} {flag}")
            show(who, time, "10 s", seconds <= 10)
