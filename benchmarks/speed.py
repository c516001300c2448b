"""The engine's speed."""

import statistics
import tempfile

import pandas as pd

from benchmarks import pysolfc
from benchmarks.measuring import MAIN_FAMILIES, chosen, command, play, rate_text, show
from pauchok.engine.search.families import FAMILIES

GREEDY_DEALS = 100_000
DEMO_DEALS = 1000
KLONDIKES = ("klondike", "klondike-by-threes")
TURNS = 5  # a shared machine's speed drifts, so the two programs take turns


def _share(deals, turn):
    return range(turn * deals // TURNS + 1, (turn + 1) * deals // TURNS + 1)


def _show_ratio(games, speed, demos):
    wins, cpu = map(sum, zip(*demos, strict=True))
    ratio, ours = speed * cpu / DEMO_DEALS, games["won"][:DEMO_DEALS].sum()
    figure = (
        f"{DEMO_DEALS / cpu:.0f} games/s, so {ratio:.0f}×; on deals 1–{DEMO_DEALS:,} it "
        f"wins {wins} to our {ours}"
    )
    show("  PySolFC", figure, "300×, no fewer wins", ratio >= 300 and ours >= wins)


def greedy(settings):
    """games a second on one core, beside PySolFC's demo player"""
    for game, _ in chosen(settings, dict.fromkeys((*MAIN_FAMILIES, *KLONDIKES))):
        runs, demos = [], []
        for turn in range(TURNS):
            deals = _share(GREEDY_DEALS, turn)
            runs.append(play(game, "greedy", len(deals), first_deal=deals[0], jobs=1))
            if settings.pysolfc:
                demos.append(pysolfc.time_demo(settings.pysolfc, game, _share(DEMO_DEALS, turn)))
        games = pd.concat([run.value for run in runs], ignore_index=True)
        speed = len(games) / sum(run.seconds for run in runs)
        show(game.title, f"{speed:,.0f} games/s, wins {rate_text(games)}")
        if demos:
            _show_ratio(games, speed, demos)
    if not settings.pysolfc:
        show("PySolFC", "not timed; give --pysolfc PATH")


def workers(settings):
    """two workers against one"""
    for player, deals in (("greedy", 300_000), ("planner", 3000)):
        one, two = (play(FAMILIES["spiderette-2"], player, deals, jobs=jobs) for jobs in (1, 2))
        ratio, same = one.seconds / two.seconds, one.value.equals(two.value)
        show(
            player,
            f"{ratio:.2f}×, rows {'identical' if same else 'DIFFERENT'}",
            "1.8×",
            ratio >= 1.8 and same,
        )


def start_up(settings):
    """the wait before anything happens"""
    seconds = min(command("--help")[0] for _ in range(3))
    show("--help", f"{seconds:.2f} s", "0.3 s", seconds < 0.3)
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (
            command("run --player greedy --deals 100", PAUCHOK_CACHE=cache)[0] for _ in range(6)
        )
    show("100 greedy deals, first", f"{first:.1f} s", "45 s", first < 45)
    usual = statistics.median(later)
    show("100 greedy deals, compiled, median of five", f"{usual:.1f} s", "2 s", usual < 2)
