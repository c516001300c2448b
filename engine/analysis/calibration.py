"""The networks learned from a quick player's games, so they understate the expert's chances."""

import functools
import math
import tomllib
from typing import Any

from pauchok.engine.game.variants import Game
from pauchok.engine.search.weights import DATA, FAMILIES

ODDS_FILE = DATA / "judge-odds.toml"
ROUNDS = 5  # there is a factor for 0 to 4 deals to come


@functools.cache
def odds_factors() -> dict[str, list[float]]:
    """What the odds of a win are multiplied by, in each family's own game."""
    return dict(tomllib.loads(ODDS_FILE.read_text("utf-8"))["factors"])


def _factors_for(game: Game) -> list[float] | None:
    return next((own for name, own in odds_factors().items() if FAMILIES[name] == game), None)


def is_calibrated(game: Game) -> bool:
    return _factors_for(game) is not None


def deals_to_come(game: Game, stock: int) -> int:
    return min(math.ceil(stock / game.rules.columns), ROUNDS - 1)  # a board may hold more


def with_odds_times(factor: Any, chance: Any) -> Any:
    """Of numbers, or of arrays."""
    raised = factor * chance
    return raised / (raised + (1 - chance))


def calibrated(game: Game, stock: int, chance: float) -> float:
    factors = _factors_for(game)
    return with_odds_times(factors[deals_to_come(game, stock)], chance) if factors else chance
