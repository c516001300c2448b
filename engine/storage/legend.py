"""The definitions behind the ids in a table of rows."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pauchok.engine.game.variants import HOUSE_RULES, SUIT_COUNTS, VARIANTS, Game, GameId
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.storage.tables import Series


@functools.cache
def _built_in_games(variant: str) -> dict[GameId, Game]:
    """At every suit count, under every choice of house rules."""
    switches = itertools.product(*((rule, f"no-{rule}") for rule in HOUSE_RULES))
    games = (Game.of(variant, suits, rules) for rules in switches for suits in SUIT_COUNTS)
    return {game.id: game for game in games}


@dataclass(frozen=True)
class Legend:
    """It is empty for a frame that a user hands in, which has the ids alone."""

    games: Mapping[GameId, Game] = field(default_factory=dict)
    players: Mapping[str, PlayerRecord] = field(default_factory=dict)

    @classmethod
    def of(cls, series: Iterable[Series]) -> "Legend":
        listed = list(series)
        games = {each.game.id: each.game for each in listed}
        return cls(games, {each.player.name: each.player for each in listed if each.player})

    def game(self, game_id: GameId) -> Game | None:
        """None for a user's own game that is known only by its id."""
        if game_id in self.games or game_id.variant not in VARIANTS:
            return self.games.get(game_id)
        return _built_in_games(game_id.variant).get(game_id)


NO_LEGEND = Legend()
