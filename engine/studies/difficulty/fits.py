"""Finds the players that were fitted to a game: TOML files, shipped or in the report's folder."""

import dataclasses
import functools
from pathlib import Path

from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer, is_rebuildable
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.plugins.specs import AnyPlayer, parse_player
from pauchok.engine.search.weights import DATA, has_fitted_weights
from pauchok.engine.studies.difficulty import design
from pauchok.engine.studies.difficulty.changes import changed_games

_SHIPPED = DATA / "planner" / "changed-rules"


@functools.cache
def shipped_paths() -> dict[Game, Path]:
    """The planners for the main games with one rule changed, as in `spidike-4/two-decks.toml`."""
    return {
        other: _SHIPPED / design.file_stem(game) / f"{change.name.lower().replace('_', '-')}.toml"
        for game in design.MAIN_GAMES
        for change, other in changed_games(game).items()
        if not has_fitted_weights(design.PLANNER, other)
    }


class Fits:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "fits"

    def stored_path(self, kind: str, game: Game) -> Path:
        return self._folder / f"{kind}-{design.file_stem(game)}.toml"

    def find(self, kind: str, game: Game) -> Path | None:
        if (stored := self.stored_path(kind, game)).exists():
            return stored
        return shipped_paths().get(game) if kind == design.PLANNER else None

    def player(self, role: str, game: Game) -> AnyPlayer:
        """The role's player, on fitted weights where there are any."""
        player = parse_player(role)
        if not isinstance(player, CompiledPlayer) or not (path := self.find(player.kind, game)):
            return player
        fitted = parse_player(path)
        assert isinstance(fitted, CompiledPlayer)
        player = player.with_weights({**fitted.weights, **player.weights})
        return dataclasses.replace(player, name=design.fitted_name(role, game))


def was_fitted(record: PlayerRecord, game: Game) -> bool:
    """Did this player's games use weights that were made for this game?"""
    if record.kind not in (design.GREEDY, design.PLANNER):
        return False
    if (record.retired_from or record.name) == design.fitted_name(design.TEST_PLAYER, game):
        return True
    if not is_rebuildable(record):
        return False
    player = CompiledPlayer.from_record(record)
    up_to_date = player.record(game).build == record.build
    return player.inherit and up_to_date and has_fitted_weights(record.kind, game)
