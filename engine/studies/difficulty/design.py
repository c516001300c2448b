"""The report's design: which player answers which question, and the evidence that results."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pauchok.engine.game.terms import HONEST, UNKNOWN, WINNABLE
from pauchok.engine.game.variants import HOUSE_RULES, Game
from pauchok.engine.running.frames import GAME, by_game, deal_keys, game_in, records, rows_of
from pauchok.engine.studies.grade.panel import PANEL

UNDOER_BASE = "planner"
UNDOER = f"{UNDOER_BASE}:undos=3"
LADDER = ("random", "greedy", "planner", "expert", UNDOER)

# Quick enough to play every deal a dozen ways.
PROBE = "planner:budget=200"
DEALS_LAST = f"{PROBE}:deal=last"
BUDGETS = {f"planner:budget={budget}": budget for budget in (3, 10, 40, 200, 1000)}


class Tip(NamedTuple):
    advice: str
    how: str  # it was taken away
    without: str
    keeping: str = PROBE


def _zeroed(advice: str, *weights: str) -> Tip:
    player = ":".join([PROBE, *(f"{name}=0" for name in weights)])
    return Tip(advice, f"weights set to zero: {', '.join(weights)}", player)


_ONE_SUIT = _zeroed(
    "Build in one suit",
    "in_suit",
    "in_suit_high",
    "off_suit",
    "off_suit_high",
    "off_suit_over_face_down",
    "off_suit_over_lower",
    "off_suit_over_own_lower",
)
_WAIT = Tip(
    "Do not hurry to deal",
    "it deals as soon as no single move improves the table",
    f"{PROBE}:deal=early",
)
_UNDO = Tip(
    "Take a round back (undo)",
    "the same player with up to 3 undos and with none",
    UNDOER_BASE,
    UNDOER,
)
_SPIDERETTE_TIPS = (
    _zeroed(
        "Turn up face-down cards first",
        "turn_up",
        "turn_up_deep",
        "dig_face_down",
        "open_column",
        "room_to_turn",
    ),
    _ONE_SUIT,
    _WAIT,
    _zeroed("Empty columns", "empty_column", "more_empty", "room_to_turn"),
    _UNDO,
)
_SPIDIKE_TIPS = (
    _ONE_SUIT,
    _WAIT,
    _zeroed("Empty columns for kings", "empty_column", "more_empty", "king_space", "high_foot"),
    _zeroed(
        "Dig out aces and twos",
        "dig_low",
        "dig_by_rank",
        "cover_lower",
        "cover_own_lower",
        "off_suit_over_lower",
        "off_suit_over_own_lower",
    ),
    _UNDO,
)
_INSTRUMENTS = {
    PROBE,
    DEALS_LAST,
    *BUDGETS,
    *PANEL,
    *(t.without for t in _SPIDERETTE_TIPS + _SPIDIKE_TIPS),
}


def tips_for(game: Game) -> tuple[Tip, ...]:
    return _SPIDIKE_TIPS if game.variant.one_by_one else _SPIDERETTE_TIPS


def switched_games(game: Game) -> dict[str, Game]:
    """By the flag that switches each house rule."""
    return {
        f"no-{rule}" if rule in game.house_rules else rule: game.switched(rule)
        for rule in HOUSE_RULES
    }


@dataclass(frozen=True, eq=False)
class Evidence:
    """Any part may be empty: the report then says less."""

    plays: pd.DataFrame
    verdicts: pd.DataFrame
    games: list[Game]
    ladder: list[str]
    seed: int | None
    command: str
    mobility: pd.DataFrame | None = None

    @classmethod
    def of_stored(
        cls, plays: pd.DataFrame, verdicts: pd.DataFrame, seed: int | None, command: str
    ) -> "Evidence":
        """Players that only served an earlier report or grading stay off the ladder."""
        names = list(plays["player"].unique())
        served = PANEL[0] in names
        ladder = [
            name for name in names if not served or name in LADDER or name not in _INSTRUMENTS
        ]
        ladder = ladder or names[:: max(len(names) // 3, 1)]
        held = [
            plays.loc[plays["player"].isin(ladder), GAME],
            verdicts[GAME][: 0 if served and len(ladder) > 3 else None],
        ]
        games = [game_in(row) for row in records(pd.concat(held).drop_duplicates())]
        return cls(plays, verdicts, games, ladder, seed, command)

    @functools.cached_property
    def _series(self) -> dict[tuple[Game, str], pd.DataFrame]:
        return {
            (game, str(player)): own
            for game, rows in by_game(self.plays)
            for player, own in rows.groupby("player", sort=False)
        }

    def played(self, game: Game, player: str) -> pd.DataFrame:
        return self._series.get((game, player), self.plays[:0])

    def solved(self, game: Game) -> pd.DataFrame:
        """The solver's rows. A deal that it left open is winnable if some player has won it."""
        rows = rows_of(self.verdicts, game)
        wins = [own[own["won"]] for (played, _), own in self._series.items() if played == game]
        won = deal_keys(rows).isin(deal_keys(pd.concat([self.plays[:0], *wins])))
        return rows.assign(
            verdict=rows["verdict"].mask(won & (rows["verdict"] == UNKNOWN), WINNABLE)
        )

    def honest_players(self, game: Game) -> list[str]:
        """The ladder's honest players of a game, weakest first."""
        rows = {player: self.played(game, player) for player in self.ladder}
        honest = [p for p, own in rows.items() if len(own) and own["mode"].iloc[0] == HONEST]
        return sorted(honest, key=lambda player: rows[player]["won"].mean())
