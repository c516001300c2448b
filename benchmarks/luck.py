"""What --adjust-luck gains, and whether its estimates can be trusted."""

import functools

import numpy as np

from benchmarks.measuring import MAIN_FAMILIES, chosen, play, show
from benchmarks.reviewing import EXPERT_DEALS, reviewed
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.statistics.intervals import ALPHA, mean_interval, wilson
from pauchok.engine.statistics.luck import Gap, adjusted_rate, adjusted_results
from tests.helpers import ROOT

PLANNER_DEALS = 800
POOL = 400
TRIALS = 2000
SIZES = (20, 100, 500)
TWO_SUITS = FAMILIES["spiderette-2"]


@functools.cache
def _results(game, player, deals):
    games = play(game, player, deals, adjust_luck=True).value
    return games["won"].to_numpy(float), games["luck"].to_numpy()


def _variance_ratio(won, luck):
    return won.var() / adjusted_results(won, luck).var()


def _ratio_text(won, luck):
    """With a bootstrap interval."""
    picks = np.random.default_rng(0).integers(len(won), size=(TRIALS, len(won)))
    low, high = np.quantile([_variance_ratio(won[p], luck[p]) for p in picks], [0.025, 0.975])
    return f"{_variance_ratio(won, luck):.1f}× ({low:.1f} to {high:.1f}) on {len(won):,} deals"


def variance(settings):
    """how far the variance falls, and the time that luck takes beside the expert's game"""
    for game, target in chosen(settings, dict(zip(MAIN_FAMILIES, (6, 5, 3.5, 2), strict=True))):
        rows = reviewed(game, "expert", EXPERT_DEALS)
        expert = rows["won"].to_numpy(float), (rows["opening_luck"] + rows["luck"]).to_numpy()
        planner = _results(game, "planner", PLANNER_DEALS)
        for name, results in (("planner", planner), ("expert", expert)):
            met = _variance_ratio(*results) >= target
            show(f"{game.title}, {name}", _ratio_text(*results), f"{target}×", met)
        seconds = np.zeros(3)
        for first in (1, 11, 21, 31):  # in turns, since the machine's speed drifts
            runs = (("expert", False), ("planner", True), ("planner", False))
            seconds += [
                play(game, player, 10, first_deal=first, adjust_luck=adjust, jobs=1).cpu_seconds
                for player, adjust in runs
            ]
        luck, expert_game = (seconds[1] - seconds[2]) / 40, seconds[0] / 40
        figure = f"{luck:.3f} s, {luck / expert_game:.0%} of the expert's {expert_game:.3f} s"
        show(f"{game.title}, luck a game", figure, "a third", luck < expert_game / 3)


def _draws(pool, size):
    return np.random.default_rng(size).integers(pool, size=(TRIALS, size))


def _show_coverage(name, won, luck):
    """Samples are drawn from the games, whose luck is centred so that their rate is the truth."""
    mean = mean_interval(luck)
    figure = f"{mean.value:+.3f} ({mean.low:+.3f} to {mean.high:+.3f}) in {len(won):,} games"
    show(f"{name}, mean luck", figure, "0", mean.low < 0 < mean.high)
    for size in SIZES:
        draws = _draws(len(won), size)
        values, lows, highs = np.array(
            [adjusted_rate(won[d], luck[d] - mean.value) for d in draws]
        ).T
        covered = np.mean((lows <= won.mean()) & (won.mean() <= highs))
        _, lows, highs = np.array([wilson(won[d].sum(), size) for d in draws]).T
        plain = np.mean((lows <= won.mean()) & (won.mean() <= highs))
        spreads = values.std(), won[draws].mean(axis=1).std()
        figure = (
            f"covers {covered:.1%} (plain {plain:.1%}), bias "
            f"{100 * (values.mean() - won.mean()):+.2f} points, spread "
            f"{100 * spreads[0]:.2f} against the plain {100 * spreads[1]:.2f}"
        )
        show(f"{name}, {size} deals", figure, "95%, less 1 for the trials' noise", covered >= 0.94)


def _false_alarms(first, second, size, looks):
    """Swapping the two players' games at random makes them exactly equal."""
    alarms, rng = 0, np.random.default_rng(size)
    for draw in _draws(len(first[0]), size):
        swap = rng.random(size) < 0.5
        games = np.array([first, second])[:, :, draw]
        sides = np.where(swap, games, games[::-1])
        gaps = [Gap.between(*(adjusted_results(*side[:, :n]) for side in sides)) for n in looks]
        if len(looks) == 1:
            alarms += gaps[0].p_value() <= ALPHA
        else:
            alarms += min(gap.anytime_p_value() for gap in gaps) <= ALPHA
    return alarms / TRIALS


def coverage(settings):
    """bias, coverage and false alarms in two-suit Spiderette, by 2,000 seeded draws"""
    for player in ("random", "greedy"):
        _show_coverage(player, *_results(TWO_SUITS, player, POOL))
    in_python = _results(
        FAMILIES["spiderette-1"], f"{ROOT / 'benchmarks/builder.py'}:Builder", POOL
    )
    _show_coverage("a Python player, in one suit", *in_python)
    planner = _results(TWO_SUITS, "planner", PLANNER_DEALS)
    _show_coverage("planner", *planner)
    first = [column[:POOL] for column in planner]
    second = _results(TWO_SUITS, "planner:noise=0.05", POOL)
    designs = {f"{size} deals": (size, [size]) for size in SIZES}
    designs["looking every 50 of 1,000 deals"] = (1000, range(50, 1001, 50))
    for name, design in designs.items():
        share = _false_alarms(first, second, *design)
        show(f"equal players called different, {name}", f"{share:.1%}", "5%", share <= ALPHA)
