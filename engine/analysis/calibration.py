"""The networks learned from a quick player's games, so they understate the expert's chances."""

import functools
import tomllib
from typing import Any

from pauchok.engine.game.rules import deals_left
from pauchok.engine.game.table import Table
from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.search.weights import DATA

ODDS_FILE = DATA / "judge-odds.toml"
ROUNDS = 5  # there is a factor for 0 to 4 deals to come


@functools.cache
def odds_factors() -> dict[str, list[float]]:
    """What the odds of a win are multiplied by, in each family's own game."""
    return dict(tomllib.loads(ODDS_FILE.read_text("utf-8"))["factors"])


def _factors_for(game: Game, network: NetworkFile | None) -> list[float] | None:
    if network:
        return None
    return next((own for name, own in odds_factors().items() if FAMILIES[name] == game), None)


def is_calibrated(game: Game, network: NetworkFile | None = None) -> bool:
    return _factors_for(game, network) is not None


def odds_round(game: Game, view: Table) -> int:
    return min(deals_left(game.rules, view), ROUNDS - 1)  # a board may hold more


def with_odds_times(factor: Any, chance: Any) -> Any:
    """Of numbers, or of arrays."""
    raised = factor * chance
    return raised / (raised + (1 - chance))


def calibrated(game: Game, view: Table, chance: float, network: NetworkFile | None = None) -> float:
    factors = _factors_for(game, network)
    return with_odds_times(factors[odds_round(game, view)], chance) if factors else chance
