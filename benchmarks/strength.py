"""How often the players win, and what grading and tuning are worth."""

import tempfile
from itertools import pairwise, product
from pathlib import Path

import pandas as pd

import pauchok
from benchmarks.measuring import MAIN_FAMILIES, chosen, command, play, rate_text, show
from pauchok.engine.game.terms import LEVELS
from pauchok.engine.game.variants import HOUSE_RULES, SUIT_COUNTS, Game
from pauchok.engine.players.expert.shipped import TRAINING_VARIANTS
from pauchok.engine.search.families import FAMILIES

TWO_SUITS = FAMILIES["spiderette-2"]


def planner(settings):
    """the default budget on deals 1–10,000"""
    for game, target in chosen(
        settings, dict(zip(MAIN_FAMILIES, (0.7, 0.3, 0.04, 0.45), strict=True))
    ):
        games, _, cpu = play(game, "planner", 10_000)
        speed = len(games) / cpu
        met = games["won"].mean() >= target and speed >= 100
        show(
            game.title,
            f"{rate_text(games)}, {speed:.0f} games/s a core",
            f"{target:.0%} at 100/s",
            met,
        )


def every_game(settings):
    """expert minus planner in the networks' games, with each house rule switched, on 100 deals"""
    for variant, suits in product(TRAINING_VARIANTS, SUIT_COUNTS):
        usual = Game.of(variant, suits)
        gaps = []
        for game in (usual, *map(usual.switched, HOUSE_RULES)):
            games = play(game, ["expert:budget=1000", "planner"], 100 // game.variant.decks).value
            gaps.append(pauchok.compare(games).iloc[0])
        figure = ", ".join(f"{gap.rules} {100 * gap.difference:+.0f}" for gap in gaps)
        show(usual.title, figure, "never clearly worse", all(gap.ci_high >= 0 for gap in gaps))


def grade(settings):
    """1,000 two-suit deals, graded with two seeds"""
    gradings = []
    for seed in (0, 1):
        with tempfile.TemporaryDirectory() as folder:
            seconds, _ = command(f"grade --deals 1000 --seed {seed} --out {folder}")
            gradings.append(pd.read_csv(Path(folder, "tables", "grades.csv")))
        show(f"seed {seed}", f"{seconds:.0f} s", "300 s", seconds < 300)
    agreement = gradings[0]["difficulty"].corr(gradings[1]["difficulty"], "spearman")
    show("Spearman", f"{agreement:.3f}", "0.8", agreement >= 0.8)
    games = play(TWO_SUITS, "expert:budget=1000", 1000).value
    by_level = [games[gradings[0]["level"] == level] for level in LEVELS]
    for level, rows in zip(LEVELS, by_level, strict=True):
        show(f"expert:budget=1000 on {level} deals", rate_text(rows))
    falling = all(
        easier["won"].mean() > harder["won"].mean() for easier, harder in pairwise(by_level)
    )
    show("fewer wins at each harder level", falling, "yes", falling)


def tune(settings):
    """from all-zero weights, on two-suit Spiderette"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "zero.toml").write_text("[weights]\n")
        seconds, _ = command(f"tune {folder}/zero.toml --out {folder}/tuned.toml")
        games = play(TWO_SUITS, [f"{folder}/tuned.toml", "planner"], 5000).value
    gap = pauchok.compare(games).iloc[0]
    figure = (
        f"{100 * gap.difference:+.1f} points ({100 * gap.ci_low:+.1f} to "
        f"{100 * gap.ci_high:+.1f}) after {seconds:.0f} s"
    )
    show(
        "tuned minus planner, 5,000 deals",
        figure,
        "within 3 points in 600 s",
        gap.difference >= -0.03 and seconds < 600,
    )
