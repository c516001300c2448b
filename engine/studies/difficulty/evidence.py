"""The stored rows that a report draws on, found by game and role."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.game.deals import Deals, OwnDeals, deal_range
from pauchok.engine.game.decks import decks_of
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.terms import HONEST, PERSON, UNKNOWN, UNWINNABLE, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.records import CASUAL, PlayerRecord, is_model
from pauchok.engine.running.frames import by_game_id, deal_keys, game_id_of, to_frame
from pauchok.engine.statistics.intervals import Estimate, wilson, winnable_share
from pauchok.engine.statistics.luck import adjusted_rate
from pauchok.engine.storage.populations import FAIR
from pauchok.engine.storage.tables import GAMES, VERDICTS, Legend, RowKind, Series
from pauchok.engine.studies.difficulty.design import KLONDIKES, LADDER, MEASURING_ONLY, SPIDIKE
from pauchok.engine.studies.grade.panel import PANEL, PLAYS_EACH

BySeries = dict[tuple[Game, str], pd.DataFrame]

PEOPLE = "people in the log"  # the role of all those who are not named

_FEW_DEALS = 30  # a score on fewer is too rough to be called the best


class Share(NamedTuple):
    part: int
    total: int

    @classmethod
    def won_in(cls, rows: pd.DataFrame) -> "Share":
        return cls(int(rows["won"].sum()), len(rows))

    @property
    def estimate(self) -> Estimate:
        return wilson(self.part, self.total)


class VerdictCounts(NamedTuple):
    winnable: int
    unwinnable: int
    unknown: int

    @classmethod
    def of(cls, verdicts: pd.DataFrame) -> "VerdictCounts":
        counts = verdicts["verdict"].value_counts()
        return cls(*(int(counts.get(each, 0)) for each in (WINNABLE, UNWINNABLE, UNKNOWN)))

    @property
    def deals(self) -> int:
        return sum(self)

    @property
    def estimate(self) -> Estimate:
        return winnable_share(self.winnable, self.unknown, self.deals)


class PlayerScore(NamedTuple):
    """One player's score in one game."""

    role: str  # one of the design's, or else the player's name
    player: PlayerRecord
    wins: Share
    adjusted: Estimate | None = None  # the win rate with the luck of the cards taken out

    @property
    def rate(self) -> Estimate:
        """The best estimate of the player's win rate."""
        return self.adjusted or self.wins.estimate

    @property
    def honest(self) -> bool:
        return self.player.mode == HONEST

    @property
    def is_person(self) -> bool:
        return self.player.kind == PERSON

    @property
    def is_model(self) -> bool:
        return is_model(self.player)

    @property
    def is_the_casual(self) -> bool:
        """A user's own player may bear that name too."""
        return self.role == CASUAL and self.is_model


def name_in_format_2(role: str, game: Game) -> str:
    """In those folders, a player that was fitted to a game has a name of its own."""
    return f"{role} fitted to {game.variant.name}/{game.suits}/{game.rules_label}"


def decks_in(game: Game, rows: pd.DataFrame) -> Bytes:
    own = rows["cards"].notna().to_numpy()
    decks = shuffled_decks(game, rows["deal"].fillna(1).to_numpy("int64"))
    if own.any():
        decks[own] = decks_of(rows["cards"][own].tolist())
    return decks


@functools.cache
def _no_rows(kind: RowKind) -> pd.DataFrame:
    return to_frame(kind, [])


def _by_deal(rows: pd.DataFrame) -> pd.DataFrame:
    """Indexed by deal. Cards that a file gives under two ids count once."""
    once = rows[rows["cards"].isna() | ~rows["cards"].duplicated()]
    return once.set_axis(deal_keys(once))


