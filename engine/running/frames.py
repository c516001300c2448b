"""The columns of result frames, and their summaries."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.terms import VERDICTS
from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import wilson, winnable_share

GAME = ["variant", "suits", "rules"]
SERIES = [*GAME, "player", "mode"]
DEAL = ["deal", "label"]
GAME_COLUMNS = [*SERIES, *DEAL, "won", "ending", "move_count", "turned_up", "removed"]
VERDICT_COLUMNS = [*GAME, *DEAL, "verdict", "nodes", "moves"]
SUMMARY_COLUMNS = [*SERIES, "games", "wins", "win_rate", "ci_low", "ci_high"]
CEILING_COLUMNS = [*GAME, "deals", *VERDICTS, "share", "ci_low", "ci_high"]


def require_columns(frame: object, columns: Iterable[str], origin: str) -> None:
    if not isinstance(frame, pd.DataFrame) or not set(columns) <= set(frame.columns):
        raise InputError(f"this needs a frame as {origin} returns it, with all its columns.")


def game_in(row: Any) -> Game:
    """The game of a row, given as a mapping or a series."""
    return Game.of(row["variant"], row["suits"], row["rules"])


def by_game(frame: pd.DataFrame) -> Iterator[tuple[Game, pd.DataFrame]]:
    for _, rows in frame.groupby(GAME, sort=False):
        yield game_in(rows.iloc[0]), rows


def rows_of(frame: pd.DataFrame, game: Game, player: str | None = None) -> pd.DataFrame:
    wanted = game.identity | ({} if player is None else {"player": player})
    for column, value in reversed(wanted.items()):
        frame = frame[frame[column] == value]
    return frame


def deal_keys(rows: pd.DataFrame) -> "pd.Index[Any]":
    """What pairs rows: the number of a deal from a range, and the label of one from a file."""
    if rows["label"].isna().all():
        return cast("pd.Index[Any]", pd.Index(rows["deal"].to_numpy("int64")))
    labels, numbers = rows["label"].astype(object), rows["deal"].astype(object)
    return cast("pd.Index[Any]", pd.Index(labels.where(labels.notna(), numbers), dtype=object))


def summary_row(series: Mapping[str, Any], games: int, wins: int) -> list[Any]:
    return [*(series[name] for name in SERIES), games, wins, *wilson(wins, games)]


def ceiling_row(game: Mapping[str, Any], counts: Mapping[Any, int]) -> list[Any]:
    tally = [int(counts.get(verdict, 0)) for verdict in VERDICTS]
    share = winnable_share(tally[0], tally[2], sum(tally))
    return [*(game[name] for name in GAME), sum(tally), *tally, *share]


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """Win rates with 95% Wilson intervals from `run`'s frame, or winnable shares from `solve`'s."""
    if "verdict" in getattr(results, "columns", ()):
        shares = [
            ceiling_row(game.identity, rows["verdict"].value_counts().to_dict())
            for game, rows in by_game(results)
        ]
        return pd.DataFrame(shares, columns=CEILING_COLUMNS)
    require_columns(results, [*SERIES, "won"], "pauchok.run")
    counts = results.groupby(SERIES, sort=False)["won"].agg(["size", "sum"]).reset_index()
    rates = [summary_row(row, row["size"], int(row["sum"])) for row in records(counts)]
    return pd.DataFrame(rates, columns=SUMMARY_COLUMNS)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows of plain Python values, with None for a missing one."""
    plain = frame.astype(object).where(frame.notna(), None)
    return [dict(zip(frame.columns, row, strict=True)) for row in plain.to_numpy().tolist()]
