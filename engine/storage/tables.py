"""The tables of results, the series of rows that they hold, and the legend of their ids."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa

from pauchok.engine.game.variants import HOUSE_RULES, SUIT_COUNTS, VARIANTS, Game, GameId
from pauchok.engine.players.records import PlayerRecord

GAME_FIELDS = {"variant": pa.string(), "suits": pa.int64(), "rules": pa.string()}
PLAYER_FIELDS = {"player": pa.string(), "mode": pa.string()}
DEAL_FIELDS = {"deal": pa.int64(), "label": pa.string(), "cards": pa.string()}
PLAY_COUNTS = ("move_count", "turned_up", "removed", "group_moves")


@dataclass(frozen=True)
class RowKind:
    """A table with at most one row for each series and deal. A study may define its own."""

    name: str  # also its folder's
    schema: pa.Schema  # with GAME_FIELDS and DEAL_FIELDS
    rows_a_part: int
    best_by: tuple[str, ...] = ()  # of two rows for one deal, the higher in these columns is kept

    def table(self, columns: Mapping[str, Any], rows: int) -> pa.Table:
        """Columns that are not given are blank."""
        blank = {each.name: pa.nulls(rows, each.type) for each in self.schema}
        return pa.table(blank | dict(columns), self.schema)


GAMES = RowKind(
    "games",
    pa.schema(
        GAME_FIELDS
        | PLAYER_FIELDS
        | DEAL_FIELDS
        | {"won": pa.bool_(), "ending": pa.string()}
        | dict.fromkeys(PLAY_COUNTS, pa.int64())
        | {"luck": pa.float64()}
    ),
    rows_a_part=250_000,
    best_by=("luck",),  # any value beats a blank
)
VERDICTS = RowKind(
    "verdicts",
    pa.schema(
        GAME_FIELDS
        | DEAL_FIELDS
        | {"verdict": pa.string(), "nodes": pa.int64(), "moves": pa.list_(pa.string())}
        | {"budget": pa.int64(), "revision": pa.int64()}
        | {"short": pa.int64()}  # the budget for a shorter solution, if one was sought
    ),
    rows_a_part=10_000,
    best_by=("verdict", "short", "revision", "budget"),  # `unknown` sorts below settled verdicts
)
MAIN_TABLES = {kind.name: kind for kind in (GAMES, VERDICTS)}


class SeriesKey(NamedTuple):
    table: str
    game: GameId
    player: str | None


@dataclass(frozen=True)
class Series:
    """The rows of one table that differ only in their deal, and all else that decides them."""

    table: str
    game: Game
    player: PlayerRecord | None = None
    seed: int | None = None

    @property
    def key(self) -> SeriesKey:
        return SeriesKey(self.table, self.game.id, self.player.name if self.player else None)

    @property
    def columns(self) -> dict[str, Any]:
        """Those that are the same in every row."""
        player = {"player": self.player.name, "mode": self.player.mode} if self.player else {}
        return self.game.identity | player

    def repeated(self, rows: int) -> dict[str, pa.Array]:
        return {name: pa.repeat(value, rows) for name, value in self.columns.items()}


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
