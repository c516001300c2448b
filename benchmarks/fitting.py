"""The default players in games that no shipped weights were made for."""

import random
import statistics

import pauchok
from benchmarks.measuring import show, timed
from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.definitions import CHOICES, define
from pauchok.engine.game.variants import VARIANTS, Game
from pauchok.engine.players.fitting.fits import Fits
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.tasks import Play
from pauchok.engine.search.families import is_main_game

RANDOM_GAMES = 40
SHIPPED = list(VARIANTS)
TUNING = {"greedy": {}, "planner": {"generations": 20, "deals": 200}}  # beside `tune`'s defaults
DEALS = {"greedy": 5000, "planner": 500}
LAYOUTS = ([1, 2, 3, 4, 5, 6, 7], [3] * 7, [2] * 8, [4] * 8, [3] * 10, [1, 2, 3, 4, 5, 6, 7, 8])
ALLOWING_MORE = ({"deal_on_empty": True}, {"empty_column": "any"}, {"groups": "any-cards"})


def random_game(rng):
    keys = {key: rng.choice(values) for key, values in CHOICES.items() if key != "stock"}
    keys |= {"columns": rng.choice(LAYOUTS), "face_down": rng.choice(["all-but-top", "none"])}
    suits = rng.choice([2, 4] if "alternate-colours" in keys.values() else [1, 2, 4])
    return Game.of(define({"name": "random", "deal_on_empty": rng.random() < 0.5, **keys}), suits)


def _random_games(kind):
    """Those that the player wins neither seldom nor nearly always, with a quick fit."""
    rng, found = random.Random(0), []
    while len(found) < RANDOM_GAMES:
        game = random_game(rng)
        player = parse_player(kind).with_quick_fit(game)
        if 0.05 <= win_rate(game, player, DEALS[kind] // 10) <= 0.95:
            found.append(game)
    return found


def win_rate(game, player, deals):
    """Played directly, since a run that wins nothing would go on to ask the solver why."""
    task = Play(game, parse_player(player) if isinstance(player, str) else player, 0)
    return task.work(deal_range(1, deals), new_stop_flag())["won"].mean()


def name_of(game):
    keys = " ".join(str(value) for value in game.variant.keys.values())
    return f"{keys}, {game.suits} suits" if game.variant.name == "random" else game.title


def beside_tune(settings):
    """the default `greedy` and `planner` beside what `tune` makes of them"""
    for kind, options in TUNING.items():
        shipped = [Game.of(name, 4) for name in SHIPPED]
        gaps, seconds = [], []
        for game in [*_random_games(kind), *(each for each in shipped if not is_main_game(each))]:
            seconds.append(timed(Fits().weights, kind, game).cpu_seconds)
            tuned = pauchok.tune(kind, variant=game.variant, suits=game.suits, jobs=1, **options)
            default, best = (win_rate(game, player, DEALS[kind]) for player in (kind, tuned.player))
            gaps.append(100 * (best - default))
            show(
                f"{kind}, {name_of(game)}", f"{default:.1%}, tuned {best:.1%}; {seconds[-1]:.1f} s"
            )
        mean = statistics.fmean(gaps)
        show(f"{kind}, mean points behind", f"{mean:.1f}", 3, mean <= 3)
        show(f"{kind}, most points behind", f"{max(gaps):.1f}", 8, max(gaps) < 8)
        show(
            f"{kind}, longest fit that was not cached",
            f"{max(seconds):.1f} s",
            "15 s",
            max(seconds) <= 15,
        )


def allowing_more(settings):
    """what the default players lose by a rule that only allows more, and `planner`'s lead"""
    costs, leads = {kind: [] for kind in DEALS}, []
    for game in _random_games("greedy"):
        rates = {kind: win_rate(game, kind, deals) for kind, deals in DEALS.items()}
        leads.append(100 * (rates["planner"] - rates["greedy"]))
        for freer in {game.with_keys(keys) for keys in ALLOWING_MORE} - {game}:
            for kind, deals in DEALS.items():
                costs[kind].append(100 * (rates[kind] - win_rate(freer, kind, deals)))
    for kind, each in costs.items():
        show(
            f"{kind}, most points lost in {len(each)} pairs", f"{max(each):.1f}", 3, max(each) <= 3
        )
    show("planner's least lead over greedy", f"{min(leads):.1f} points", -3, min(leads) >= -3)
