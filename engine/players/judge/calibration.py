"""The networks learned from a quick player's games, so they understate the expert's chances."""

import math

from pauchok.engine.game.variants import Game

# What the odds of a win are multiplied by, with 0 to 4 deals to come. They are fitted on 150 to 250
# of the expert's games each, from deal 1,000,000,001 up. New networks need new factors.
_ODDS_FACTORS = {
    Game.of("spiderette", 1): (1.0, 1.0, 1.0, 1.15, 1.15),
    Game.of("spiderette", 2): (1.25, 1.25, 1.25, 1.25, 1.25),
    Game.of("spiderette", 4): (1.2, 1.4, 1.6, 1.6, 1.75),
    Game.of("spidike", 4): (1.0, 1.0, 1.5, 2.3, 2.3),
}


def is_calibrated(game: Game) -> bool:
    return game in _ODDS_FACTORS


def calibrated(game: Game, stock: int, chance: float) -> float:
    if not is_calibrated(game):
        return chance
    factors = _ODDS_FACTORS[game]
    deals = min(math.ceil(stock / game.rules.columns), len(factors) - 1)  # a board may hold more
    raised = factors[deals] * chance
    return raised / (raised + (1 - chance))
