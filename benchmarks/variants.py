"""The shipped games: who wins how many."""

import pauchok
from benchmarks import pysolfc
from benchmarks.measuring import play, rate_text, show, timed
from pauchok.engine.game.variants import VARIANTS, Game

# Deals by the number of decks. Each count is set by the time that a deal takes.
DEALS = {
    "greedy": {1: 20_000, 2: 10_000},
    "planner": {1: 1000, 2: 200},
    "expert": {1: 300, 2: 20},
    "solver": {1: 100, 2: 10},
    "demo": {1: 300, 2: 100},
}
CLOSE_RACES = {"easthaven": 1500, "scorpion": 2000}  # deals, where the demo is nearly as good
TWO_DECK_BUDGET = 500_000
BESIDE_THE_DEMO = (
    *("baby-spiderette", "easthaven", "scorpion", "wasp", "yukon", "black-widow"),
    *("freds-spider", "mrs-mop", "open-spider", "relaxed-spider", "tarantula"),
)


def _games(settings, names):
    return [Game.of(name, 4) for name in names if name in (settings.games or names)]


def _deals(what, game):
    return DEALS[what][game.variant.decks]


def beside_the_demo(settings):
    """`greedy` and `planner` beside PySolFC's demo player, in eleven games besides the main ones"""
    if not settings.pysolfc:
        raise SystemExit("Give --pysolfc PATH.")
    for game in _games(settings, BESIDE_THE_DEMO):
        deals = CLOSE_RACES.get(game.variant.name, _deals("demo", game))
        demo_wins, demo_seconds = pysolfc.time_demo(settings.pysolfc, game, range(1, deals + 1))
        greedy = play(game, "greedy", _deals("greedy", game), jobs=1)
        ratio = len(greedy.value) / greedy.cpu_seconds * demo_seconds / deals
        wins = greedy.value["won"][:deals].sum()
        figure = (
            f"{wins} wins to the demo's {demo_wins} in {deals} deals, at {ratio:.0f}× its speed"
        )
        show(f"{game.title}, greedy", figure, "100×, no fewer", ratio >= 100 and wins >= demo_wins)
        planner = play(game, "planner", deals).value
        lowest = pauchok.summary(planner).iloc[0].ci_low * deals
        show(
            "  planner",
            f"{planner['won'].sum()} wins",
            "clearly more",
            lowest > max(wins, demo_wins),
        )


def win_rates(settings):
    """`greedy`, `planner` and `expert` in every shipped game, at four suits"""
    for game in _games(settings, list(VARIANTS)):
        print(f"  {game.title}")
        won = {}
        for player in ("greedy", "planner", "expert"):
            games, _, cpu = play(game, player, _deals(player, game))
            won[player] = games["won"][: _deals("expert", game)].sum()
            show(f"  {player}", f"{rate_text(games)}, {cpu / len(games):.2g} s a game")
        figure = f"{won['expert']} wins to {won['planner']}"
        show("  on the same deals", figure, "no fewer", won["expert"] >= won["planner"])


def winnable_shares(settings):
    """the solver in every shipped game, at four suits"""
    for game in _games(settings, list(VARIANTS)):
        one_deck, deals = game.variant.decks == 1, _deals("solver", game)
        budget = None if one_deck else TWO_DECK_BUDGET
        verdicts, _, cpu = timed(pauchok.solve, game.variant.name, 4, deals=deals, budget=budget)
        row = pauchok.summary(verdicts).iloc[0]
        figure = (
            f"{row.winnable} winnable, {row.unwinnable} unwinnable, {row.unknown} unknown "
            f"({row.ci_low:.1%} to {row.ci_high:.1%}); {cpu / deals:.2f} s a deal"
        )
        target = "95% settled" if one_deck else None
        show(game.title, figure, target, row.unknown <= 0.05 * deals)