@dataclass(frozen=True, eq=False)
class Evidence:
    """The rows of one population of deals. Any table may be absent, and the report then says less.

    People from a log appear in `people` alone, so that no other finding can rest on them.
    """

    frames: Mapping[str, pd.DataFrame]  # by the name of their table
    series: Sequence[Series]  # the definitions behind their ids
    games: Sequence[Game]
    named_players: Collection[str] = ()  # these are on the ladder, whatever else they serve as
    command: str = ""  # that played these games, where a report did
    population: str = FAIR
    rule_changes: bool = True  # does the report have a section on them?
    _tables: dict[str, BySeries] = field(default_factory=dict, init=False)
    _solved: dict[Game, pd.DataFrame] = field(default_factory=dict, init=False)

    @functools.cached_property
    def legend(self) -> Legend:
        return Legend.of(self.series)

    def _frame(self, kind: RowKind) -> pd.DataFrame:
        return self.frames[kind.name] if kind.name in self.frames else _no_rows(kind)

    @functools.cached_property
    def _names_of_people(self) -> list[str]:
        return [name for name, player in self.legend.players.items() if player.kind == PERSON]

    def _table(self, kind: RowKind) -> BySeries:
        if kind.name not in self._tables:
            frame = self._frame(kind)
            players = frame if "player" in frame else frame.assign(player="")
            programs = players[~players["player"].isin(self._names_of_people)]
            self._tables[kind.name] = {
                (self.legend.games[game_id], str(player)): _by_deal(own)
                for game_id, rows in by_game_id(programs)
                for player, own in rows.groupby("player", sort=False)
            }
        return self._tables[kind.name]

    def _names_for(self, game: Game, role: str) -> list[str]:
        """The best first: the built-in player, one that format 2 fitted, then earlier revisions."""
        current = [role, name_in_format_2(role, game)]
        records = reversed(list(self.legend.players.values()))
        return current + [each.name for each in records if each.retired_from in current]

    def rows(self, kind: RowKind, game: Game, role: str = "") -> pd.DataFrame:
        series = self._table(kind)
        for name in self._names_for(game, role):
            if (game, name) in series:
                return series[game, name]
        return _no_rows(kind)

    def played(self, game: Game, role: str) -> pd.DataFrame:
        return self.rows(GAMES, game, role)

    def record_of(self, rows: pd.DataFrame) -> PlayerRecord:
        """Of the player of these games, as it was built for their game."""
        game_id, name = game_id_of(rows.iloc[0]), rows["player"].iloc[0]
        players = (each.player for each in self.series if each.game.id == game_id)
        return next(player for player in players if player and player.name == name)

    def deals_of(self, game: Game, rows: pd.DataFrame) -> Deals:
        if self.population == FAIR and (np.diff(rows.index) == 1).all():
            return deal_range(int(rows.index[0]), len(rows))
        return OwnDeals(list(map(str, rows.index)), decks_in(game, rows))

    def players_of(self, game: Game) -> list[str]:
        return [name for played, name in self._table(GAMES) if played == game]

    def deals_won(self, game: Game, mode: str | None = None) -> set[object]:
        """By any program at all, or by any in this mode."""
        won: set[object] = set()
        for name in self.players_of(game):
            rows = self._table(GAMES)[game, name]
            if mode in (None, self.legend.players[name].mode):
                won.update(rows.index[rows["won"]].tolist())
        return won

    def solved(self, game: Game) -> pd.DataFrame:
        """The solver's rows. A deal that it left open is winnable if some player has won it."""
        if game not in self._solved:
            rows = self.rows(VERDICTS, game)
            settled = (rows["verdict"] == UNKNOWN) & rows.index.isin(self.deals_won(game))
            self._solved[game] = rows.assign(verdict=rows["verdict"].mask(settled, WINNABLE))
        return self._solved[game]

    @functools.cached_property
    def _was_graded(self) -> bool:
        """Only then did a report or a grading put measuring players into the folder."""
        games = self.legend.games.values()
        names = (name for game in games for name in self._names_for(game, PANEL[0]))
        return any(name in self.legend.players for name in names)

    def roles_on_ladder(self, game: Game) -> list[str]:
        """The design's ladder, then every other player that did more than measure."""
        roles = [role for role in LADDER if len(self.played(game, role))]
        hidden = {self.played(game, role)["player"].iloc[0] for role in roles}
        if self._was_graded:
            hidden.update(name for role in MEASURING_ONLY for name in self._names_for(game, role))
            hidden.difference_update(self.named_players)
        others = [name for name in self.players_of(game) if name not in hidden]
        return list(dict.fromkeys(roles + others))

    def _score(self, role: str, rows: pd.DataFrame) -> PlayerScore:
        """Luck averages zero only over fair shuffles."""
        has_luck = self.population == FAIR and "luck" in rows and rows["luck"].notna().all()
        adjusted = adjusted_rate(rows["won"], rows["luck"]) if has_luck else None
        return PlayerScore(role, self.record_of(rows), Share.won_in(rows), adjusted)

    def ladder(self, game: Game) -> list[PlayerScore]:
        """Honest players first, the weakest first. Failing any, the grading panel's strengths."""
        roles = self.roles_on_ladder(game) or PANEL[::PLAYS_EACH]
        scores = [self._score(role, rows) for role in roles if len(rows := self.played(game, role))]
        return sorted(scores, key=lambda score: (not score.honest, score.rate.value))

    @property
    def games_beside(self) -> list[Game]:
        """Those that are not the report's subject, but are shown for comparison."""
        if SPIDIKE not in self.games or self.population != FAIR:
            return []
        return [game for game in KLONDIKES.values() if game not in self.games and self.ladder(game)]

    def people(self, game: Game) -> list[PlayerScore]:
        """Those who were asked for by name, each apart, and the others as one in each mode."""
        frame = self._frame(GAMES)
        logged = dict(by_game_id(frame[frame["player"].isin(self._names_of_people)]))
        rows = logged.get(game.id, frame[:0])
        roles = rows["player"].where(rows["player"].isin(list(self.named_players)), PEOPLE)
        return [
            PlayerScore(str(role), PlayerRecord(str(role), PERSON, str(mode)), Share.won_in(own))
            for (mode, role), own in rows.groupby(["mode", roles])
        ]

    def strongest_first(self, game: Game) -> list[PlayerScore]:
        """The ladder's honest players, but for models. Those with only a few games come last."""
        honest = [each for each in reversed(self.ladder(game)) if each.honest and not each.is_model]
        enough = min(_FEW_DEALS, max((score.wins.total for score in honest), default=0))
        return sorted(honest, key=lambda score: score.wins.total < enough)
