"""What `tune expert` makes of games that no network has seen."""

import random

import pauchok
from benchmarks.fitting import name_of, random_game, win_rate
from benchmarks.measuring import rate_text, show, timed
from pauchok.engine.players.expert.shipped import was_trained_on
from pauchok.engine.plugins.specs import parse_player
from tests.helpers import random_waste_keys

GAMES = 5
TEST_DEALS = 1000
CLEAR_MARGIN = "an interval above 0"


def _unseen_games():
    """They hide cards, and the planner wins neither seldom nor nearly always."""
    rng, planner = random.Random(28), parse_player("planner")
    while True:
        game = random_game(rng)
        game = game.with_keys(random_waste_keys(rng)) if rng.random() < 0.3 else game
        is_new = game.variant.hides_cards and not was_trained_on(game)
        if is_new and 0.1 <= win_rate(game, planner, 100) <= 0.9:
            yield game


def random_games(settings):
    """a network trained for --seconds on one core, beside `planner`, in five random games"""
    for _, game in zip(range(GAMES), _unseen_games(), strict=False):
        asked = {"suits": game.suits, "jobs": 1}
        limits = {"time_limit": settings.seconds, "test_deals": 1}
        tuning = timed(pauchok.tune, "expert", variant=game.variant, **asked, **limits)
        players = [tuning.value.player, "planner"]
        games = pauchok.run(game.variant, players=players, deals=TEST_DEALS, **asked)
        print(f"  {name_of(game)}, after {tuning.cpu_seconds:.0f} processor seconds")
        for player, own in games.groupby("player", observed=True):
            show(f"  {player}", rate_text(own))
        gap = pauchok.compare(games).iloc[0]
        figure = f"{gap.difference:+.1%} ({gap.ci_low:+.1%} to {gap.ci_high:+.1%})"
        show(f"  {gap['first']} less {gap['second']}", figure, CLEAR_MARGIN, gap.ci_low > 0)
