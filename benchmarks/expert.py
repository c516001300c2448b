"""The expert beside its targets, and what more time a game buys it and `planner`."""

import functools

import pandas as pd
from matplotlib.ticker import NullLocator

import pauchok
from benchmarks.measuring import CHECKOUT, MAIN_FAMILIES, play, rate_text, show
from pauchok.engine.players.expert.assembly import DEFAULT_BUDGET
from pauchok.engine.players.expert.shipped import own_game
from pauchok.reports.plots import style

GAMES = {name: own_game(name) for name in (*MAIN_FAMILIES, "spider-4")}
# At the default budget.
DEALS = dict(zip(GAMES, (3000, 3000, 3000, 2000, 250), strict=True))
DEALS |= {"klondike": 1500, "klondike-by-threes": 5000}
TARGETS = dict(zip(GAMES, (0.797, 0.451, 0.195, 0.82, 0.5), strict=True))
TARGETS |= {"klondike-by-threes": 0.48}
POINTS = CHECKOUT / "docs/strength.csv"
# The deals at each budget, by the number of decks. Each count is set by the time a game takes.
CURVES = {
    "planner": {1: {20: 5000, 200: 5000, 2000: 5000}, 2: {20: 2000, 200: 2000, 2000: 500}},
    "expert": {1: {30: 5000, 300: 5000}, 2: {30: 2000, 300: 1000}},
}


def _chosen(settings):
    return {name: game for name, game in GAMES.items() if name in (settings.games or GAMES)}


@functools.cache
def _played(name, kind, budget, deals):
    games, _, cpu = play(own_game(name), f"{kind}:budget={budget}", deals)
    return games, cpu / deals


def win_rates(settings):
    """the default budget, on deals from 1"""
    for name in settings.games or DEALS:
        games, seconds = _played(name, "expert", DEFAULT_BUDGET, DEALS[name])
        figure, target = f"{rate_text(games)}, {seconds:.3f} s a game", TARGETS.get(name, 0)
        met = games["won"].mean() >= target
        show(own_game(name).title, figure, target and f"{target:.1%}", met)


def _point(name, kind, budget, deals):
    games, seconds = _played(name, kind, budget, deals)
    row = pauchok.summary(games).iloc[0]
    show(f"{GAMES[name].title}, {kind}:budget={budget}", f"{rate_text(games)}, {seconds:.2g} s")
    point = {"game": name, "player": kind, "budget": budget, "deals": len(games)}
    return point | {"seconds": f"{seconds:.2g}", **row[["win_rate", "ci_low", "ci_high"]]}


def _draw_curve(axes, kind, points):
    rate, low, high = (100 * points[name] for name in ("win_rate", "ci_low", "ci_high"))
    look = {"color": style.player_colour(kind), "marker": "o" if kind == "expert" else "s"}
    axes.errorbar(points["seconds"], rate, [rate - low, high - rate], label=kind, ms=4, **look)


@style.styled()
def _plot(points):
    figure = style.new_figure(1.8 * len(GAMES))
    panels = figure.subplots(len(GAMES), sharex=True)
    for axes, (name, game) in zip(panels, GAMES.items(), strict=True):
        for kind, own in points[points["game"] == name].groupby("player"):
            _draw_curve(axes, kind, own)
        axes.set(title=game.title, ylabel="deals won, %", xscale="log")
        axes.grid()
    panels[-1].xaxis.set_minor_locator(NullLocator())
    panels[-1].xaxis.set_major_formatter(style.tick_text)
    panels[-1].set_xlabel("seconds a game, on one core")
    notes = {"loc": "outside lower center", "ncols": 2, "title": "Bars are 95% intervals."}
    figure.legend(*panels[0].get_legend_handles_labels(), **notes)
    return figure


def curves(settings):
    """strength against time a game; rewrites these games in docs/strength.csv and its plot"""
    for name, game in _chosen(settings).items():
        decks = game.variant.decks
        asked = [(kind, *each) for kind in CURVES for each in CURVES[kind][decks].items()]
        asked.append(("expert", DEFAULT_BUDGET, DEALS[name]))
        fresh = pd.DataFrame(_point(name, *each) for each in asked)
        kept = pd.read_csv(POINTS).query("game != @name") if POINTS.exists() else None
        pd.concat([kept, fresh.round(4)]).to_csv(POINTS, index=False)
    style.save_figure(_plot(pd.read_csv(POINTS)), POINTS.with_suffix(".svg"))
