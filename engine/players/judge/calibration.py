"""The networks learned from a quick player's games, so they understate the expert's chances."""

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.variants import Game

# What the odds of a win are multiplied by.
_ODDS_FACTORS = {
    Game.of("spiderette", 1): 1.0,
    Game.of("spiderette", 2): 1.0,
    Game.of("spiderette", 4): 1.0,
    Game.of("spidike", 4): 1.0,
}


def is_calibrated(game: Game) -> bool:
    return game in _ODDS_FACTORS


def calibrated(game: Game, chances: NDArray[np.float64]) -> NDArray[np.float64]:
    raised = _ODDS_FACTORS.get(game, 1.0) * chances
    return raised / (raised + (1 - chances))
