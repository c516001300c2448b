"""The networks learned from a quick player's games, so they understate the expert's chances."""

import functools
from collections.abc import Sequence
from typing import Any

from pauchok.engine.game.rules import deals_left
from pauchok.engine.game.table import Table, is_stock_seen
from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.network_files import ODDS_ROUNDS, NetworkFile
from pauchok.engine.players.expert.shipped import model_in, network_of, shipped_network
from pauchok.engine.search.families import fingerprint


@functools.lru_cache(64)
def _factors_for(game: Game, network: NetworkFile | None) -> Sequence[float] | None:
    """What the odds of a win are multiplied by in each round. A network's file holds them."""
    return model_in(network or shipped_network(network_of(game))).odds.get(fingerprint(game))


def is_calibrated(game: Game, network: NetworkFile | None = None) -> bool:
    """Where no card is hidden the solver judges, and no odds need fitting."""
    return not game.variant.hides_cards or _factors_for(game, network) is not None


def odds_round(game: Game, view: Table) -> int:
    """The deals that will show new cards, up to the last number that has a factor."""
    return 0 if is_stock_seen(view) else min(deals_left(game.rules, view), ODDS_ROUNDS - 1)


def with_odds_times(factor: Any, chance: Any) -> Any:
    """Of numbers, or of arrays."""
    raised = factor * chance
    return raised / (raised + (1 - chance))


def calibrated(game: Game, view: Table, chance: float, network: NetworkFile | None = None) -> float:
    factors = _factors_for(game, network)
    return with_odds_times(factors[odds_round(game, view)], chance) if factors else chance
