"""Long runs, storing, clusters and large files."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import command, play, show, timed
from pauchok.engine.formats.deals.reading import read_deals
from pauchok.engine.game.decks import deck_texts, opening_position
from pauchok.engine.game.position import describe
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.search.families import FAMILIES

GAME = FAMILIES["spiderette-2"]
GREEDY = f"run {GAME.flags} --player greedy --no-plot"


def stored_run(deals):
    with tempfile.TemporaryDirectory() as folder:
        return command(f"{GREEDY} --deals {deals} --out {folder}")


def many_games(settings):
    """ten million stored greedy games against one million"""
    stored_run(1)
    (short, _), (long, megabytes) = stored_run(10**6), stored_run(10**7)
    show(
        "time",
        f"{long:.0f} s against {short:.1f} s, {long / short:.1f}×",
        "11×",
        long <= 11 * short,
    )
    show("memory", f"{megabytes:.0f} MB", "500 MB", megabytes < 500)


def storing(settings):
    """the cost of --out on a million greedy games, best of four"""
    times = [(command(f"{GREEDY} --deals 1000000")[0], stored_run(10**6)[0]) for _ in range(4)]
    plain, stored = map(min, zip(*times, strict=True))
    show(
        "cost",
        f"{stored:.1f} s against {plain:.1f} s, {stored / plain - 1:+.1%}",
        "10%",
        stored < 1.1 * plain,
    )


def dask(settings):
    """two one-thread Dask workers against two local threads"""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        play(GAME, "planner", 500, scheduler=cluster.scheduler_address)
        remote = play(GAME, "planner", 20_000, scheduler=cluster.scheduler_address)
    local = play(GAME, "planner", 20_000, jobs=2)
    share, same = local.seconds / remote.seconds, local.value.equals(remote.value)
    show(
        "planner",
        f"{share:.0%}, rows {'identical' if same else 'DIFFERENT'}",
        "85%",
        share >= 0.85 and same,
    )


def own_deals(settings):
    """loading 100,000 deals"""
    decks = shuffled_decks(GAME, range(1, 100_001))
    layouts = (
        GAME.identity | {"deal": n} | describe(opening_position(GAME, d))
        for n, d in enumerate(decks, 1)
    )
    files = {
        "numbers": map(str, range(1, len(decks) + 1)),
        "CSV": (f"id{n},{text}" for n, text in enumerate(deck_texts(decks))),
        "JSON Lines": map(json.dumps, layouts),
    }
    for form, lines in files.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "deals").write_text("\n".join(lines))
            seconds = timed(read_deals, Path(folder, "deals"), GameChoice("spiderette", 2)).seconds
        show(form, f"{seconds:.1f} s", "5 s", seconds < 5)
